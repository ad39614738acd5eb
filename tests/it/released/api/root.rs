//! What `madang` exports.

use super::{Named, Plain};
use clap::ValueEnum;
use madang::{
    Bucket, Cell, CloseReason, Direction, ErrorCode, GameObject, Kind, Map, MapError, Move,
    ObjectId, Phase, Pose, Protocol, Rate, RoomId, RoomInfo, Rules, Server, State, Stats, Time,
    Timer, Vec3,
};
use serde::de::DeserializeOwned;
use std::error::Error;
use std::fmt::Display;
use std::hash::Hash;
use std::ops::{Add, Mul, RangeInclusive, Sub};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;
use strum::EnumCount;

type Room = madang::Room<'static>;

fn bucket() {
    items! { Bucket:
        wait: fn(&Bucket, Rate, Time) -> Duration,
        take: fn(&mut Bucket, Rate, Time) -> bool,
    }
    traits! { Bucket: Plain + Copy + Default }
}

fn cell() {
    fields!(Cell: x: i32, y: i32);
    items! { Cell:
        new: fn(i32, i32) -> Cell,
        step: fn(Cell, Direction) -> Cell,
        steps_to: fn(Cell, Cell) -> u32,
        direction_to: fn(Cell, Cell) -> Option<Direction>,
    }
    traits! { Cell: Plain + Copy + Default + Ord + Hash }
    let _ = Cell { x: 0, y: 0 };
    const _: Cell = Cell::new(0, 0);
}

fn close_reason() {
    variants! { CloseReason:
        Disconnected = 1, ConnectionLost = 2, Shutdown = 3, FrameTooSmall = 4, FrameTooLarge = 5,
        Malformed = 6, UnfinishedFrame = 7, Flood = 8, SlowReader = 9, Stalled = 10,
        OutputPressure = 11, Evicted = 12, ServerFull = 13, AddressFull = 14, RoomsFull = 15,
        NoLogin = 16, LoginRefused = 17, Replaced = 18, StoreFailed = 19, CharactersRefused = 20,
        NoPong = 21, RoomFailed = 22, NotResumed = 23, BadHandshake = 24, Kicked = 25,
    }
    items!(CloseReason: from_repr: fn(i32) -> Option<CloseReason>);
    traits! { CloseReason: Plain + Copy + Eq + Error + Named + EnumCount }
    const _: Option<CloseReason> = CloseReason::from_repr(0);
}

fn direction() {
    variants! { Direction: Up = 0, Down = 1, Left = 2, Right = 3 }
    items!(Direction: ALL: [Direction; 4]);
    traits! { Direction: Plain + Copy + Default + Eq + Named }
    use Direction::*;
    let (Up | Down | Left | Right) = Up;
}

fn error_code() {
    variants! { ErrorCode:
        UnknownPacket = 1, WrongVersion = 2, Invalid = 3, RateLimited = 4, Refused = 5,
        BadToken = 6, NotInRoom = 7, AlreadyInRoom = 8, NoSuchRoom = 9, NoSuchRules = 10,
        RoomFull = 11, RoomEnded = 12, WrongPassword = 13, TooManyRooms = 14, RoomFailed = 15,
        UnknownHandler = 16, Undecodable = 17, Missing = 18, Draining = 19, Unavailable = 20,
    }
    items!(ErrorCode: from_repr: fn(i32) -> Option<ErrorCode>);
    traits! { ErrorCode: Plain + Copy + Eq }
    const _: Option<ErrorCode> = ErrorCode::from_repr(0);
}

fn game_object() {
    fields!(GameObject: name: String, pose: Pose, stats: Stats, owner: Option<ObjectId>);
    items! { GameObject:
        blob: fn(&GameObject) -> &[u8],
        takes_corrections: fn(&GameObject) -> bool,
        is_returning: fn(&GameObject) -> bool,
        id: fn(&GameObject) -> ObjectId,
        cell: fn(&GameObject) -> Cell,
        front_cell: fn(&GameObject) -> Cell,
    }
    traits! { GameObject: Plain }
}

fn kind() {
    variants! { Kind: Player = 1, Monster = 2, Projectile = 3 }
    traits! { Kind: Plain + Copy + Eq + Named }
}

