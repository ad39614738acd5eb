//! Rules for packets of your own schema: the server rolls the dice, so that no client can cheat.
//!
//! `cargo run --example dice -- --schema examples/dice.proto --relay C_Chat` serves it.

use madang::{ObjectId, Room, Rules, Server};
use prost::Message;
use std::process::ExitCode;

const C_ROLL: u16 = 5;
const S_ROLL: u16 = 6;

// `prost-build` writes the same from `dice.proto`.
#[derive(Message)]
struct CRoll {
    #[prost(int32, tag = "1")]
    sides: i32,
}

#[derive(Message)]
struct SRoll {
    #[prost(uint32, tag = "1")]
    player_id: u32,
    #[prost(int32, tag = "2")]
    number: i32,
}

struct Dice;

impl Rules for Dice {
    fn on_packet(&mut self, room: &mut Room, player: ObjectId, id: u16, body: &[u8]) -> bool {
        if id == C_ROLL
            && let Ok(CRoll { sides: sides @ 1.. }) = CRoll::decode(body)
        {
            // The schema has no `GameObjectType`, so its ids are bare numbers.
            let roll = SRoll { player_id: player.number(), number: room.random(1..=sides) };
            room.send_packet_to_all(S_ROLL, &roll.encode_to_vec());
        }
        id == C_ROLL
    }
}

fn main() -> ExitCode {
    Server::new().rules("dice", || Dice).run()
}

#[test]
fn everyone_is_told_the_same_roll_and_chat_is_still_relayed() {
    use madang::testing::{Game, Notice};
    let config = "schema = 'examples/dice.proto'\nrelay = ['C_Chat']";
    let mut game = Game::of(Server::new().rules("dice", || Dice), config);
    game.join("a");
    game.join("b").take_notices();
    game.player("a").take_notices();

    let roll = |sides| CRoll { sides }.encode_to_vec();
    game.player("b").packet(C_ROLL, &roll(0)).packet(C_ROLL, &roll(6)).packet(7, b"\x0a\x02hi");
    let heard = game.player("a").take_notices();
    assert_eq!(heard, game.player("b").take_notices());
    let [Notice::Packet(S_ROLL, roll), Notice::Packet(8, chat)] = &heard[..] else {
        panic!("{heard:?}")
    };
    assert!(matches!(SRoll::decode(&roll[..]), Ok(SRoll { player_id: 2, number: 1..=6 })));
    assert_eq!(chat, b"\x08\x02\x12\x02hi");
}
