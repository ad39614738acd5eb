//! Teleports, frozen players, and carried objects.

use crate::ms;
use madang::testing::{Game, Notice};
use madang::{Cell, Kind, Move, ObjectId, Protocol, Vec3};

fn pair() -> (Game, ObjectId) {
    let mut game = Game::new("rules = 'roam'");
    game.hello("witness").join_any("");
    let id = game.hello("a").join_any("").id();
    game.player("witness").take_notices();
    (game, id)
}

/// The x of each move of an object that the witness has seen.
fn track(game: &mut Game, id: ObjectId) -> Vec<i32> {
    let x = |notice| match notice {
        Notice::Moved(moved, change) if moved == id => Some(change.position?.cell().x),
        _ => None,
    };
    game.player("witness").take_notices().into_iter().filter_map(x).collect()
}

fn walk(game: &mut Game, name: &str, xs: impl IntoIterator<Item = i32>) {
    for x in xs {
        game.player(name).move_to(Cell::new(x, 0));
        game.advance(ms(50));
    }
}

fn teleport(game: &mut Game, id: ObjectId, x: i32) {
    game.player("witness").arrange(|room| room.teleport(id, Move::to(Cell::new(x, 0))));
}

fn corrections(game: &mut Game) -> usize {
    game.player("a")
        .take_notices()
        .iter()
        .filter(|notice| matches!(notice, Notice::Corrected(_)))
        .count()
}

#[test]
fn others_see_a_teleport_as_one_jump_whatever_was_on_its_way() {
    for protocol in [
        None,
        Some(Protocol::Mmo),
        Some(Protocol::Basic),
        Some(Protocol::Transform),
        Some(Protocol::Pdl),
    ] {
        let (mut game, hello) = pair();
        let id = protocol.map_or(hello, |protocol| game.join_as("a", protocol).id());
        walk(&mut game, "a", [1]);
        teleport(&mut game, id, -20);
        assert_eq!(game.player("a").me().unwrap().pose.position.x, -20.0);
        walk(&mut game, "a", [2, 3, -19, -18]);
        assert_eq!(track(&mut game, id), [1, -20, -19, -18], "{protocol:?}");
    }
}

#[test]
fn a_second_teleport_drops_the_moves_from_both_tracks() {
    let (mut game, id) = pair();
    teleport(&mut game, id, 100);
    teleport(&mut game, id, 120);
    walk(&mut game, "a", [1, 101, 121]);
    assert_eq!(track(&mut game, id), [100, 120, 121]);
}

#[test]
fn a_teleport_holds_through_a_resume() {
    let (mut game, id) = pair();
    game.player("a").disconnect();
    teleport(&mut game, id, 50);
    game.advance(ms(10_000));
    assert_eq!(game.resume("a").me().unwrap().pose.position.x, 50.0);
    walk(&mut game, "a", [1, 51]);
    assert_eq!(track(&mut game, id), [50, 51]);
}

#[test]
fn a_client_that_ignores_a_teleport_is_reminded_and_in_the_end_believed() {
    let (mut game, id) = pair();
    teleport(&mut game, id, -500);
    walk(&mut game, "a", 1..=62);
    assert_eq!((corrections(&mut game), track(&mut game, id)), (3, vec![-500, 61, 62]));
}

#[test]
fn a_frozen_player_turns_but_goes_nowhere() {
    let (mut game, id) = pair();
    game.player("a").arrange(|room| room.set_frozen(id, true));
    let turn = Vec3::new(0.0, 90.0, 0.0);
    game.player("a").send_move(Move::to(Cell::new(5, 0)).rotated(turn));
    let seen = game.player("witness").sees(id).unwrap().pose;
    assert_eq!((seen.position.x, seen.rotation, corrections(&mut game)), (0.0, turn, 1));
    game.player("a").arrange(|room| room.set_frozen(id, false));
    walk(&mut game, "a", [1]);
    assert_eq!(track(&mut game, id), [0, 1]);
}

#[test]
fn a_flag_follows_its_last_carrier_and_stays_where_that_one_leaves() {
    let (mut game, id) = pair();
    let witness = game.player("witness").id();
    let flag = game.player("a").arrange(|room| {
        let flag = room.spawn(Kind::Custom, |_| {});
        room.attach(flag, witness, Vec3::default());
        room.attach(flag, id, Vec3::new(1.0, 0.0, 0.0));
        flag
    });
    walk(&mut game, "a", [5]);
    walk(&mut game, "witness", [30]);
    game.player("a").arrange(|room| room.respawn(id, |_, player| player.pose.position.x = -9.0));
    assert_eq!(game.player("a").arrange(|room| room.carrier(flag)), Some(id));
    game.player("a").leave();
    assert_eq!(track(&mut game, flag), [1, 6, -8]);
    assert_eq!(game.player("witness").arrange(|room| room.carrier(flag)), None);
}

#[test]
fn a_client_whose_last_move_was_dropped_is_not_left_out_of_step() {
    let (mut game, id) = pair();
    teleport(&mut game, id, 1);
    walk(&mut game, "a", [0]);
    game.advance(ms(60_000));
    assert_eq!((corrections(&mut game), track(&mut game, id)), (2, vec![1]));
}

#[test]
fn an_old_client_gets_no_head_start_from_being_frozen() {
    let (mut game, _) = pair();
    let id = game.join("old").id();
    game.player("witness").arrange(|room| room.set_frozen(id, true));
    walk(&mut game, "old", [1, 1, 2, 3, 4, 5]);
    game.player("witness").arrange(|room| room.set_frozen(id, false));
    walk(&mut game, "old", [6, 1]);
    assert_eq!(track(&mut game, id).into_iter().max(), Some(1));
}
