//! What sessions are waiting for, and which of them have kept the server waiting longest.

use super::SessionId;
use crate::world::{Time, Timers};
use std::time::Duration;
use strum::{EnumIter, IntoEnumIterator};

/// How long a session must have kept the server waiting before it may be closed to make room.
/// Any client's frame can be split for a moment, and any login takes a round trip.
const LOITER_GRACE: Duration = Duration::from_secs(1);

/// A session has at most one time for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumIter)]
pub enum Timer {
    /// Its state has lasted as long as it may.
    State,
    /// A frame has been left unfinished.
    Frame,
    /// A message of its transport has been left unfinished.
    Message,
    /// It has stopped answering pings.
    Pong,
    /// It is to be pinged.
    Ping,
    /// It is to be sent a list of locations.
    Look,
}

#[derive(Default)]
pub struct SessionTimers {
    due: Timers<(SessionId, Timer)>,
    /// For those of the timers that make a session a loiterer: when it may be evicted.
    evictable: Timers<(SessionId, Timer)>,
}

impl SessionTimers {
    pub fn set(&mut self, id: SessionId, timer: Timer, at: Time) {
        self.due.set((id, timer), at);
    }

    /// Notes that a session keeps the server waiting from now until this timer is cancelled.
    pub fn loiter(&mut self, id: SessionId, timer: Timer, now: Time) {
        self.evictable.set((id, timer), now + LOITER_GRACE);
    }

    pub fn is_set(&self, id: SessionId, timer: Timer) -> bool {
        self.due.is_set((id, timer))
    }

    pub fn cancel(&mut self, id: SessionId, timer: Timer) {
        self.due.cancel((id, timer));
        self.evictable.cancel((id, timer));
    }

    pub fn cancel_all(&mut self, id: SessionId) {
        Timer::iter().for_each(|timer| self.cancel(id, timer));
    }

    pub fn next(&self) -> Option<Time> {
        self.due.next()
    }

    pub fn pop_due(&mut self, now: Time) -> Option<(SessionId, Timer)> {
        self.due.pop_due(now)
    }

    pub fn pop_loiterer(&mut self, now: Time) -> Option<SessionId> {
        self.evictable.pop_due(now).map(|(id, _)| id)
    }

    pub fn postpone(&mut self, by: Duration) {
        self.due.postpone(by);
        self.evictable.postpone(by);
    }
}
