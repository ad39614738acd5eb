//! Hello, rooms, and what players say to each other.

use crate::{bytes, ms};
use madang::ErrorCode::{self, *};
use madang::testing::{Game, Notice, Player};
use madang::{Cell, CloseReason, Direction, Move, Phase, Protocol, RoomId, Vec3};

pub fn errors(player: &mut Player) -> Vec<ErrorCode> {
    let codes = player.take_notices().into_iter();
    codes
        .filter_map(|notice| if let Notice::Error(code) = notice { Some(code) } else { None })
        .collect()
}

pub fn room_of(player: &Player) -> RoomId {
    player.room().unwrap().info.id
}

#[test]
fn hello_takes_a_player_out_and_errors_and_the_close_say_why() {
    let mut game = Game::new("rules = 'roam'");
    game.join("old");
    game.join("a").take_bytes();
    let mut a = game.player("a");
    assert_eq!(a.hello(Default::default()).take_bytes(), bytes("0400 0100  0600 6500 0801"));
    assert_eq!(
        a.send(&bytes("0600 6800 0807")).take_bytes(),
        bytes("0d00 6900 0807 1080a0f1c2b134")
    );
    let refusal = a.send(&bytes("0400 6400")).take_bytes();
    assert!(refusal[2..].starts_with(&bytes("6600 0803")) && refusal.ends_with(&bytes("1864")));
    assert_eq!(
        errors(a.chat("hi").leave().send(&bytes("0400 c800"))),
        [Invalid, NotInRoom, NotInRoom, UnknownPacket]
    );
    assert!(
        a.send(&[0; 4])
            .take_notices()
            .contains(&Notice::Closing(CloseReason::FrameTooSmall.to_string()))
    );
    assert_eq!(game.player("old").view().count(), 1);
}

#[test]
fn hello_is_valid_only_first_and_in_our_version() {
    let mut game = Game::new("");
    game.join("late").face(Direction::Up).take_bytes();
    assert_eq!(game.player("late").send(&bytes("0600 6400 0801  0400 6e00")).take_bytes(), b"");
    let mut long = madang::testing::Hello::default();
    long.name = "x".repeat(129);
    assert_eq!(errors(game.join("a").hello(long)), [Invalid]);
    assert_eq!(game.player("a").closed(), Some(CloseReason::LoginRefused));
}

#[test]
fn rooms_are_listed_in_pages() {
    let mut game = Game::new("rules = 'roam'");
    for n in 0..250 {
        game.hello(&n.to_string()).create_room(
            &format!("<b>{n}"),
            "",
            2,
            if n == 0 { "secret" } else { "" },
        );
    }
    let (mut listed, mut lister) = (Vec::new(), game.hello("lister"));
    for expected in [(100, true), (100, true), (50, false)] {
        let after = listed.last().map_or(RoomId::default(), |room: &madang::RoomInfo| room.id);
        let Some(Notice::Rooms { rooms, more }) = lister.list_rooms(after).take_notices().pop()
        else {
            panic!()
        };
        assert_eq!((rooms.len(), more), expected);
        listed.extend(rooms);
    }
    assert!(
        listed
            .iter()
            .zip(0..)
            .all(|(room, n)| room.name == format!("<b>{n}") && room.locked == (n == 0))
    );
    assert_eq!((&*listed[0].rules, listed[0].players, listed[0].capacity), ("roam", 1, 2));
}

#[test]
fn each_join_that_cannot_be_has_its_error() {
    let mut game = Game::new("room_size = 5\nlimits.max_rooms = 3");
    let gone = room_of(game.hello("a").create_room("", "", 0, ""));
    let locked = room_of(game.player("a").leave().create_room("", "", 2, "pw"));
    let ended = room_of(game.hello("b").create_room("", "", 0, ""));
    game.player("b").arrange(|room| room.set_phase(Phase::Ended));
    assert_eq!(errors(game.hello("c").join_room(locked, "pw").join_any("")), [AlreadyInRoom]);

    let mut d = game.hello("d");
    d.join_room(gone, "")
        .join_room(locked, "")
        .join_room(locked, "PW")
        .join_room(locked, "pw")
        .join_room(ended, "");
    d.join_any("chess").create_room("", "", 6, "").create_room(&"x".repeat(129), "", 0, "");
    assert_eq!(
        errors(&mut d),
        [
            NoSuchRoom,
            WrongPassword,
            WrongPassword,
            RoomFull,
            RoomEnded,
            NoSuchRules,
            Invalid,
            Invalid
        ]
    );
    let mut e = game.hello("e");
    e.take_notices();
    game.player("d").join_any("");
    assert_eq!(errors(game.player("e").create_room("", "", 0, "")), [TooManyRooms]);
}

#[test]
fn a_created_room_gets_only_those_who_ask_for_it_or_for_any() {
    let mut game = Game::new("");
    let mine = room_of(game.hello("host").create_room("mine", "", 0, ""));
    assert_eq!(game.join("old").view().count(), 1);
    assert_eq!(room_of(game.hello("any").join_any("")), mine);
    assert_eq!(game.hello("roamer").join_any("roam").room().unwrap().info.rules, "roam");
    assert_eq!(game.join("older").view().count(), 2);
}

