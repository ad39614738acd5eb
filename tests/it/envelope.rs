//! The envelope protocols. What clients send, and the form of what they get, were observed from
//! the servers that they were written for.

use crate::{bytes, ms};
use madang::Protocol::{Envelope, EnvelopeSeq, Pdl};
use madang::testing::{Disk, Game, Notice};
use madang::{Cell, CloseReason, Protocol, Vec3};

pub const INIT_A: &str = "000000230112056465762d611a05312e302e30220e0a056465762d6110011d0000a041";
const INIT_B: &str = "000000230112056465762d621a05312e302e30220e0a056465762d6210021d00002042";
const AT_ORIGIN: &str = "0000002101080212056465762d621a05312e302e30220a0d000000001500000000";
const AT_1_5_MINUS_2: &str = "0000002101080212056465762d611a05312e302e30220a0d0000c03f15000000c0";
const SEQ_INIT_A: &str =
    "0000002d4b08970b12056465762d611a05312e302e3020012a130a056465762d6110011d0000a0412500004040";

/// The time at which a game starts, as a protobuf number.
const START: &str = "80a0f1c2b134";

fn pair() -> Game {
    let mut game = Game::new("protocol = 'envelope'");
    game.connect("a", Envelope).send(&bytes(INIT_A));
    game.connect("b", Envelope).send(&bytes(INIT_B));
    game
}

/// Where a client's latest list has dev-a, to the thousandth.
fn dev_a(game: &mut Game, viewer: &str) -> Option<(f32, f32)> {
    let Vec3 { x, z, .. } =
        game.player(viewer).view().find(|seen| seen.name == "dev-a")?.pose.position;
    Some(((x * 1e3).round() / 1e3, (z * 1e3).round() / 1e3))
}

fn look(game: &mut Game) -> Option<(f32, f32)> {
    game.player("b").send(&bytes(AT_ORIGIN));
    dev_a(game, "b")
}

