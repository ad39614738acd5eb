//! One room: its objects, its rules, and the pace at which players' commands reach them.

use super::objects::ObjectManager;
use super::scene::Room;
use super::{Bucket, Command, GameObject, Move, ObjectId, Rate, RoomId, Rules, Sink, Time, Timers};
use rustc_hash::FxHashMap;

/// What a room borrows for the length of one call.
pub struct Context<'a> {
    pub now: Time,
    pub move_rate: Rate,
    pub merged_moves: &'a mut u64,
    pub sink: &'a mut dyn Sink,
}

pub struct GameRoom {
    id: RoomId,
    rules: Box<dyn Rules>,
    objects: ObjectManager,
    players: FxHashMap<ObjectId, Throttle>,
    /// When each held move has its turn.
    turns: Timers<ObjectId>,
}

/// Keeps a player's moves to the rate limit, by merging those that come early into one.
#[derive(Default)]
struct Throttle {
    bucket: Bucket,
    held: Option<Move>,
}

impl GameRoom {
    pub fn new(id: RoomId, rules: Box<dyn Rules>) -> GameRoom {
        let (objects, players, turns) = Default::default();
        GameRoom { id, rules, objects, players, turns }
    }

    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    pub fn objects(&self) -> &ObjectManager {
        &self.objects
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.turns.next()
    }

    pub fn enter(&mut self, player: GameObject, cx: &mut Context) {
        self.players.insert(player.id(), Throttle::default());
        self.play(cx, |_, room| room.add(player));
    }

    pub fn leave(&mut self, player: ObjectId, cx: &mut Context) {
        self.release_held_move(player, cx);
        self.players.remove(&player);
        self.play(cx, |_, room| room.remove(player));
    }

    pub fn apply(&mut self, player: ObjectId, command: Command, cx: &mut Context) {
        match command {
            Command::Move(change) => self.throttle_move(player, change, cx),
        }
    }

    pub fn fire_timers(&mut self, cx: &mut Context) {
        while let Some(player) = self.turns.pop_due(cx.now) {
            self.release_held_move(player, cx);
        }
    }

    pub fn release_held_moves(&mut self, cx: &mut Context) {
        while let Some(player) = self.turns.pop_due(Time::NEVER) {
            self.release_held_move(player, cx);
        }
    }

    fn throttle_move(&mut self, player: ObjectId, change: Move, cx: &mut Context) {
        let Some(throttle) = self.players.get_mut(&player) else { return };
        if let Some(held) = &mut throttle.held {
            *held = held.then(change);
            *cx.merged_moves += 1;
        } else if throttle.bucket.take(cx.move_rate, cx.now) {
            self.play(cx, |rules, room| rules.on_move(room, player, change));
        } else {
            throttle.held = Some(change);
            self.turns.set(player, cx.now + throttle.bucket.wait(cx.move_rate, cx.now));
        }
    }

    fn release_held_move(&mut self, player: ObjectId, cx: &mut Context) {
        let Some(throttle) = self.players.get_mut(&player) else { return };
        let Some(change) = throttle.held.take() else { return };
        throttle.bucket.take(cx.move_rate, cx.now);
        self.turns.cancel(player);
        self.play(cx, |rules, room| rules.on_move(room, player, change));
    }

    fn play<T>(
        &mut self,
        cx: &mut Context,
        hook: impl FnOnce(&mut dyn Rules, &mut Room) -> T,
    ) -> T {
        hook(&mut *self.rules, &mut Room { id: self.id, objects: &mut self.objects, sink: cx.sink })
    }
}