#[test]
fn the_host_is_handed_on_and_everyone_hears_of_readiness_and_the_phase() {
    let mut game = Game::new("");
    let [a, b, c] = ["a", "b", "c"].map(|name| game.hello(name).join_any("").id());
    let status = |game: &mut Game| {
        game.player("c")
            .room()
            .map(|room| (room.host.unwrap(), room.ready.clone(), room.info.phase))
            .unwrap()
    };
    game.player("c").ready(true);
    game.player("a").ready(true).arrange(|room| room.set_phase(Phase::Playing));
    assert_eq!(status(&mut game), (a, vec![c, a], Phase::Playing));
    game.player("a").leave();
    assert_eq!(status(&mut game), (b, vec![c], Phase::Playing));
    game.player("b").arrange(|room| room.set_phase(Phase::Waiting));
    assert_eq!(status(&mut game), (b, vec![], Phase::Waiting));
}

#[test]
fn guessing_passwords_is_limited_for_a_session_and_for_an_address() {
    let mut game = Game::new("entry = 'login'\nlimits.attempts_per_min = 2");
    let id = room_of(game.hello("host").create_room("", "", 0, "pw"));
    let guesses = errors(
        game.hello("local")
            .join_room(id, "pw")
            .leave()
            .join_room(id, "1")
            .join_room(id, "2")
            .join_room(id, "pw"),
    );
    assert_eq!(guesses, [WrongPassword, WrongPassword, RateLimited]);
    let guess = |game: &mut Game, password| {
        errors(
            game.join_from("far", Protocol::Mmo, [192, 0, 2, 1].into())
                .hello(Default::default())
                .join_room(id, password),
        )
    };
    assert_eq!(
        ["1", "2", "pw"].map(|password| guess(&mut game, password)[0]),
        [WrongPassword, WrongPassword, RateLimited]
    );
    game.advance(ms(30_000));
    assert_eq!(guess(&mut game, "pw"), []);
}

#[test]
fn chat_animation_and_custom_packets_reach_those_who_said_hello() {
    let mut game = Game::new("rules = 'roam'");
    game.join("old");
    let a = game.hello("a").join_any("").id();
    game.hello("b").join_any("").take_notices();
    game.player("old").take_bytes();
    game.player("a").chat("안녕 <b>").animate("wave").custom(7, &[0, 255]);
    let expected = [
        Notice::Chat(Some(a), "안녕 <b>".into()),
        Notice::Animated(a, "wave".into()),
        Notice::Custom(Some(a), 7, vec![0, 255]),
    ];
    assert_eq!(game.player("b").take_notices(), expected);
    assert!(
        game.player("a").take_notices().ends_with(&expected)
            && game.player("old").take_bytes().is_empty()
    );
}

#[test]
fn what_is_relayed_has_its_limits() {
    let mut game = Game::new("");
    let mut a = game.hello("a");
    a.join_any("").chat(&"x".repeat(1001));
    (0..11).for_each(|_| _ = a.chat(&"x".repeat(1000)));
    assert_eq!(
        errors(a.custom(0, &[0; 6384]).custom(0, &[0])),
        [Invalid, RateLimited, RateLimited]
    );
    game.advance(ms(1000));
    assert_eq!(errors(game.player("a").custom(0, &[0; 8190]).chat("hi").chat("hi")), [RateLimited]);
}

#[test]
fn exact_positions_are_for_roam_and_corrections_for_the_arena() {
    let mut game = Game::new("rules = 'roam'");
    let change = Move::to(Vec3::new(1.25, 2.5, -3.75)).rotated(Vec3::new(0.0, 90.0, 0.0));
    game.join("old");
    let a = game.hello("a").join_any("").send_move(change).id();
    let pose = game.hello("b").join_any("").sees(a).unwrap().pose;
    assert_eq!((Some(pose.position), Some(pose.rotation)), (change.position, change.rotation));
    assert_eq!(game.player("old").sees(a).unwrap().pose.position, Cell::new(1, -4).into());

    game.player("a").leave().join_any("arena").take_notices();
    let notices = game.player("a").send_move(change).cast(9).take_notices();
    let [Notice::Corrected(truth), Notice::Error(Refused)] = notices[..] else {
        panic!("{notices:?}")
    };
    assert_eq!((truth.position, truth.rotation), (Some(Vec3::default()), None));
}

#[test]
fn the_count_of_players_follows_those_who_come_and_go() {
    let mut game = Game::new("");
    let players = |game: &mut Game| game.player("a").room().unwrap().info.players;
    game.hello("a").join_any("");
    game.hello("b").join_any("");
    game.hello("c").join_any("");
    game.join("old");
    assert_eq!(players(&mut game), 4);
    game.player("old").disconnect();
    game.player("c").leave();
    assert_eq!(players(&mut game), 2);
}

#[test]
fn what_a_player_is_sent_as_a_room_gets_ready_and_empties_is_linear_in_the_room() {
    let bytes_in_a_room_of = |size: usize| {
        let mut game = Game::new("rules = 'roam'");
        let names: Vec<_> = (0..size).map(|number| number.to_string()).collect();
        names.iter().for_each(|name| _ = game.hello(name).join_any(""));
        let last = &names[size - 1];
        game.player(last).take_bytes();
        for name in &names {
            let mut player = game.player(name);
            let id = player.ready(true).id();
            assert_eq!(player.room().unwrap().ready.last(), Some(&id));
            game.advance(ms(1));
        }
        game.advance(ms(1000));
        assert_eq!(game.player("0").room().unwrap().ready.len(), size);
        names[..size - 1].iter().for_each(|name| _ = game.player(name).leave());
        game.advance(ms(1000));
        let mut last = game.player(last);
        assert_eq!(last.room().unwrap().host, Some(last.id()));
        last.take_bytes().len()
    };
    assert!(bytes_in_a_room_of(300) < 3 * bytes_in_a_room_of(100));
}
