//! Entering the arena and walking in it.

use crate::ms;
use madang::Direction::{Down, Left, Right, Up};
use madang::testing::{Game, Notice};
use madang::{Cell, Kind, Move, ObjectId, State};

/// An arena from a picture: `#` is a wall, `.` is open, and a letter is a player, who joins in the
/// order of the alphabet. The bottom left cell is (0, 0).
pub fn arena(config: &str, picture: &str) -> Game {
    let rows: Vec<Vec<_>> =
        picture.trim().lines().map(|row| row.split_whitespace().collect()).collect();
    let mut map = format!("0\n{}\n0\n{}\n", rows[0].len() - 1, rows.len() - 1);
    let mut players = Vec::new();
    for (row, y) in rows.iter().zip((0..rows.len() as i32).rev()) {
        map.extend(row.iter().map(|&cell| if cell == "#" { '1' } else { '0' }).chain(['\n']));
        players.extend(
            row.iter()
                .zip(0..)
                .filter(|(c, _)| !"#.".contains(*c))
                .map(|(&name, x)| (name, Cell::new(x, y))),
        );
    }
    players.sort();
    let mut game = Game::on_map(config, map.parse().unwrap());
    for &(name, cell) in &players {
        let id = game.join(name).id();
        game.player(name).arrange(|room| room.move_object(id, Move::to(cell)));
    }
    for (name, _) in players {
        game.player(name).take_notices();
        game.player(name).take_bytes();
    }
    game
}

pub fn id(kind: Kind, number: i32) -> ObjectId {
    ObjectId::from_bits((kind as i32) << 24 | number).unwrap()
}

pub fn cell_of(game: &mut Game, name: &str) -> (i32, i32) {
    let id = game.player(name).id();
    let Cell { x, y } = game.player(name).arrange(|room| room.object(id).unwrap().cell());
    (x, y)
}

fn reentries(game: &mut Game, name: &str) -> usize {
    game.player(name)
        .take_notices()
        .iter()
        .filter(|notice| matches!(notice, Notice::Entered(_)))
        .count()
}

fn walk_to(x: i32, y: i32) -> Move {
    Move::to(Cell::new(x, y)).in_state(State::Moving)
}

#[test]
fn players_appear_nearest_the_origin_and_a_full_map_is_a_full_room() {
    let mut game = Game::on_map("", "2\n4\n0\n1\n110\n100".parse().unwrap());
    let cells = ["a", "b", "c", "d"].map(|name| game.join(name).me().unwrap().pose.position.cell());
    assert_eq!(cells.map(|Cell { x, y }| (x, y)), [(3, 0), (4, 0), (4, 1), (3, 0)]);
    game.player("b").disconnect();
    assert_eq!(game.join("e").view().count(), 3);
}

#[test]
fn random_spawning_follows_the_seed() {
    let spawn =
        |seed| Game::new(&format!("spawn = 'random'\nseed = {seed}")).join("a").me().unwrap().pose;
    assert_eq!(spawn(1), spawn(1));
    assert_ne!(spawn(1), spawn(2));
}

#[test]
fn a_step_into_a_wall_turns_the_player_and_puts_its_client_back() {
    let mut game = arena("", "a # b");
    let (a, b) = (game.player("a").id(), game.player("b").id());
    let notices = game.player("a").step(Right).take_notices();
    let [.., Notice::Despawned(gone), Notice::Left, Notice::Entered(me), Notice::Spawned(other)] =
        &notices[..]
    else {
        panic!("{notices:?}");
    };
    assert_eq!((*gone, me.id, other.id), (b, a, b));
    assert_eq!(
        (me.pose.position.cell(), me.pose.facing, me.pose.state),
        (Cell::new(0, 0), Right, State::Idle)
    );
    assert_eq!(game.player("b").sees(a).unwrap().pose, me.pose);
}

#[test]
fn a_jump_a_diagonal_and_the_edge_are_refused() {
    for (x, y) in [(2, 0), (1, 1), (-1, 0), (0, -1)] {
        let mut game = arena("", ". . .\n a . .");
        game.player("a").send_move(walk_to(x, y));
        assert_eq!((cell_of(&mut game, "a"), reentries(&mut game, "a")), ((0, 0), 1));
    }
}

#[test]
fn moves_that_were_on_their_way_are_dropped_for_a_second() {
    let mut game = arena("", "a # . .");
    game.player("a").step(Right).take_notices();
    game.advance(ms(999));
    assert_eq!(game.player("a").send_move(walk_to(2, 0)).take_notices(), []);
    game.advance(ms(1));
    game.player("a").send_move(walk_to(3, 0));
    assert_eq!(reentries(&mut game, "a"), 1);
}

#[test]
fn a_client_is_put_back_at_most_twice_a_second_and_after_its_last_refusal() {
    let mut game = arena("", "a #");
    for _ in 0..3 {
        game.player("a").face(Up).step(Right);
    }
    game.advance(ms(499));
    assert_eq!(reentries(&mut game, "a"), 1);
    game.advance(ms(1));
    assert_eq!(reentries(&mut game, "a"), 1);
}

#[test]
fn one_who_loses_a_race_for_a_cell_walks_on_from_it() {
    let mut game = arena("", "a b .");
    game.player("a").send_move(walk_to(1, 0));
    assert_eq!(cell_of(&mut game, "a"), (0, 0));
    game.player("a").send_move(walk_to(2, 0));
    game.advance(ms(2000));
    assert_eq!((cell_of(&mut game, "a"), reentries(&mut game, "a")), ((2, 0), 0));
}

#[test]
fn one_who_loses_a_race_and_stays_is_put_back_after_a_second() {
    let mut game = arena("", "a b .");
    game.player("a").send_move(walk_to(1, 0));
    game.advance(ms(999));
    game.player("a").send_move(walk_to(1, 0).in_state(State::Idle));
    assert_eq!(reentries(&mut game, "a"), 0);
    game.advance(ms(1));
    assert_eq!(reentries(&mut game, "a"), 1);
}

#[test]
fn two_seconds_of_steps_may_come_at_once_and_then_fifteen_a_second() {
    let mut game = Game::new("");
    game.join("a").take_notices();
    let moves = (0..20).map(|_| game.player("a").step(Right).take_notices().len()).sum::<usize>();
    assert_eq!((moves, cell_of(&mut game, "a")), (20, (20, 0)));
    for _ in 0..1001 {
        game.advance(ms(1));
        game.player("a").step(Right);
    }
    assert_eq!(cell_of(&mut game, "a"), (35, 0));
}

#[test]
fn turning_on_the_spot_is_merged_and_a_client_cannot_make_itself_dead() {
    let mut game = arena("", "a . b");
    for direction in [Up, Left, Down, Right].repeat(25) {
        game.player("a").send_move(Move::default().facing(direction).in_state(State::Dead));
    }
    game.advance(ms(20));
    assert_eq!(game.player("b").take_notices().len(), 11);
    let pose = game.player("a").me().unwrap().pose;
    assert_eq!((pose.facing, pose.state), (Right, State::Idle));
}

#[test]
fn a_client_with_another_map_is_named_in_the_log() {
    let server = crate::process::Server::start("demo = true\nmonsters = 0");
    let mut client = server.connect();
    let up_to = |y: u8| [8, 0, 4, 0, 10, 2, 32, y];
    // The wall is at y = 7.
    (1..=6).chain([7; 10]).for_each(|y| client.send(&up_to(y)));
    assert!(server.await_log("another map").contains("--map"));
}
