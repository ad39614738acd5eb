//! `roam`: players go where they say they go.

use super::departed::Departed;
use madang::{Move, ObjectId, Room, Rules, Time};
use rustc_hash::FxHashMap;
use std::time::Duration;

/// How much travel a player that stands still can save up.
const MAX_SAVED: Duration = Duration::from_secs(1);

/// Free movement, with no walls and no combat.
pub struct Roam {
    max_speed: Option<f32>,
    /// Each player's time for travel that was left, and when.
    saved: FxHashMap<ObjectId, (Duration, Time)>,
    departed: Departed<(Duration, Time)>,
}

impl Roam {
    pub fn new(max_speed: Option<f32>) -> Roam {
        Roam { max_speed, saved: FxHashMap::default(), departed: Departed::default() }
    }
}

impl Rules for Roam {
    fn on_move(&mut self, room: &mut Room, id: ObjectId, mut change: Move) {
        let mut needs_correcting = false;
        if let Some(speed) = self.max_speed
            && let (Some(to), Some(player)) = (&mut change.position, room.object(id))
        {
            let (saved, since) = self.saved.entry(id).or_insert((MAX_SAVED, room.now()));
            let allowed = (*saved + (room.now() - *since)).min(MAX_SAVED).as_secs_f32();
            let way = *to - player.pose.position;
            let needed = way.length() / speed;
            if needed > allowed {
                *to = player.pose.position + way.unit() * (speed * allowed);
                needs_correcting = player.takes_corrections();
            }
            (*saved, *since) = (Duration::from_secs_f32((allowed - needed).max(0.0)), room.now());
        }
        room.move_object(id, change);
        if needs_correcting {
            room.put_back(id);
        }
    }

    fn on_enter(&mut self, room: &mut Room, player: ObjectId) {
        if let Some(saved) = self.departed.take(room, player) {
            self.saved.insert(player, saved);
        }
    }

    fn on_leave(&mut self, room: &mut Room, player: ObjectId) {
        if let Some(saved) = self.saved.remove(&player) {
            self.departed.keep(room, player, saved, room.now() + MAX_SAVED);
        }
    }
}
