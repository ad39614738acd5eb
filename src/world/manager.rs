//! All rooms: opening them as others fill, finding a seat, and freeing them when empty.

use super::id::IdCounter;
use super::room::{Context, GameRoom};
use super::{
    ClientId, Command, GameObject, Kind, ObjectId, Rate, RoomId, RulesFactory, Sink, Time, Timers,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub struct WorldSettings {
    pub rules: RulesFactory,
    pub room_size: usize,
    pub max_rooms: usize,
    pub move_rate: Rate,
}

/// A player, and the room that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    pub room: RoomId,
    pub player: ObjectId,
}

pub struct RoomManager {
    settings: WorldSettings,
    rooms: FxHashMap<RoomId, GameRoom>,
    with_a_seat: BTreeSet<RoomId>,
    /// Each room's earliest timer.
    due: Timers<RoomId>,
    last_room: u32,
    ids: IdCounter,
    merged_moves: u64,
}

impl RoomManager {
    pub fn new(settings: WorldSettings) -> RoomManager {
        let (rooms, with_a_seat, due, ids) = Default::default();
        RoomManager { settings, rooms, with_a_seat, due, last_room: 0, ids, merged_moves: 0 }
    }

    /// The lowest-numbered room with a seat, or a new one. `None` at the limit of rooms.
    pub fn find_room(&mut self) -> Option<RoomId> {
        self.with_a_seat.first().copied().or_else(|| self.open())
    }

    /// Puts a new player into a room that [`Self::find_room`] has just named.
    pub fn enter(
        &mut self,
        room: RoomId,
        client: ClientId,
        now: Time,
        sink: &mut dyn Sink,
    ) -> Seat {
        let player = self.ids.take(Kind::Player);
        self.visit(room, now, sink, |room, cx| {
            room.enter(GameObject::new(player, Some(client)), cx)
        });
        self.count_seats(room);
        Seat { room, player }
    }

    pub fn leave(&mut self, seat: Seat, now: Time, sink: &mut dyn Sink) {
        self.visit(seat.room, now, sink, |room, cx| room.leave(seat.player, cx));
        self.ids.release(seat.player);
        self.count_seats(seat.room);
    }

    pub fn apply(&mut self, seat: Seat, command: Command, now: Time, sink: &mut dyn Sink) {
        self.visit(seat.room, now, sink, |room, cx| room.apply(seat.player, command, cx));
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.due.next()
    }

    pub fn fire_timers(&mut self, now: Time, sink: &mut dyn Sink) {
        while let Some(room) = self.due.pop_due(now) {
            self.visit(room, now, sink, GameRoom::fire_timers);
        }
    }

    /// Applies every move that is waiting for its turn.
    pub fn release_held_moves(&mut self, now: Time, sink: &mut dyn Sink) {
        for room in self.rooms() {
            self.visit(room, now, sink, GameRoom::release_held_moves);
        }
    }

    /// The open rooms, lowest number first.
    pub fn rooms(&self) -> Vec<RoomId> {
        let mut rooms: Vec<_> = self.rooms.keys().copied().collect();
        rooms.sort_unstable();
        rooms
    }

    /// The objects of a room, in the order they arrived.
    pub fn objects(&self, room: RoomId) -> Vec<&GameObject> {
        self.rooms.get(&room).map(|room| room.objects().in_order()).unwrap_or_default()
    }

    /// How many moves have been merged into a later one.
    pub fn merged_moves(&self) -> u64 {
        self.merged_moves
    }

    fn open(&mut self) -> Option<RoomId> {
        if self.rooms.len() >= self.settings.max_rooms {
            return None;
        }
        let id = loop {
            self.last_room = self.last_room % i32::MAX as u32 + 1;
            if !self.rooms.contains_key(&RoomId(self.last_room)) {
                break RoomId(self.last_room);
            }
        };
        self.rooms.insert(id, GameRoom::new(id, (self.settings.rules)()));
        Some(id)
    }

    fn count_seats(&mut self, id: RoomId) {
        let players = self.rooms.get(&id).map_or(0, GameRoom::player_count);
        if (1..self.settings.room_size).contains(&players) {
            self.with_a_seat.insert(id);
        } else {
            self.with_a_seat.remove(&id);
        }
        if players == 0 {
            self.rooms.remove(&id);
            self.due.cancel(id);
        }
    }

    /// The one way into a room, so that its timers are always scheduled.
    fn visit(
        &mut self,
        id: RoomId,
        now: Time,
        sink: &mut dyn Sink,
        call: impl FnOnce(&mut GameRoom, &mut Context),
    ) {
        let Some(room) = self.rooms.get_mut(&id) else { return };
        let scheduled = room.next_deadline();
        let (move_rate, merged_moves) = (self.settings.move_rate, &mut self.merged_moves);
        call(room, &mut Context { now, move_rate, merged_moves, sink });
        match room.next_deadline() {
            unchanged if unchanged == scheduled => {}
            Some(at) => self.due.set(id, at),
            None => self.due.cancel(id),
        }
    }
}
