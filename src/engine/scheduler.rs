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
    last_spent: Time,
    line: VecDeque<SessionId>,
}

impl Scheduler {
    pub fn new(budget: u32) -> Scheduler {
        Scheduler { budget, spent: 0, last_spent: Time::START, line: VecDeque::new() }
    }

    pub fn has_budget(&self) -> bool {
        self.spent < self.budget
    }

    /// Work past the budget is that of players, who never wait. It must not keep the line waiting.
    pub fn spend(&mut self, work: u32, now: Time) {
        if self.has_budget() {
            self.spent = self.spent.saturating_add(work);
            self.last_spent = now;
        }
    }

    pub fn enqueue(&mut self, id: SessionId) {
        self.line.push_back(id);
    }

    /// Starts a round. `is_idle` is whether all output has been written.
    pub fn renew(&mut self, is_idle: bool, now: Time) {
        if self.renew_at(is_idle) <= now {
            self.spent = 0;
        }
    }

    /// The next in line, while there is budget.
    pub fn pop(&mut self) -> Option<SessionId> {
        if self.has_budget() { self.line.pop_front() } else { None }
    }

    /// When the line next moves.
    pub fn next_deadline(&self, is_idle: bool) -> Option<Time> {
        self.line.front().map(|_| self.renew_at(is_idle))
    }

    fn renew_at(&self, is_idle: bool) -> Time {
        let must_pause = !is_idle && !self.has_budget();
        if must_pause { self.last_spent + PAUSE_PER_BYTE * self.spent } else { Time::START }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_busy_server_the_budget_is_renewed_in_time_whatever_players_do_meanwhile() {
        let mut scheduler = Scheduler::new(1000);
        scheduler.spend(1_000_000, Time::START);
        let renewed = (0..100).find(|&ms| {
            let now = Time::START + Duration::from_millis(ms);
            scheduler.spend(10_000, now);
            scheduler.renew(false, now);
            scheduler.has_budget()
        });
        assert_eq!(renewed, Some(32));
    }
}