fn map() {
    items!(Map: min: fn(&Map) -> Cell, max: fn(&Map) -> Cell, is_open: fn(&Map, Cell) -> bool);
    traits! { Map: Plain + FromStr<Err = MapError> + PartialEq + Default + Display }
}

fn map_error() {
    traits! { MapError: Plain + PartialEq + Error }
}

fn a_move<P: Into<Vec3>>() {
    fields! { Move:
        position: Option<Vec3>,
        rotation: Option<Vec3>,
        facing: Option<Direction>,
        state: Option<State>,
    }
    items! { Move:
        to: fn(P) -> Move,
        rotated: fn(Move, Vec3) -> Move,
        facing: fn(Move, Direction) -> Move,
        in_state: fn(Move, State) -> Move,
    }
    traits! { Move: Plain + Copy + Default + PartialEq }
}

fn object_id() {
    items! { ObjectId:
        from_bits: fn(i32) -> Option<ObjectId>,
        to_bits: fn(ObjectId) -> i32,
        kind: fn(ObjectId) -> Kind,
        is_player: fn(ObjectId) -> bool,
        number: fn(ObjectId) -> u32,
    }
    traits! { ObjectId: Plain + Copy + Ord + Hash + Display }
}

fn phase() {
    variants! { Phase: Waiting = 0, Playing = 1, Ended = 2 }
    items!(Phase: from_repr: fn(i32) -> Option<Phase>);
    traits! { Phase: Plain + Copy + Default + Eq + Named }
    const _: Option<Phase> = Phase::from_repr(0);
    use Phase::*;
    let (Waiting | Playing | Ended) = Waiting;
}

fn pose() {
    fields!(Pose: position: Vec3, rotation: Vec3, facing: Direction, state: State);
    items!(Pose: after: fn(Pose, Move) -> Pose);
    traits! { Pose: Plain + Copy + Default + PartialEq }
}

fn protocol() {
    variants! { Protocol:
        Mmo = 0, Basic = 1, Pdl = 2, Transform = 3, Envelope = 4, EnvelopeSeq = 5, Schema = 6,
    }
    traits! { Protocol: Plain + Copy + Default + Eq + ValueEnum + DeserializeOwned + Display }
}

fn rate() {
    items!(Rate: new: fn(f64, u32) -> Rate);
    traits! { Rate: Plain + Copy }
}

