//! A program with rules of its own, since only rules can write a blob or read one.

use madang::{ObjectId, Room, Rules, Server};
use std::process::ExitCode;

struct Scribe;

impl Rules for Scribe {
    fn on_enter(&mut self, room: &mut Room, player: ObjectId) {
        eprintln!("blob: {:02x?}", room.object(player).unwrap().blob());
    }

    fn on_skill(&mut self, room: &mut Room, player: ObjectId, skill: i32) {
        room.gain_exp(player, skill);
        room.set_hp(player, 100 + skill);
        assert!(room.set_blob(player, &[0, 0xff, skill as u8, 0]));
        room.cast(player, skill);
    }
}

fn main() -> ExitCode {
    Server::new().rules("scribe", || Scribe).run()
}
