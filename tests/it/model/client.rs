//! One simulated client: what it does, and what it has thereby given the server cause to do to it.

use super::script::FLOOD_FRAMES;
use super::{Deed, Script};
use madang::testing::Game;
use madang::{Cell, CloseReason, Direction, Move, Protocol, State, Vec3};

pub struct Client {
    pub name: String,
    pub protocol: Protocol,
    listener: Protocol,
    pub said_hello: bool,
    /// The reasons for which it may be closed.
    offences: Vec<CloseReason>,
    /// Whether it may be open and in no room.
    pub may_be_outside: bool,
    /// Whether it has sent bytes that may mean anything, so that only others' views are checked.
    pub is_rogue: bool,
    pub is_reading: bool,
    is_writing: bool,
    /// Its experience and position when it last logged out, unless it may have played since.
    pub left_as: Option<(i32, Option<Vec3>)>,
}

impl Client {
    pub fn new(number: usize, protocol: Protocol, listener: Protocol, said_hello: bool) -> Client {
        let (name, offences) = (number.to_string(), Vec::new());
        let (may_be_outside, is_rogue, is_reading, is_writing) = (false, false, true, true);
        Client {
            name,
            protocol,
            listener,
            said_hello,
            offences,
            may_be_outside,
            is_rogue,
            is_reading,
            is_writing,
            left_as: None,
        }
    }

    pub fn sees_by_events(&self) -> bool {
        super::sees_by_events(self.protocol)
    }

    pub fn has_account(&self, script: &Script) -> bool {
        !self.sees_by_events() || script.login && self.protocol == Protocol::Mmo && !self.said_hello
    }

    pub fn is_sound(&self) -> bool {
        !self.is_rogue && self.is_reading && self.is_writing
    }

    pub fn log_in(&self, game: &mut Game) {
        let name = &self.name;
        game.join_as(name, self.listener).log_in(name).create_character(name).enter_as(name);
    }

    /// Nobody is closed, or left out of a room, but for a cause.
    pub fn check_fate(&self, game: &mut Game, mishaps: &[CloseReason]) {
        let player = game.player(&self.name);
        let is_just = match player.closed() {
            _ if self.is_rogue => true,
            Some(reason) => self.offences.contains(&reason) || mishaps.contains(&reason),
            None => {
                player.object().is_some()
                    || self.may_be_outside
                    || self.said_hello && mishaps.contains(&CloseReason::RoomsFull)
            }
        };
        assert!(
            is_just,
            "{} did nothing wrong, and is in no room: {:?}",
            self.name,
            player.closed()
        );
    }

    pub fn act(&mut self, game: &mut Game, deed: &Deed) {
        use CloseReason::*;
        let mut player = game.player(&self.name);
        let here = player.object().map(|object| object.cell()).unwrap_or_default();
        self.left_as.take_if(|_| player.closed().is_none());
        match *deed {
            Deed::Move(quarters) => {
                let [x, y, z] = quarters.map(|n| f32::from(n) / 4.0);
                player.send_move(Move::to(Vec3::new(x, y, z)).rotated(Vec3::new(z, x, y)));
            }
            Deed::Walk { way, cells, state } => {
                let way = Direction::ALL[usize::from(way % 4)];
                let to = (0..cells % 3).fold(here, |cell: Cell, _| cell.step(way));
                let state =
                    [State::Idle, State::Moving, State::Skill, State::Dead][usize::from(state % 4)];
                player.send_move(Move::to(to).facing(way).in_state(state));
            }
            Deed::Cast(skill) => {
                _ = player.send_move(Move::to(here).in_state(State::Idle)).cast((skill % 3).into())
            }
            Deed::Leave => {
                self.may_be_outside = true;
                player.leave();
            }
            Deed::Disconnect => {
                self.offences.push(Disconnected);
                player.disconnect();
            }
            Deed::ReadOnly(bytes) => {
                self.offences.extend([SlowReader, Stalled, OutputPressure]);
                self.is_reading = false;
                player.read_only(Some(bytes.into()));
            }
            Deed::ReadAll => (self.is_reading, _) = (true, player.read_only(None)),
            Deed::WriteOnly(bytes) => {
                self.offences.extend([UnfinishedFrame, Evicted]);
                self.is_writing = false;
                player.write_only(Some(usize::from(bytes % 32)));
            }
            Deed::WriteAll => (self.is_writing, _) = (true, player.write_only(None)),
            Deed::Flood => {
                // One whose connection has dropped is not heard, and its place is kept.
                let is_heard = self.is_sound() && (!self.said_hello || self.offences.is_empty());
                self.offences.push(Flood);
                // Enough even just after the longest stall, when more may have piled up.
                player.send(&self.frame(99, &[]).repeat(8 * FLOOD_FRAMES + 1));
                assert!(
                    !is_heard || player.object().is_none(),
                    "{} floods, and plays on",
                    self.name
                );
            }
            Deed::Packet { id, ref body } => {
                (self.is_rogue, _) = (true, player.stop_checking().send(&self.frame(id, body)))
            }
            Deed::Bytes(ref bytes) => {
                (self.is_rogue, _) = (true, player.stop_checking().send(bytes))
            }
            _ if !self.said_hello => {}
            Deed::CreateRoom { capacity, locked, arena } => {
                let (rules, password) =
                    (if arena { "arena" } else { "roam" }, if locked { "pw" } else { "" });
                player.leave().create_room("", rules, (capacity % 2).into(), password);
            }
            Deed::ListRooms => _ = player.list_rooms(Default::default()),
            Deed::Ready(ready) => _ = player.ready(ready),
            Deed::Chat => _ = player.chat("hi"),
            Deed::Resume { dropped } => {
                if dropped {
                    player.disconnect();
                }
                (self.may_be_outside, self.is_reading, self.is_writing) = (true, true, true);
                game.resume(&self.name);
            }
            Deed::Follow(_) | Deed::Return => unreachable!("these involve more than one client"),
        }
    }

    fn frame(&self, id: u8, body: &[u8]) -> Vec<u8> {
        let body = &body[..body.len().min(1000)];
        if self.sees_by_events() {
            [&(body.len() as u16 + 4).to_le_bytes(), &[id, 0][..], body].concat()
        } else {
            [&(body.len() as u32 + 5).to_be_bytes(), &[id][..], body].concat()
        }
    }
}
