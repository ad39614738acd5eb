//! What players who have just left had used of a game's limits, so that leaving and entering again
//! is no way round them.

use madang::{GameObject, ObjectId, Room, Time};
use std::collections::HashMap;

/// By name. Two guests can share one, and then the worst is a moment's wait after entering.
pub struct Departed<T>(HashMap<String, (T, Time)>);

impl<T> Default for Departed<T> {
    fn default() -> Self {
        Departed(HashMap::new())
    }
}

impl<T> Departed<T> {
    /// `until` is when it is sure to be as good as new.
    pub fn keep(&mut self, room: &Room, player: ObjectId, used: T, until: Time) {
        // A client with no name and no lobby cannot come back.
        let may_return =
            |player: &&GameObject| !player.name.is_empty() || player.takes_corrections();
        if let Some(player) = room.object(player).filter(may_return) {
            self.0.retain(|_, (_, until)| *until > room.now());
            self.0.insert(player.name.clone(), (used, until));
        }
    }

    pub fn take(&mut self, room: &Room, player: ObjectId) -> Option<T> {
        self.0.remove(&room.object(player)?.name).map(|(used, _)| used)
    }
}