#[test]
fn init_is_answered_in_json_and_each_location_with_the_others() {
    let mut game = Game::new("protocol = 'envelope'");
    let welcome = format!(
        "00000030010800100018{START}221e{}",
        hex::encode(r#"{"userId":"dev-a","x":0,"y":0}"#)
    );
    assert_eq!(game.connect("a", Envelope).send(&bytes(INIT_A)).take_bytes(), bytes(&welcome));
    assert_eq!(game.player("a").send(&bytes(AT_ORIGIN)).take_bytes(), bytes("0000000503"));
    game.connect("b", Envelope).send(&bytes(INIT_B)).take_bytes();
    let list = "0000001a030a130a056465762d6110011d000000002500000000";
    assert_eq!(game.player("b").send(&bytes(AT_ORIGIN)).take_bytes(), bytes(list));
    game.advance(ms(1000));
    assert_eq!(game.player("b").take_bytes(), bytes("0000000c0008e8a7f1c2b134"));
}

#[test]
fn a_position_is_projected_by_the_highest_latency_and_for_a_quarter_second_at_most() {
    let mut game = pair();
    game.player("a").send(&bytes(AT_1_5_MINUS_2));
    assert_eq!(look(&mut game), Some((1.572, -2.096)));
    game.advance(ms(500));
    assert_eq!(look(&mut game), Some((1.95, -2.6)));
    game.player("a").send(&bytes(AT_1_5_MINUS_2));
    assert_eq!(look(&mut game), Some((1.5, -2.0)));
    game.player("a").disconnect();
    assert_eq!(look(&mut game), None);
}

#[test]
fn latency_is_half_the_round_trip_of_a_ping_that_was_really_sent() {
    let mut game = pair();
    game.advance(ms(1200));
    let Some(Notice::Ping(stamp)) = game.player("b").take_notices().pop() else {
        panic!("no ping")
    };
    game.player("b").pong(stamp);
    game.advance(ms(200));
    game.player("b").pong(stamp).pong(stamp - 1);
    game.player("a").send(&bytes(AT_1_5_MINUS_2));
    assert_eq!(look(&mut game), Some((1.68, -2.24)));
}

#[test]
fn a_device_starts_where_it_last_stood_and_cannot_be_taken_while_it_speaks() {
    let mut game = pair();
    game.player("a").send(&bytes(AT_1_5_MINUS_2));
    game.advance(ms(2999));
    assert_eq!(
        game.connect("c", Envelope).send(&bytes(INIT_A)).take_notices(),
        [Notice::Refused(10007)]
    );
    game.advance(ms(1));
    assert!(
        game.player("c")
            .send(&bytes(INIT_A))
            .take_bytes()
            .ends_with(br#"{"userId":"dev-a","x":1.5,"y":-2}"#)
    );
    assert_eq!(
        (game.player("a").closed(), look(&mut game)),
        (Some(CloseReason::Replaced), Some((1.5, -2.0)))
    );
}

#[test]
fn the_connection_says_who_moves_whatever_the_request_claims() {
    let mut game = pair();
    assert_eq!(
        game.player("b").send(&bytes(AT_1_5_MINUS_2)).object().unwrap().pose.position.x,
        1.5
    );
    assert_eq!(game.player("a").object().unwrap().pose.position.x, 0.0);
}

#[test]
fn each_fault_gets_its_dialects_code_and_the_connection_stays_open() {
    let version = "1a05312e302e30";
    for (protocol, normal, init, location, payload, codes) in [
        (Envelope, "01", "", "0802", "22", [10001, 10007, 10002, 10003, 10005, 10006, 10007]),
        (
            EnvelopeSeq,
            "4b",
            "08970b",
            "08a231",
            "2a",
            [10001, 10002, 10003, 10004, 10006, 10007, 10008],
        ),
    ] {
        let mut game = Game::new(&format!("protocol = '{protocol}'"));
        let mut client = game.connect("a", protocol);
        for frame in [
            format!("{normal} {location} 1a05302e392e30"),
            "09".into(),
            format!("{normal} 0863 {version}"),
            format!("{normal} {init} {version} {payload}01ff"),
            format!("{normal} {init} {version}"),
            format!("{normal} {location} {version}"),
            format!("{normal} {location} {version} {payload}05 0d0000c07f"),
        ] {
            client.send(
                &[&(bytes(&frame).len() as u32 + 4).to_be_bytes(), &bytes(&frame)[..]].concat(),
            );
        }
        assert_eq!(
            (client.take_notices(), client.closed()),
            (codes.map(Notice::Refused).to_vec(), None)
        );
    }
}

#[test]
fn the_seq_dialect_numbers_responses_and_lists_everyone_ten_times_a_second() {
    let mut game = Game::new("protocol = 'envelope-seq'");
    let welcome =
        format!("000000264b08970b100018{START}20012a110a056465762d6115000000001d00000000");
    assert_eq!(
        game.connect("a", EnvelopeSeq).send(&bytes(SEQ_INIT_A)).take_bytes(),
        bytes(&welcome)
    );
    let error = hex::encode(game.player("a").send(&bytes(SEQ_INIT_A)).take_bytes());
    assert!(error[8..].starts_with(&format!("4b08ffffffff0f10984e18{START}20002a")), "{error}");
    game.advance(ms(300));
    assert_eq!(
        game.player("a").take_bytes(),
        bytes("0000001a030a130a056465762d6110011d000000002500000000").repeat(3)
    );
}

#[test]
fn a_direction_steers_the_projection_and_does_not_move_the_player() {
    let mut game = Game::new("protocol = 'envelope-seq'");
    game.connect("a", EnvelopeSeq).send(&bytes(SEQ_INIT_A));
    for (bits, projected) in [("08", (0.36, 0.0)), ("05", (-0.255, 0.255)), ("0c", (0.0, 0.0))] {
        let request =
            format!("000000234b08ee2812056465762d611a05312e302e3020022a0908{bits}10898ac0e7aa34");
        game.player("a").send(&bytes(&request));
        game.advance(ms(100));
        assert_eq!(dev_a(&mut game, "a"), Some(projected));
    }
}

#[test]
fn lists_are_merged_down_to_the_limit_and_the_last_request_is_answered() {
    let mut game = Game::new("protocol = 'envelope'");
    game.join("a").take_bytes();
    assert_eq!(game.player("a").send(&bytes(AT_ORIGIN).repeat(100)).take_bytes().len(), 10 * 5);
    game.advance(ms(500));
    assert_eq!(game.player("a").take_bytes().len(), 5);
}

#[test]
fn locations_sent_before_init_is_answered_are_not_errors() {
    let mut game = Game::new("protocol = 'envelope'");
    game.set_disk(Disk::Stalled);
    game.join("a");
    (1..=100).for_each(|x| _ = game.player("a").move_to(Cell::new(x, 0)));
    game.set_disk(Disk::Working);
    game.advance(ms(20));
    assert_eq!(
        (game.player("a").object().unwrap().cell().x, game.counters().invalid_packets),
        (100, 0)
    );
}

#[test]
fn a_name_with_quotes_comes_back_unchanged_and_a_frame_has_its_limit() {
    let mut game = Game::new("protocol = 'envelope'");
    let name = "\"},'); DROP TABLE accounts; --\\ 철수\n";
    assert_eq!(game.join(name).me().unwrap().name, name);
    assert_eq!(game.join(&"x".repeat(129)).take_notices(), [Notice::Refused(10007)]);
    assert_eq!(
        game.connect("a", Envelope).send(&bytes("0000400101")).closed(),
        Some(CloseReason::FrameTooLarge)
    );
    assert_eq!(
        game.connect("a", Envelope).send(&bytes("0000000401")).closed(),
        Some(CloseReason::FrameTooSmall)
    );
}

#[test]
fn clients_of_every_protocol_in_one_room_see_each_other_move() {
    let mut game = Game::new("protocol = 'envelope'");
    let protocols: Vec<(Protocol, i32)> = crate::model::PROTOCOLS.into_iter().zip(1..).collect();
    for &(protocol, _) in &protocols {
        game.join_as(&protocol.to_string(), protocol);
    }
    for &(protocol, n) in protocols.iter().chain(&protocols) {
        game.player(&protocol.to_string()).move_to(Cell::new(n, -n));
    }
    game.advance(ms(100));
    for (protocol, _) in protocols {
        let mut cells: Vec<_> = game
            .player(&protocol.to_string())
            .view()
            .map(|seen| seen.pose.position.cell())
            .collect();
        cells.sort();
        assert_eq!(cells, (1..=6).map(|n| Cell::new(n, -n)).collect::<Vec<_>>(), "{protocol}");
    }
    assert_eq!(game.join_as("late", Pdl).view().count(), 7);
}

#[test]
fn players_who_share_a_name_have_different_ids_in_a_list() {
    let mut game = Game::new("protocol = 'envelope-seq'");
    for client in ["first", "second"] {
        let mut hello = madang::testing::Hello::default();
        hello.name = "twin".into();
        game.connect(client, Protocol::Mmo).hello(hello).join_any("");
    }
    game.join("twin");
    game.advance(ms(100));
    let mut ids: Vec<_> = game.player("twin").view().map(|seen| seen.name.clone()).collect();
    ids.sort();
    assert_eq!(ids, ["twin", "twin#2", "twin#4"]);
}
