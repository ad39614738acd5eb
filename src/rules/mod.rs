//! The built-in games. They use only what any user's rules can.

pub mod arena;
mod departed;
mod roam;

pub use roam::Roam;
