//! What the engine keeps for each connection.

use super::CloseReason;
use super::intake::FloodMeter;
use crate::wire::{Codec, Deframer};
use crate::world::{ClientId, Seat};
use slab::Slab;
use std::fmt;
use std::net::SocketAddr;
use std::ops::{Index, IndexMut};

/// Names a session. Slots are reused at once; the serial number tells their holders apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId {
    slot: u32,
    serial: u32,
}

impl SessionId {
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

pub struct Session {
    pub id: SessionId,
    pub peer: SocketAddr,
    pub codec: Box<dyn Codec>,
    pub deframer: Deframer,
    pub flood: FloodMeter,
    pub seat: Option<Seat>,
    /// Whether a packet of its that was ignored has been logged. One says enough.
    pub warned: bool,
    pub closed: Option<CloseReason>,
}

impl Session {
    pub fn new(id: SessionId, peer: SocketAddr, codec: Box<dyn Codec>) -> Session {
        let (deframer, flood) = Default::default();
        Session { id, peer, codec, deframer, flood, seat: None, warned: false, closed: None }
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
    last_serial: u32,
}

impl Sessions {
    pub fn insert(&mut self, session: impl FnOnce(SessionId) -> Session) -> SessionId {
        self.last_serial = self.last_serial.wrapping_add(1);
        let id = SessionId { slot: self.slab.vacant_key() as u32, serial: self.last_serial };
        self.slab.insert(session(id));
        id
    }

    pub fn remove(&mut self, id: SessionId) -> Session {
        self.slab.remove(id.slot())
    }

    /// The session, unless it has been closed.
    pub fn open_mut(&mut self, id: SessionId) -> Option<&mut Session> {
        self.slab.get_mut(id.slot()).filter(|session| session.id == id && session.closed.is_none())
    }

    pub fn ids(&self) -> Vec<SessionId> {
        self.slab.iter().map(|(_, session)| session.id).collect()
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
