//! Time as a value. It is handed in from outside, so tests can run in virtual time.

use std::ops::{Add, Sub};
use std::time::Duration;

/// A moment on the server's monotonic clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    nanos: u64,
}

impl Time {
    /// When the server started.
    pub const START: Time = Time { nanos: 0 };

    pub(crate) const NEVER: Time = Time { nanos: u64::MAX };

    pub(crate) fn earlier_by(self, time: Duration) -> Time {
        Time::START + (self - Time::START).saturating_sub(time)
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    /// Saturates, so that an absurd delay means never.
    fn add(self, delay: Duration) -> Time {
        Time { nanos: self.nanos.saturating_add(delay.as_nanos().try_into().unwrap_or(u64::MAX)) }
    }
}

impl Sub for Time {
    type Output = Duration;

    /// The time since `earlier`, or zero if that is yet to come.
    fn sub(self, earlier: Time) -> Duration {
        Duration::from_nanos(self.nanos.saturating_sub(earlier.nanos))
    }
}
