//! What all bots together have sent and seen. It is consulted for each delivery, ten million times
//! a second, so the facts about an object are kept once and each bot keeps only a bit for it.

use super::recall::{Delivery, Recall};
use crate::wire::Frame;
use crate::wire::client::{Notice, Seen, View};
use crate::world::{Cell, Move, ObjectId, Pose, Vec3};
use fixedbitset::FixedBitSet;
use hdrhistogram::Histogram;
use rustc_hash::FxHashMap;
use slab::Slab;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// A move that takes longer than this to arrive counts as not delivered.
pub const MEMORY: Duration = Duration::from_secs(5);

/// An object that some bot knows.
struct Sighted {
    id: ObjectId,
    watchers: u64,
    has_moved: bool,
    /// Where it was last seen, if it fills a cell and bots walk.
    cell: Option<Cell>,
    /// If it is a bot: where it has said it is, and when each was due. Newest first.
    trail: VecDeque<(Pose, Duration)>,
}

/// How long a frame is taken for the same move: too short for a bot to come back to a cell, as it
/// jumps and as it walks.
const JUMP_RECALL: Duration = Duration::from_secs(1);
const WALK_RECALL: Duration = Duration::from_millis(20);

pub struct Ledger {
    recent: Recall,
    recent_since: Duration,
    index_of: FxHashMap<ObjectId, usize>,
    objects: Slab<Sighted>,
    /// The cells with a creature on them; `None` unless bots walk.
    taken: Option<FxHashMap<Cell, usize>>,
    epoch: Instant,
    /// Moves that were due before this are not counted.
    warmup: Duration,
    pub sent: u64,
    /// The counted moves that came back to their own bot.
    pub accepted: u64,
    /// For each counted move, the bots that knew its mover when it was sent.
    pub expected: u64,
    /// Microseconds from due to delivered, for each delivery of a counted move.
    pub delays: Histogram<u64>,
}

impl Ledger {
    pub fn new(bots_walk: bool) -> Ledger {
        Ledger {
            taken: bots_walk.then(FxHashMap::default),
            accepted: 0,
            recent: Recall::new(),
            recent_since: Duration::ZERO,
            index_of: FxHashMap::default(),
            objects: Slab::new(),
            epoch: Instant::now(),
            warmup: Duration::ZERO,
            sent: 0,
            expected: 0,
            delays: Histogram::new_with_max(60_000_000, 2).expect("the bounds are valid"),
        }
    }

    pub fn start(&mut self, warmup: Duration) {
        (self.epoch, self.warmup) = (Instant::now(), warmup);
    }

    pub fn clock(&self) -> Duration {
        self.epoch.elapsed()
    }

    pub fn awaits_deliveries(&self) -> bool {
        self.delays.len() < self.expected
    }

    pub fn was_recently_at(&self, bot: ObjectId, cell: Cell) -> bool {
        let trail = self.index_of.get(&bot).map(|&index| &self.objects[index].trail);
        trail.is_some_and(|trail| trail.iter().any(|(pose, _)| pose.position == cell.into()))
    }

    pub fn is_taken(&self, cell: Cell) -> bool {
        self.taken.as_ref().is_some_and(|taken| taken.contains_key(&cell))
    }

    fn place(&mut self, index: usize, position: Option<Vec3>) {
        let (Some(taken), object) = (&mut self.taken, &mut self.objects[index]) else { return };
        if let Some(old) = object.cell.filter(|old| taken.get(old) == Some(&index)) {
            taken.remove(&old);
        }
        object.cell = position.filter(|_| object.id.kind().is_creature()).map(Vec3::cell);
        taken.extend(object.cell.map(|cell| (cell, index)));
    }

    pub fn note_move(&mut self, bot: ObjectId, to: Pose, due: Duration) {
        let Some(&index) = self.index_of.get(&bot) else { return };
        let Sighted { trail, watchers, .. } = &mut self.objects[index];
        while trail.pop_back_if(|(_, old)| *old + MEMORY < due).is_some() {}
        trail.push_front((to, due));
        if due >= self.warmup {
            self.sent += 1;
            self.expected += *watchers;
        }
    }

