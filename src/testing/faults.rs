//! What only madang's own simulator needs. None of it is part of the public API.

use super::{Game, Player};
use crate::wire::Protocol;
use crate::world::{GameObject, RoomId, RoomInfo};

#[doc(hidden)]
impl Game {
    /// Connects a client whose hello the server waits for as it really would.
    pub fn dial(&mut self, name: &str, protocol: Protocol) -> Player<'_> {
        self.dial_from(name, protocol, std::net::Ipv4Addr::LOCALHOST.into())
    }

    /// Has the counter of object ids wrap after this many more.
    pub fn wrap_ids_after(&mut self, count: u32) {
        self.engine.wrap_ids_after(count);
    }

    /// Sets the wall clock forward or back, as NTP might.
    pub fn shift_wall_clock(&mut self, ms: i64) {
        self.unix_start_ms += ms;
        self.move_clock(std::time::Duration::ZERO);
    }

    /// How many rooms there are, and how many sessions.
    pub fn census(&self) -> (usize, usize) {
        let overview = self.engine.overview();
        (overview.rooms, overview.sessions)
    }

    /// Panics unless the engine's books balance and it is within its limits.
    pub fn audit(&self) -> Vec<(&RoomInfo, Vec<&GameObject>)> {
        self.engine.audit(self.flushing);
        self.engine.world().rooms_after(RoomId::default()).zip(self.rooms()).collect()
    }
}
