//! Bytes to meaning and back: framing, and one adapter for each protocol. Nothing here knows of
//! sockets or rules.

mod basic;
pub mod client;
mod frame;
mod mmo;
mod pdl;
mod protobuf;
#[cfg(test)]
mod tests;

pub use frame::{Deframer, Frame, FrameError};

use crate::world::{Command, Event};
use std::fmt;

/// A wire protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Protocol {
    /// Typed objects on a 2D grid, in protobuf.
    #[default]
    Mmo,
    /// Players in 2D, in protobuf.
    Basic,
    /// Players in 3D, packed by hand.
    Pdl,
}

impl Protocol {
    pub(crate) fn codec(self) -> Box<dyn Codec> {
        match self {
            Protocol::Mmo => Box::new(mmo::Mmo),
            Protocol::Basic => Box::new(basic::Basic),
            Protocol::Pdl => Box::new(pdl::Pdl),
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.codec().encoding())
    }
}

/// The server's side of a protocol. Each session has a value of its own.
pub trait Codec {
    /// Codecs with the same encoding turn any event into the same bytes, so they can share them.
    fn encoding(&self) -> &'static str;

    /// Another codec of the same encoding.
    fn fork(&self) -> Box<dyn Codec>;

    fn decode(&mut self, frame: Frame) -> Result<Request, Malformed>;

    /// Appends the frames that tell of `event`: none, if the protocol cannot say it.
    fn encode(&self, event: Event, out: &mut Vec<u8>);
}

/// What a client's frame means.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Command(Command),
    /// Leave the room, and stay connected.
    Leave,
    /// A packet that the protocol does not have, or that only a server sends.
    Unknown,
    /// A packet that decodes but makes no sense, and why.
    Invalid(&'static str),
}

/// Why a known packet does not decode.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Malformed {
    #[error(transparent)]
    Protobuf(#[from] prost::DecodeError),
    #[error("the body is too short for its fields")]
    Truncated(#[from] bytes::TryGetError),
    #[error("{0}")]
    Senseless(&'static str),
}