    /// The view of the bot for bytes that have just been read.
    pub fn view<'a>(&'a mut self, bot: &'a mut Knowledge) -> BotView<'a> {
        let now = self.clock();
        if now.abs_diff(self.recent_since)
            > if self.taken.is_some() { WALK_RECALL } else { JUMP_RECALL }
        {
            self.recent.forget_all();
            self.recent_since = now;
        }
        BotView { now_us: now.as_micros() as u64, ledger: self, bot, last_asked: 0, moved: None }
    }
}

/// What one bot knows.
#[derive(Default)]
pub struct Knowledge {
    /// Where it believes it is. Like a real client, it takes no notice of its own moves.
    pub pose: Pose,
    /// What it has been told that calls for an answer.
    pub prompts: Vec<Notice>,
    /// Its own index in the ledger, and those of all that it knows.
    own: usize,
    known: FixedBitSet,
}

pub struct BotView<'a> {
    ledger: &'a mut Ledger,
    bot: &'a mut Knowledge,
    now_us: u64,
    /// Set if the frame at hand holds a move.
    moved: Option<Delivery>,
    /// The index of the object that the notice at hand was checked against.
    last_asked: usize,
}

impl BotView<'_> {
    fn learn(&mut self, Seen { id, pose, .. }: Seen) -> usize {
        let Ledger { index_of, objects, .. } = self.ledger;
        let index = *index_of.entry(id).or_insert_with(|| {
            objects.insert(Sighted {
                id,
                watchers: 0,
                has_moved: false,
                cell: None,
                trail: VecDeque::new(),
            })
        });
        objects[index].watchers += 1;
        self.bot.known.grow_and_insert(index);
        self.ledger.place(index, Some(pose.position));
        index
    }

    fn forget(&mut self, index: usize) {
        self.bot.known.remove(index);
        self.ledger.objects[index].watchers -= 1;
        if self.ledger.objects[index].watchers == 0 {
            // Its index will be another's.
            if self.ledger.objects[index].has_moved {
                self.ledger.recent.forget_all();
            }
            self.ledger.place(index, None);
            self.ledger.index_of.remove(&self.ledger.objects.remove(index).id);
        }
    }

    fn match_move(&mut self, change: Move) {
        self.ledger.place(self.last_asked, change.position);
        let Sighted { trail, has_moved, .. } = &mut self.ledger.objects[self.last_asked];
        *has_moved = true;
        let due = trail.iter().find(|(pose, _)| pose.after(change) == *pose).map(|&(_, due)| due);
        let due_us = due.filter(|&due| due >= self.ledger.warmup).map(|due| due.as_micros() as u64);
        let delivery = *self.moved.insert(Delivery { mover: self.last_asked, due_us });
        self.count(delivery);
    }

    #[inline]
    fn count(&mut self, Delivery { mover, due_us }: Delivery) {
        if let Some(due_us) = due_us {
            self.ledger.accepted += u64::from(mover == self.bot.own);
            self.ledger.delays.saturating_record(self.now_us.saturating_sub(due_us));
        }
    }
}

impl View for BotView<'_> {
    fn knows(&mut self, id: ObjectId) -> bool {
        let Some(&index) = self.ledger.index_of.get(&id) else { return false };
        self.last_asked = index;
        self.bot.known.contains(index)
    }

    fn apply(&mut self, notice: Notice) {
        match notice {
            Notice::Moved(_, change) => self.match_move(change),
            Notice::Entered(seen) => (self.bot.pose, self.bot.own) = (seen.pose, self.learn(seen)),
            Notice::Spawned(seen) => _ = self.learn(seen),
            Notice::Despawned(_) => self.forget(self.last_asked),
            Notice::Left => self.bot.known.clone().ones().for_each(|index| self.forget(index)),
            Notice::Cast(..) | Notice::HpChanged(..) | Notice::Died(..) => {}
            Notice::Corrected(change) => self.bot.pose = self.bot.pose.after(change),
            other => self.bot.prompts.push(other),
        }
    }

    /// A bot that does not know the mover is left to decode the frame, and find the fault.
    #[inline]
    fn recall(&mut self, frame: Frame) -> bool {
        let delivery = self.ledger.recent.get(frame).filter(|d| self.bot.known.contains(d.mover));
        delivery.map(|delivery| self.count(delivery)).is_some()
    }

    fn decoded(&mut self, frame: Frame) {
        if let Some(delivery) = self.moved.take() {
            self.ledger.recent.note(frame, delivery);
        }
    }
}
