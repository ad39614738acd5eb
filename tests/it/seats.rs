//! What belongs to a session or an account, and so outlives a seat: progress, and limits.

use crate::lobby::errors;
use crate::ms;
use madang::Direction::{Left, Right};
use madang::ErrorCode::{RateLimited, Refused};
use madang::testing::{Game, Notice, Player};
use madang::{Cell, Protocol};

/// A server whose clients log in, and can leave their room.
fn with_leaving(more: &str) -> Game {
    Game::new(&format!(
        "schema = 'proto/mmo.proto'\nbind = {{ C_LeaveRoom = 'C_LeaveGame' }}\n{more}"
    ))
}

fn count(player: &mut Player, is_it: fn(&Notice) -> bool) -> usize {
    player.take_notices().iter().filter(|notice| is_it(notice)).count()
}

#[test]
fn each_character_keeps_its_progress_when_it_leaves_and_enters_again() {
    let mut game = with_leaving("");
    let exp = |player: &Player| player.object().unwrap().stats.exp;
    let mut a = game.join("a");
    a.log_in("account").create_character("One").create_character("Two");
    for (name, before) in [("One", 0), ("One", 15), ("Two", 0), ("One", 30)] {
        let id = a.enter_as(name).id();
        assert_eq!(exp(&a), before);
        a.arrange(|room| room.gain_exp(id, 15));
        a.leave();
    }
    assert_eq!(exp(game.join("b").log_in("account").enter_as("One")), 45);
    assert_eq!(exp(game.player("b").leave().enter_as("Two")), 15);
}

#[test]
fn entering_as_a_character_counts_as_a_join() {
    let mut game = with_leaving("");
    let mut a = game.join("a");
    a.log_in("account").create_character("One");
    (0..100).for_each(|_| _ = a.enter_as("One").leave());
    assert_eq!(count(&mut a, |notice| matches!(notice, Notice::Entered(_))), 60);
    assert_eq!(game.join("b").log_in("account").enter_as("One").me(), None);
    game.advance(ms(34));
    assert!(game.player("b").enter_as("One").me().is_some());
}

#[test]
fn the_limit_on_chat_carries_on_through_joins_and_resumes() {
    let mut game = Game::new("");
    game.hello("listener").join_any("");
    game.hello("a").join_any("");
    for _ in 0..5 {
        (0..10).for_each(|_| _ = game.player("a").chat("hi"));
        game.player("a").leave().join_any("").chat("hi").disconnect();
        game.resume("a");
    }
    assert_eq!(
        count(&mut game.player("listener"), |notice| matches!(notice, Notice::Chat(..))),
        10
    );
}

#[test]
fn the_limit_on_moves_carries_on_through_joins() {
    let mut game = Game::new("rules = 'roam'");
    game.hello("listener").join_any("");
    let mut a = game.hello("a");
    for _ in 0..3 {
        a.join_any("");
        (1..=10).for_each(|x| _ = a.move_to(Cell::new(x, 0)));
        a.leave();
    }
    // The burst, and then the last position of each stay.
    assert_eq!(
        count(&mut game.player("listener"), |notice| matches!(notice, Notice::Moved(..))),
        12
    );
}

#[test]
fn a_cooldown_and_the_pace_of_steps_carry_on_through_joins() {
    let mut game = Game::new("");
    let listener = game.hello("listener").join_any("").id();
    game.player("listener")
        .arrange(|room| room.move_object(listener, madang::Move::to(Cell::new(9, 9))));
    let mut a = game.hello("a");
    assert_eq!(errors(a.join_any("").cast(1).leave().join_any("").cast(1)), [Refused]);
    (0..10).for_each(|_| _ = a.step(Right).step(Left));
    assert_eq!(a.leave().join_any("").step(Right).object().unwrap().cell(), Cell::new(0, 0));
}

#[test]
fn logging_in_again_gains_no_distance() {
    let mut game = Game::new("protocol = 'envelope'\nmax_speed = 5");
    game.join_as("bystander", Protocol::Pdl);
    for _ in 0..3 {
        game.join("a").move_to(Cell::new(100, 0)).disconnect();
    }
    assert_eq!(game.join("a").object().unwrap().cell(), Cell::new(5, 0));
}

#[test]
fn joins_and_lists_are_limited_by_what_they_cost() {
    let mut game = Game::new("monsters = 100\nlimits.work_bytes_per_sec = 20_000");
    let mut a = game.hello("a");
    (0..4).for_each(|_| _ = a.create_room("", "", 0, "").leave());
    assert_eq!(errors(&mut a)[0], RateLimited);
    assert_eq!(errors(a.list_rooms(Default::default())), [RateLimited]);
    assert!(game.hello("b").create_room("", "", 0, "").me().is_some());
    game.advance(ms(1000));
    assert!(game.player("a").create_room("", "", 0, "").me().is_some());
}

#[test]
fn costly_entries_take_turns_and_those_who_play_are_served_between_them() {
    let mut game = Game::new("monsters = 100\nlimits.work_budget_bytes = 10_000");
    game.hello("player").join_any("");
    let names = ["a", "b", "c"];
    names.iter().for_each(|name| _ = game.hello(name));
    game.at_once(|game| {
        names.iter().for_each(|name| _ = game.player(name).create_room("", "", 0, ""));
        for rooms in 2..=4 {
            assert_eq!(game.rooms().len(), rooms);
            game.player("player").custom(1, b"").take_notices();
            game.iterate();
            assert!(matches!(game.player("player").take_notices()[..], [Notice::Custom(..)]));
        }
    });
    assert!(names.iter().all(|name| game.player(name).me().is_some()));
}
