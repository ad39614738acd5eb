//! Who may come into a room and stay, and for how long the room itself does.

use super::{Room, check_size};
use crate::world::shared::Kick;
use crate::world::{ErrorCode, ObjectId};
use std::time::Duration;

/// What the rules have set, beside what a listing shows.
#[derive(Default)]
pub struct Policy {
    pub seat_hold: Option<Duration>,
}

impl Room<'_> {
    /// Sends a player away, once the hook that is running has returned. A client that has said hello
    /// is told why and goes to the lobby; any other is closed. It may join again, unless
    /// [`Rules::admit`](crate::Rules::admit) refuses it.
    pub fn kick(&mut self, player: ObjectId, why: &str) {
        check_size(why.as_bytes());
        self.shared.kicks.push_back(Kick {
            room: self.id,
            player,
            why: ErrorCode::Kicked.saying(why),
        });
    }

    /// Sets how long the seat of a player whose link drops from now on is held, in place of
    /// `limits.resume_timeout_ms`. With zero, a drop is a leave.
    pub fn set_seat_hold(&mut self, time: Duration) {
        self.scene.policy.seat_hold = Some(time);
    }
}
