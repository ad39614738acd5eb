//! What the engine counts and logs. Clients cause these lines, so they are rationed; ordinary
//! comings and goings have a ration of their own, and never crowd out a fault.

use super::CloseReason;
use super::session::Session;
use crate::world::{Bucket, ErrorCode, Rate, Refusal, RoomId, Time};
use log::{Level, log, log_enabled};
use std::fmt::{Arguments, Display};
use std::time::Duration;

/// Totals since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Sessions that were started.
    pub sessions: u64,
    /// Connections that were refused, or closed for breaking a limit or the protocol.
    pub faults: u64,
    /// Packets that were skipped because their id is unknown.
    pub unknown_packets: u64,
    /// Packets that were refused for what they held, such as a move to NaN.
    pub invalid_packets: u64,
    /// Moves that were merged into a later one by the rate limit.
    pub merged_moves: u64,
    /// Rooms that were closed because their rules panicked.
    pub room_failures: u64,
}

#[derive(Default)]
pub struct Journal {
    pub counters: Counters,
    ordinary: Bucket,
    faults: Bucket,
    /// Lines left out so far, and when to say so.
    suppressed: Option<(u64, Time)>,
}

impl Journal {
    pub fn connected(&mut self, session: &Session, now: Time) {
        self.counters.sessions += 1;
        self.line(Level::Info, format_args!("{session} connected"), now);
    }

    pub fn closed(
        &mut self,
        who: impl Display,
        reason: CloseReason,
        detail: Option<&dyn Display>,
        now: Time,
    ) {
        self.counters.faults += u64::from(!reason.is_ordinary());
        let level = match reason {
            CloseReason::Shutdown => Level::Debug,
            _ if reason.is_ordinary() => Level::Info,
            _ => Level::Warn,
        };
        match detail {
            Some(detail) => self.line(level, format_args!("{who} closed: {reason}: {detail}"), now),
            None => self.line(level, format_args!("{who} closed: {reason}"), now),
        }
    }

    pub fn refused(
        &mut self,
        session: &mut Session,
        packet: u16,
        Refusal { code, message }: Refusal,
        now: Time,
    ) {
        match code {
            ErrorCode::UnknownPacket | ErrorCode::UnknownHandler => {
                self.counters.unknown_packets += 1
            }
            ErrorCode::Invalid
            | ErrorCode::WrongVersion
            | ErrorCode::Undecodable
            | ErrorCode::Missing
            | ErrorCode::NotInRoom
            | ErrorCode::RateLimited => self.counters.invalid_packets += 1,
            // The rest are answers in the ordinary course of a game.
            _ => return,
        }
        if !std::mem::replace(&mut session.warned, true) {
            self.line(
                Level::Warn,
                format_args!("{session}: refusing packet {packet}: {message}"),
                now,
            );
        }
    }

    pub fn parked(&mut self, session: &Session, reason: CloseReason, now: Time) {
        self.line(Level::Info, format_args!("{session} may resume: {reason}"), now);
    }

    pub fn room_failed(&mut self, room: RoomId, now: Time) {
        self.counters.room_failures += 1;
        self.line(Level::Error, format_args!("room {room} is closed: its rules panicked"), now);
    }

    pub fn store_failed(&mut self, why: &str, unsaved: usize, now: Time) {
        let line = format_args!(
            "the store failed: {why}; logins fail, and {unsaved} saves are kept to try again"
        );
        self.line(Level::Error, line, now);
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.suppressed.map(|(_, at)| at)
    }

    pub fn report_suppressed(&mut self, now: Time) {
        if let Some((count, _)) = self.suppressed.take_if(|(_, at)| *at <= now) {
            log::warn!("{count} more lines about sessions were left out of the log");
        }
    }

    fn line(&mut self, level: Level, text: Arguments, now: Time) {
        if !log_enabled!(level) {
            return;
        }
        let (ration, rate) = match level {
            Level::Error | Level::Warn => (&mut self.faults, Rate::new(20.0, 200)),
            _ => (&mut self.ordinary, Rate::new(5.0, 20)),
        };
        if ration.take(rate, now) {
            log!(level, "{text}");
        } else {
            self.suppressed.get_or_insert((0, now + Duration::from_secs(5))).0 += 1;
        }
    }
}
