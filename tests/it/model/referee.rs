//! The laws of the world, which no client may break whatever it sends.

use super::Script;
use madang::testing::{Game, Notice};
use madang::{Cell, Kind, Map, ObjectId, State};
use std::collections::{HashMap, HashSet};
use std::time::Duration;

/// The first column past the wall that divides the map.
const FAR_SIDE: i32 = 4;

pub struct Referee {
    room_size: usize,
    /// `None` in `roam`, which has no laws of movement.
    map: Option<Map>,
}

impl Referee {
    pub fn new(script: &Script, map: Map) -> Referee {
        Referee { room_size: script.room_size(), map: script.arena.then_some(map) }
    }

    /// Checks the truth as it stands.
    pub fn inspect(&self, game: &Game) {
        let mut numbers = HashSet::new();
        for room in game.rooms() {
            let players = room.iter().filter(|object| object.id().is_player()).count();
            assert!((1..=self.room_size).contains(&players));
            let mut cells = HashSet::new();
            for object in room {
                assert!(numbers.insert(object.id().number()), "{object:?} shares its number");
                assert!((0..=object.stats.max_hp).contains(&object.stats.hp), "{object:?}");
                let Some(map) = &self.map else { continue };
                let is_arrow = object.id().kind() == Kind::Projectile;
                assert_eq!(is_arrow, object.owner.is_some());
                assert!(map.is_open(object.cell()), "{object:?} is in a wall");
                assert!(is_arrow || cells.insert(object.cell()), "{object:?} shares its cell");
                assert_ne!(object.pose.state, State::Dead);
            }
        }
    }

    /// Checks all that one client was told, over a game that lasted `elapsed`.
    pub fn review(&self, notices: &[Notice], elapsed: Duration) {
        if self.map.is_none() {
            return;
        }
        let mut cells = HashMap::<ObjectId, Cell>::new();
        let (mut steps, mut casts) = (HashMap::<_, u32>::new(), HashMap::<_, u32>::new());
        for notice in notices {
            match *notice {
                Notice::Entered(ref seen) | Notice::Spawned(ref seen) => {
                    cells.insert(seen.id, seen.pose.position.cell());
                }
                Notice::Moved(id, change) => {
                    let to = change.position.unwrap().cell();
                    let from = cells.insert(id, to).unwrap();
                    // A player who lost a race for a cell takes two at once.
                    assert!(from.steps_to(to) <= 1 + u32::from(id.is_player()), "{id} teleported");
                    assert_eq!(from.x >= FAR_SIDE, to.x >= FAR_SIDE, "{id} passed the wall");
                    *steps.entry(id).or_default() += from.steps_to(to) * u32::from(id.is_player());
                }
                Notice::Cast(id, skill) if id.is_player() => {
                    *casts.entry((id, skill)).or_default() += 1
                }
                _ => {}
            }
        }
        // A move that was held may be taken a moment after the script's end.
        let secs = elapsed.as_secs_f64() + 0.02;
        assert!(
            steps.values().all(|&steps| f64::from(steps) <= 20.0 + 15.0 * secs),
            "{steps:?} in {secs} s"
        );
        assert!(
            casts.values().all(|&casts| f64::from(casts) <= 1.0 + (secs + 0.1) / 0.3),
            "{casts:?} in {secs} s"
        );
    }
}
