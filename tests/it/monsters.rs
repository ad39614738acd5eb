//! Monsters: searching, chasing, attacking, dying and sleeping.

use crate::arena::{arena, id};
use crate::combat::STRIKE;
use crate::{bytes, ms};
use madang::Kind::Monster;
use madang::testing::{Game, Notice};
use madang::{Cell, Direction, Move, State};

/// An arena with player "a", and one monster on this cell.
fn hunt(config: &str, picture: &str, x: i32, y: i32) -> Game {
    let mut game = arena(&format!("monsters = 1\n{config}"), picture);
    game.player("a").arrange(|room| room.move_object(id(Monster, 1), Move::to(Cell::new(x, y))));
    game.player("a").face(Direction::Right).take_bytes();
    game.player("a").take_notices();
    game
}

fn monster(game: &Game) -> (i32, i32, State) {
    let pose = game.rooms()[0][0].pose;
    (pose.position.cell().x, pose.position.cell().y, pose.state)
}

/// The bytes and their timing are those of the server that `mmo` clients were written for.
#[test]
fn a_monster_finds_chases_and_hits_a_player() {
    let mut game = hunt("", &(". . . . . .\n".repeat(5) + "a . . . . ."), 5, 5);
    let mut next = || {
        let waited =
            (1..=1000).map(|waited| (waited, game.advance(ms(1)), game.player("a").take_bytes()));
        waited
            .map(|(waited, (), bytes)| (waited, bytes))
            .find(|(_, bytes)| !bytes.is_empty())
            .unwrap()
    };
    assert_eq!(next().1, bytes("13000500088180801012080801100218042005"));
    for (wait, frames) in [
        (200, "13000500088180801012080801100118042004"),
        (200, "13000500088180801012080801100218032004"),
        (200, "13000500088180801012080801100118032003"),
        (200, "13000500088180801012080801100218022003"),
        (200, "13000500088180801012080801100118022002"),
        (200, "13000500088180801012080801100218012002"),
        (200, "13000500088180801012080801100118012001"),
        (200, "1100050008818080101206080110022001"),
        (
            200,
            "1100050008818080101206080210012001 0c000800088280800810be01 0d000700088180801012020801",
        ),
        (500, "0c000800088280800810b401 0d000700088180801012020801"),
    ] {
        assert_eq!(next(), (wait, bytes(frames)));
    }
}

#[test]
fn a_monster_goes_round_a_wall_unless_that_is_too_far() {
    for (give_up, ends_at) in [(6, (0, 1, State::Skill)), (5, (2, 0, State::Idle))] {
        let mut game = hunt(&format!("monster.give_up = {give_up}"), ". . .\n. # .\na # .", 2, 0);
        game.advance(ms(3000));
        assert_eq!(monster(&game), ends_at);
    }
}

#[test]
fn a_monster_sleeps_until_a_player_comes_within_ten_cells() {
    let mut game = hunt("", &format!("a{}", " .".repeat(11)), 11, 0);
    // With any timer left, this would take a year's worth of them.
    game.advance(ms(86_400_000 * 365));
    assert_eq!(monster(&game), (11, 0, State::Idle));
    game.player("a").step(Direction::Right);
    game.advance(ms(3000));
    assert_eq!(monster(&game), (2, 0, State::Skill));
}

#[test]
fn a_monster_whose_target_leaves_stands_idle() {
    let mut game = hunt("", "a . # b", 1, 0);
    game.advance(ms(1000));
    game.player("a").disconnect();
    game.advance(ms(500));
    assert_eq!(monster(&game), (1, 0, State::Idle));
}

#[test]
fn its_killer_levels_up_and_it_comes_back_after_five_seconds() {
    let mut game = hunt("", "a . .", 1, 0);
    for _ in 0..4 {
        game.advance(ms(300));
        game.player("a").face(Direction::Right).cast(STRIKE);
    }
    let (victim, a) = (id(Monster, 1), game.player("a").id());
    let death = [Notice::HpChanged(victim, 0), Notice::Died(victim, a), Notice::Despawned(victim)];
    assert!(game.player("a").take_notices().ends_with(&death));
    let stats = game.rooms()[0][0].stats;
    assert_eq!((stats.level, stats.exp, stats.max_hp, stats.attack), (2, 10, 250, 25));
    game.advance(ms(4999));
    assert_eq!(game.rooms()[0].len(), 1);
    game.advance(ms(1));
    assert_eq!(game.player("a").sees(id(Monster, 3)).unwrap().stats.hp, 100);
}

#[test]
fn searches_past_the_budget_wait_for_the_next_iteration() {
    for (budget, iterations) in [(1_000_000, 1), (16, 5)] {
        let config = format!("monsters = 5\nlimits.path_budget_nodes = {budget}\nflush_budget = 0");
        let mut game = Game::on_map(&config, "0\n5\n0\n0\n000000".parse().unwrap());
        game.join("a");
        game.skip(ms(1000));
        assert_eq!((1..).find(|_| !game.iterate()), Some(iterations));
    }
}
