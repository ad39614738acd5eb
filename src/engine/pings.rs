//! Pinging clients, for their latency and to learn that they have gone.

use super::session::Alarm;
use super::{Engine, Now, SessionId};
use crate::wire::Reply;
use crate::world::Command;

/// An echo of an older ping than this many is ignored.
const REMEMBERED: usize = 8;

impl Engine {
    pub(super) fn start_pings(&mut self, id: SessionId) {
        if let Some(pings) = self.sessions[id].codec.profile().pings {
            self.set_alarm(id, Alarm::Ping, pings.period);
        }
    }

    pub(super) fn ping(&mut self, id: SessionId) {
        let unanswered = &mut self.sessions[id].pings;
        unanswered.truncate(REMEMBERED - 1);
        unanswered.insert(0, self.now);
        self.reply(id, Reply::Ping);
        self.start_pings(id);
    }

    /// The round trip is taken from the server's own clock; the stamp only says which ping it was.
    pub(super) fn pong(&mut self, id: SessionId, stamp: Option<i64>) {
        let session = &mut self.sessions[id];
        let is_it = |sent: &Now| stamp.is_none_or(|stamp| stamp == sent.unix_ms);
        let Some(index) = session.pings.iter().position(is_it) else { return };
        let latency = (self.now.time - session.pings[index].time) / 2;
        session.pings.truncate(index);
        session.latency = Some(latency);
        self.try_command(id, Command::Latency(latency));
        if self.sessions[id].codec.profile().pings.is_some_and(|pings| pings.required) {
            self.set_alarm(id, Alarm::Pong, self.limits.pong_timeout);
        }
    }
}
