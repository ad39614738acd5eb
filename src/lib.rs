//! A room server for real-time games that existing Unity clients connect to unchanged.
//!
//! [`main`] is the `madang` program. [`testing`] runs the same server in virtual time.

extern crate self as madang;

mod bots;
mod cli;
mod config;
mod data;
mod engine;
mod net;
mod platform;
mod rules;
mod store;
pub mod testing;
mod wire;
mod world;

pub use cli::main;
pub use data::MapError;
pub use engine::CloseReason;
pub use wire::Protocol;
pub use world::{
    Bucket, Cell, Direction, GameObject, Kind, Map, Move, ObjectId, Pose, Rate, Room, Rules, State,
    Stats, Time, Timer, Vec3,
};
