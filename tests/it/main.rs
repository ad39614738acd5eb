//! All integration tests, as one binary so that they link once.

mod allocations;
mod arena;
mod bots;
mod combat;
mod config;
mod envelope;
mod limits;
mod login;
mod model;
mod monsters;
mod process;
mod properties;
mod rooms;
mod saving;
mod sockets;
mod transcript;
mod transform;
mod vision;

fn ms(millis: u64) -> std::time::Duration {
    std::time::Duration::from_millis(millis)
}

fn bytes(hex: &str) -> Vec<u8> {
    hex::decode(hex.replace(char::is_whitespace, "")).unwrap()
}
