//! The `transform` protocol, and `roam`'s speed limit.

use crate::{bytes, ms};
use madang::testing::{Game, Notice};
use madang::{Move, Protocol, Vec3};

const TURN_TO_Y_90: &str = "0b00 0600 0a05 150000b442";

fn pair() -> Game {
    let mut game = Game::new("protocol = 'transform'");
    game.join("a");
    game.join("b").take_bytes();
    game.player("b").take_notices();
    game
}

#[test]
fn a_turn_has_its_own_packet_and_a_move_keeps_the_part_that_it_leaves_out() {
    let mut game = pair();
    game.join_as("2d", Protocol::Basic).take_bytes();
    game.player("b").take_bytes();
    game.player("a").send(&bytes(TURN_TO_Y_90));
    assert_eq!(game.player("b").take_bytes(), bytes("0d00 0700 0801 1205 150000b442"));
    assert_eq!(game.player("2d").take_bytes(), b"");
    game.player("a").send(&bytes("0b00 0400 0a05 0d0000803f"));
    assert_eq!(
        game.player("b").take_bytes(),
        bytes("1400 0500 0801 1205 0d0000803f 1a05 150000b442")
    );
    let a = game.player("a").me().cloned();
    assert_eq!(game.join("late").view().next().cloned(), a);
}

#[test]
fn a_client_that_sends_on_every_frame_is_merged_field_by_field() {
    let mut game = pair();
    for frame in 0..5000 {
        game.player("a").move_to(Vec3::new(frame as f32, 1.0, 2.0));
        game.advance(ms(1));
    }
    let a = game.player("a").send(&bytes(TURN_TO_Y_90)).id();
    game.advance(ms(17));
    let pose = game.player("b").sees(a).unwrap().pose;
    assert_eq!((pose.position.x, pose.rotation.y), (4999.0, 90.0));
    assert!((300..=312).contains(&game.player("b").take_notices().len()));
}

#[test]
fn an_animation_is_relayed_unless_its_name_is_too_long() {
    let mut game = pair();
    let (longest, a) = ("춤".repeat(21) + "!", game.player("a").id());
    game.player("a").animate(&longest).animate(&(longest.clone() + "!"));
    assert_eq!(game.player("b").take_notices(), [Notice::Animated(a, longest)]);
}

#[test]
fn a_rotation_that_is_not_finite_is_dropped() {
    let mut game = pair();
    game.player("a").send_move(Move::default().rotated(Vec3::new(0.0, f32::NAN, 0.0)));
    assert_eq!(game.player("b").take_notices(), []);
}

#[test]
fn max_speed_cuts_a_move_short_and_only_a_second_is_saved_up() {
    let mut game = Game::new("protocol = 'transform'\nmax_speed = 5");
    game.join("a");
    for (wait, to, reached) in
        [(0, 3.0, 3.0), (0, 99.0, 5.0), (200, 99.0, 6.0), (60_000, -99.0, 1.0), (0, 2.0, 1.0)]
    {
        game.advance(ms(wait));
        let x = game.player("a").move_to(Vec3::new(to, 0.0, 0.0)).me().unwrap().pose.position.x;
        assert!((x - reached).abs() < 1e-4, "{x} for {reached}");
    }
}
