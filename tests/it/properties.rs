//! Random scripts for the room model.

use crate::model::{self, Deed, Script, Step};
use madang::Protocol;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn play() -> impl Strategy<Value = Deed> {
    let cells = prop_oneof![4 => Just(1), 1 => 0..3u8];
    prop_oneof![
        3 => (0..4u8, cells, 0..4u8).prop_map(|(way, cells, state)| Deed::Walk { way, cells, state }),
        1 => (0..3u8).prop_map(Deed::Cast),
    ]
}

fn deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        40 => play(),
        10 => any::<[i8; 3]>().prop_map(Deed::Move),
        1 => Just(Deed::Leave),
        2 => any::<(u8, bool)>().prop_map(|(capacity, locked)| Deed::CreateRoom { capacity, locked }),
        4 => any::<u8>().prop_map(Deed::Follow),
        4 => any::<bool>().prop_map(Deed::Ready),
        1 => Just(Deed::Chat),
        4 => any::<bool>().prop_map(|dropped| Deed::Resume { dropped }),
        1 => Just(Deed::Disconnect),
        4 => (0..60u8).prop_map(Deed::ReadOnly),
        2 => Just(Deed::ReadAll),
        1 => (0..8u8, vec(any::<u8>(), 0..16)).prop_map(|(id, body)| Deed::Packet { id, body }),
        1 => vec(any::<u8>(), 0..8).prop_map(Deed::Bytes),
    ]
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        2 => any::<u8>().prop_map(|protocol| Step::Join { protocol }),
        10 => (any::<u8>(), deed()).prop_map(|(index, deed)| Step::Client(index, deed)),
        1 => Just(Step::Hello),
        5 => Just(Step::Iterate),
        1 => prop::bool::weighted(0.2).prop_map(Step::Stall),
        1 => any::<u8>().prop_map(|ms| Step::Wait { ms }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn every_view_equals_what_it_should_see(arena: bool, login: bool, set_up: [u8; 4], steps in vec(step(), 0..300)) {
        let [room_size, flush_budget, vision, monsters] = set_up;
        model::check(&Script { arena, login, room_size, flush_budget, vision, monsters, steps });
    }

    #[test]
    fn our_own_schemas_give_the_bytes_of_the_built_in_adapters(which in 0..5usize, login: bool, set_up: [u8; 4], steps in vec(step(), 0..200)) {
        let [room_size, flush_budget, vision, monsters] = set_up;
        let protocol = [Protocol::Mmo, Protocol::Mmo, Protocol::Mmo, Protocol::Basic, Protocol::Transform][which];
        let script = Script { arena: which < 2, login: login && which < 3, room_size, flush_budget, vision, monsters, steps };
        prop_assert_eq!(model::play(&script, Some(protocol)), model::play(&script, None));
    }

    #[test]
    fn two_clients_in_a_hurry_keep_to_the_pace_and_the_cooldowns(deeds in vec((0..2u8, play(), 0..3u8), 200)) {
        let joins = [0, 0].map(|protocol| Step::Join { protocol });
        let rush = deeds.into_iter().flat_map(|(who, deed, ms)| [Step::Client(who, deed), Step::Wait { ms }, Step::Iterate]);
        let steps = joins.into_iter().chain(rush).collect();
        model::check(&Script { arena: true, login: false, room_size: 1, flush_budget: 0, vision: 0, monsters: 0, steps });
    }
}
