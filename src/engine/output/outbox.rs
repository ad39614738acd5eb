//! Each session's unsent bytes, and the limits on them.

use crate::engine::{CloseReason, Limits, SessionId, Transport};
use crate::world::{Time, Timers};
use bytes::{Buf, BytesMut};
use std::time::Duration;

/// Emptied buffers up to this size are kept for the next queue, so that queueing does not allocate.
const SPARE_BYTES: usize = 1024;
const SPARE_COUNT: usize = 8192;

#[derive(Clone, Copy, PartialEq)]
enum Socket {
    Ready,
    /// It took less than it was given, and has not said since that it takes more.
    Full,
    /// Nothing more will be written to it.
    Failed,
}

struct Outbox {
    session: SessionId,
    /// Empty and unallocated, unless something waits that is not in the room's log.
    queue: BytesMut,
    socket: Socket,
    written: u64,
}

/// The outboxes of all sessions, by slot.
pub struct Outboxes {
    boxes: Vec<Option<Outbox>>,
    spare: Vec<BytesMut>,
    pub total_bytes: usize,
    /// When each session with a full socket last took a byte.
    last_progress: Timers<usize>,
    failed: Vec<(SessionId, CloseReason)>,
    max_bytes: usize,
    max_total_bytes: usize,
    stall_timeout: Duration,
}

impl Outboxes {
    pub fn new(limits: &Limits) -> Outboxes {
        Outboxes {
            boxes: Vec::new(),
            spare: Vec::new(),
            total_bytes: 0,
            last_progress: Timers::default(),
            failed: Vec::new(),
            max_bytes: limits.max_output_bytes,
            max_total_bytes: limits.max_total_output_bytes,
            stall_timeout: limits.stall_timeout,
        }
    }

    pub fn open(&mut self, session: SessionId) {
        self.boxes.resize_with(self.boxes.len().max(session.slot() + 1), || None);
        self.boxes[session.slot()] =
            Some(Outbox { session, queue: BytesMut::new(), socket: Socket::Ready, written: 0 });
    }

    /// Frees a slot's outbox if it has nothing left to write, and says whose it was.
    pub fn close_if_empty(&mut self, slot: usize) -> Option<SessionId> {
        self.boxes[slot].take_if(|outbox| outbox.queue.is_empty()).map(|outbox| outbox.session)
    }

    pub fn shrink(&mut self, slots: usize) {
        self.boxes.truncate(slots);
        self.boxes.shrink_to_fit();
        self.spare = Vec::new();
    }

    pub fn push(&mut self, slot: usize, bytes: &[u8]) {
        let Some(outbox) = &mut self.boxes[slot] else { return };
        if bytes.is_empty() || outbox.socket == Socket::Failed {
            return;
        }
        if outbox.queue.is_empty() {
            outbox.queue = self.spare.pop().unwrap_or_default();
        }
        outbox.queue.extend_from_slice(bytes);
        self.total_bytes += bytes.len();
    }

    /// Notes that a socket takes bytes again, and says whether that is news.
    pub fn unblock(&mut self, session: SessionId) -> bool {
        let outbox = self.boxes.get_mut(session.slot()).and_then(Option::as_mut);
        let full =
            outbox.filter(|outbox| outbox.session == session && outbox.socket == Socket::Full);
        full.map(|outbox| outbox.socket = Socket::Ready).is_some()
    }

