//! Coming back after a connection drops.

use crate::ms;
use madang::testing::{Game, Hello, Notice};
use madang::{CloseReason, Direction, Protocol, State};

fn pair() -> Game {
    let mut game = Game::new("");
    game.hello("a").join_any("").ready(true);
    game.hello("b").join_any("").take_notices();
    game
}

fn resumes_with(game: &mut Game, token: &str) -> bool {
    let mut hello = Hello::default();
    hello.resume_token = token.into();
    game.connect("stranger", Protocol::Mmo).hello(hello).me().is_some()
}

#[test]
fn a_client_comes_back_as_it_was_with_a_whole_view_and_nobody_sees_it_leave() {
    let mut game = pair();
    let a = game.player("a").step(Direction::Right).disconnect().id();
    game.player("b").step(Direction::Down);
    assert_eq!(game.player("b").sees(a).unwrap().pose.state, State::Idle);
    game.advance(ms(29_999));
    let (view, room): (Vec<_>, _) =
        (game.resume("a").view().cloned().collect(), game.player("a").room().cloned());
    assert_eq!((game.player("a").id(), room), (a, game.player("b").room().cloned()));
    assert_eq!(view, game.player("b").view().cloned().collect::<Vec<_>>());
    game.advance(ms(60_000));
    assert!(!game.player("b").take_notices().contains(&Notice::Despawned(a)));
}

#[test]
fn after_thirty_seconds_the_others_see_one_leave() {
    let mut game = pair();
    let a = game.player("a").disconnect().id();
    game.advance(ms(30_000));
    assert_eq!(
        game.player("b")
            .take_notices()
            .iter()
            .filter(|&notice| *notice == Notice::Despawned(a))
            .count(),
        1
    );
    assert_eq!(game.resume("a").me(), None);
}

#[test]
fn a_token_is_spent_by_the_next_frame_and_a_wrong_one_costs_its_holder_nothing() {
    let mut game = pair();
    let token = game.player("a").disconnect().resume_token().to_owned();
    assert!(token.len() == 32 && token != game.player("b").resume_token());
    assert!(!resumes_with(&mut game, &token[1..]) && !resumes_with(&mut game, ""));
    assert!(game.resume("a").chat("back").me().is_some());
    assert!(!resumes_with(&mut game, &token));
    assert_eq!(game.player("a").closed(), None);
}

#[test]
fn resuming_takes_over_from_a_connection_that_looks_alive() {
    let mut game = pair();
    let token = game.player("a").resume_token().to_owned();
    assert!(resumes_with(&mut game, &token));
    assert_eq!(
        (game.player("a").closed(), game.rooms()[0].len()),
        (Some(CloseReason::Replaced), 2)
    );
}

#[test]
fn only_a_drop_keeps_a_place_and_only_for_one_who_asked() {
    let mut game = pair();
    game.player("a").send(&[0; 4]);
    game.connect("c", Protocol::Mmo).hello(Hello::default()).join_any("").disconnect();
    assert_eq!(game.player("b").view().count(), 1);
}
