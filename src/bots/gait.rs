//! What a bot does on its turn.

use super::ledger::Ledger;
use crate::wire::client::Action;
use crate::world::{Cell, Direction, Map, Move, ObjectId, Pose, State};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

const JUMP_REACH: i32 = 50;

pub enum Gait {
    /// Jumps anywhere near the origin.
    Jump,
    /// Walks over free cells, and on this share of its turns first stops to use a skill.
    Walk { map: Map, skill: i32, cast_share: f64 },
}

impl Gait {
    /// What comes before the move, if anything: a skill needs its caster to stand still.
    pub fn prelude(&self, pose: Pose, rng: &mut SmallRng) -> Option<[Action; 2]> {
        let &Gait::Walk { skill, cast_share, .. } = self else { return None };
        let stand = Action::Move(Pose { state: State::Idle, ..pose });
        rng.random_bool(cast_share).then_some([stand, Action::Skill(skill)])
    }

    /// Where to, unless it is boxed in. A delivery is matched to its move by its cell, so cells
    /// that the bot was on lately are avoided.
    pub fn next(
        &self,
        bot: ObjectId,
        pose: Pose,
        ledger: &Ledger,
        rng: &mut SmallRng,
    ) -> Option<Pose> {
        let is_fresh = |cell| !ledger.was_recently_at(bot, cell);
        let change = match self {
            Gait::Jump => {
                let mut coordinate = || rng.random_range(-JUMP_REACH..=JUMP_REACH);
                Move::to(
                    std::iter::repeat_with(|| Cell::new(coordinate(), coordinate()))
                        .find(|&cell| is_fresh(cell))?,
                )
            }
            Gait::Walk { map, .. } => {
                let mut directions = Direction::ALL;
                directions.shuffle(rng);
                let steps =
                    directions.map(|direction| (pose.position.cell().step(direction), direction));
                let free = steps
                    .into_iter()
                    .filter(|&(cell, _)| map.is_open(cell) && !ledger.is_taken(cell));
                let (cell, direction) = free.max_by_key(|&(cell, _)| is_fresh(cell))?;
                Move::to(cell).facing(direction)
            }
        };
        Some(pose.after(change.in_state(State::Moving)))
    }
}
