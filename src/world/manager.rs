//! All rooms: opening them as others fill, finding a seat, and freeing them when empty.

use super::game_room::{Context, GameRoom};
use super::id::IdCounter;
use super::room::Scratch;
use super::{
    ClientId, Command, GameObject, Kind, Levels, Map, ObjectId, Rate, Room, RoomId, RulesFactory,
    Sink, Time, Timers,
};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub struct WorldSettings {
    pub rules: RulesFactory,
    pub map: Map,
    pub levels: Levels,
    pub vision: Option<f32>,
    pub seed: u64,
    pub room_size: usize,
    pub max_rooms: usize,
    pub move_rate: Rate,
    pub relay_rate: Rate,
    /// Nodes of path finding in one round of timers.
    pub path_budget: usize,
}

/// All that rooms have in common.
pub struct Shared {
    pub settings: WorldSettings,
    pub ids: IdCounter,
    pub rng: RefCell<SmallRng>,
    pub scratch: Scratch,
    pub merged_moves: u64,
    budget_left: usize,
}

impl Shared {
    pub fn has_budget(&self) -> bool {
        self.budget_left > 0
    }

    pub fn spend(&mut self, nodes: usize) {
        self.budget_left = self.budget_left.saturating_sub(nodes);
    }
}

/// A player, and the room that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    pub room: RoomId,
    pub player: ObjectId,
}

/// A player whom a room has admitted, and who must enter it before anything else happens.
pub struct Ticket {
    pub room: RoomId,
    player: GameObject,
}

pub struct RoomManager {
    shared: Shared,
    rooms: FxHashMap<RoomId, GameRoom>,
    with_a_seat: BTreeSet<RoomId>,
    /// Each room's earliest timer.
    due: Timers<RoomId>,
    last_room: u32,
}

impl RoomManager {
    pub fn new(settings: WorldSettings) -> RoomManager {
        let (rooms, with_a_seat, due, ids, scratch) = Default::default();
        let rng = RefCell::new(SmallRng::seed_from_u64(settings.seed));
        let shared = Shared { settings, ids, rng, scratch, merged_moves: 0, budget_left: 0 };
        RoomManager { shared, rooms, with_a_seat, due, last_room: 0 }
    }

    /// Finds a new player the lowest-numbered room that takes it, or opens one.
    pub fn admit(
        &mut self,
        client: ClientId,
        describe: impl Fn(&mut GameObject),
        now: Time,
        sink: &mut dyn Sink,
    ) -> Option<Ticket> {
        loop {
            let open = self.with_a_seat.first().copied();
            let room = open.or_else(|| self.open(now, sink))?;
            let mut player = GameObject::new(self.shared.ids.take(Kind::Player), Some(client));
            player.stats = self.levels().novice();
            describe(&mut player);
            let admitted = self.visit(room, now, sink, |room, cx| {
                room.play(cx, |rules, room| rules.admit(room, &mut player))
            });
            if admitted == Some(true) {
                return Some(Ticket { room, player });
            }
            self.shared.ids.release(player.id());
            self.with_a_seat.remove(&room);
            if open.is_none() {
                self.free(room);
                return None;
            }
        }
    }

    pub fn enter(
        &mut self,
        Ticket { room, player }: Ticket,
        now: Time,
        sink: &mut dyn Sink,
    ) -> Seat {
        let seat = Seat { room, player: player.id() };
        self.visit(room, now, sink, |room, cx| room.enter(player, cx));
        self.count_seats(room);
        seat
    }

    /// Takes a player out, and returns it as it was last.
    pub fn leave(&mut self, seat: Seat, now: Time, sink: &mut dyn Sink) -> Option<GameObject> {
        let player = self.visit(seat.room, now, sink, |room, cx| room.leave(seat.player, cx));
        self.count_seats(seat.room);
        player?
    }

    pub fn player(&self, seat: Seat) -> Option<&GameObject> {
        self.rooms.get(&seat.room)?.objects().get(seat.player)
    }

    pub fn levels(&self) -> &Levels {
        &self.shared.settings.levels
    }

    pub fn apply(&mut self, seat: Seat, command: Command, now: Time, sink: &mut dyn Sink) {
        self.visit(seat.room, now, sink, |room, cx| room.apply(seat.player, command, cx));
    }

    /// Acts on a room as its rules could.
    pub fn arrange<T>(
        &mut self,
        room: RoomId,
        now: Time,
        sink: &mut dyn Sink,
        act: impl FnOnce(&mut Room) -> T,
    ) -> Option<T> {
        self.visit(room, now, sink, |room, cx| room.play(cx, |_, room| act(room)))
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.due.next()
    }

    /// Fires due timers until the path budget is spent. The rest stay due.
    pub fn fire_timers(&mut self, now: Time, sink: &mut dyn Sink) {
        self.shared.budget_left = self.shared.settings.path_budget;
        while let Some(room) = self.due.peek_due(now).filter(|_| self.shared.has_budget()) {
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
        let objects = self.rooms.get(&room).map(GameRoom::objects);
        objects.map(|objects| objects.in_order(objects.ids())).unwrap_or_default()
    }

    /// Whether no room is open, and no object's id is in use.
    pub fn is_empty(&self) -> bool {
        self.rooms.is_empty() && self.shared.ids.is_empty()
    }

    /// How many moves have been merged into a later one.
    pub fn merged_moves(&self) -> u64 {
        self.shared.merged_moves
    }

    fn open(&mut self, now: Time, sink: &mut dyn Sink) -> Option<RoomId> {
        if self.rooms.len() >= self.shared.settings.max_rooms {
            return None;
        }
        let id = loop {
            self.last_room = self.last_room % i32::MAX as u32 + 1;
            if !self.rooms.contains_key(&RoomId(self.last_room)) {
                break RoomId(self.last_room);
            }
        };
        self.rooms.insert(id, GameRoom::new(id, (self.shared.settings.rules)()));
        self.visit(id, now, sink, |room, cx| room.play(cx, |rules, room| rules.on_open(room)));
        Some(id)
    }

    fn count_seats(&mut self, id: RoomId) {
        match self.rooms.get(&id).map_or(0, GameRoom::player_count) {
            0 => self.free(id),
            players if players < self.shared.settings.room_size => _ = self.with_a_seat.insert(id),
            _ => _ = self.with_a_seat.remove(&id),
        }
    }

    fn free(&mut self, id: RoomId) {
        let Some(room) = self.rooms.remove(&id) else { return };
        room.objects().ids().for_each(|object| self.shared.ids.release(object));
        self.with_a_seat.remove(&id);
        self.due.cancel(id);
    }

    /// The one way into a room, so that its timers are always scheduled.
    fn visit<T>(
        &mut self,
        id: RoomId,
        now: Time,
        sink: &mut dyn Sink,
        call: impl FnOnce(&mut GameRoom, &mut Context) -> T,
    ) -> Option<T> {
        let room = self.rooms.get_mut(&id)?;
        let scheduled = room.next_deadline();
        let result = call(room, &mut Context { now, shared: &mut self.shared, sink });
        match room.next_deadline() {
            unchanged if unchanged == scheduled => {}
            Some(at) => self.due.set(id, at),
            None => self.due.cancel(id),
        }
        Some(result)
    }
}
