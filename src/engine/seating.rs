//! Putting a session's player into a room and taking it out, with its output and its saved state.

use super::{CloseReason, Engine, SessionId};
use crate::wire::Sight;
use crate::world::{Command, GameObject, Room};

impl Engine {
    /// A session's object, while it is in a room.
    pub fn player(&self, id: SessionId) -> Option<&GameObject> {
        self.world.player(self.sessions[id].seat?)
    }

    /// Acts on a session's room as its rules could.
    pub fn arrange<T>(&mut self, id: SessionId, act: impl FnOnce(&mut Room) -> T) -> Option<T> {
        self.world.arrange(
            self.sessions.open_mut(id)?.seat?.room,
            self.now.time,
            &mut self.fanout,
            act,
        )
    }

    /// Enters the first room with a seat, as `describe` leaves the player.
    pub(super) fn enter(&mut self, id: SessionId, describe: impl Fn(&mut GameObject)) {
        let (levels, now) = (self.world.levels(), self.now.time);
        let saved = self
            .saved_state(id)
            .map(|saved| (levels.restore(saved.level, saved.exp, saved.hp), saved));
        let restore = |player: &mut GameObject| {
            if let Some((stats, saved)) = &saved {
                (player.stats, player.pose.position, player.returning) =
                    (*stats, saved.position, true);
            }
            describe(player);
        };
        let Some(ticket) = self.world.admit(id.into(), restore, now, &mut self.fanout) else {
            return self.close(id, CloseReason::RoomsFull);
        };
        let session = &mut self.sessions[id];
        self.fanout.join(id, ticket.room, &*session.codec);
        let seat = *session.seat.insert(self.world.enter(ticket, now, &mut self.fanout));
        if let Sight::Periodic(period) = session.codec.profile().sight {
            self.world.apply(seat, Command::Watch(period), now, &mut self.fanout);
        }
    }

    pub(super) fn leave(&mut self, id: SessionId) {
        let Some(seat) = self.sessions[id].seat.take() else { return };
        if let Some(player) = self.world.leave(seat, self.now.time, &mut self.fanout) {
            self.save(id, (&player).into());
        }
        self.fanout.leave(id);
    }
}
