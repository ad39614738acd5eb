//! Between the world's values and a schema's numbers: ids, states, directions and rotations.

use super::layout::{Raw, delimit};
use super::names::Naming;
use super::values::{ANGLES, POSITION, QUATERNION, Slot, Values, to_quaternion};
use super::vocabulary::Names;
use crate::world::{Direction, Kind, Move, ObjectId, Pose, State};
use bytes::{Buf, BufMut};
use prost_reflect::EnumDescriptor;

/// The key under which a move's own numbers are carried. The keys of fields start above it.
const AS_SENT: u32 = 1;

/// The world has no `JUMP`, no diagonal and no quaternion. So these are kept as they were sent, and
/// told to others for as long as they still describe the pose.
const LOSSY: [Slot; 6] =
    [Slot::State, Slot::Facing, Slot::QuatX, Slot::QuatY, Slot::QuatZ, Slot::QuatW];

/// An enum of the schema, and which of its values mean something.
pub struct Choices<T> {
    pub descriptor: Option<EnumDescriptor>,
    /// The best for each meaning first.
    known: Vec<(i32, T)>,
}

impl<T: Copy + PartialEq> Choices<T> {
    pub fn new(descriptor: Option<EnumDescriptor>, naming: &Naming, table: &[(T, Names)]) -> Self {
        let values = descriptor.iter().flat_map(|e| naming.of_values(e)).collect::<Vec<_>>();
        let number = |name: &str| values.iter().find(|value| value.1 == name).map(|value| value.0);
        let known = table.iter().flat_map(|&(meaning, names)| {
            names.iter().filter_map(move |name| Some((number(name)?, meaning)))
        });
        Choices { known: known.collect(), descriptor }
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    fn number(&self, meaning: T) -> Option<i32> {
        self.known.iter().find(|known| known.1 == meaning).map(|known| known.0)
    }

    fn meaning(&self, number: i32) -> Option<T> {
        self.known.iter().find(|known| known.0 == number).map(|known| known.1)
    }

    fn declares(&self, number: i32) -> bool {
        self.descriptor.as_ref().is_some_and(|values| values.get_value(number).is_some())
    }
}

pub struct Meanings {
    pub states: Choices<State>,
    pub directions: Choices<Direction>,
    pub kinds: Choices<Kind>,
    /// With no `GameObjectType`: whether ids have our own type bits, or only players are told of.
    pub has_our_kinds: bool,
    pub has_quaternions: bool,
}

impl Meanings {
    /// `None` for a kind of object that the schema's clients do not know.
    pub fn id(&self, id: ObjectId) -> Option<i32> {
        Some((self.kind(id.kind())? & 0x7f) << 24 | id.number() as i32)
    }

    pub fn object(&self, id: i32) -> Option<ObjectId> {
        let mut kinds = [Kind::Player, Kind::Monster, Kind::Projectile].into_iter();
        kinds
            .find(|&kind| self.kind(kind) == Some(id >> 24))
            .map(|kind| ObjectId::new(kind, id as u32))
    }

    pub fn kind(&self, kind: Kind) -> Option<i32> {
        match self.kinds.number(Kind::Player) {
            Some(_) => self.kinds.number(kind),
            None if self.has_our_kinds => (kind != Kind::Custom).then_some(kind as i32),
            None => (kind == Kind::Player).then_some(0),
        }
    }

    pub fn to_move(&self, values: &Values) -> Result<Move, &'static str> {
        let [state, facing] =
            [Slot::State, Slot::Facing].map(|slot| values.get(slot).map(|n| n as i32));
        if state.is_some_and(|number| !self.states.declares(number))
            || facing.is_some_and(|number| !self.directions.declares(number))
        {
            return Err("the state or the direction is not one of its enum's values");
        }
        Ok(Move {
            position: values.position(),
            rotation: values.rotation(),
            facing: facing.and_then(|number| self.directions.meaning(number)),
            state: state.map(|number| self.state(number)),
            ..Move::default()
        })
    }

    /// A state that we do not know, such as `JUMP`, is some way of moving, unless it is the default.
    fn state(&self, number: i32) -> State {
        self.states.meaning(number).unwrap_or(if number == 0 { State::Idle } else { State::Moving })
    }

    /// Adds to a move's carried fields what [`Self::to_move`] loses.
    pub fn keep_as_sent(values: &Values, carried: &mut Vec<u8>) {
        let numbers = LOSSY.map(|slot| values.get(slot).unwrap_or(f64::NAN));
        delimit(AS_SENT, carried, |out| numbers.into_iter().for_each(|n| out.put_f64_le(n)));
    }

    pub fn set_pose(&self, values: &mut Values, pose: Pose) {
        let mut sent = Values::default();
        let kept = Raw::all(values.carried.as_deref().unwrap_or_default())
            .find(|raw| raw.number == AS_SENT);
        if let Some(mut numbers) = kept.and_then(|raw| raw.contents().ok()) {
            let numbers = LOSSY.map(|slot| (slot, numbers.get_f64_le()));
            numbers
                .into_iter()
                .filter(|(_, n)| !n.is_nan())
                .for_each(|(slot, n)| sent.set(slot, n));
        }
        let number = |slot| sent.get(slot).map(|n| n as i32);
        let state = number(Slot::State).filter(|&number| self.state(number) == pose.state);
        let facing = number(Slot::Facing)
            .filter(|&number| self.directions.meaning(number).is_none_or(|way| way == pose.facing));

        values.set_all(POSITION, pose.position.to_array());
        values.set_all(ANGLES, pose.rotation.to_array());
        values.set(Slot::State, state.or(self.states.number(pose.state)).unwrap_or(0));
        values.set(Slot::Facing, facing.or(self.directions.number(pose.facing)).unwrap_or(0));
        if self.has_quaternions {
            let as_sent =
                sent.get_all(QUATERNION).filter(|_| sent.rotation() == Some(pose.rotation));
            values.set_all(QUATERNION, as_sent.unwrap_or_else(|| to_quaternion(pose.rotation)));
        }
    }
}
