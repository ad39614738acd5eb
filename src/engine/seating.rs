//! Putting a session's player into a room and taking it out, with its output and its saved state.

use super::session::Alarm;
use super::{CloseReason, Engine, SessionId};
use crate::wire::{Reply, Sight};
use crate::world::{Command, ErrorCode, GameObject, JoinTarget, Motion, Refusal, Room};
use std::time::Duration;

const HELLO_GRACE: Duration = Duration::from_secs(1);

/// Who a session's player is, in whichever room it enters.
#[derive(Default)]
pub struct Persona {
    pub name: String,
    pub skin: Option<u32>,
    pub motion: Option<Box<Motion>>,
}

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
            &mut self.output,
            act,
        )
    }

    pub(super) fn enter(&mut self, id: SessionId, target: JoinTarget) -> Result<(), Refusal> {
        if self.is_draining() {
            return Err(ErrorCode::Draining.because("the server is stopping"));
        }
        let (levels, now) = (self.world.levels(), self.now.time);
        let saved = self
            .saved_state(id)
            .map(|saved| (levels.restore(saved.level, saved.exp, saved.hp), saved));
        let session = &mut self.sessions[id];
        let (Persona { name, skin, motion }, profile) = (&session.persona, session.codec.profile());
        let describe = |player: &mut GameObject, in_default_game: bool| {
            (player.name, player.skin, player.motion) = (name.clone(), *skin, motion.clone());
            player.takes_corrections = profile.extended;
            let Some((stats, saved)) = &saved else { return };
            (player.stats, player.blob) = (*stats, saved.blob.clone());
            if let Some(position) = saved.position.filter(|_| in_default_game) {
                (player.pose.position, player.returning) = (position, true);
            }
        };
        let ticket = self.world.admit(target, id.into(), describe, now, &mut self.output)?;
        self.output.join(id, ticket.room, &*session.codec);
        session.seat = Some(self.world.enter(ticket, now, &mut self.output));
        if let Sight::Periodic(period) = profile.sight {
            self.try_command(id, Command::Watch(period));
        }
        Ok(())
    }

    /// A node that has no seat gives a client a moment to say hello, since it could then be sent on.
    pub(super) fn enter_on_connect(&mut self, id: SessionId) {
        if !(self.is_a_node() && self.sessions[id].codec.profile().may_say_hello) {
            self.enter_or_close(id);
        } else if self.enter(id, JoinTarget::Default).is_err() {
            self.set_alarm(id, Alarm::Entry, HELLO_GRACE);
        }
    }

    /// For a client that has no lobby to be left in.
    pub(super) fn enter_or_close(&mut self, id: SessionId) {
        match self.enter(id, JoinTarget::Default) {
            Ok(()) => {}
            Err(Refusal { code: ErrorCode::RoomFailed, .. }) => {
                self.close(id, CloseReason::RoomFailed)
            }
            Err(Refusal { code: ErrorCode::Draining, .. }) => self.close(id, CloseReason::Shutdown),
            Err(Refusal { message, .. }) => {
                self.close_because(id, CloseReason::RoomsFull, Some(&message))
            }
        }
    }

    pub(super) fn leave(&mut self, id: SessionId) {
        let Some(seat) = self.sessions[id].seat.take() else { return };
        if let Some(player) = self.world.leave(seat, self.now.time, &mut self.output) {
            self.save(id, seat, &player);
        }
        self.output.leave(id);
    }

    /// Takes the players out of each room whose rules have panicked: to the lobby if they have one.
    pub(super) fn clear_failed_rooms(&mut self) {
        while let Some(room) = self.world.pop_failed_room() {
            self.telemetry.room_failed(room, self.now.time);
        }
        while let Some(id) = self.world.next_stranded().and_then(|client| self.sessions.of(client))
        {
            let session = &self.sessions[id];
            if session.codec.profile().extended && session.is_up() {
                self.leave(id);
                self.reply(id, Reply::Refused(0, Refusal::ROOM_FAILED));
            } else {
                self.close(id, CloseReason::RoomFailed);
            }
        }
    }
}
