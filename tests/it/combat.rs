//! Skills, arrows and death. Byte strings were observed from the server that `mmo` clients were
//! written for, and differ only where `docs/arena.md` says so and in ids, which here start at 1.

use crate::arena::{arena, cell_of, id};
use crate::{bytes, ms};
use madang::Direction::{Left, Right, Up};
use madang::Kind::{Player, Projectile};
use madang::testing::{Game, Notice};
use madang::{Cell, Move, State};

pub const STRIKE: i32 = 1;
const ARROW: i32 = 2;

fn casts(game: &mut Game) -> usize {
    game.player("a")
        .take_notices()
        .iter()
        .filter(|notice| matches!(notice, Notice::Cast(..)))
        .count()
}

fn hp(game: &mut Game, name: &str) -> i32 {
    game.player(name).me().unwrap().stats.hp
}

#[test]
fn arrows_hurt_and_the_eighth_kills() {
    let mut game = arena("", "a . . b");
    let shoot = |game: &mut Game| {
        game.player("a").send(&bytes("080004000a021003 080006000a020802"));
        game.advance(ms(300));
        game.player("b").take_bytes()
    };
    let first_shot = "0d000500088180800812021003  0d000700088180800812020802
        180002000a1208838080181a040801100322052d0000a041
        1100050008838080181206080110031801  1100050008838080181206080110031802
        0c000800088280800810af01  0a0003000a0483808018";
    assert_eq!(shoot(&mut game), bytes(first_shot));
    for left in [150, 125, 100, 75, 50, 25] {
        shoot(&mut game);
        assert_eq!(hp(&mut game, "b"), left);
    }

    game.player("a").take_notices();
    let hp_0_died_by_a_despawn_all_leave = "090008000882808008  0e00090008828080081081808008
        0e0003000a08818080088a808018  04000100";
    assert!(
        hex::encode(shoot(&mut game))
            .contains(&hex::encode(bytes(hp_0_died_by_a_despawn_all_leave)))
    );
    let notices = game.player("a").take_notices();
    let [
        ..,
        Notice::Died(..),
        Notice::Despawned(victim),
        Notice::Spawned(back),
        Notice::Despawned(arrow),
    ] = &notices[..]
    else {
        panic!("{notices:?}");
    };
    assert_eq!([*victim, back.id, *arrow], [id(Player, 2), id(Player, 2), id(Projectile, 10)]);
    assert_eq!((hp(&mut game, "b"), cell_of(&mut game, "b")), (200, (1, 0)));
}

#[test]
fn a_walk_a_wall_and_an_arrow_that_flies_its_range() {
    let wall_at_minus_2 = "0".repeat(8) + "1" + &"0".repeat(12);
    let mut game = Game::on_map(
        "",
        format!("-10\n10\n0\n1\n{}\n{wall_at_minus_2}", "0".repeat(21)).parse().unwrap(),
    );
    game.join("a").take_bytes();
    for (sent, echo) in [
        (
            "150004000a0f0801100218ffffffffffffffffff01",
            "1a0005000881808008120f0801100218ffffffffffffffffff01",
        ),
        (
            "150004000a0f080118ffffffffffffffffff012001",
            "1a0005000881808008120f080118ffffffffffffffffff012001",
        ),
        (
            "130004000a0d18ffffffffffffffffff012001",
            "180005000881808008120d18ffffffffffffffffff012001",
        ),
        (
            "170004000a110801100218feffffffffffffffff012001",
            "1c000500088180800812110801100218feffffffffffffffff012001",
        ),
    ] {
        assert_eq!(game.player("a").send(&bytes(sent)).take_bytes(), bytes(echo));
    }
    let into_the_wall = bytes("150004000a0f0801100118feffffffffffffffff01");
    assert!(game.player("a").send(&into_the_wall).take_notices().contains(&Notice::Left));

    game.player("a").face(Right).cast(ARROW).take_notices();
    game.advance(ms(550));
    let arrow = id(Projectile, 2);
    let flight = (-1..=8).map(|x| {
        Notice::Moved(arrow, Move::to(Cell::new(x, 1)).facing(Right).in_state(State::Moving))
    });
    assert_eq!(
        game.player("a").take_notices(),
        flight.chain([Notice::Despawned(arrow)]).collect::<Vec<_>>()
    );
}

#[test]
fn an_arrow_outlives_its_owner_and_a_late_comer_sees_it() {
    let mut game = arena("", "a . . . b\n. . . . .");
    game.player("a").face(Right).cast(ARROW).disconnect();
    game.advance(ms(60));
    let arrow = game.join("c").sees(id(Projectile, 3)).cloned().unwrap();
    assert_eq!((arrow.pose.position.cell(), arrow.stats.speed), (Cell::new(1, 1), 20.0));
    game.advance(ms(140));
    assert_eq!((hp(&mut game, "b"), game.player("c").view().count()), (175, 2));
}

#[test]
fn an_arrow_stops_at_a_wall_and_passes_its_owner() {
    let mut game = arena("", "a . . # b");
    game.player("a").face(Right).cast(ARROW).step(Right);
    game.advance(ms(100));
    assert_eq!(game.player("b").sees(id(Projectile, 3)).unwrap().pose.position.x, 2.0);
    game.advance(ms(50));
    assert_eq!((hp(&mut game, "a"), hp(&mut game, "b"), game.rooms()[0].len()), (200, 200, 2));
}

#[test]
fn a_strike_hits_the_front_cell_only_and_not_without_pvp() {
    for (config, direction, left) in [("", Right, 170), ("", Up, 200), ("pvp = false", Right, 200)]
    {
        let mut game = arena(config, "a b");
        game.player("a").face(direction).cast(STRIKE);
        assert_eq!((casts(&mut game), hp(&mut game, "b")), (1, left));
    }
}

#[test]
fn a_cast_needs_idle_and_a_known_skill() {
    let mut game = arena("", ". a");
    game.player("a").cast(99).step(Left).cast(STRIKE);
    assert_eq!(casts(&mut game), 0);
    game.player("a").face(Up).cast(STRIKE).cast(ARROW);
    assert_eq!(casts(&mut game), 1);
}

#[test]
fn a_cast_may_be_early_but_gains_nothing_by_it() {
    let mut game = arena("", "a");
    let cast_times: Vec<_> = (0..1000)
        .step_by(50)
        .filter(|_| {
            game.player("a").face(Up).cast(STRIKE);
            game.advance(ms(50));
            casts(&mut game) == 1
        })
        .collect();
    assert_eq!(cast_times, [0, 200, 500, 800]);
}

#[test]
fn skills_past_the_relay_limit_are_dropped() {
    let mut game = Game::new("rules = 'roam'");
    game.join("a").send(&bytes("080006000a020802").repeat(100));
    assert_eq!(casts(&mut game), 60);
}
