//! Keeps costly requests from holding up play.
//!
//! Opening a room or showing one can cost a million times what a move does. So sessions that are
//! in no room share a budget of work. Once it is spent they wait in line, until those who are
//! playing have been served.

use super::SessionId;
use crate::world::Time;
use std::collections::VecDeque;
use std::time::Duration;

/// On a server that never runs out of output, how long the line stands still for each byte of work
/// that was done: about three times what that took.
const PAUSE_PER_BYTE: Duration = Duration::from_nanos(32);

pub struct Scheduler {
    budget: u32,
    spent: u32,
    renew_at: Time,
    line: VecDeque<SessionId>,
}

impl Scheduler {
    pub fn new(budget: u32) -> Scheduler {
        Scheduler { budget, spent: 0, renew_at: Time::START, line: VecDeque::new() }
    }

    pub fn has_budget(&self) -> bool {
        self.spent < self.budget
    }

    pub fn spend(&mut self, work: u32, now: Time) {
        self.spent = self.spent.saturating_add(work);
        self.renew_at =
            if self.has_budget() { Time::START } else { now + PAUSE_PER_BYTE * self.spent };
    }

    pub fn enqueue(&mut self, id: SessionId) {
        self.line.push_back(id);
    }

    /// Starts a round. `is_idle` is whether all output has been written.
    pub fn renew(&mut self, is_idle: bool, now: Time) {
        if is_idle || self.renew_at <= now {
            (self.spent, self.renew_at) = (0, Time::START);
        }
    }

    /// The next in line, while there is budget.
    pub fn pop(&mut self) -> Option<SessionId> {
        if self.has_budget() { self.line.pop_front() } else { None }
    }

    /// When the line next moves.
    pub fn next_deadline(&self, is_idle: bool) -> Option<Time> {
        self.line.front().map(|_| if is_idle { Time::START } else { self.renew_at })
    }
}
