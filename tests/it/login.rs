//! Accounts, characters, pings and saving, in virtual time.

use crate::{bytes, ms};
use madang::CloseReason::*;
use madang::Direction::Right;
use madang::testing::{Disk, Game, Notice, Player};
use madang::{Cell, Protocol};

fn game(config: &str) -> Game {
    Game::new(&format!("entry = 'login'\n{config}"))
}

/// Connects as `client`, and plays the character Alice of one and the same account.
fn alice<'a>(game: &'a mut Game, client: &str) -> Player<'a> {
    game.join(client).log_in("account").create_character("Alice").enter_as("Alice");
    game.player(client)
}

fn created(player: &mut Player, name: &str) -> bool {
    matches!(player.create_character(name).take_notices().pop(), Some(Notice::Created(Some(_))))
}

/// The bytes were observed from the server that these clients were written for, which also sent
/// items, a map id, and each player to itself.
#[test]
fn logging_in_making_a_character_entering_and_coming_back() {
    let mut game = game("");
    let stats = "0f080110c80118c80120142d00002041";
    let mut exchange = |name: &str, sent: &str, received: &str| {
        if sent.is_empty() {
            game.join(name);
        }
        assert_eq!(
            hex::encode(game.player(name).send(&bytes(sent)).take_bytes()),
            received.replace(' ', "")
        );
    };
    exchange("a", "", "04000a00");
    exchange("a", "0e000b000a086465766963652d61", "06000c000801");
    exchange("a", "0b000e000a05416c696365", &format!("20000f000a1a08011205416c6963651a{stats}"));
    exchange(
        "a",
        "0b000d000a05416c696365",
        &format!("270000000a2108818080081205416c6963651a02100122{stats} 04000200"),
    );
    exchange("b", "", "04000a00");
    exchange("b", "0e000b000a086465766963652d62", "06000c000801");
    exchange("b", "0b000e000a05416c696365", "04000f00");
    exchange("b", "09000e000a03426f62", &format!("1e000f000a1808021203426f621a{stats}"));
    exchange("c", "", "04000a00");
    exchange(
        "c",
        "0e000b000a086465766963652d61",
        &format!("22000c000801121a08011205416c6963651a{stats}"),
    );
    game.advance(ms(5000));
    assert_eq!(game.player("b").take_bytes(), bytes("04001500"));
}

#[test]
fn a_second_login_closes_the_first_and_has_all_that_it_did() {
    let mut game = game("");
    let id = alice(&mut game, "first").step(Right).step(Right).id();
    game.player("first").arrange(|room| (room.gain_exp(id, 15), room.set_hp(id, 77)));
    assert!(
        game.player("first")
            .take_notices()
            .iter()
            .any(|n| matches!(n, Notice::StatsChanged(s) if s.level == 2))
    );

    let me = alice(&mut game, "second").me().cloned().unwrap();
    assert_eq!(
        (me.pose.position.cell(), me.stats.hp, me.stats.exp, me.stats.max_hp),
        (Cell::new(2, 0), 77, 15, 250)
    );
    assert_eq!((game.player("first").closed(), game.rooms()[0].len()), (Some(Replaced), 1));
}

#[test]
fn a_character_whose_cell_is_taken_comes_back_beside_it() {
    let mut game = game("spawn = 'random'");
    let home = alice(&mut game, "a").me().unwrap().pose.position.cell();
    game.player("a").disconnect();
    let bob = game.join("b").log_in("b").create_character("Bob").enter_as("Bob").id();
    game.player("b").arrange(|room| room.move_object(bob, madang::Move::to(home)));
    assert_eq!(alice(&mut game, "a").me().unwrap().pose.position.cell().steps_to(home), 1);
}

#[test]
fn nobody_enters_another_accounts_character_or_enters_twice() {
    let mut game = game("");
    alice(&mut game, "a").enter_as("Alice").log_in("other");
    assert_eq!(game.join("b").enter_as("Alice").log_in("account ").enter_as("Alice").me(), None);
    assert_eq!((game.rooms()[0].len(), game.player("a").closed()), (1, None));
}

#[test]
fn a_device_and_a_login_with_one_name_are_two_accounts() {
    let mut game = game("rules = 'roam'");
    alice(&mut game, "a");
    game.join_as("account", Protocol::Envelope);
    assert_eq!(game.rooms()[0].len(), 2);
}

