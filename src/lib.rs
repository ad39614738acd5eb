//! A room server for real-time games that existing Unity clients connect to unchanged.
//!
//! [`main`] is the `madang` program. [`testing`] runs the same server in virtual time.

mod bots;
mod cli;
mod config;
mod engine;
mod net;
mod platform;
mod rules;
pub mod testing;
mod wire;
mod world;

pub use cli::main;
pub use engine::CloseReason;
pub use wire::Protocol;
pub use world::{Cell, Direction, GameObject, Kind, Move, ObjectId, Pose, State, Stats, Vec3};
