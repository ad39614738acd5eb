//! One room's output: its logs, and whose turn it is to be written to.

use super::outbox::Outboxes;
use crate::wire::Codec;
use crate::world::{ClientId, Event, RoomId};
use std::collections::VecDeque;

/// An emptied buffer keeps this much of its memory.
const KEPT_BYTES: usize = 64 << 10;

/// A session's place in its group.
#[derive(Default)]
pub struct Member {
    pub room: Option<RoomId>,
    pub finishing: bool,
    pub abandoned: bool,
    /// Its index among the group's members.
    index: usize,
    /// The index of the log that it reads.
    log: usize,
    /// How far it has read, counted from the first byte that the log ever held.
    cursor: u64,
    /// Whether it is in the group's `listed`.
    listed: bool,
}

/// A room's broadcasts in one encoding, from the oldest that someone has yet to read.
struct Log {
    codec: Box<dyn Codec>,
    readers: usize,
    bytes: Vec<u8>,
    trimmed: u64,
    /// The event being told to some of the readers.
    scratch: Vec<u8>,
}

impl Log {
    fn end(&self) -> u64 {
        self.trimmed + self.bytes.len() as u64
    }

    fn trim_to(&mut self, cursor: u64) {
        self.bytes.drain(..(cursor - self.trimmed) as usize);
        self.trimmed = cursor;
        if self.bytes.is_empty() {
            self.bytes.shrink_to(KEPT_BYTES);
        }
    }

    fn take_unread(&self, member: &mut Member) -> &[u8] {
        let cursor = std::mem::replace(&mut member.cursor, self.end());
        &self.bytes[(cursor - self.trimmed) as usize..]
    }
}

#[derive(Default)]
pub struct Group {
    logs: Vec<Log>,
    /// The members' slots, in the order that a sweep serves them.
    slots: Vec<usize>,
    /// Where the sweep is. New output leaves this alone, so that everyone is served once a sweep.
    next: usize,
    /// How many from `next` on may have something unread.
    unserved: usize,
    /// Slots with output of their own, which need no sweep. Some may have left since.
    listed: VecDeque<usize>,
    /// Whether the group is in line for a turn.
    waiting: bool,
}

impl Group {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn logged_bytes(&self) -> usize {
        self.logs.iter().map(|log| log.bytes.len()).sum()
    }

    pub fn add(&mut self, slot: usize, room: RoomId, codec: &dyn Codec, members: &mut [Member]) {
        let known = self.logs.iter().position(|log| log.codec.encoding() == codec.encoding());
        let log = known.unwrap_or_else(|| {
            let (bytes, scratch) = Default::default();
            self.logs.push(Log { codec: codec.fork(), readers: 0, bytes, trimmed: 0, scratch });
            self.logs.len() - 1
        });
        self.logs[log].readers += 1;
        let (index, cursor) = (self.slots.len(), self.logs[log].end());
        members[slot] = Member { room: Some(room), index, log, cursor, ..Member::default() };
        self.slots.push(slot);
        self.restart_sweep();
    }

    pub fn remove(&mut self, slot: usize, members: &mut [Member]) {
        let Member { index, log, .. } = std::mem::take(&mut members[slot]);
        self.logs[log].readers -= 1;
        self.slots.swap_remove(index);
        if let Some(&moved) = self.slots.get(index) {
            members[moved].index = index;
        }
        self.restart_sweep();
    }

    pub fn broadcast(&mut self, event: Event) {
        for log in self.logs.iter_mut().filter(|log| log.readers > 0) {
            let before = log.bytes.len();
            log.codec.encode(event, &mut log.bytes);
            if log.bytes.len() > before {
                self.unserved = self.slots.len();
            }
        }
    }

    /// Queues an event for some members, after what they have yet to read of the log. It is
    /// encoded once for each encoding among them, and this returns how many bytes that made.
    pub fn tell(
        &mut self,
        clients: &[ClientId],
        event: Event,
        members: &mut [Member],
        outboxes: &mut Outboxes,
    ) -> u64 {
        for slot in clients.iter().map(|client| client.0 as usize) {
            let member = &mut members[slot];
            let log = &mut self.logs[member.log];
            if log.scratch.is_empty() {
                log.codec.encode(event, &mut log.scratch);
            }
            outboxes.push(slot, log.take_unread(member));
            outboxes.push(slot, &log.scratch);
            self.list(slot, member);
        }
        let mut encoded = 0;
        for log in &mut self.logs {
            encoded += log.scratch.len() as u64;
            log.scratch.clear();
            log.scratch.shrink_to(KEPT_BYTES);
        }
        encoded
    }

    /// What a member has yet to read of its log, which now counts as read.
    pub fn take_unread(&self, member: &mut Member) -> &[u8] {
        self.logs.get(member.log).map_or(&[], |log| log.take_unread(member))
    }

    pub fn list(&mut self, slot: usize, member: &mut Member) {
        if !std::mem::replace(&mut member.listed, true) {
            self.listed.push_back(slot);
        }
    }

    /// Whether the group has output and must now be put in line.
    pub fn starts_waiting(&mut self) -> bool {
        self.has_output() && !std::mem::replace(&mut self.waiting, true)
    }

    /// The next slot that may have output. A sweep serves the listed too, so they come after it.
    pub fn next_to_serve(&mut self, room: Option<RoomId>, members: &mut [Member]) -> Option<usize> {
        if self.unserved > 0 {
            if self.next >= self.slots.len() {
                self.next = 0;
                self.trim(members);
            }
            self.unserved -= 1;
            self.next += 1;
            return Some(self.slots[self.next - 1]);
        }
        std::iter::from_fn(|| self.listed.pop_front()).find(|&slot| {
            let member = members.get_mut(slot);
            member.is_some_and(|member| member.room == room && std::mem::take(&mut member.listed))
        })
    }

    /// Whether the group needs another turn.
    pub fn end_turn(&mut self) -> bool {
        if self.unserved == 0 {
            self.logs.iter_mut().for_each(|log| log.trim_to(log.end()));
        }
        self.waiting = self.has_output();
        self.waiting
    }

    fn has_output(&self) -> bool {
        self.unserved > 0 || !self.listed.is_empty()
    }

    /// A change of members reorders them, so a sweep that is under way must pass them all again.
    fn restart_sweep(&mut self) {
        if self.unserved > 0 {
            self.unserved = self.slots.len();
        }
    }

    fn trim(&mut self, members: &[Member]) {
        for (index, log) in self.logs.iter_mut().enumerate() {
            let readers = self.slots.iter().map(|&slot| &members[slot]).filter(|m| m.log == index);
            log.trim_to(readers.map(|member| member.cursor).min().unwrap_or(log.end()));
        }
    }
}
