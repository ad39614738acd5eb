//! Random scripts for the room model.

use crate::model::{self, Deed, Script, Step};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        20 => any::<[i8; 3]>().prop_map(Deed::Move),
        1 => Just(Deed::Leave),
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
        5 => Just(Step::FlushOnce),
        1 => any::<u8>().prop_map(|ms| Step::Wait { ms }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_view_equals_its_room(room_size: u8, flush_budget: u8, steps in vec(step(), 0..200)) {
        model::check(&Script { room_size, flush_budget, steps });
    }
}
