//! The start and the end of a session.

use super::session::{Alarm, Link, Session};
use super::{CloseReason, Engine, SessionId};
use crate::wire::{Codec, Entry, Reply};
use std::fmt::Display;
use std::net::SocketAddr;
use std::time::Duration;

/// How long a session must have kept the server waiting before it may be closed to make room.
/// Any client's frame can be split for a moment, and any login takes a round trip.
const LOITER_GRACE: Duration = Duration::from_secs(1);

impl Engine {
    /// Makes a session for a new connection, or says why it must be dropped at once. It has the
    /// time of an unfinished frame to be started.
    pub fn connect(
        &mut self,
        peer: SocketAddr,
        codec: Box<dyn Codec>,
    ) -> Result<SessionId, CloseReason> {
        let mut admitted = self.admission.admit(peer.ip());
        if admitted == Err(CloseReason::ServerFull) && self.evict_loiterer() {
            admitted = self.admission.admit(peer.ip());
        }
        admitted
            .inspect_err(|&reason| self.telemetry.closed(None, peer, reason, None, self.now))?;
        let id = self.sessions.insert(|id| Session::new(id, peer, codec));
        self.output.open(id);
        self.unfinished.set(id, self.now.time);
        Ok(id)
    }

    /// Starts a session, once its transport is up and has settled what it speaks.
    pub fn start(&mut self, id: SessionId, codec: Box<dyn Codec>, by_websocket: bool) {
        let Some(session) = self.sessions.open_mut(id) else { return };
        (session.codec, session.by_websocket) = (codec, by_websocket);
        self.unfinished.cancel(id);
        self.telemetry.connected(session, self.now.time);
        self.taps.start(id, &*session.codec, 0);
        match session.codec.profile().entry {
            Entry::OnConnect => self.enter_on_connect(id),
            Entry::Login => {
                self.awaited.set(id, self.now.time);
                self.reply(id, Reply::Connected);
            }
        }
    }

    /// Ends a session. Its room sees a leave now; the connection is closed by a later flush.
    pub fn close(&mut self, id: SessionId, reason: CloseReason) {
        self.close_because(id, reason, None);
    }

    /// Like [`Self::close`], with more to say in the log.
    pub fn close_because(
        &mut self,
        id: SessionId,
        reason: CloseReason,
        detail: Option<&dyn Display>,
    ) {
        if self.sessions.open_mut(id).is_none() || self.park(id, reason) {
            return;
        }
        let session = &mut self.sessions[id];
        session.closed = Some(reason);
        self.telemetry.closed(Some(session), session.peer, reason, detail, self.now);
        self.admission.release(session.peer.ip());
        self.resumable.remove(&session.resume_token);
        self.leave(id);
        self.log_out(id);
        self.unfinished.cancel(id);
        self.awaited.cancel(id);
        Alarm::ALL.into_iter().for_each(|alarm| self.alarms.cancel((id, alarm)));
        match self.sessions[id].link {
            Link::Up => {
                self.reply(id, Reply::Closing { reason: reason as i32, message: &reason });
                self.sessions[id].link = Link::Closing(reason);
                self.output.finish(id);
            }
            Link::Closing(_) => {}
            Link::Down => self.output.report_finished(id),
        }
    }

    pub fn close_all(&mut self, reason: CloseReason) {
        self.world.release_held_moves(self.now.time, &mut self.output);
        self.output.wind_down();
        for id in self.sessions.ids() {
            self.close(id, reason);
        }
    }

    /// Closes a session that has kept the server waiting, when connections run out.
    pub fn evict_loiterer(&mut self) -> bool {
        let waits = [&mut self.unfinished, &mut self.awaited];
        let loiterer =
            waits.into_iter().find_map(|since| since.pop_older(LOITER_GRACE, self.now.time));
        loiterer.inspect(|&id| self.close(id, CloseReason::Evicted)).is_some()
    }
}
