//! What a session asks and is answered, in no protocol's terms.

use crate::world::{Command, GameObject, Stats};
use std::time::Duration;

/// What a client's frame means.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Command(Command),
    /// Leave the room, and stay connected.
    Leave,
    /// Find or make the account with this id.
    Login(String),
    CreateCharacter(String),
    EnterAsCharacter(String),
    /// Enter as a device.
    Init(Device),
    /// The answer to a ping, with its stamp where the protocol has one.
    Pong(Option<i64>),
    /// Something that cannot be done as it stands.
    Invalid(Refusal),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    pub id: String,
    pub skin: u32,
    pub latency: Duration,
    pub speed: f32,
}

/// An answer to one session. A protocol with no way to say it says nothing.
#[derive(Clone, Copy, Debug)]
pub enum Reply<'a> {
    /// The server awaits a login.
    Connected,
    /// The account's characters; `None` if the login failed.
    LoggedIn(Option<&'a [Character]>),
    /// `None` if it was refused.
    Created(Option<&'a Character>),
    /// The device has entered as this player.
    Initialized(&'a GameObject),
    /// Stamped with the time at which it is sent.
    Ping,
    Refused(Refusal),
}

/// A character, as its account's client is shown it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Its number in the store.
    pub id: i64,
    /// Its name, which no other character has.
    pub name: String,
    /// Its numbers.
    pub stats: Stats,
}

/// Why a request was not carried out. The connection stays open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    UnknownPacket,
    UnknownHandler,
    WrongVersion,
    Undecodable,
    Missing,
    Invalid,
    NotInRoom,
}

impl ErrorCode {
    pub const fn because(self, message: &'static str) -> Refusal {
        Refusal { code: self, message }
    }
}

impl Request {
    /// A packet that the protocol does not have, or that only a server sends.
    pub const UNKNOWN: Request =
        Request::Invalid(ErrorCode::UnknownPacket.because("the protocol has no such request"));

    pub fn invalid(why: &'static str) -> Request {
        Request::Invalid(ErrorCode::Invalid.because(why))
    }

    pub fn animation(name: String) -> Request {
        match name.len() {
            ..=64 => Request::Command(Command::Animation(name)),
            _ => Request::invalid("an animation's name is over 64 bytes"),
        }
    }
}
