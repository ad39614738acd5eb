//! Tag: whoever is "it" passes that on by coming close to someone.
//!
//! `cargo run --example tag` serves it. Clients are told who is "it" by a custom packet.

use madang::{ObjectId, Room, Rules, Server, Time};
use std::process::ExitCode;
use std::time::Duration;

/// The kind of the custom packet whose object is "it".
const IT: i32 = 1;

#[derive(Default)]
struct Tag {
    it: Option<ObjectId>,
    /// No tagging back before this.
    safe_until: Time,
}

impl Tag {
    fn pass_to(&mut self, room: &mut Room, player: Option<ObjectId>) {
        (self.it, self.safe_until) = (player, room.now() + Duration::from_secs(1));
        room.send_to_all(player, IT, &[]);
    }
}

impl Rules for Tag {
    fn on_enter(&mut self, room: &mut Room, player: ObjectId) {
        match self.it {
            Some(it) => room.send_to(player, Some(it), IT, &[]),
            None => self.pass_to(room, Some(player)),
        }
    }

    fn on_leave(&mut self, room: &mut Room, player: ObjectId) {
        if self.it == Some(player) {
            self.pass_to(room, room.host());
        }
    }

    fn on_move(&mut self, room: &mut Room, player: ObjectId, change: madang::Move) {
        room.move_object(player, change);
        let Some(at) = change.position.filter(|_| self.it == Some(player)) else { return };
        let caught = room.nearby(at, 1.0).into_iter().find(|&other| other != player);
        if caught.is_some() && room.now() >= self.safe_until {
            self.pass_to(room, caught);
        }
    }

    /// By default these are relayed, and then anyone could announce who is "it".
    fn on_custom(&mut self, _: &mut Room, _: ObjectId, _: i32, _: &[u8]) {}
}

fn main() -> ExitCode {
    Server::new().rules("tag", Tag::default).run()
}

#[cfg(test)]
mod tests {
    use super::*;
    use madang::Cell;
    use madang::testing::{Game, Notice};
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    /// A player moves, or leaves if it has no place to go, and then some time passes.
    fn turn() -> impl Strategy<Value = (u8, Option<(i32, i32)>, u64)> {
        (0..4u8, prop::option::weighted(0.9, (0..5, 0..5)), 0..800u64)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn everyone_agrees_on_one_player_who_is_it(turns in prop::collection::vec(turn(), 0..60)) {
            let mut game = Game::of(Server::new().rules("tag", Tag::default), "");
            let mut believed = BTreeMap::new();
            for (who, to, ms) in turns {
                let name = who.to_string();
                believed.entry(name.clone()).or_insert_with(|| {
                    game.hello(&name).join_any("");
                    None
                });
                match to {
                    Some((x, y)) => _ = game.player(&name).move_to(Cell::new(x, y)),
                    None => _ = (game.player(&name).leave(), believed.remove(&name)),
                }
                game.advance(Duration::from_millis(ms));

                for (name, it) in &mut believed {
                    for notice in game.player(name).take_notices() {
                        if let Notice::Custom(player, IT, _) = notice {
                            *it = player;
                        }
                    }
                    prop_assert!(it.is_some_and(|it| game.player(name).sees(it).is_some()));
                }
                prop_assert_eq!(believed.values().min(), believed.values().max());
            }
        }
    }
}
