//! A connection's first moments: the wait for a hello, and being told that there is no place.

use crate::{bytes, ms};
use madang::CloseReason::{self, *};
use madang::Direction::Right;
use madang::Protocol::{Envelope, Mmo};
use madang::testing::{Game, Hello, Notice, Player};

#[track_caller]
fn assert_told(player: &mut Player, reason: CloseReason) {
    assert_eq!(player.take_notices().pop(), Some(Notice::Closing(reason.to_string())));
    assert_eq!(player.closed(), Some(reason));
}

#[test]
fn nobody_sees_a_client_that_says_hello_until_it_asks_for_a_room() {
    let mut game = Game::new("");
    game.join("watcher").take_bytes();
    game.dial("prompt", Mmo);
    game.dial("split", Mmo).write_only(Some(1)).hello(Hello::default());
    game.dial("gone", Mmo).disconnect();
    game.advance(ms(249));
    game.player("prompt").hello(Hello::default());
    game.advance(ms(5000));
    game.player("split").write_only(None);
    assert_eq!(game.player("watcher").take_bytes(), b"");
    assert_eq!(game.player("split").join_any("").view().count(), 2);
}

#[test]
fn an_old_client_enters_at_its_first_frame_or_after_the_wait() {
    let mut game = Game::new("");
    game.dial("silent", Mmo);
    assert_eq!(game.dial("eager", Mmo).step(Right).me().unwrap().pose.position.x, 1.0);
    game.advance(ms(249));
    assert_eq!(game.player("silent").me(), None);
    game.advance(ms(1));
    assert_eq!(game.player("silent").view().count(), 2);
}

#[test]
fn a_full_server_says_so_to_each_client_that_can_understand() {
    let mut game = Game::new("rules = 'roam'\nlimits.max_connections = 1");
    game.hello("first");
    assert_told(&mut game.hello("second"), ServerFull);
    let refusal =
        String::from_utf8_lossy(&game.join_as("device", Envelope).take_bytes()).into_owned();
    assert!(refusal.contains("the server is full"), "{refusal}");

    game.dial("old", Mmo);
    game.advance(ms(1000));
    assert_eq!(
        (game.player("old").take_bytes(), game.player("old").closed()),
        (vec![], Some(ServerFull))
    );
    assert_eq!((game.counters().sessions, game.census().1), (1, 1));
}

#[test]
fn a_place_that_is_freed_before_the_hello_comes_is_given() {
    let mut game = Game::new("limits.max_connections = 1");
    game.hello("first");
    game.dial("second", Mmo);
    game.player("first").disconnect();
    assert!(game.player("second").hello(Hello::default()).join_any("").me().is_some());
    assert_told(&mut game.hello("third"), ServerFull);
}

#[test]
fn those_who_wait_past_the_limit_have_a_limit_of_their_own() {
    let mut game = Game::new("limits = { max_connections = 1, max_overflow_connections = 2 }");
    let closed = ["a", "b", "c", "d"].map(|name| game.dial(name, Mmo).closed());
    assert_eq!(closed, [None, None, None, Some(ServerFull)]);
}

#[test]
fn sessions_that_are_closing_count_against_the_limit() {
    let mut game = Game::new("limits.max_connections = 2");
    for name in ["a", "b"] {
        game.hello(name)
            .read_only(Some(0))
            .list_rooms(Default::default())
            .send(&bytes("0000 0000"));
    }
    assert_told(&mut game.hello("c"), ServerFull);
    game.advance(ms(10_000));
    assert_eq!(game.hello("c").closed(), None);
}

#[test]
fn one_who_is_evicted_and_does_not_read_is_not_kept_long() {
    let mut game = Game::new("limits.max_connections = 1");
    game.hello("loiterer").read_only(Some(0)).send(&[16]);
    game.advance(ms(1000));
    assert_eq!(game.hello("next").closed(), None);
    game.advance(ms(1000));
    assert_eq!(game.player("loiterer").closed(), Some(Evicted));
}

#[test]
fn a_websocket_client_has_longer_for_its_hello() {
    let mut game = Game::new("");
    game.dial_websocket("a", Mmo);
    game.advance(ms(749));
    assert!(game.rooms().is_empty());
    game.advance(ms(1));
    assert!(game.player("a").me().is_some());
}

#[test]
fn nobody_is_evicted_who_would_keep_its_place_anyway() {
    let mut game = Game::new("limits.max_connections = 1");
    game.hello("player").join_any("").send(&[16]);
    game.advance(ms(1000));
    assert_told(&mut game.hello("next"), ServerFull);
    assert_eq!(game.player("player").closed(), None);
}

#[test]
fn a_refusal_is_written_however_long_the_server_holds_its_output() {
    let mut game = Game::new("flush_ms = 5000\nlimits.max_connections = 1");
    game.hello("first");
    game.hello("second");
    game.advance(ms(5000));
    assert_told(&mut game.player("second"), ServerFull);
}
