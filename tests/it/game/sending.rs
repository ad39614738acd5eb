//! Who gets what the rules send.

use madang::testing::{Game, Notice};
use madang::{Cell, ObjectId, Room, To};

const NAMES: [&str; 3] = ["a", "near", "far"];

/// `a` and `far` are a team, and only `near` sees `a`.
fn heard(send: impl FnOnce(&mut Room, ObjectId)) -> (ObjectId, [Option<Notice>; 3]) {
    let mut game = Game::new("rules = 'roam'\nvision = 5");
    let [a, _, far] = NAMES.map(|name| game.hello(name).join_any("").id());
    game.player("far")
        .move_to(Cell::new(50, 0))
        .arrange(|room| [a, far].map(|id| room.set_team(id, Some(1))));
    NAMES.iter().for_each(|name| _ = game.player(name).take_notices());
    game.player("a").arrange(|room| send(room, a));
    (a, NAMES.map(|name| game.player(name).take_notices().pop()))
}

#[test]
fn chat_goes_to_all_to_one_to_a_team_or_to_viewers() {
    let reached = |to: fn(ObjectId) -> To| {
        heard(|room, a| room.chat(to(a), None, "hi")).1.map(|it| it.is_some())
    };
    assert_eq!(reached(|_| To::All), [true, true, true]);
    assert_eq!(reached(To::Player), [true, false, false]);
    assert_eq!(reached(|_| To::Team(1)), [true, false, true]);
    assert_eq!(reached(|_| To::Team(2)), [false, false, false]);
    assert_eq!(reached(To::Viewers), [true, true, false]);
}

#[test]
fn a_custom_packet_never_names_an_object_that_its_receiver_does_not_see() {
    let about = |id| Some(Notice::Custom(id, 7, vec![]));
    let (a, notices) = heard(|room, a| room.send_to_all(Some(a), 7, b""));
    assert_eq!(notices, [about(Some(a)), about(Some(a)), about(None)]);
    let (a, notices) = heard(|room, a| room.send_custom(To::Team(1), Some(a), 7, b""));
    assert_eq!(notices, [about(Some(a)), None, about(None)]);
    let (a, notices) = heard(|room, a| room.send_custom(To::Viewers(a), Some(a), 7, b""));
    assert_eq!(notices, [about(Some(a)), about(Some(a)), None]);
}

#[test]
fn a_players_own_packet_never_passes_for_the_servers() {
    let mut game = Game::new("rules = 'roam'\nvision = 5");
    game.hello("far").join_any("").move_to(Cell::new(50, 0));
    game.hello("a").join_any("");
    game.player("far").take_notices();
    game.player("a").custom(7, b"");
    assert_eq!(game.player("far").take_notices(), []);
}
