//! Rooms and what is in them. A [`Command`] goes in and [`Event`]s come out; that is the whole
//! border. Nothing here knows of sockets, bytes or the clock.

mod game_room;
mod geometry;
mod id;
mod index;
mod levels;
mod manager;
mod map;
mod message;
mod motion;
mod object;
mod objects;
mod rate;
mod room;
mod rules;
mod time;
mod timers;

pub use geometry::{Cell, Direction, Vec3};
pub use id::{ClientId, Kind, ObjectId, RoomId};
pub use levels::{Level, Levels};
pub use manager::{RoomManager, Seat, WorldSettings};
pub use map::Map;
pub use message::{Audience, Command, Event, Move, Sink};
pub use motion::Motion;
pub use object::{GameObject, Pose, State, Stats};
pub use rate::{Bucket, Rate};
pub use room::Room;
pub use rules::{Rules, RulesFactory, Timer};
pub use time::Time;
pub use timers::Timers;
