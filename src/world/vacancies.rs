//! The rooms that have a seat for a player who names none, lowest number first.

use super::RoomId;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

/// The index of the server's default rules.
pub const DEFAULT_GAME: usize = 0;

/// What decides who may be sent to a room.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The index of its rules.
    pub game: usize,
    pub by_client: bool,
}

#[derive(Default)]
pub struct Vacancies {
    by_game: BTreeSet<(usize, RoomId)>,
    all: BTreeSet<RoomId>,
    /// Those that the server opened, with its default rules.
    default: BTreeSet<RoomId>,
}

impl Vacancies {
    pub fn insert(&mut self, id: RoomId, origin: Origin) {
        self.all.insert(id);
        self.by_game.insert((origin.game, id));
        self.default.extend((origin.game == DEFAULT_GAME && !origin.by_client).then_some(id));
    }

    pub fn remove(&mut self, id: RoomId, origin: Origin) {
        self.all.remove(&id);
        self.by_game.remove(&(origin.game, id));
        self.default.remove(&id);
    }

    pub fn default_after(&self, after: RoomId) -> Option<RoomId> {
        self.default.range((Excluded(after), Unbounded)).next().copied()
    }

    /// The first room after this one that plays `game`, or any game.
    pub fn after(&self, after: RoomId, game: Option<usize>) -> Option<RoomId> {
        let Some(game) = game else {
            return self.all.range((Excluded(after), Unbounded)).next().copied();
        };
        let rest = (Excluded((game, after)), Excluded((game + 1, RoomId(0))));
        self.by_game.range(rest).next().map(|&(_, id)| id)
    }
}
