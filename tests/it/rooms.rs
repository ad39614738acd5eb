//! Entering, moving and leaving, and when output is written.

use crate::{bytes, ms};
use madang::Protocol::{Basic, Mmo, Pdl};
use madang::testing::Game;
use madang::{Cell, CloseReason, Vec3};

fn numbers(game: &Game) -> Vec<Vec<u32>> {
    game.rooms().iter().map(|room| room.iter().map(|o| o.id().number()).collect()).collect()
}

#[test]
fn a_player_gets_the_lowest_room_with_a_seat_and_empty_rooms_are_freed() {
    let mut game = Game::new("room_size = 2");
    for name in ["a", "b", "c", "d", "e"] {
        game.join(name);
    }
    assert_eq!(numbers(&game), [vec![1, 2], vec![3, 4], vec![5]]);
    for name in ["a", "c", "d"] {
        game.player(name).disconnect();
    }
    game.join("f");
    assert_eq!(numbers(&game), [vec![2, 6], vec![5]]);
}

#[test]
fn protocols_share_a_room_and_each_gets_what_it_can_carry() {
    let mut game = Game::new("rules = 'roam'");
    let flyer = game.join_as("pdl", Pdl).id();
    game.join_as("basic", Basic);
    game.join_as("mmo", Mmo);
    game.player("pdl").move_to(Vec3::new(1.5, 9.0, -2.25));

    let mut seen_by =
        |name| game.player(name).sees(flyer).map(|s| (s.name.clone(), s.pose.position));
    assert_eq!(seen_by("pdl"), Some((String::new(), Vec3::new(1.5, 9.0, -2.25))));
    assert_eq!(seen_by("basic"), Some(("Player_1".into(), Cell::new(2, -2).into())));
    assert_eq!(seen_by("mmo"), Some(("Player_16777217".into(), Cell::new(2, -2).into())));
}

#[test]
fn an_mmo_client_enters_idle_facing_down_and_gets_its_own_move_back() {
    let mut game = Game::new("rules = 'roam'");
    let entry = "3100 0000 0a2b 0881808008 120f506c617965725f3136373737323137 1a021001
                 220f080110c80118c80120142d00002041 0400 0200";
    assert_eq!(game.join("a").take_bytes(), bytes(entry));
    let echo = game.player("a").send(&bytes("0c00 0400 0a06080110031801")).take_bytes();
    assert_eq!(echo, bytes("1100 0500 0881808008 1206080110031801"));
}

#[test]
fn a_client_that_half_closes_is_told_that_it_left() {
    let mut game = Game::new("protocol = 'basic'");
    game.join("a").take_bytes();
    assert_eq!(game.player("a").disconnect().take_bytes(), bytes("0400 0100"));
    assert_eq!(game.player("a").closed(), Some(CloseReason::Disconnected));
}

#[test]
fn a_pdl_client_that_left_hears_nothing_and_is_not_heard() {
    let mut game = Game::new("protocol = 'pdl'");
    game.join("a");
    game.join("b").leave().take_bytes();
    game.player("a").move_to(Cell::new(1, 1)).take_bytes();
    assert_eq!(game.player("b").move_to(Cell::new(2, 2)).leave().closed(), None);
    assert_eq!(game.player("b").disconnect().take_bytes(), b"");
    assert_eq!(game.player("a").take_bytes(), b"");
}

#[test]
fn a_flush_keeps_to_its_budget_and_a_small_room_does_not_wait_for_a_large_one() {
    let mut game = Game::new("protocol = 'pdl'\nroom_size = 20\nflush_budget = 4");
    let names: Vec<_> = (0..23).map(|n| n.to_string()).collect();
    let served = |game: &mut Game| -> Vec<usize> {
        (0..23).filter(|&n| !game.player(&names[n]).take_bytes().is_empty()).collect()
    };
    for name in &names {
        game.join(name);
    }
    served(&mut game);
    game.set_flushing(false);
    game.player("0").move_to(Cell::new(1, 1));
    game.player("22").move_to(Cell::new(1, 1));

    game.iterate();
    let first = served(&mut game);
    assert!(first.len() == 4 && first.iter().all(|&n| n < 20), "{first:?}");
    game.player("0").move_to(Cell::new(2, 2));
    game.iterate();
    let second = served(&mut game);
    assert_eq!(second[4..], [20, 21, 22]);
    assert!(second.iter().all(|n| !first.contains(n)), "new output must not restart the sweep");
}

#[test]
fn flush_ms_holds_output_for_that_long() {
    let mut game = Game::new("protocol = 'pdl'\nflush_ms = 50");
    game.join("a").move_to(Cell::new(1, 1));
    game.advance(ms(49));
    assert_eq!(game.player("a").take_bytes(), b"");
    game.advance(ms(1));
    assert_eq!(game.player("a").me().unwrap().pose.position.cell(), Cell::new(1, 1));
}
