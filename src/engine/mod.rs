//! The server without its sockets: sessions, logins, limits and output. Bytes, the time and the
//! store's answers go in; bytes and jobs for the store come out. It knows no one protocol or game,
//! and does no I/O, so tests drive it in virtual time.

mod accounts;
mod audit;
mod close;
mod cluster;
mod dispatch;
mod hello;
mod intake;
mod lifecycle;
mod limits;
mod lobby;
mod node;
mod operator;
mod output;
mod pings;
mod saving;
mod seating;
mod session;
mod telemetry;

pub use accounts::job;
pub use close::CloseReason;
pub use cluster::directory;
pub use limits::Limits;
pub use operator::{Overview, SessionInfo};
pub use output::{FlushPolicy, Transport};
pub use session::SessionId;
pub use session::token::Verifier;
pub use telemetry::{Counters, Iterations};

use crate::wire::Reply;
use crate::world::{RoomManager, Time, Timers, WorldSettings};
use accounts::job::{AccountKey, Answer};
use accounts::queue::StoreQueue;
use cluster::Cluster;
use ipnet::IpNet;
use output::Output;
use rand::rngs::StdRng;
use session::admission::Admission;
use session::{Alarm, Link, Sessions};
use std::collections::{HashMap, VecDeque};
use std::time::Duration;
use telemetry::Telemetry;
use telemetry::taps::{Metered, Taps};

/// How long after a crowd has thinned its memory is given back.
const SHRINK_DELAY: Duration = Duration::from_secs(2);

/// A moment, by both clocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    pub time: Time,
    pub unix_ms: i64,
}

pub struct Settings {
    pub world: WorldSettings,
    pub flush: FlushPolicy,
    pub save_period: Duration,
    pub drain_time: Duration,
    pub limits: Limits,
    pub trusted_proxies: Vec<IpNet>,
    pub verifier: Option<Verifier>,
    /// Where resume tokens come from: never the game's own generator, whose draws players see.
    pub secrets: StdRng,
}

pub struct Engine {
    now: Now,
    save_period: Duration,
    limits: Limits,
    sessions: Sessions,
    admission: Admission,
    world: RoomManager,
    output: Output,
    /// `None` unless this is a node of a cluster.
    cluster: Option<Cluster>,
    store_queue: StoreQueue,
    answers: VecDeque<(SessionId, Answer)>,
    /// The session that holds each account.
    online: HashMap<AccountKey, SessionId>,
    /// The session that holds each resume token.
    resumable: HashMap<String, SessionId>,
    verifier: Option<Verifier>,
    secrets: StdRng,
    alarms: Timers<(SessionId, Alarm)>,
    /// When each unfinished frame began.
    unfinished: Timers<SessionId>,
    /// Since when each login has been awaited.
    awaited: Timers<SessionId>,
    drain_time: Duration,
    drain_until: Option<Time>,
    shrink_at: Option<Time>,
    taps: Taps,
    telemetry: Telemetry,
    /// The reply being encoded.
    scratch: Vec<u8>,
}

impl Engine {
    pub fn new(settings: Settings) -> Engine {
        Engine {
            now: Now::default(),
            save_period: settings.save_period,
            sessions: Sessions::default(),
            admission: Admission::new(&settings.limits, settings.trusted_proxies),
            world: RoomManager::new(settings.world),
            output: Output::new(settings.flush, &settings.limits),
            cluster: None,
            store_queue: StoreQueue::default(),
            answers: VecDeque::new(),
            online: HashMap::new(),
            resumable: HashMap::new(),
            verifier: settings.verifier,
            secrets: settings.secrets,
            alarms: Timers::default(),
            unfinished: Timers::default(),
            awaited: Timers::default(),
            drain_time: settings.drain_time,
            drain_until: None,
            shrink_at: None,
            taps: Taps::default(),
            telemetry: Telemetry::default(),
            scratch: Vec::new(),
            limits: settings.limits,
        }
    }

