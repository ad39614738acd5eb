//! Time in which the server stood still is never charged to a client.

use crate::lobby::errors;
use crate::ms;
use madang::CloseReason::*;
use madang::testing::{Disk, Game};
use madang::{Cell, ErrorCode};

fn stall(game: &mut Game, millis: u64) {
    game.skip(ms(millis));
    while game.iterate() {}
}

#[test]
fn a_client_that_answers_every_ping_outlives_a_stall_and_one_that_stops_does_not() {
    let mut game = Game::new("entry = 'login'\nlimits.pong_timeout_ms = 7000");
    let names = ["honest", "gone"];
    names.iter().for_each(|name| _ = game.join(name).log_in(name));
    game.advance(ms(5000));
    names.iter().for_each(|name| _ = game.player(name).pong(0));
    stall(&mut game, 9000);
    game.advance(ms(5000));
    game.player("honest").pong(0);
    game.advance(ms(2000));
    assert_eq!(names.map(|name| game.player(name).closed()), [None, Some(NoPong)]);
}

#[test]
fn no_other_wait_runs_out_in_a_stall_either() {
    let mut game = Game::new("entry = 'login'\nrules = 'roam'");
    game.hello("parked").join_any("").disconnect();
    game.hello("deaf").join_any("").read_only(Some(0)).move_to(Cell::new(1, 1));
    game.hello("halfway").write_only(Some(2)).chat("hi");
    game.join("shy");
    game.set_disk(Disk::Stalled);
    game.join("waiting").log_in("account");
    stall(&mut game, 3_600_000);
    assert!(
        ["deaf", "halfway", "shy", "waiting"]
            .iter()
            .all(|name| game.player(name).closed().is_none())
    );
    assert!(game.resume("parked").me().is_some());
}

#[test]
fn what_was_sent_within_the_limits_during_a_stall_is_all_taken() {
    let mut game = Game::new("");
    game.hello("a").join_any("");
    game.advance(ms(10_000));
    stall(&mut game, 9000);
    let mut a = game.player("a");
    (0..10 + 2 * 9).for_each(|_| _ = a.chat("hi"));
    assert_eq!((errors(&mut a), errors(a.chat("hi"))), (vec![], vec![ErrorCode::RateLimited]));
}

#[test]
fn a_second_stall_does_not_cut_the_catching_up_short() {
    let mut game = Game::new("");
    game.hello("a").join_any("");
    stall(&mut game, 9000);
    stall(&mut game, 50);
    let mut a = game.player("a");
    (0..10 + 2 * 9).for_each(|_| _ = a.chat("hi"));
    assert_eq!(errors(&mut a), []);
}
