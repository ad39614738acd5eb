//! What one node of a cluster knows of the others, and what it is waiting to ask the directory.

pub mod directory;

use crate::engine::SessionId;
use crate::engine::cluster::directory::{Addresses, Node};
use crate::world::{RoomId, Time};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

/// Each report also fetches the accounts that others want, so this is how long a login can wait.
const HEARTBEAT: Duration = Duration::from_millis(250);
const NODES_PERIOD: Duration = Duration::from_secs(1);

/// How long changes to rooms gather, so that a rush of joins shares a report.
const GATHER: Duration = Duration::from_millis(10);

/// How long a request may wait for the directory.
const PATIENCE: Duration = Duration::from_millis(1500);
const QUESTIONS_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub enum Topic {
    RoomsAfter(RoomId),
    /// Where a room is, whose node is not known here.
    Whereabouts(RoomId),
}

pub struct Question {
    pub session: SessionId,
    pub packet: u16,
    pub topic: Topic,
    since: Time,
}

pub struct Cluster {
    pub number: u32,
    pub addresses: Addresses,
    /// As they were when the directory last answered, this node among them.
    pub nodes: BTreeMap<u32, Node>,
    pub is_reachable: bool,
    pub owes_whole: bool,
    waiting: VecDeque<Question>,
    /// The questions of the report that is under way, if one is, less those that have timed out.
    asked: Option<VecDeque<Question>>,
    /// The pages that it asks for.
    pub pages: Vec<RoomId>,
    last_report: Option<Time>,
    next_nodes: Time,
}

impl Cluster {
    pub fn new(number: u32, addresses: Addresses) -> Cluster {
        let (nodes, waiting, asked, pages, last_report, next_nodes) = Default::default();
        Cluster {
            number,
            addresses,
            nodes,
            is_reachable: true,
            owes_whole: true,
            waiting,
            asked,
            pages,
            last_report,
            next_nodes,
        }
    }

    pub fn ask(&mut self, session: SessionId, packet: u16, topic: Topic, now: Time) {
        self.waiting.push_back(Question { session, packet, topic, since: now });
    }

    pub fn next_report(&self, rooms_have_changed: bool) -> Option<Time> {
        let pause = match () {
            () if self.asked.is_some() => return None,
            () if !self.is_reachable => HEARTBEAT,
            () if self.owes_whole || !self.waiting.is_empty() => Duration::ZERO,
            () if rooms_have_changed => GATHER,
            () => HEARTBEAT,
        };
        Some(self.last_report.map_or(Time::START, |last| last + pause))
    }

    /// Takes questions for a report, and says whether it is to ask for the nodes.
    pub fn start_report(&mut self, now: Time) -> bool {
        let count = self.waiting.len().min(QUESTIONS_AT_ONCE);
        let asked = self.asked.insert(self.waiting.drain(..count).collect());
        self.pages.clear();
        for question in asked {
            match question.topic {
                Topic::RoomsAfter(after) if self.pages.contains(&after) => {}
                Topic::RoomsAfter(after) => self.pages.push(after),
                Topic::Whereabouts(_) => self.next_nodes = now,
            }
        }
        self.last_report = Some(now);
        let wants_nodes = self.next_nodes <= now;
        if wants_nodes {
            self.next_nodes = now + NODES_PERIOD;
        }
        wants_nodes
    }

    pub fn end_report(&mut self) -> VecDeque<Question> {
        self.asked.take().unwrap_or_default()
    }

    pub fn next_timeout(&self) -> Option<Time> {
        self.asked
            .iter()
            .flatten()
            .chain(&self.waiting)
            .next()
            .map(|oldest| oldest.since + PATIENCE)
    }

    pub fn pop_timed_out(&mut self, now: Time) -> Option<Question> {
        self.next_timeout().filter(|&at| at <= now)?;
        self.asked.as_mut().and_then(VecDeque::pop_front).or_else(|| self.waiting.pop_front())
    }

    /// The other node with the fewest sessions that opens rooms, and that a client can reach.
    pub fn least_loaded(&mut self, by_websocket: bool) -> Option<&Node> {
        let is_open = |node: &&mut Node| {
            node.number != self.number
                && !node.full
                && !node.draining
                && (node.addresses.ws.is_some() || !by_websocket)
        };
        let node = self.nodes.values_mut().filter(is_open).min_by_key(|node| node.sessions)?;
        // Until its next report says so, or a rush would all be sent to one.
        node.sessions += 1;
        Some(node)
    }
}
