//! Properties of framing and of every adapter.

use super::client::{Action, Seen, Watch};
use super::*;
use crate::testing::Memory;
use crate::world::{Cell, Command, Direction, GameObject, Kind, Move, ObjectId, Pose, State, Vec3};
use clap::ValueEnum;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

const LIMIT: usize = 64;

type Frames = Vec<(u16, Vec<u8>)>;

fn frames<'a>(
    framing: Framing,
    pieces: impl IntoIterator<Item = &'a [u8]>,
) -> (Frames, Option<FrameError>) {
    let (mut deframer, mut frames) = (Deframer::default(), Vec::new());
    let error = pieces.into_iter().find_map(|mut piece| {
        loop {
            match deframer.next(framing, &mut piece, LIMIT).transpose()? {
                Ok(frame) => {
                    frames.push((framing.open(&frame).id, framing.open(&frame).body.into()))
                }
                Err(error) => return Some(error),
            }
        }
    });
    (frames, error)
}

/// Those whose clients are told of each event.
const SHORT: &[Protocol] = &[Protocol::Mmo, Protocol::Basic, Protocol::Pdl, Protocol::Transform];

fn protocol() -> impl Strategy<Value = Protocol> {
    select(Protocol::value_variants())
}

fn codec(protocol: Protocol) -> Box<dyn Codec> {
    protocol.codec(&Settings { entry: Entry::Login, ..Settings::default() })
}

fn pose() -> impl Strategy<Value = Pose> {
    use {Direction::*, State::*};
    let point = prop::array::uniform3(-1e7f32..1e7).prop_map(|[x, y, z]| Vec3::new(x, y, z));
    (point, select(&[Up, Down, Left, Right]), select(&[Idle, Moving, Skill, Dead])).prop_map(
        |(to, facing, state)| {
            Pose::default().after(Move::to(to).rotated(to * 0.5).facing(facing).in_state(state))
        },
    )
}

/// The part of a pose that a protocol carries.
fn carried(protocol: Protocol, pose: Pose) -> Move {
    let on_ground = Move::to(pose.position.cell());
    match protocol {
        Protocol::Mmo => on_ground.facing(pose.facing).in_state(pose.state),
        Protocol::Basic => on_ground,
        Protocol::Pdl => Move::to(pose.position),
        Protocol::Transform => Move::to(pose.position).rotated(pose.rotation),
        _ => Move::to(Vec3 { y: 0.0, ..pose.position }),
    }
}

fn player(number: u32, pose: Pose) -> GameObject {
    let mut player = GameObject::new(ObjectId::new(Kind::Player, number), None);
    player.pose = pose;
    player
}

