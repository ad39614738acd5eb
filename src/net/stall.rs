//! Noticing that the loop has stood still: in a long iteration, or because the process or the
//! whole machine was stopped.

use crate::world::Time;
use std::time::Duration;

/// Any shorter delay is ordinary. This much of every stall still counts as time that has passed, so
/// that timers run out even if every iteration is slow.
const TOLERANCE: Duration = Duration::from_millis(100);

/// The longest sleep while anything is going on. A stall shows only as waking late, and is taken
/// to have begun with the sleep, so this is also the most by which one is misjudged.
pub const LONGEST_SLEEP: Duration = Duration::from_secs(1);

/// The time that was lost by an iteration that `began`, and then `slept` until it was `due`.
pub fn lost_time(began: Time, slept: Time, due: Option<Time>, now: Time) -> Duration {
    let overslept = due.is_some_and(|due| now - due.max(slept) > TOLERANCE);
    let end = if overslept { now } else { slept };
    (end - began).saturating_sub(TOLERANCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_work_and_waking_late_are_lost_time() {
        let at = |ms| Time::START + Duration::from_millis(ms);
        let lost = |slept, due: Option<u64>, now| {
            lost_time(at(0), at(slept), due.map(at), at(now)).as_millis()
        };
        assert_eq!([lost(5, Some(1000), 1050), lost(5, Some(0), 6), lost(5, None, 60_000)], [0; 3]);
        assert_eq!(lost(3000, Some(4000), 4000), 2900);
        assert_eq!(lost(5, Some(1000), 9000), 8900);
    }
}
