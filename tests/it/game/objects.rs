//! A game's own kinds of object, and the dead.

use madang::Direction::Right;
use madang::testing::Game;
use madang::{Cell, Kind, Move, Protocol, State};

#[test]
fn an_object_of_the_games_own_is_shown_to_those_who_said_hello_and_blocks_nobody() {
    let mut game = Game::new("rules = 'roam'\nentry = 'on-connect'\nschema = 'proto/mmo.proto'");
    let old =
        [Protocol::Mmo, Protocol::Basic, Protocol::Pdl, Protocol::Transform, Protocol::Schema];
    old.iter().for_each(|&protocol| _ = game.join_as(&protocol.to_string(), protocol));
    let flag = game.hello("new").join_any("").arrange(|room| {
        let flag = room
            .spawn(Kind::Custom, |flag| (flag.kind_name, flag.stats.max_hp) = ("flag".into(), 1));
        room.move_object(flag, Move::to(Cell::new(3, 4)));
        room.set_hp(flag, 1);
        room.cast(flag, 1);
        room.animate(flag, "wave");
        room.kill(flag, flag);
        assert!(room.is_free(Cell::new(3, 4)));
        flag
    });
    game.hello("late").join_any("");
    for name in ["new", "late"] {
        let seen = game.player(name).sees(flag).cloned().unwrap();
        assert_eq!((&*seen.kind_name, seen.pose.position.cell()), ("flag", Cell::new(3, 4)));
    }
    assert!(old.iter().all(|protocol| game.player(&protocol.to_string()).view().count() == 7));
    game.player("new").arrange(|room| room.remove(flag));
    assert_eq!(game.player("late").sees(flag), None);
}

#[test]
fn the_dead_stay_dead_until_they_respawn() {
    let mut game = Game::new("rules = 'roam'");
    game.hello("witness").join_any("");
    let id = game.hello("a").join_any("").id();
    let state = |game: &mut Game| game.player("witness").sees(id).unwrap().pose.state;
    game.player("a").arrange(|room| {
        room.kill(id, id);
        room.move_object(id, Move::to(Cell::new(1, 1)).in_state(State::Moving));
    });
    game.player("a").step(Right).cast(1).disconnect();
    assert_eq!(
        (game.resume("a").me().unwrap().pose.state, state(&mut game)),
        (State::Dead, State::Dead)
    );
    game.player("a").arrange(|room| room.respawn(id, |_, _| {}));
    game.player("a").step(Right);
    assert_eq!(state(&mut game), State::Moving);
}
