//! A match with a ready check, a clock and a winner: who has gone farthest to the right after 30 s.
//! Each player's count of wins is saved with its account.
//!
//! `cargo run --example race` serves it.

use madang::{GameObject, Move, ObjectId, Phase, Room, Rules, Server, Timer, Vec3};
use std::process::ExitCode;
use std::time::Duration;

/// Kinds of custom packet: the seconds that are left, and the winner with its count of wins.
const CLOCK: i32 = 1;
const WINNER: i32 = 2;

const TICK: Timer = Timer::Tag(0);

struct Race {
    seconds_left: u8,
}

impl Race {
    fn new() -> Race {
        Race { seconds_left: 30 }
    }

    fn start_if_all_are_ready(&mut self, room: &mut Room) {
        let players = room.players();
        if room.phase() == Phase::Waiting
            && players.len() >= 2
            && players.iter().all(|&id| room.is_ready(id))
        {
            room.set_phase(Phase::Playing);
            self.show_clock(room);
        }
    }

    fn show_clock(&self, room: &mut Room) {
        room.send_to_all(None, CLOCK, &[self.seconds_left]);
        room.set_timer(TICK, Duration::from_secs(1));
    }

    fn finish(&self, room: &mut Room) {
        let by_distance =
            |a: &&GameObject, b: &&GameObject| a.pose.position.x.total_cmp(&b.pose.position.x);
        if let Some(winner) = room.objects().into_iter().max_by(by_distance) {
            let wins = winner.blob().try_into().map_or(0, u32::from_le_bytes) + 1;
            let (id, wins) = (winner.id(), wins.to_le_bytes());
            assert!(room.set_blob(id, &wins), "four bytes are within any limit");
            room.send_to_all(Some(id), WINNER, &wins);
        }
        room.set_phase(Phase::Ended);
    }
}

impl Rules for Race {
    fn admit(&mut self, room: &mut Room, player: &mut GameObject) -> bool {
        player.pose.position = Vec3::default();
        room.phase() == Phase::Waiting
    }

    fn on_ready(&mut self, room: &mut Room, player: ObjectId, ready: bool) {
        room.set_ready(player, ready);
        self.start_if_all_are_ready(room);
    }

    fn on_leave(&mut self, room: &mut Room, _: ObjectId) {
        self.start_if_all_are_ready(room);
    }

    fn on_move(&mut self, room: &mut Room, player: ObjectId, change: Move) {
        match room.phase() {
            Phase::Playing => room.move_object(player, change),
            _ => room.put_back(player),
        }
    }

    fn on_custom(&mut self, room: &mut Room, _: ObjectId, _: i32, _: &[u8]) {
        room.refuse("only the server sends custom packets in this game");
    }

    fn on_timer(&mut self, room: &mut Room, _: Timer) {
        self.seconds_left -= 1;
        if self.seconds_left == 0 { self.finish(room) } else { self.show_clock(room) }
    }
}

fn main() -> ExitCode {
    Server::new().rules("race", Race::new).run()
}

#[test]
fn the_match_starts_when_all_are_ready_and_the_farthest_wins() {
    use madang::Cell;
    use madang::testing::{Game, Notice};

    let mut game = Game::of(Server::new().rules("race", Race::new), "");
    game.hello("a").join_any("").ready(true).move_to(Cell::new(99, 0));
    let b = game.hello("b").join_any("").ready(true).move_to(Cell::new(5, 0)).id();
    assert_eq!(game.hello("late").join_any("").view().count(), 1);

    game.advance(Duration::from_secs(30));
    assert!(game.player("a").take_notices().contains(&Notice::Custom(
        Some(b),
        WINNER,
        vec![1, 0, 0, 0]
    )));
    assert_eq!(game.player("a").room().unwrap().info.phase, Phase::Ended);
}
