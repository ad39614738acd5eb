//! What the engine keeps for each connection.

pub mod admission;
pub mod token;

use crate::engine::accounts::Login;
use crate::engine::intake::FloodMeter;
use crate::engine::seating::Persona;
use crate::engine::{CloseReason, Now};
use crate::wire::{Codec, Deframer, Request};
use crate::world::{Bucket, ClientId, Seat, Time};
use slab::Slab;
use std::collections::BTreeMap;
use std::fmt;
use std::net::SocketAddr;
use std::ops::{Index, IndexMut};
use std::time::Duration;

/// Names a session. Slots are reused at once; the serial number tells their holders apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId {
    slot: u32,
    serial: u32,
}

impl SessionId {
    /// What the log and the operator know it by.
    pub fn number(self) -> u32 {
        self.serial
    }

    /// A small index that no other session has until this one's connection is closed.
    pub fn slot(self) -> usize {
        self.slot as usize
    }
}

impl From<SessionId> for ClientId {
    fn from(id: SessionId) -> ClientId {
        ClientId(id.slot)
    }
}

/// What a session can be waiting for. It has at most one time for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Alarm {
    Ping,
    Pong,
    Look,
    Save,
    Store,
    Resume,
    Message,
    Claim,
    Entry,
}

impl Alarm {
    pub const ALL: [Alarm; 9] = [
        Self::Ping,
        Self::Pong,
        Self::Look,
        Self::Save,
        Self::Store,
        Self::Resume,
        Self::Message,
        Self::Claim,
        Self::Entry,
    ];
}

/// A session's connection. One that may resume outlives it.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Up,
    /// Its last output is being written.
    Closing(CloseReason),
    Down,
}

pub struct Session {
    pub id: SessionId,
    pub peer: SocketAddr,
    pub link: Link,
    pub by_websocket: bool,
    pub codec: Box<dyn Codec>,
    pub deframer: Deframer,
    pub flood: FloodMeter,
    pub last_heard: Time,
    pub persona: Persona,
    /// Empty unless it may resume.
    pub resume_token: String,
    pub seat: Option<Seat>,
    pub login: Option<Box<Login>>,
    /// While it waits for the store: what it has asked since, with each packet's id.
    pub backlog: Option<Vec<(u16, Request)>>,
    /// When the pings that it has not answered were sent, newest first.
    pub pings: Vec<Now>,
    pub latency: Option<Duration>,
    pub looks: Bucket,
    pub joins: Bucket,
    pub guesses: Bucket,
    pub refused_characters: u32,
    /// How many of its requests are waiting for the directory.
    pub questions: u8,
    /// Whether a request of its that was refused has been logged. One says enough.
    pub warned: bool,
    pub closed: Option<CloseReason>,
}

impl Session {
    pub fn new(id: SessionId, peer: SocketAddr, codec: Box<dyn Codec>) -> Session {
        Session {
            id,
            peer,
            codec,
            deframer: Deframer::default(),
            flood: FloodMeter::default(),
            last_heard: Time::START,
            link: Link::Up,
            persona: Persona::default(),
            resume_token: String::new(),
            joins: Bucket::default(),
            guesses: Bucket::default(),
            seat: None,
            login: None,
            backlog: None,
            pings: Vec::new(),
            latency: None,
            looks: Bucket::default(),
            refused_characters: 0,
            questions: 0,
            by_websocket: false,
            warned: false,
            closed: None,
        }
    }

    pub fn is_up(&self) -> bool {
        self.link == Link::Up
    }
}

impl fmt::Display for Session {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "session {} ({}, {})", self.id.serial, self.codec.encoding(), self.peer)
    }
}

#[derive(Default)]
pub struct Sessions {
    slab: Slab<Session>,
    by_number: BTreeMap<u32, SessionId>,
    last_serial: u32,
}

impl Sessions {
    pub fn insert(&mut self, session: impl FnOnce(SessionId) -> Session) -> SessionId {
        self.last_serial = self.last_serial.wrapping_add(1);
        let id = SessionId { slot: self.slab.vacant_key() as u32, serial: self.last_serial };
        self.slab.insert(session(id));
        self.by_number.insert(id.serial, id);
        id
    }

    pub fn remove(&mut self, id: SessionId) -> Session {
        self.by_number.remove(&id.serial);
        self.slab.remove(id.slot())
    }

    /// The session, unless it has been closed.
    pub fn open_mut(&mut self, id: SessionId) -> Option<&mut Session> {
        self.slab.get_mut(id.slot()).filter(|session| session.id == id && session.closed.is_none())
    }

    pub fn of(&self, ClientId(slot): ClientId) -> Option<SessionId> {
        self.slab.get(slot as usize).map(|session| session.id)
    }

    pub fn ids(&self) -> Vec<SessionId> {
        self.slab.iter().map(|(_, session)| session.id).collect()
    }

    pub fn by_number(&self, number: u32) -> Option<SessionId> {
        self.by_number.get(&number).copied()
    }

    pub fn numbered_from(&self, number: u32) -> impl Iterator<Item = SessionId> {
        self.by_number.range(number..).map(|(_, &id)| id)
    }

    pub fn len(&self) -> usize {
        self.slab.len()
    }

    /// Whether most of its memory is for a crowd that has gone.
    pub fn is_sparse(&self) -> bool {
        self.slab.capacity() > (4 * self.slab.len()).max(1024)
    }

    /// Returns a number that no slot in use reaches.
    pub fn shrink(&mut self) -> usize {
        self.slab.shrink_to_fit();
        self.slab.capacity()
    }

    pub fn is_empty(&self) -> bool {
        self.slab.is_empty()
    }
}

/// For an id that is known to be current.
impl Index<SessionId> for Sessions {
    type Output = Session;

    fn index(&self, id: SessionId) -> &Session {
        &self.slab[id.slot()]
    }
}

impl IndexMut<SessionId> for Sessions {
    fn index_mut(&mut self, id: SessionId) -> &mut Session {
        &mut self.slab[id.slot()]
    }
}
