//! The name of a session.

use crate::world::ClientId;

/// Slots are reused at once; the serial number tells their holders apart, and orders them by age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId {
    pub(super) serial: u32,
    pub(super) slot: u32,
}

impl SessionId {
    /// What the log and the operator know it by.
    pub fn number(self) -> u32 {
        self.serial
    }

    /// A small index that no other session has until this one is gone.
    pub fn slot(self) -> usize {
        self.slot as usize
    }
}

impl From<SessionId> for ClientId {
    fn from(id: SessionId) -> ClientId {
        ClientId(id.slot)
    }
}
