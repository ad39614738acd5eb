//! Sessions: the table of them, the state of each, and all that is limited or timed for one.

mod admission;
mod id;
mod liveness;
mod rates;
mod resume;
mod state;
mod table;
mod timers;

pub use admission::{Attempt, Quota};
pub use id::SessionId;
pub use rates::Rates;
pub use state::State;
pub use table::Sessions;
pub use timers::Timer;

use super::CloseReason;
use crate::wire::{Codec, Deframer};
use crate::world::Motion;
use liveness::Liveness;
use rates::FloodMeter;
use std::fmt;
use std::net::SocketAddr;

pub struct Session {
    pub id: SessionId,
    pub peer: SocketAddr,
    /// Only [`Sessions::set_state`] changes it.
    state: State,
    pub by_websocket: bool,
    pub codec: Box<dyn Codec>,
    pub deframer: Deframer,
    /// Set while it waits for the store or for its turn.
    pub held: Option<Box<HeldInput>>,
    pub persona: Persona,
    pub liveness: Liveness,
    pub flood: FloodMeter,
    pub rates: Rates,
    pub refused_characters: u32,
    /// Whether a request of its that was refused has been logged. One says enough.
    pub warned: bool,
}

/// What a client has sent since its session began to wait. All of it is handled afterwards, in order.
#[derive(Default)]
pub struct HeldInput {
    pub bytes: Vec<u8>,
    /// How the stream ended, if it has.
    pub end: Option<CloseReason>,
}

/// Who a session's player is, in whichever room it enters.
#[derive(Default)]
pub struct Persona {
    pub name: String,
    pub skin: Option<u32>,
    pub motion: Option<Box<Motion>>,
}

impl Session {
    fn new(id: SessionId, peer: SocketAddr, codec: Box<dyn Codec>) -> Session {
        Session {
            id,
            peer,
            state: State::Connecting,
            by_websocket: false,
            codec,
            deframer: Deframer::default(),
            held: None,
            persona: Persona::default(),
            liveness: Liveness::default(),
            flood: FloodMeter::default(),
            rates: Rates::default(),
            refused_characters: 0,
            warned: false,
        }
    }

    pub fn state(&self) -> State {
        self.state
    }
}

impl fmt::Display for Session {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "session {} ({}, {})", self.id.number(), self.codec.encoding(), self.peer)
    }
}
