//! The built-in games.

mod roam;

pub use roam::Roam;
