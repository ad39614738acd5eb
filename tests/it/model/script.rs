//! A set-up, and what its clients do. Any value of any field is valid.

#[derive(Clone, Debug, arbitrary::Arbitrary)]
pub struct Script {
    pub arena: bool,
    pub login: bool,
    pub room_size: u8,
    pub flush_budget: u8,
    pub vision: u8,
    pub monsters: u8,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, arbitrary::Arbitrary)]
pub enum Step {
    Join {
        protocol: u8,
    },
    /// Connects, says hello, and joins any room.
    Hello,
    Client(u8, Deed),
    Iterate,
    /// Stalls the store, or lets it work again.
    Stall(bool),
    Wait {
        ms: u8,
    },
}

#[derive(Clone, Debug, arbitrary::Arbitrary)]
pub enum Deed {
    /// In quarters of a unit.
    Move([i8; 3]),
    Walk {
        way: u8,
        cells: u8,
        state: u8,
    },
    Cast(u8),
    Leave,
    CreateRoom {
        capacity: u8,
        locked: bool,
    },
    /// Leaves, and asks for the room that this client believes it is in, or for any.
    Follow(u8),
    Ready(bool),
    Chat,
    /// Drops the connection, or leaves it looking alive, and comes back on another.
    Resume {
        dropped: bool,
    },
    Disconnect,
    ReadOnly(u8),
    ReadAll,
    Packet {
        id: u8,
        body: Vec<u8>,
    },
    Bytes(Vec<u8>),
}

impl Script {
    pub fn room_size(&self) -> usize {
        [1, 2, 3, 5, 8, 30][usize::from(self.room_size % 6)]
    }

    pub fn vision(&self) -> Option<f32> {
        [None, None, Some(1.0), Some(2.0), Some(12.0)][usize::from(self.vision % 5)]
    }

    /// Monsters here are weak and hit hard, so that there are deaths on both sides.
    pub fn config(&self) -> String {
        format!(
            "rules = '{}'
             entry = '{}'
             room_size = {}
             flush_budget = {}
             monsters = {}
             {}
             listener = [{{ listen = '0', protocol = '{}' }}]
             monster = {{ hp = 30, damage = 90, respawn_ms = 300 }}
             limits = {{ move_burst = 2, resume_timeout_ms = 1000, relay_burst = 10_000, store_timeout_ms = 1_000_000_000, stall_timeout_ms = 1_000_000_000, frame_timeout_ms = 1_000_000_000 }}",
            if self.arena { "arena" } else { "roam" },
            if self.login { "login" } else { "on-connect" },
            self.room_size(),
            self.flush_budget % 5,
            self.monsters % 4,
            self.vision().map(|range| format!("vision = {range}")).unwrap_or_default(),
if self.arena { "mmo" } else { "envelope" },
        )
    }
}