fn room<P: Into<Vec3>, F: FnOnce(&mut GameObject), G: FnOnce(&madang::Room, &mut GameObject)>() {
    items! { Room:
        map: fn(&Room) -> &Map,
        nearby: fn(&Room, P, f32) -> Vec<ObjectId>,
        creature_at: fn(&Room, Cell) -> Option<ObjectId>,
        is_free: fn(&Room, Cell) -> bool,
        nearest_free: fn(&Room, Cell) -> Option<Cell>,
        random_free: fn(&Room) -> Option<Cell>,
        find_path: fn(&mut Room, Cell, Cell, u16) -> Option<Vec<Cell>>,
        info: fn(&Room) -> &RoomInfo,
        players: fn(&Room) -> Vec<ObjectId>,
        host: fn(&Room) -> Option<ObjectId>,
        phase: fn(&Room) -> Phase,
        set_phase: fn(&mut Room, Phase),
        is_ready: fn(&Room, ObjectId) -> bool,
        set_ready: fn(&mut Room, ObjectId, bool),
        say: fn(&mut Room, Option<ObjectId>, &str),
        send_to_all: fn(&mut Room, Option<ObjectId>, i32, &[u8]),
        send_to: fn(&mut Room, ObjectId, Option<ObjectId>, i32, &[u8]),
        send_packet_to_all: fn(&mut Room, u16, &[u8]),
        send_packet_to: fn(&mut Room, ObjectId, u16, &[u8]),
        refuse: fn(&mut Room, &'static str),
        now: fn(&Room) -> Time,
        object: fn(&Room, ObjectId) -> Option<&GameObject>,
        objects: fn(&Room) -> Vec<&GameObject>,
        random: fn(&Room, RangeInclusive<i32>) -> i32,
        set_timer: fn(&mut Room, Timer, Duration),
        cancel_timer: fn(&mut Room, Timer),
        spawn: fn(&mut Room, Kind, F) -> ObjectId,
        remove: fn(&mut Room, ObjectId),
        move_object: fn(&mut Room, ObjectId, Move),
        animate: fn(&mut Room, ObjectId, &str),
        cast: fn(&mut Room, ObjectId, i32),
        set_hp: fn(&mut Room, ObjectId, i32),
        set_stats: fn(&mut Room, ObjectId, Stats),
        gain_exp: fn(&mut Room, ObjectId, i32),
        kill: fn(&mut Room, ObjectId, ObjectId),
        respawn: fn(&mut Room, ObjectId, G),
        put_back: fn(&mut Room, ObjectId),
        set_blob: fn(&mut Room, ObjectId, &[u8]) -> bool,
    }
    traits! { Room: Unpin }
}

fn room_id() {
    traits! { RoomId: Plain + Copy + Default + Ord + Hash + Display }
}

fn room_info() {
    fields! { RoomInfo:
        id: RoomId,
        name: String,
        rules: String,
        players: usize,
        capacity: usize,
        locked: bool,
        phase: Phase,
    }
    traits! { RoomInfo: Plain + PartialEq }
}

fn server<R: Rules + 'static, F: Fn() -> R + 'static>() {
    items! { Server:
        new: fn() -> Server,
        rules: fn(Server, &str, F) -> Server,
        run: fn(Server) -> ExitCode,
    }
    traits! { Server: Unpin + Default }
}

fn state() {
    variants! { State: Idle = 0, Moving = 1, Skill = 2, Dead = 3 }
    traits! { State: Plain + Copy + Default + Eq + Named }
}

fn stats() {
    fields!(Stats: level: i32, hp: i32, max_hp: i32, attack: i32, speed: f32, exp: i32);
    traits! { Stats: Plain + Copy + Default + PartialEq }
}

fn time() {
    items!(Time: START: Time);
    traits! { Time:
        Plain + Copy + Default + Ord + Add<Duration, Output = Time> + Sub<Output = Duration>
    }
}

fn timer() {
    items!(Timer: Object: fn(ObjectId) -> Timer, Tag: fn(u32) -> Timer);
    traits! { Timer: Plain + Copy + Ord + Hash }
}

fn vec3() {
    fields!(Vec3: x: f32, y: f32, z: f32);
    items! { Vec3:
        new: fn(f32, f32, f32) -> Vec3,
        cell: fn(Vec3) -> Cell,
        is_within: fn(Vec3, f32, Vec3) -> bool,
        length: fn(Vec3) -> f32,
        unit: fn(Vec3) -> Vec3,
    }
    traits! { Vec3:
        Plain + Copy + Default + PartialEq + Add<Output = Vec3> + Sub<Output = Vec3> +
        Mul<f32, Output = Vec3> + From<Cell>
    }
    let _ = Vec3 { x: 0.0, y: 0.0, z: 0.0 };
    const _: Vec3 = Vec3::new(0.0, 0.0, 0.0);
}

fn rules<R: Rules>() {
    items! { R:
        is_grid: fn(&R) -> bool,
        on_open: fn(&mut R, &mut madang::Room),
        admit: fn(&mut R, &mut madang::Room, &mut GameObject) -> bool,
        on_enter: fn(&mut R, &mut madang::Room, ObjectId),
        on_leave: fn(&mut R, &mut madang::Room, ObjectId),
        on_move: fn(&mut R, &mut madang::Room, ObjectId, Move),
        is_step: fn(&R, &madang::Room, ObjectId, Move) -> bool,
        on_skill: fn(&mut R, &mut madang::Room, ObjectId, i32),
        on_animation: fn(&mut R, &mut madang::Room, ObjectId, &str),
        on_chat: fn(&mut R, &mut madang::Room, ObjectId, &str),
        on_custom: fn(&mut R, &mut madang::Room, ObjectId, i32, &[u8]),
        on_packet: fn(&mut R, &mut madang::Room, ObjectId, u16, &[u8]) -> bool,
        on_ready: fn(&mut R, &mut madang::Room, ObjectId, bool),
        on_timer: fn(&mut R, &mut madang::Room, Timer),
    }
    struct Defaults;
    impl Rules for Defaults {}
    let _: &dyn Rules = &Defaults;
}
