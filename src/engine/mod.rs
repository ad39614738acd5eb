//! The server without its sockets: sessions, limits and output. Bytes and the time go in, and bytes
//! come out. It knows no one protocol or game, and does no I/O, so tests drive it in virtual time.

mod admission;
mod close;
mod fanout;
mod group;
mod intake;
mod journal;
mod limits;
mod outbox;
mod session;

pub use close::CloseReason;
pub use fanout::{FlushPolicy, Transport};
pub use journal::Counters;
pub use limits::Limits;
pub use session::SessionId;

use crate::wire::Codec;
use crate::world::{Room, RoomManager, Time, Timers, WorldSettings};
use admission::Admission;
use fanout::Fanout;
use ipnet::IpNet;
use journal::Journal;
use session::{Session, Sessions};
use std::fmt::Display;
use std::net::SocketAddr;
use std::time::Duration;

/// How long a frame must have been unfinished before its session may be closed to make room.
/// Any client's frame can be split for a moment.
const LOITER_GRACE: Duration = Duration::from_secs(1);

pub struct Settings {
    pub world: WorldSettings,
    pub flush: FlushPolicy,
    pub limits: Limits,
    pub trusted_proxies: Vec<IpNet>,
}

pub struct Engine {
    limits: Limits,
    sessions: Sessions,
    admission: Admission,
    world: RoomManager,
    fanout: Fanout,
    /// When each unfinished frame began.
    unfinished: Timers<SessionId>,
    journal: Journal,
}

impl Engine {
    pub fn new(Settings { world, flush, limits, trusted_proxies }: Settings) -> Engine {
        Engine {
            sessions: Sessions::default(),
            admission: Admission::new(&limits, trusted_proxies),
            world: RoomManager::new(world),
            fanout: Fanout::new(flush, &limits),
            unfinished: Timers::default(),
            journal: Journal::default(),
            limits,
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn world(&self) -> &RoomManager {
        &self.world
    }

    pub fn counters(&self) -> Counters {
        Counters { merged_moves: self.world.merged_moves(), ..self.journal.counters }
    }

    /// Whether no session is left, not even one that is still being closed.
    pub fn is_empty(&self) -> bool {
        self.sessions.is_empty()
    }

    /// Starts a session for a new connection, or says why it must be dropped at once.
    pub fn connect(
        &mut self,
        peer: SocketAddr,
        codec: Box<dyn Codec>,
        now: Time,
    ) -> Result<SessionId, CloseReason> {
        let mut admitted = self.admission.admit(peer.ip());
        if admitted == Err(CloseReason::ServerFull) && self.evict_loiterer(now) {
            admitted = self.admission.admit(peer.ip());
        }
        admitted.inspect_err(|&reason| self.journal.closed(peer, reason, None, now))?;
        let id = self.sessions.insert(|id| Session::new(id, peer, codec));
        self.fanout.open(id);
        self.journal.connected(&self.sessions[id], now);
        self.enter(id, now);
        Ok(id)
    }

    /// Ends a session. Its room sees a leave now; the connection is closed by a later flush.
    pub fn close(&mut self, id: SessionId, reason: CloseReason, now: Time) {
        self.close_because(id, reason, None, now);
    }

    pub fn close_all(&mut self, reason: CloseReason, now: Time) {
        self.world.release_held_moves(now, &mut self.fanout);
        self.fanout.wind_down();
        for id in self.sessions.ids() {
            self.close(id, reason, now);
        }
    }

    /// Closes the session that has held an unfinished frame longest, when connections run out.
    pub fn evict_loiterer(&mut self, now: Time) -> bool {
        let loiterer = self.unfinished.pop_older(LOITER_GRACE, now);
        loiterer.inspect(|&id| self.close(id, CloseReason::Evicted, now)).is_some()
    }

    /// Notes that a session's socket takes bytes again.
    pub fn writable(&mut self, id: SessionId) {
        self.fanout.unblock(id);
    }

    /// When [`Self::fire_timers`] or [`Self::flush`] next has work to do.
    pub fn next_deadline(&self) -> Option<Time> {
        self.next_timer().into_iter().chain(self.fanout.next_deadline()).min()
    }

    /// When [`Self::fire_timers`] next has work to do.
    pub fn next_timer(&self) -> Option<Time> {
        let frame = self.unfinished.next().map(|began| began + self.limits.frame_timeout);
        [self.world.next_deadline(), self.journal.next_deadline(), frame]
            .into_iter()
            .flatten()
            .min()
    }

    pub fn fire_timers(&mut self, now: Time) {
        self.world.fire_timers(now, &mut self.fanout);
        while let Some(id) = self.unfinished.pop_older(self.limits.frame_timeout, now) {
            self.close(id, CloseReason::UnfinishedFrame, now);
        }
        self.journal.report_suppressed(now);
    }

    /// Writes what is waiting, as far as the budget goes, and closes connections that are done.
    pub fn flush(&mut self, now: Time, transport: &mut impl Transport) {
        self.fanout.flush(now, transport);
        while let Some((id, reason)) = self.fanout.pop_failed() {
            self.close(id, reason, now);
        }
        while let Some(id) = self.fanout.pop_finished() {
            transport.close(id, self.sessions.remove(id).closed.expect("only a close finishes"));
        }
    }

    /// Acts on a session's room as its rules could.
    pub fn arrange<T>(
        &mut self,
        id: SessionId,
        now: Time,
        act: impl FnOnce(&mut Room) -> T,
    ) -> Option<T> {
        self.world.arrange(self.sessions.open_mut(id)?.seat?.room, now, &mut self.fanout, act)
    }

    fn enter(&mut self, id: SessionId, now: Time) {
        let Some(ticket) = self.world.admit(id.into(), now, &mut self.fanout) else {
            return self.close(id, CloseReason::RoomsFull, now);
        };
        let session = &mut self.sessions[id];
        self.fanout.join(id, ticket.room, &*session.codec);
        session.seat = Some(self.world.enter(ticket, now, &mut self.fanout));
    }

    fn leave(&mut self, id: SessionId, now: Time) {
        if let Some(seat) = self.sessions[id].seat.take() {
            self.world.leave(seat, now, &mut self.fanout);
            self.fanout.leave(id);
        }
    }

    fn close_because(
        &mut self,
        id: SessionId,
        reason: CloseReason,
        detail: Option<&dyn Display>,
        now: Time,
    ) {
        let Some(session) = self.sessions.open_mut(id) else { return };
        session.closed = Some(reason);
        self.journal.closed(&*session, reason, detail, now);
        self.admission.release(session.peer.ip());
        self.unfinished.cancel(id);
        self.leave(id, now);
        self.fanout.finish(id);
    }
}
