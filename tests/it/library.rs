//! Rules of a user's own. The built-in ones are compiled here too, where only the public API is
//! within reach.

#[allow(dead_code, unused_imports)]
#[path = "../../src/rules/mod.rs"]
mod rules;

use crate::lobby::{errors, room_of};
use crate::ms;
use madang::testing::{Game, Hello, Notice};
use madang::{
    Cell, CloseReason, ErrorCode, GameObject, Kind, Move, ObjectId, Protocol, Room, Rules, Server,
    Timer,
};

#[test]
fn the_built_in_rules_run_on_the_public_api() {
    let mut game = Game::of(Server::new().rules("slow", || rules::Roam::new(Some(2.0))), "");
    assert_eq!(game.join("a").move_to(Cell::new(9, 0)).object().unwrap().cell(), Cell::new(2, 0));
    assert_eq!(errors(game.hello("b").join_any("arena")), [ErrorCode::NoSuchRules]);
}

/// Panics in the hook that a player names in chat, or when a player with that name comes or goes.
#[derive(Default)]
struct Faulty;

impl Rules for Faulty {
    fn admit(&mut self, _: &mut Room, player: &mut GameObject) -> bool {
        assert_ne!(player.name, "admit");
        true
    }

    fn on_enter(&mut self, room: &mut Room, player: ObjectId) {
        assert_ne!(room.object(player).unwrap().name, "enter");
    }

    fn on_leave(&mut self, room: &mut Room, player: ObjectId) {
        assert_ne!(room.object(player).unwrap().name, "leave");
    }

    fn on_chat(&mut self, room: &mut Room, player: ObjectId, text: &str) {
        match text {
            "timer" => room.set_timer(Timer::Tag(0), ms(5)),
            "size" => room.send_to_all(None, 0, &[0; 70_000]),
            "spawn" => _ = room.spawn(Kind::Monster, |_| panic!("in a spawn")),
            "rename" => room.respawn(player, |_, player| player.name = "x".repeat(70_000)),
            "respawn" => room.respawn(player, |_, _| panic!("in a respawn")),
            _ => {}
        }
    }

    fn on_timer(&mut self, _: &mut Room, _: Timer) {
        panic!("in a timer");
    }
}

#[test]
fn a_panic_closes_its_room_tells_its_players_and_spares_the_others() {
    for hook in ["admit", "enter", "leave", "timer", "size", "spawn", "rename", "respawn"] {
        let mut game = Game::of(Server::new().rules("faulty", Faulty::default), "entry = 'login'");
        game.allow_panics();
        game.hello("new").join_any("");
        let old = game
            .join("old")
            .log_in("x")
            .create_character("X")
            .enter_as("X")
            .move_to(Cell::new(3, 4))
            .id();
        assert!(game.player("old").arrange(|room| room.set_blob(old, b"gold")));
        game.hello("elsewhere").create_room("", "", 0, "secret");
        game.hello(hook).join_any("").chat(hook);
        game.advance(ms(5));
        game.player(hook).leave();

        assert_eq!(
            (errors(&mut game.player("new")), game.player("new").view().count()),
            (vec![ErrorCode::RoomFailed], 0),
            "{hook}"
        );
        assert_eq!(
            (game.player("old").closed(), game.counters().room_failures),
            (Some(CloseReason::RoomFailed), 1)
        );
        assert_eq!(
            game.player("elsewhere").move_to(Cell::new(1, 1)).me().unwrap().pose.position.x,
            1.0
        );
        let back = game.join("old").log_in("x").enter_as("X").object().cloned().unwrap();
        assert_eq!((back.cell(), back.blob()), (Cell::new(3, 4), &b"gold"[..]));
        for name in ["new", "old", "elsewhere", hook] {
            game.player(name).leave().disconnect();
        }
        assert!(game.is_deserted(), "{hook}");
    }
}

#[test]
#[should_panic = "a room's rules panicked"]
fn in_a_test_a_panic_in_the_rules_is_not_swallowed() {
    Game::of(Server::new().rules("faulty", Faulty::default), "").hello("enter").join_any("");
}

struct Rooted;

impl Rules for Rooted {
    fn on_move(&mut self, room: &mut Room, player: ObjectId, _: Move) {
        room.put_back(player);
    }
}

#[test]
fn a_client_of_any_protocol_survives_being_put_back() {
    let mut game = Game::of(Server::new().rules("rooted", || Rooted), "");
    for (protocol, seen) in
        [Protocol::Mmo, Protocol::Basic, Protocol::Transform, Protocol::Pdl].into_iter().zip(1..)
    {
        let mut player = game.join_as("a", protocol);
        player.take_notices();
        let notices = player.move_to(Cell::new(5, 5)).take_notices();
        assert!(matches!(
            notices[..],
            [.., Notice::Entered(_) | Notice::Spawned(_) | Notice::Moved(..)]
        ));
        assert_eq!((player.view().count(), player.me().unwrap().pose.position.x), (seen, 0.0));
    }
}

struct Doorman;

impl Rules for Doorman {
    fn admit(&mut self, room: &mut Room, player: &mut GameObject) -> bool {
        if player.name == "banned" {
            room.refuse("you are banned");
        }
        player.name != "banned" && (player.name != "picky" || room.info().name != "first")
    }
}

#[test]
fn a_room_that_turns_one_player_away_is_still_offered_to_the_next() {
    let mut game = Game::of(Server::new().rules("doorman", || Doorman), "");
    let rooms =
        ["first", "second"].map(|name| room_of(game.hello(name).create_room(name, "", 0, "")));
    assert_eq!(
        errors(game.hello("banned").join_any("").join_room(rooms[0], "")),
        [ErrorCode::Refused; 2]
    );
    assert_eq!(room_of(game.hello("picky").join_any("")), rooms[1]);
    assert_eq!(room_of(game.hello("next").join_any("")), rooms[0]);
    assert_eq!(game.rooms().len(), 2);
}

#[test]
fn a_close_right_behind_a_panic_finds_its_room_gone() {
    for hook in ["size", "leave"] {
        let mut game = Game::of(Server::new().rules("faulty", Faulty::default), "");
        game.allow_panics();
        game.hello("elsewhere").create_room("", "", 0, "secret");
        game.hello("other").join_any("");
        game.connect("faulty", Protocol::Mmo).hello(named(hook)).join_any("");
        game.at_once(|game| {
            game.player("faulty").chat(hook).disconnect();
            game.player("other").disconnect();
            game.resume("other").disconnect();
        });
        assert_eq!((game.counters().room_failures, game.audit().len(), game.census().1), (1, 1, 1));
    }
}

fn named(name: &str) -> Hello {
    let mut hello = Hello::default();
    hello.name = name.into();
    hello
}
