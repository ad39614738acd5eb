//! Checked movement, and putting a client back when it believes what is not so.

use madang::{Bucket, Cell, GameObject, Move, ObjectId, Rate, Room, State, Time, Timer};
use std::time::Duration;

/// Steps are allowed this much faster than a player's speed, for clocks that differ.
const PACE_MARGIN: f64 = 1.5;
/// A connection that stalled may catch up on the steps of this long.
pub const CATCH_UP: Duration = Duration::from_secs(2);

const MIN_PUT_BACK_GAP: Duration = Duration::from_millis(500);
/// How long a client that lost a race for a cell has to walk on, before it is put back.
const RACE_GRACE: Duration = Duration::from_secs(1);
/// How long after a client is put back its moves may still be from before.
const IN_FLIGHT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Walker {
    pace: Bucket,
    /// The cell beside its own that it lost a race for, and thinks it is on.
    believed: Option<Cell>,
    /// When it is to be put back, if it is wrong about where it is.
    put_back_at: Option<Time>,
    may_put_back_at: Time,
    stale_until: Time,
    steps: u32,
    wall_hits: u32,
    reported_lost: bool,
}

impl Walker {
    pub fn with_its_pace_alone(self) -> Walker {
        Walker { pace: self.pace, ..Walker::default() }
    }

    /// Whether a move is to the next cell, and within the pace.
    pub fn may_step(&self, room: &Room, id: ObjectId, change: Move) -> bool {
        let (Some(player), Some(to)) = (room.object(id), change.position) else { return false };
        self.is_step(player.cell(), to.cell())
            && self.pace.wait(pace_of(player), room.now()).is_zero()
    }

    /// Takes or refuses a move, and says whether it was taken.
    pub fn walk(&mut self, room: &mut Room, id: ObjectId, mut change: Move) -> bool {
        let Some(player) = room.object(id) else { return false };
        let (now, here, pose) = (room.now(), player.cell(), player.pose);
        let to = change.position.take().map_or(here, |to| to.cell());
        let takes_corrections = player.takes_corrections();
        change.rotation = None;
        change.state.take_if(|state| *state == State::Dead);

        let stepped = self.is_step(here, to) && self.pace.take(pace_of(player), now);
        let paid_for = stepped || self.believed == Some(to);
        let open = room.map().is_open(to);
        self.steps = self.steps.saturating_add(stepped.into());
        self.wall_hits = self.wall_hits.saturating_add((stepped && !open).into());

        if to == here || paid_for && room.is_free(to) {
            change.position = Some(to.into());
            room.move_object(id, change);
            self.agree(room, id);
            self.stale_until = now;
            return true;
        }
        if now < self.stale_until && !takes_corrections {
            return false;
        }
        if pose.after(change) != pose {
            room.move_object(id, change);
        }
        if takes_corrections {
            room.put_back(id);
            return false;
        }
        let lost_a_race = paid_for && open && here.steps_to(to) == 1;
        self.believed = lost_a_race.then_some(to);
        self.put_back_by(room, id, if lost_a_race { now + RACE_GRACE } else { now });
        false
    }

    pub fn put_back(&mut self, room: &mut Room, id: ObjectId) {
        room.put_back(id);
        self.note_reentry(room, id);
    }

    pub fn note_reentry(&mut self, room: &mut Room, id: ObjectId) {
        self.agree(room, id);
        self.may_put_back_at = room.now() + MIN_PUT_BACK_GAP;
        self.stale_until = room.now() + IN_FLIGHT;
    }

    /// True once, when most of its steps have hit walls.
    pub fn seems_lost(&mut self) -> bool {
        let lost = self.wall_hits >= 5 && self.wall_hits > self.steps / 2;
        lost && !std::mem::replace(&mut self.reported_lost, true)
    }

    fn is_step(&self, here: Cell, to: Cell) -> bool {
        let beside = |cell: Cell| cell.steps_to(to) == 1;
        self.believed != Some(to) && (beside(here) || self.believed.is_some_and(beside))
    }

    /// The client and the server agree again on where it is.
    fn agree(&mut self, room: &mut Room, id: ObjectId) {
        self.believed = None;
        if self.put_back_at.take().is_some() {
            room.cancel_timer(Timer::Object(id));
        }
    }

    fn put_back_by(&mut self, room: &mut Room, id: ObjectId, at: Time) {
        let at = at.max(self.may_put_back_at);
        if at <= room.now() {
            self.put_back(room, id);
        } else if self.put_back_at.is_none_or(|planned| at < planned) {
            self.put_back_at = Some(at);
            room.set_timer(Timer::Object(id), at - room.now());
        }
    }
}

fn pace_of(player: &GameObject) -> Rate {
    let speed = player.stats.speed;
    Rate::new(PACE_MARGIN * f64::from(speed), (CATCH_UP.as_secs_f32() * speed).ceil() as u32)
}
