//! Rate limits, as a token bucket whose whole state is one point in time.

use super::Time;
use std::time::Duration;

/// How often something may happen in the long run, and how many times in a row.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    interval: Duration,
    burst: u32,
}

impl Rate {
    /// A burst is at least one.
    pub fn new(per_second: f64, burst: u32) -> Rate {
        Rate {
            interval: Duration::try_from_secs_f64(1.0 / per_second).unwrap_or(Duration::MAX),
            burst: burst.max(1),
        }
    }

    pub(crate) const fn every(interval: Duration, burst: u32) -> Rate {
        Rate { interval, burst }
    }
}

/// What one party has used of a [`Rate`]. It starts full.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bucket {
    full_at: Time,
}

impl Bucket {
    /// How long from `now` until there is a token; zero if there is one.
    pub fn wait(&self, rate: Rate, now: Time) -> Duration {
        (self.full_at - now).saturating_sub(rate.interval.saturating_mul(rate.burst - 1))
    }

    /// Puts back a token that turned out not to be needed.
    pub(crate) fn give_back(&mut self, rate: Rate) {
        self.full_at = self.full_at.earlier_by(rate.interval);
    }

    pub(crate) fn is_full(&self, now: Time) -> bool {
        self.full_at <= now
    }

    /// Takes a token if there is one.
    pub fn take(&mut self, rate: Rate, now: Time) -> bool {
        self.take_since(1, rate, now, now)
    }

    pub(crate) fn emptier(self, other: Bucket) -> Bucket {
        Bucket { full_at: self.full_at.max(other.full_at) }
    }

    /// Takes the next token ahead of its time, and says how long that is. While one is taken ahead,
    /// this gives the same one again.
    pub(crate) fn reserve(&mut self, rate: Rate, now: Time) -> Duration {
        let wait = self.wait(rate, now);
        if wait > rate.interval {
            return wait - rate.interval;
        }
        self.spend(1, rate, now);
        wait
    }

    /// Takes tokens for something that happened between `earliest` and `now`, if there are enough.
    pub(crate) fn take_since(&mut self, count: u32, rate: Rate, earliest: Time, now: Time) -> bool {
        let spare = rate.burst.checked_sub(count).map(|spare| rate.interval.saturating_mul(spare));
        let allowed = spare >= Some(self.full_at - now);
        if allowed {
            self.spend(count, rate, earliest);
        }
        allowed
    }

    /// Takes tokens even if that leaves a debt, for a cost that is known only afterwards.
    pub(crate) fn spend(&mut self, count: u32, rate: Rate, now: Time) {
        self.full_at = self.full_at.max(now) + rate.interval.saturating_mul(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_a_burst_then_the_rate_and_saves_up_no_more_than_the_burst() {
        let (rate, mut bucket) = (Rate::new(10.0, 3), Bucket::default());
        let mut taken_at = |ms| {
            let now = Time::START + Duration::from_millis(ms);
            (0..100).filter(|_| bucket.take(rate, now)).count()
        };
        assert_eq!([0, 99, 100, 300, 60_000].map(&mut taken_at), [3, 0, 1, 2, 3]);
    }
}
