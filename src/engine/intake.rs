//! From a session's bytes to what it asked for, through the limits on input.

use super::{CloseReason, Engine, Limits, SessionId};
use crate::wire::{Frame, FrameError, Request};
use crate::world::{Command, Move, Time};
use std::ops::ControlFlow;
use std::time::Duration;

impl Engine {
    /// Decodes and applies bytes that a session sent.
    pub fn receive(&mut self, id: SessionId, bytes: &[u8], now: Time) {
        let Some(session) = self.sessions.open_mut(id) else { return };
        let mut deframer = std::mem::take(&mut session.deframer);
        let was_mid_frame = deframer.is_mid_frame();
        let mut finished_a_frame = false;
        let fed = deframer.feed(bytes, self.limits.max_frame_bytes, |frame| {
            finished_a_frame = true;
            self.receive_frame(id, frame, now);
            self.sessions[id].closed.map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        match fed {
            Ok(ControlFlow::Break(_)) => {}
            Ok(ControlFlow::Continue(())) => {
                match (was_mid_frame, deframer.is_mid_frame()) {
                    (true, false) => self.unfinished.cancel(id),
                    (_, true) if finished_a_frame || !was_mid_frame => self.unfinished.set(id, now),
                    _ => {}
                }
                self.sessions[id].deframer = deframer;
            }
            Err(error) => {
                let reason = match error {
                    FrameError::TooSmall { .. } => CloseReason::FrameTooSmall,
                    FrameError::TooLarge { .. } => CloseReason::FrameTooLarge,
                };
                self.close_because(id, reason, Some(&error), now);
            }
        }
    }

    fn receive_frame(&mut self, id: SessionId, frame: Frame, now: Time) {
        let session = &mut self.sessions[id];
        if session.flood.count_frame(&self.limits, now) {
            return self.close(id, CloseReason::Flood, now);
        }
        match session.codec.decode(frame).map(|request| screen(request, &self.limits)) {
            Ok(Request::Command(command)) => {
                if let Some(seat) = session.seat {
                    self.world.apply(seat, command, now, &mut self.fanout);
                }
            }
            Ok(Request::Leave) => self.leave(id, now),
            Ok(Request::Unknown) => {
                self.journal.counters.unknown_packets += 1;
                self.journal.ignored(session, frame.id, "its protocol has no such request", now);
            }
            Ok(Request::Invalid(why)) => {
                self.journal.counters.invalid_packets += 1;
                self.journal.ignored(session, frame.id, why, now);
            }
            Err(error) => {
                let detail = format_args!("packet {}: {error}", frame.id);
                self.close_because(id, CloseReason::Malformed, Some(&detail), now);
            }
        }
    }
}

/// Makes a request invalid if it holds a number that would break other clients.
fn screen(request: Request, limits: &Limits) -> Request {
    let Request::Command(Command::Move(Move { position, rotation, .. })) = request else {
        return request;
    };
    let [position, rotation] = [position, rotation].map(|v| v.unwrap_or_default().to_array());
    if !position.iter().chain(&rotation).all(|n| n.is_finite()) {
        Request::Invalid("a number is not finite")
    } else if position.iter().any(|n| n.abs() > limits.max_coordinate as f32) {
        Request::Invalid("a coordinate is past limits.max_coordinate")
    } else {
        request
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
