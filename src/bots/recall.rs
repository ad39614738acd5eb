//! What recent move frames meant. A move reaches a thousand bots as the same bytes, and is decoded
//! for the first alone.

use crate::wire::Frame;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Far more than there are moves on their way, so that two seldom want the same slot.
const SLOTS: usize = 1 << 17;
const REMEMBERED: usize = 1 << 15;

/// A whole frame in a few words, which compare and hash without a loop or a call.
#[derive(Clone, Copy, Default)]
struct Key([u64; 5]);

impl Key {
    /// `None` for a size that no move has.
    #[inline]
    fn of(Frame { id, body }: Frame) -> Option<Key> {
        let (head, len) = (u64::from(id) << 32 | body.len() as u64, body.len());
        // The words overlap, and between them cover every byte.
        let word = |at: usize| body.get(at..)?.first_chunk().copied().map(u64::from_ne_bytes);
        let half = |bytes: &[u8; 4]| u32::from_ne_bytes(*bytes).into();
        Some(Key(match len {
            ..8 => [head, half(body.first_chunk()?), half(body.last_chunk()?), 0, 0],
            8..=16 => [head, word(0)?, word(len - 8)?, 0, 0],
            17..=32 => [head, word(0)?, word(8)?, word(len - 16)?, word(len - 8)?],
            _ => return None,
        }))
    }

    #[inline]
    fn slot(self) -> usize {
        let [a, b, c, d, e] = self.0;
        FxBuildHasher.hash_one((a, b, c, d, e)) as usize % SLOTS
    }
}

#[derive(Clone, Copy, Default)]
pub struct Delivery {
    /// Its index in the ledger.
    pub mover: usize,
    /// When the move was due, if it counts.
    pub due_us: Option<u64>,
}

pub struct Recall {
    /// Where in the ring each key may be.
    slots: Vec<u16>,
    /// In the order they were noted, which is the order that every bot asks in, so the processor
    /// sees each coming. Each has the era in which it was noted.
    ring: Vec<(Key, u64, Delivery)>,
    next: usize,
    era: u64,
}

impl Recall {
    pub fn new() -> Recall {
        Recall {
            slots: vec![0; SLOTS],
            ring: vec![Default::default(); REMEMBERED],
            next: 0,
            era: 1,
        }
    }

    pub fn forget_all(&mut self) {
        self.era += 1;
    }

    pub fn note(&mut self, frame: Frame, delivery: Delivery) {
        if let Some(key) = Key::of(frame) {
            self.slots[key.slot()] = self.next as u16;
            self.ring[self.next] = (key, self.era, delivery);
            self.next = (self.next + 1) % REMEMBERED;
        }
    }

    #[inline]
    pub fn get(&self, frame: Frame) -> Option<Delivery> {
        let key = Key::of(frame)?;
        let (noted, era, delivery) = &self.ring[usize::from(self.slots[key.slot()])];
        let differs = (0..5).fold(era ^ self.era, |bits, word| bits | noted.0[word] ^ key.0[word]);
        (differs == 0).then_some(*delivery)
    }
}
