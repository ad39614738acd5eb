//! The engine's books against each other and against its limits, for the simulator.

use super::Engine;
use super::dispatch::MAX_BACKLOG;
use crate::world::RoomId;

impl Engine {
    pub fn wrap_ids_after(&mut self, count: u32) {
        self.world.wrap_ids_after(count);
    }

    /// `flushed` is whether all has been written that can be, since only then must queues be short.
    ///
    /// # Panics
    /// If anything is amiss.
    pub fn audit(&self, flushed: bool) {
        let (limits, ids) = (&self.limits, self.sessions.ids());
        let open: Vec<_> =
            ids.iter().map(|&id| &self.sessions[id]).filter(|it| it.closed.is_none()).collect();
        assert!(open.len() <= limits.max_connections, "too many connections");
        assert_eq!(self.admission.total(), open.len(), "connections are miscounted");

        let queues = || ids.iter().map(|&id| self.output.queued_bytes(id));
        assert_eq!(
            self.output.total_queued_bytes(),
            queues().sum::<usize>(),
            "output is miscounted"
        );
        if flushed {
            assert!(queues().all(|bytes| bytes <= limits.max_output_bytes), "a queue is too long");
            assert!(queues().sum::<usize>() <= limits.max_total_output_bytes, "too much is queued");
            assert_eq!(self.output.logged_bytes(), 0, "a room's log is pinned");
        }

        let holders = open.iter().filter_map(|it| Some((&it.login.as_ref()?.key, it.id)));
        assert!(
            holders.clone().all(|(key, id)| self.online.get(key) == Some(&id)),
            "an account has two holders"
        );
        assert_eq!(self.online.len(), holders.count(), "an account outlived its session");
        let resumable = open.iter().filter(|it| !it.resume_token.is_empty());
        assert_eq!(self.resumable.len(), resumable.count(), "a token outlived its session");
        assert!(open.iter().flat_map(|it| &it.backlog).all(|backlog| backlog.len() <= MAX_BACKLOG));

        let rooms = || self.world.rooms_after(RoomId::default());
        let (room_count, ids_in_use) = self.world.census();
        assert!(room_count <= limits.max_rooms, "too many rooms");
        assert!(
            rooms().all(|room| (1..=room.capacity).contains(&room.players)),
            "a room is empty or overfull"
        );
        let seated = open.iter().filter(|it| self.player(it.id).is_some()).count();
        assert_eq!(
            rooms().map(|room| room.players).sum::<usize>(),
            seated,
            "a player outlived its session"
        );
        assert_eq!(
            rooms().map(|room| self.world.objects(room.id).len()).sum::<usize>(),
            ids_in_use,
            "an id has leaked"
        );
    }
}