/// What a client of `protocol` sees after these events, and the bytes that told it.
fn view_after(protocol: Protocol, events: &[Event]) -> (BTreeMap<ObjectId, Seen>, Vec<u8>) {
    let (mut bytes, mut view) = (Vec::new(), Memory::default());
    events.iter().for_each(|&event| codec(protocol).encode(event, &mut bytes));
    Watch::new(protocol, &Settings::default()).receive(&bytes, &mut view).unwrap();
    (view.objects, bytes)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stream_gives_the_same_frames_wherever_it_is_cut(
        framing in select(&[Framing::Short, Framing::Envelope]),
        sent in vec((0..256u16, vec(any::<u8>(), 0..=LIMIT - 5)), 0..8),
        garbage in vec(prop_oneof![0..8u8, any::<u8>()], 0..24),
        cuts in vec(any::<Index>(), 0..32),
    ) {
        let mut stream = Vec::new();
        sent.iter().for_each(|(id, body)| framing.put(&mut stream, *id, |out| out.extend(body)));
        stream.extend(garbage);
        let mut cuts: Vec<_> = cuts.iter().map(|cut| cut.index(stream.len() + 1)).collect();
        cuts.extend([0, stream.len()]);
        cuts.sort();

        let whole = frames(framing, [&stream[..]]);
        prop_assert_eq!(&whole.0[..sent.len()], &sent[..]);
        prop_assert_eq!(frames(framing, cuts.windows(2).map(|cut| &stream[cut[0]..cut[1]])), whole);
    }

    #[test]
    fn a_move_reaches_the_server_as_it_was_sent(protocol in protocol(), pose in pose()) {
        let mut bytes = Vec::new();
        Watch::new(protocol, &Settings::default()).encode(&Action::Move(pose), &mut bytes);
        let (id, body) = &frames(codec(protocol).profile().framing, [&bytes[..]]).0[0];
        let request = codec(protocol).decode(Frame { id: *id, body });
        prop_assert_eq!(request, Ok(Request::Command(Command::Move(carried(protocol, pose)))));
    }

    #[test]
    fn events_reach_the_client_as_they_happened(
        protocol in select(SHORT),
        first in 1..0xff_fff0u32,
        poses in prop::array::uniform5(pose()),
    ) {
        let [me, old, gone, new] = [0, 1, 2, 3].map(|n| player(first + n, poses[n as usize]));
        let moved = player(first, poses[4]);
        let (view, _) = view_after(protocol, &[
            Event::Entered { player: &me, others: &[&old, &gone], again: false },
            Event::Spawned(&[&new]),
            Event::Despawned(&[gone.id()]),
            Event::Moved(&moved),
        ]);
        let expected = [moved, old, new].map(|o| (o.id(), Pose::default().after(carried(protocol, o.pose))));
        prop_assert_eq!(view.values().map(|seen| (seen.id, seen.pose)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn no_bytes_panic_and_no_server_packet_is_a_request(
        protocol in protocol(), id in 0..4u16, other_id in 0..130u16, body in vec(any::<u8>(), 0..40),
    ) {
        let _ = codec(protocol).decode(Frame { id: other_id, body: &body });
        if SHORT.contains(&protocol) && (protocol, id) != (Protocol::Pdl, pdl::C_LEAVE_GAME) {
            prop_assert_eq!(codec(protocol).decode(Frame { id, body: &body }), Ok(Request::UNKNOWN));
        }
    }
}

#[test]
fn a_bad_size_is_refused_as_soon_as_the_header_is_read() {
    let error = |header: &[u8]| frames(Framing::Short, [header]).1;
    assert_eq!(error(&[0, 0, 5, 0]), Some(FrameError::TooSmall { size: 0, header: 4 }));
    assert_eq!(error(&[3, 0, 5, 0]), Some(FrameError::TooSmall { size: 3, header: 4 }));
    assert_eq!(error(&[64, 0, 5, 0]), None);
    assert_eq!(error(&[65, 0, 5, 0]), Some(FrameError::TooLarge { size: 65, limit: 64 }));
}

#[test]
fn lists_too_long_for_a_frame_are_split() {
    let far = Pose::default().after(Move::to(Cell::new(-1, -1)));
    let crowd: Vec<_> = (0..30_000).map(|n| player(0xf0_0000 + n, far)).collect();
    let (me, others) = (player(1, far), crowd.iter().collect::<Vec<_>>());
    let ids: Vec<_> = crowd.iter().map(GameObject::id).collect();
    let entered = Event::Entered { player: &me, others: &others, again: false };
    for &protocol in SHORT {
        assert_eq!(view_after(protocol, &[entered]).0.len(), 30_001);
        assert_eq!(view_after(protocol, &[entered, Event::Despawned(&ids)]).0.len(), 1);
    }
    assert_eq!(view_after(Protocol::Pdl, &[entered]).1[4..6], 3854u16.to_le_bytes());
}

#[test]
fn a_client_notices_what_it_could_not_survive() {
    let [me, other] = [1, 2].map(|n| player(n, Pose::default()));
    let entered = Event::Entered { player: &me, others: &[], again: false };
    for (events, fault) in [
        ([Event::Moved(&me), entered], "before the client's own entry"),
        ([entered, entered], "a second entry"),
        ([entered, Event::Spawned(&[&me])], "spawned twice"),
        ([entered, Event::Moved(&other)], "not spawned"),
        ([entered, Event::Despawned(&[other.id()])], "not spawned"),
        ([entered, Event::Despawned(&[me.id()])], "its own leave"),
    ] {
        for &protocol in SHORT {
            let mut bytes = Vec::new();
            events.iter().for_each(|&event| codec(protocol).encode(event, &mut bytes));
            let error = Watch::new(protocol, &Settings::default())
                .receive(&bytes, &mut Memory::default())
                .unwrap_err();
            assert!(error.to_string().contains(fault), "{protocol}: {error}");
        }
    }
}
