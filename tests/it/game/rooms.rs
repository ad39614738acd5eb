//! A room's seats, its door, its line in the list, and how long it stays open.

use super::with_diary;
use crate::lobby::{errors, room_of};
use crate::ms;
use madang::ErrorCode::{RoomFull, Unjoinable};
use madang::testing::{Game, Notice};
use madang::{RoomId, RoomInfo};

fn page(game: &mut Game, after: RoomId) -> (Vec<RoomInfo>, bool) {
    match game.hello("lister").list_rooms(after).take_notices().pop() {
        Some(Notice::Rooms { rooms, more }) => (rooms, more),
        other => panic!("{other:?}"),
    }
}

#[test]
fn rules_set_the_seats_within_what_is_taken_and_what_the_server_allows() {
    let mut game = Game::new("room_size = 5");
    game.hello("a").join_any("");
    let id = room_of(game.hello("b").join_any(""));
    let capacities = [99, 3, 0].map(|seats| {
        game.player("a").arrange(|room| room.set_capacity(seats));
        game.player("b").room().unwrap().info.capacity
    });
    assert_eq!(capacities, [5, 3, 2]);
    assert_eq!(errors(game.hello("c").join_room(id, "")), [RoomFull]);
    game.player("a").arrange(|room| room.set_capacity(3));
    assert_eq!(room_of(game.player("c").join_any("")), id);
}

#[test]
fn an_unjoinable_room_is_listed_and_takes_only_those_who_resume() {
    let mut game = Game::new("");
    let id = room_of(game.hello("a").join_any(""));
    game.player("a").arrange(|room| room.set_joinable(false));
    assert!(!page(&mut game, RoomId::default()).0[0].joinable);
    assert_eq!(errors(game.hello("b").join_room(id, "")), [Unjoinable]);
    assert_ne!(room_of(game.player("b").join_any("")), id);
    assert_eq!(room_of(&game.resume("a")), id);
    game.player("a").arrange(|room| room.set_joinable(true));
    assert_eq!(room_of(game.hello("c").join_any("")), id);
}

#[test]
fn a_hidden_room_is_found_only_by_its_id() {
    let mut game = Game::new("");
    let id = room_of(game.hello("a").join_any(""));
    game.player("a").arrange(|room| room.set_hidden(true));
    assert_eq!(page(&mut game, RoomId::default()).0, []);
    assert_eq!(game.join("old").view().count(), 1);
    assert_eq!(room_of(game.hello("friend").join_room(id, "")), id);
    game.player("a").arrange(|room| room.set_hidden(false));
    assert_eq!(page(&mut game, RoomId::default()).0[0].id, id);
}

#[test]
fn the_list_shows_properties_and_a_page_of_the_largest_still_fits() {
    let mut game = Game::new("rules = 'roam'");
    let largest = "x".repeat(1000 - 9 - "map".len());
    for number in 0..100 {
        game.hello(&number.to_string()).create_room("", "", 0, "").arrange(|room| {
            assert!(room.set_property("mode", "duel") && room.set_property("mode", ""));
            assert!(room.set_property("map", &largest) && !room.set_property("more", "!"));
        });
    }
    let (first, more) = page(&mut game, RoomId::default());
    let (second, yet_more) = page(&mut game, first.last().unwrap().id);
    assert_eq!((first.len() + second.len(), more, yet_more), (100, true, false));
    assert_eq!(second[0].properties, [("map".into(), largest)].into());
    assert_eq!(game.player("0").room().unwrap().info, first[0]);
}

#[test]
fn an_empty_room_stays_open_for_as_long_as_its_rules_say() {
    let (mut game, diary) = with_diary("settings.keep_open = 60");
    let id = room_of(game.hello("a").join_any(""));
    for _ in 0..2 {
        game.player("a").leave();
        game.advance(ms(59_999));
        assert_eq!(room_of(game.player("a").join_any("")), id);
    }
    game.player("a").leave().disconnect();
    diary.take();
    game.advance(ms(60_000));
    assert_eq!(diary.take(), ["close 1"]);
    assert!(game.is_deserted());
}

#[test]
fn one_who_is_turned_away_leaves_no_rooms_open() {
    let (mut game, _) = with_diary("settings.keep_open = 60");
    game.hello("banned").join_any("").create_room("", "", 0, "");
    assert!(game.rooms().is_empty());
}

#[test]
fn a_server_that_stops_closes_its_empty_rooms_and_does_not_wait_for_them() {
    let (mut game, diary) = with_diary("settings.keep_open = 60\ndrain_ms = 5000");
    game.hello("a").join_any("").leave();
    diary.take();
    assert_eq!(game.stop(), ms(0));
    assert_eq!(diary.take(), ["close 1"]);
}

#[test]
fn the_empty_rooms_of_one_client_keep_nobody_out() {
    let (mut game, _) = with_diary("settings.keep_open = 60\nlimits.max_rooms = 3");
    let hub = room_of(game.hello("a").join_any(""));
    (0..10).for_each(|_| _ = game.player("a").leave().create_room("", "", 0, "secret"));
    assert!(game.hello("b").create_room("", "", 0, "").me().is_some());
    assert_eq!(
        errors(game.hello("c").create_room("", "", 0, "")),
        [madang::ErrorCode::TooManyRooms]
    );
    assert_eq!(room_of(game.player("c").join_any("")), hub);
}
