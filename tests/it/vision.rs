//! Who sees what, with `--vision`.

use crate::arena::arena;
use madang::Direction::{Left, Right};
use madang::testing::{Game, Notice};
use madang::{Protocol, Vec3};

#[test]
fn walking_out_of_sight_despawns_and_walking_back_spawns() {
    let mut game = arena("vision = 2", "b . a .");
    let (a, b) = (game.player("a").id(), game.player("b").id());
    assert!(
        matches!(game.player("a").step(Right).take_notices()[..], [Notice::Moved(..), Notice::Despawned(id)] if id == b)
    );
    assert_eq!(game.player("b").take_notices(), [Notice::Despawned(a)]);
    game.player("a").face(Left).cast(1).step(Left);
    assert!(
        matches!(&game.player("b").take_notices()[..], [Notice::Spawned(seen)] if seen.id == a)
    );
    assert_eq!(game.player("a").view().count(), 2);
}

#[test]
fn in_roam_sight_is_a_square_on_the_ground() {
    let mut game = Game::new("protocol = 'pdl'\nvision = 5");
    game.join_as("b", Protocol::Basic);
    game.join("a");
    for (x, y, z, seen) in
        [(5.0, 99.0, -5.0, 2), (5.01, 0.0, 0.0, 1), (0.0, 0.0, 4.9, 2), (0.0, 0.0, -1e7, 1)]
    {
        game.player("a").move_to(Vec3::new(x, y, z));
        assert_eq!(["a", "b"].map(|name| game.player(name).view().count()), [seen; 2]);
    }
}
