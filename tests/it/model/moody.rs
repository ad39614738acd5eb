//! Free movement, under rules that turn some players away and can be made to panic.

use madang::{GameObject, ObjectId, Room, Rules};

pub const PROVOCATION: &str = "panic";

/// Every so many clients, one is turned away.
pub const BANNED: usize = 5;

pub struct Moody;

/// Clients are named by number, and only those who have said hello are picked on.
fn is_every(nth: usize, player: &GameObject) -> bool {
    player.takes_corrections()
        && player.name.parse().is_ok_and(|number: usize| number % nth == nth - 1)
}

/// Without the panic hook, which would print each time.
fn fail() {
    std::panic::resume_unwind(Box::new(()));
}

impl Rules for Moody {
    fn admit(&mut self, _: &mut Room, player: &mut GameObject) -> bool {
        !is_every(BANNED, player)
    }

    fn on_enter(&mut self, room: &mut Room, player: ObjectId) {
        if room.object(player).is_some_and(|player| is_every(31, player)) {
            fail();
        }
    }

    fn on_leave(&mut self, room: &mut Room, player: ObjectId) {
        if room.object(player).is_some_and(|player| is_every(13, player)) {
            fail();
        }
    }

    fn on_chat(&mut self, room: &mut Room, player: ObjectId, text: &str) {
        if text == PROVOCATION {
            fail();
        }
        room.say(Some(player), text);
    }
}