    /// Sets the time for all that follows.
    pub fn set_time(&mut self, now: Now) {
        self.now = now;
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn world(&self) -> &RoomManager {
        &self.world
    }

    pub fn counters(&self) -> Counters {
        let (merged_moves, refused_moves) = self.world.merged_and_refused_moves();
        Counters { merged_moves, refused_moves, ..self.telemetry.counters }
    }

    /// Whether no session is left, not even one that is still being closed.
    pub fn is_empty(&self) -> bool {
        self.sessions.is_empty() && self.online.is_empty() && self.resumable.is_empty()
    }

    /// Notes that a session's socket takes bytes again.
    pub fn writable(&mut self, id: SessionId) {
        self.output.unblock(id);
    }

    /// When there is next a timer to fire, a job to take or output to flush.
    pub fn next_deadline(&self) -> Option<Time> {
        [
            self.next_timer(),
            self.store_queue.next_deadline(),
            self.next_report(),
            self.shrink_at,
            self.output.next_deadline(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// When [`Self::fire_timers`] next has work to do.
    pub fn next_timer(&self) -> Option<Time> {
        let frame = self.unfinished.next().map(|since| since + self.limits.frame_timeout);
        let login = self.awaited.next().map(|since| since + self.limits.login_timeout);
        let others = [
            self.world.next_deadline(),
            self.alarms.next(),
            self.telemetry.next_deadline(),
            self.taps.next_deadline(),
            self.cluster.as_ref().and_then(Cluster::next_timeout),
        ];
        others
            .into_iter()
            .chain([frame, login, self.answers.front().map(|_| Time::START)])
            .flatten()
            .min()
    }

    pub fn fire_timers(&mut self) {
        let now = self.now.time;
        self.world.fire_timers(now, &mut self.output);
        self.deliver_answers();
        self.clear_failed_rooms();
        self.time_out_questions();
        while let Some((id, alarm)) = self.alarms.pop_due(now) {
            match alarm {
                Alarm::Ping => self.ping(id),
                Alarm::Pong => self.close(id, CloseReason::NoPong),
                Alarm::Resume => self.close(id, CloseReason::NotResumed),
                Alarm::Message => self.close(id, CloseReason::UnfinishedFrame),
                Alarm::Claim => self.ask_for_account(id),
                Alarm::Entry => self.enter_or_close(id),
                Alarm::Look => self.look(id),
                Alarm::Save => self.save_periodically(id),
                Alarm::Store => self.fail_login(
                    id,
                    CloseReason::StoreFailed,
                    "no answer within limits.store_timeout_ms",
                ),
            }
        }
        while let Some(id) = self.unfinished.pop_older(self.limits.frame_timeout, now) {
            self.close(id, CloseReason::UnfinishedFrame);
        }
        while let Some(id) = self.awaited.pop_older(self.limits.login_timeout, now) {
            self.close(id, CloseReason::NoLogin);
        }
        self.telemetry.report_suppressed(now);
        self.taps.expire(now);
    }

    /// Frees what was kept for a crowd that has gone, if that is due, and says whether it was.
    pub fn shrink(&mut self) -> bool {
        let is_due = self.shrink_at.take_if(|at| *at <= self.now.time).is_some();
        if is_due {
            self.output.shrink(self.sessions.shrink());
            self.world.shrink();
            self.online.shrink_to_fit();
            self.resumable.shrink_to_fit();
        }
        is_due
    }

    /// Writes what is waiting, as far as the budget goes, and closes connections that are done.
    pub fn flush(&mut self, transport: &mut impl Transport) {
        let (counters, taps, unix_ms) =
            (&mut self.telemetry.counters, &mut self.taps, self.now.unix_ms);
        self.output.flush(self.now.time, &mut Metered { transport, counters, taps, unix_ms });
        while let Some((id, reason)) = self.output.pop_failed() {
            self.close(id, reason);
        }
        while let Some(id) = self.output.pop_finished() {
            let session = &mut self.sessions[id];
            if let Link::Closing(reason) = std::mem::replace(&mut session.link, Link::Down) {
                transport.close(id, reason);
            }
            if session.closed.is_some() {
                self.sessions.remove(id);
                if self.sessions.is_sparse() {
                    self.shrink_at.get_or_insert(self.now.time + SHRINK_DELAY);
                }
            }
        }
    }

    fn reply(&mut self, id: SessionId, reply: Reply) {
        self.scratch.clear();
        self.sessions[id].codec.reply(reply, self.now.unix_ms, &mut self.scratch);
        self.output.send(id, &self.scratch);
    }

    fn set_alarm(&mut self, id: SessionId, alarm: Alarm, delay: Duration) {
        self.alarms.set((id, alarm), self.now.time + delay);
    }
}
