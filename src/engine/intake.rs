//! From a session's bytes to its requests, through the limits on input.

use super::session::Alarm;
use super::{CloseReason, Engine, Limits, SessionId};
use crate::wire::{Frame, FrameError};
use crate::world::Time;
use std::ops::ControlFlow;
use std::time::Duration;

impl Engine {
    /// Decodes and applies bytes that a session sent.
    pub fn receive(&mut self, id: SessionId, bytes: &[u8]) {
        let Some(session) = self.sessions.open_mut(id).filter(|session| session.is_up()) else {
            return;
        };
        self.telemetry.counters.bytes_received += bytes.len() as u64;
        session.last_heard = self.now.time;
        let framing = session.codec.profile().framing;
        let mut deframer = std::mem::take(&mut session.deframer);
        let was_mid_frame = deframer.is_mid_frame();
        let mut finished_a_frame = false;
        let fed = deframer.feed(framing, bytes, self.limits.max_frame_bytes, |frame| {
            finished_a_frame = true;
            self.receive_frame(id, frame);
            self.sessions[id].closed.map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        match fed {
            Ok(ControlFlow::Break(_)) => {}
            Ok(ControlFlow::Continue(())) => {
                match (was_mid_frame, deframer.is_mid_frame()) {
                    (true, false) => self.unfinished.cancel(id),
                    (_, true) if finished_a_frame || !was_mid_frame => {
                        self.unfinished.set(id, self.now.time)
                    }
                    _ => {}
                }
                self.sessions[id].deframer = deframer;
            }
            Err(error) => {
                let reason = match error {
                    FrameError::TooSmall { .. } => CloseReason::FrameTooSmall,
                    FrameError::TooLarge { .. } => CloseReason::FrameTooLarge,
                };
                self.close_because(id, reason, Some(&error));
            }
        }
    }

    /// Like [`Self::receive`], for a transport that delivers messages whole.
    pub fn receive_message(&mut self, id: SessionId, bytes: &[u8]) {
        self.alarms.cancel((id, Alarm::Message));
        let frames = self.telemetry.counters.frames_received;
        self.receive(id, bytes);
        if self.telemetry.counters.frames_received == frames {
            self.count_towards_flood(id);
        }
    }

    /// A message with no whole frame in it, such as a ping, costs as much as one.
    fn count_towards_flood(&mut self, id: SessionId) {
        if self
            .sessions
            .open_mut(id)
            .is_some_and(|session| session.flood.count_frame(&self.limits, self.now.time))
        {
            self.close(id, CloseReason::Flood);
        }
    }

    /// Gives a transport's message that has begun the time of an unfinished frame.
    pub fn await_rest_of_message(&mut self, id: SessionId) {
        if self.sessions.open_mut(id).is_some() && !self.alarms.is_set((id, Alarm::Message)) {
            self.set_alarm(id, Alarm::Message, self.limits.frame_timeout);
        }
    }

    fn receive_frame(&mut self, id: SessionId, frame: Frame) {
        self.telemetry.counters.frames_received += 1;
        self.taps.received(id, frame.id, frame.body, self.now.unix_ms);
        let session = &mut self.sessions[id];
        if session.flood.count_frame(&self.limits, self.now.time) {
            return self.close(id, CloseReason::Flood);
        }
        match session.codec.decode(frame) {
            Ok(request) => self.handle(id, frame.id, request),
            Err(error) => {
                let detail = format_args!("packet {}: {error}", frame.id);
                self.close_because(id, CloseReason::Malformed, Some(&detail));
            }
        }
    }
}

/// Tells a flood from a burst: a connection that catches up after a stall is over the limit for
/// one second, not for several in a row.
#[derive(Default)]
pub struct FloodMeter {
    second_began: Time,
    frames: u32,
    /// How many seconds in a row were over the limit, before this one.
    seconds_over: u32,
}

impl FloodMeter {
    /// Whether this frame makes it a flood.
    fn count_frame(&mut self, limits: &Limits, now: Time) -> bool {
        const SECOND: Duration = Duration::from_secs(1);
        let elapsed = now - self.second_began;
        if elapsed >= SECOND {
            let goes_on = self.frames > limits.flood_frames_per_sec && elapsed < 2 * SECOND;
            let seconds_over = if goes_on { self.seconds_over + 1 } else { 0 };
            *self = FloodMeter { second_began: now, frames: 0, seconds_over };
        }
        self.frames = self.frames.saturating_add(1);
        self.frames > limits.flood_frames_per_sec && self.seconds_over + 1 >= limits.flood_secs
    }
}
