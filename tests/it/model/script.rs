//! A set-up, and what its clients and its surroundings do. Any value of any field is valid.

pub const MAX_ROOMS: usize = 60;
pub const MAX_CONNECTIONS: usize = 220;
pub const FLOOD_FRAMES: usize = 1000;

#[derive(Clone, Debug, arbitrary::Arbitrary)]
pub struct Script {
    /// The default rules. A client that says hello may ask for the others.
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
    /// Has the store work, stall or fail.
    Disk(u8),
    Wait {
        ms: u8,
    },
    /// The server's machine stands still, and its wall clock is set forward or back.
    Jump {
        tenths: u8,
        wall_secs: i8,
    },
    /// The counter of ids is about to wrap.
    WrapIds(u8),
    /// Everything is written, and the views of those who are reading are checked.
    Checkpoint,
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
        arena: bool,
    },
    /// Leaves, and asks for the room that this client believes it is in, or for any.
    Follow(u8),
    ListRooms,
    Ready(bool),
    Chat,
    /// Drops the connection, or leaves it looking alive, and comes back on another.
    Resume {
        dropped: bool,
    },
    /// Logs in again on another connection, and must find its player as it left it.
    Return,
    Disconnect,
    ReadOnly(u8),
    ReadAll,
    WriteOnly(u8),
    WriteAll,
    Flood,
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

    /// Monsters here are weak and hit hard, so that there are deaths on both sides. The limits are
    /// low enough to be reached.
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
             [limits]
             move_burst = 2
             relay_burst = 10_000
             resume_timeout_ms = 1000
             stall_timeout_ms = 4000
             frame_timeout_ms = 4000
             flood_frames_per_sec = {FLOOD_FRAMES}
             flood_secs = 1
             max_output_bytes = 8000
             max_total_output_bytes = 40_000
             max_rooms = {MAX_ROOMS}
             max_connections = {MAX_CONNECTIONS}",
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