    /// Sends a slot's queue and then `shared` in one write, and keeps what the socket did not
    /// take. With nothing queued, `shared` is written from where it is. Says whether it wrote.
    pub fn send(
        &mut self,
        slot: usize,
        mut shared: &[u8],
        now: Time,
        transport: &mut impl Transport,
    ) -> bool {
        let Some(outbox) = &self.boxes[slot] else { return false };
        let (session, ready) = (outbox.session, outbox.socket == Socket::Ready);
        if !outbox.queue.is_empty() {
            self.push(slot, std::mem::take(&mut shared));
        }
        let bytes = if shared.is_empty() { self.queued(slot) } else { shared };
        let writes = ready && !bytes.is_empty();
        if writes {
            let Ok(written) = transport.write(session, bytes) else {
                // It is closed only when its input ends, since some of that may be unread.
                self.discard(slot);
                return true;
            };
            let is_short = written < bytes.len();
            if let Some(outbox) = &mut self.boxes[slot] {
                outbox.written += written as u64;
            }
            if is_short {
                self.block(slot, written > 0, now);
            }
            match shared.get(written..).filter(|_| !shared.is_empty()) {
                Some(rest) => shared = rest,
                None => self.consume(slot, written),
            }
        }
        self.push(slot, shared);
        if self.queued(slot).len() > self.max_bytes {
            self.fail(slot, CloseReason::SlowReader);
        }
        writes
    }

    /// Whether so much is waiting that writing it comes before all else.
    pub fn under_pressure(&self) -> bool {
        self.total_bytes > self.max_total_bytes / 2
    }

    pub fn next_stall(&self) -> Option<Time> {
        self.last_progress.next().map(|at| at + self.stall_timeout)
    }

    /// Fails those who have stopped reading, and the largest queues while all are too large.
    pub fn enforce_limits(&mut self, now: Time) {
        while let Some(slot) = self.last_progress.pop_older(self.stall_timeout, now) {
            self.fail(slot, CloseReason::Stalled);
        }
        if self.total_bytes > self.max_total_bytes {
            let mut slots: Vec<_> = (0..self.boxes.len()).collect();
            slots.sort_by_key(|&slot| self.queued(slot).len());
            while let Some(slot) = slots.pop_if(|_| self.total_bytes > self.max_total_bytes) {
                self.fail(slot, CloseReason::OutputPressure);
            }
        }
    }

    pub fn pop_failed(&mut self) -> Option<(SessionId, CloseReason)> {
        self.failed.pop()
    }

    pub fn queued(&self, slot: usize) -> &[u8] {
        self.boxes[slot].as_ref().map_or(&[], |outbox| &outbox.queue)
    }

    pub fn written(&self, slot: usize) -> u64 {
        self.boxes[slot].as_ref().map_or(0, |outbox| outbox.written)
    }

    pub fn has_failed(&self, slot: usize) -> bool {
        self.boxes[slot].as_ref().is_some_and(|outbox| outbox.socket == Socket::Failed)
    }

    /// Throws away what is queued for a slot, and all that is sent to it later.
    pub fn discard(&mut self, slot: usize) {
        self.consume(slot, self.queued(slot).len());
        if let Some(outbox) = &mut self.boxes[slot] {
            outbox.socket = Socket::Failed;
        }
    }

    pub fn postpone(&mut self, by: Duration) {
        self.last_progress.postpone(by);
    }

    fn block(&mut self, slot: usize, made_progress: bool, now: Time) {
        let Some(outbox) = &mut self.boxes[slot] else { return };
        outbox.socket = Socket::Full;
        if made_progress || !self.last_progress.is_set(slot) {
            self.last_progress.set(slot, now);
        }
    }

    fn consume(&mut self, slot: usize, count: usize) {
        let Some(Outbox { queue, .. }) = &mut self.boxes[slot] else { return };
        self.total_bytes -= count;
        if count < queue.len() {
            return queue.advance(count);
        }
        self.last_progress.cancel(slot);
        let mut buffer = std::mem::take(queue);
        buffer.clear();
        // A buffer that was advanced hides its true size, until its front is reclaimed.
        if !buffer.try_reclaim(SPARE_BYTES + 1) && self.spare.len() < SPARE_COUNT {
            self.spare.push(buffer);
        }
    }

    fn fail(&mut self, slot: usize, reason: CloseReason) {
        self.discard(slot);
        self.failed.extend(self.boxes[slot].as_ref().map(|outbox| (outbox.session, reason)));
    }
}
