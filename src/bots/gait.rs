//! Where a bot goes next.

use crate::world::{Cell, Move, Pose, State};
use rand::RngExt;
use rand::rngs::SmallRng;

const REACH: i32 = 50;

/// Jumps to a random cell that is not `recent`: a delivery is matched to its move by its cell.
pub fn jump(rng: &mut SmallRng, recent: impl Fn(Cell) -> bool) -> Pose {
    loop {
        let cell = Cell::new(rng.random_range(-REACH..=REACH), rng.random_range(-REACH..=REACH));
        if !recent(cell) {
            return Pose::default().after(Move::to(cell).in_state(State::Moving));
        }
    }
}