#[test]
fn names_are_data_and_have_their_limits() {
    let mut game = game("");
    let account = "'; DROP TABLE characters; --\0철수";
    let mut a = game.join("a");
    a.log_in(account);
    let names = [
        "Robert'); DROP TABLE x;--",
        "\"철수\"",
        "%_\\",
        &"가".repeat(32),
        "1",
        "01",
        "a",
        "A",
        "a b",
        "😀",
    ];
    assert!(
        ["", " ", "a\nb", "a\u{202e}b", &"x".repeat(33)].iter().all(|name| !created(&mut a, name))
    );
    assert!(names.iter().all(|name| created(&mut a, name)) && !created(&mut a, "eleventh"));
    let Some(Notice::LoggedIn(Some(own))) = game.join("b").log_in(account).take_notices().pop()
    else {
        panic!()
    };
    assert_eq!(own.iter().map(|character| &character.name).collect::<Vec<_>>(), names);
    for bad in ["", &"x".repeat(129)] {
        assert_eq!(game.join("c").log_in(bad).closed(), Some(LoginRefused));
    }
}

#[test]
fn a_client_that_is_refused_twenty_characters_is_closed() {
    let mut game = game("");
    alice(&mut game, "a");
    game.join("b").log_in("b");
    let refusals = (1..).find(|_| game.player("b").create_character("Alice").closed().is_some());
    assert_eq!((refusals, game.player("b").closed()), (Some(20), Some(CharactersRefused)));
}

#[test]
fn one_address_makes_only_so_many_accounts_but_may_use_those_that_it_has() {
    let mut game = game("limits.attempts_per_min = 2");
    let log_in = |game: &mut Game, account| {
        game.join_from("a", Protocol::Mmo, [192, 0, 2, 1].into()).log_in(account).closed()
    };
    assert_eq!(
        ["1", "1", "1", "2", "3", "2"].map(|id| log_in(&mut game, id)),
        [None, None, None, None, Some(LoginRefused), None]
    );
    game.advance(ms(30_000));
    assert_eq!(log_in(&mut game, "3"), None);
}

#[test]
fn only_a_client_that_has_answered_a_ping_must_go_on_answering() {
    let mut game = game("");
    game.join("mute").log_in("1");
    game.join("gone").log_in("2");
    game.advance(ms(5000));
    game.player("gone").pong(0);
    game.advance(ms(29_999));
    assert_eq!(game.player("gone").closed(), None);
    game.advance(ms(1));
    assert_eq!(["mute", "gone"].map(|name| game.player(name).closed()), [None, Some(NoPong)]);
}

#[test]
fn a_client_has_ten_minutes_to_log_in_and_is_first_in_line_on_a_full_server() {
    let mut game = game("limits.max_connections = 2");
    game.join("first");
    game.advance(ms(1000));
    game.join("second");
    alice(&mut game, "a");
    game.advance(ms(599_999));
    assert_eq!(["first", "second"].map(|name| game.player(name).closed()), [Some(Evicted), None]);
    game.advance(ms(1));
    assert_eq!(["second", "a"].map(|name| game.player(name).closed()), [Some(NoLogin), None]);
}

#[test]
fn a_character_is_acknowledged_only_once_it_is_committed() {
    let mut game = game("");
    game.join("a").log_in("account").take_notices();
    game.set_disk(Disk::Stalled);
    assert_eq!(game.player("a").create_character("Alice").enter_as("Alice").take_notices(), []);
    game.set_disk(Disk::Working);
    assert!(matches!(
        game.player("a").take_notices()[..],
        [Notice::Created(Some(_)), Notice::Entered(_)]
    ));
}

#[test]
fn with_a_bad_disk_play_goes_on_logins_fail_and_the_newest_save_is_kept() {
    for bad in [Disk::Stalled, Disk::Failing] {
        let mut game = game("");
        alice(&mut game, "a");
        game.set_disk(bad);
        game.join("b").log_in("b");
        for _ in 0..3 {
            game.player("a").step(Right);
            game.advance(ms(5000));
        }
        assert_eq!(game.player("b").take_notices(), [Notice::Connected, Notice::LoggedIn(None)]);
        assert_eq!(game.player("b").closed(), Some(StoreFailed));
        game.player("a").step(Right).disconnect();
        game.set_disk(Disk::Failing);
        game.advance(ms(1000));
        game.set_disk(Disk::Working);
        assert_eq!(alice(&mut game, "a").me().unwrap().pose.position.cell(), Cell::new(4, 0));
    }
}
