//! What makes a room one game and not another.

use super::scene::Room;
use super::{Move, ObjectId};
use std::rc::Rc;

/// A game. Each room has a value of its own, and calls it as things happen.
pub trait Rules {
    /// A player asks to move. Moves past the rate limit have been merged by now.
    fn on_move(&mut self, room: &mut Room, player: ObjectId, change: Move) {
        room.move_object(player, change);
    }
}

/// Makes the rules of each new room.
pub type RulesFactory = Rc<dyn Fn() -> Box<dyn Rules>>;
