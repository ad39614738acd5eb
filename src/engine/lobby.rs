//! Listing, creating and joining rooms, for clients that have said hello.

use super::cluster::Topic;
use super::cluster::directory::PAGE;
use super::session::admission::Attempt;
use super::{Engine, SessionId};
use crate::wire::Reply;
use crate::world::{ErrorCode, JoinTarget, Refusal, RoomId, RoomInfo};

/// A client with this much unread is refused another page.
const LIST_BACKLOG_BYTES: usize = 256 << 10;

impl Engine {
    pub(super) fn list_rooms(
        &mut self,
        id: SessionId,
        packet: u16,
        after: RoomId,
    ) -> Result<(), Refusal> {
        if self.output.queued_bytes(id) > LIST_BACKLOG_BYTES {
            return Err(ErrorCode::RateLimited.because("the client has yet to read its last pages"));
        }
        if self.is_a_node() {
            return self.ask_directory(id, packet, Topic::RoomsAfter(after));
        }
        let rooms: Vec<_> = self.world.rooms_after(after).take(PAGE + 1).cloned().collect();
        self.send_page(id, &rooms);
        Ok(())
    }

    pub(super) fn send_page(&mut self, id: SessionId, rooms: &[RoomInfo]) {
        let (page, rest) = rooms.split_at(rooms.len().min(PAGE));
        self.reply(id, Reply::Rooms { rooms: page, more: !rest.is_empty() });
    }

    pub(super) fn join(
        &mut self,
        id: SessionId,
        packet: u16,
        target: JoinTarget,
    ) -> Result<(), Refusal> {
        let room = if let JoinTarget::Room { id, .. } = target { Some(id) } else { None };
        self.join_here(id, target).or_else(|refusal| self.refer(id, packet, room, refusal))
    }

    fn join_here(&mut self, id: SessionId, target: JoinTarget) -> Result<(), Refusal> {
        let (session, now) = (&mut self.sessions[id], self.now.time);
        if session.seat.is_some() {
            return Err(ErrorCode::AlreadyInRoom.because("the client must leave its room first"));
        }
        if !session.joins.take(self.limits.relay_rate(), now) {
            return Err(ErrorCode::RateLimited.because("too many joins"));
        }
        if !matches!(&target, JoinTarget::Room { password, .. } if !password.is_empty()) {
            return self.enter(id, target);
        }

        // A guess is paid for before it is looked at, or a right one would get through the limit.
        // The session has a limit of its own, since its address may be exempt.
        let (ip, rate) = (session.peer.ip(), self.limits.attempt_rate());
        if !(session.guesses.take(rate, now) && self.admission.attempt(ip, Attempt::Password, now))
        {
            return Err(ErrorCode::RateLimited.because("too many wrong passwords"));
        }
        let entered = self.enter(id, target);
        if !entered.is_err_and(|refusal| refusal.code == ErrorCode::WrongPassword) {
            self.sessions[id].guesses.give_back(rate);
            self.admission.forgive(ip, Attempt::Password);
        }
        entered
    }
}
