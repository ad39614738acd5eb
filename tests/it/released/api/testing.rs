//! What `madang::testing` exports.

use super::Plain;
use madang::testing::{self, Character, Counters, Disk, Game, Hello, Notice, RoomStatus, Seen};
use madang::{
    CloseReason, Direction, ErrorCode, GameObject, Map, Move, ObjectId, Pose, Protocol, RoomId,
    RoomInfo, Server, Stats, Vec3,
};
use std::net::IpAddr;
use std::time::Duration;

type Player = testing::Player<'static>;

fn yields<T>(_: impl Iterator<Item = T>) {}

fn character() {
    fields!(Character: id: i64, name: String, stats: Stats);
    traits! { Character: Plain + PartialEq }
}

fn counters() {
    fields! { Counters:
        sessions: u64,
        faults: u64,
        unknown_packets: u64,
        invalid_packets: u64,
        merged_moves: u64,
        room_failures: u64,
        refused_moves: u64,
        frames_received: u64,
        bytes_received: u64,
        bytes_sent: u64,
        writes: u64,
    }
    traits! { Counters: Plain + Copy + Default + Eq }
}

fn disk() {
    variants! { Disk: Working = 0, Stalled = 1, Failing = 2 }
    traits! { Disk: Plain + Copy + Eq }
}

fn game() {
    items! { Game:
        new: fn(&str) -> Game,
        on_map: fn(&str, Map) -> Game,
        of: fn(Server, &str) -> Game,
        allow_panics: fn(&mut Game),
        join: for<'a> fn(&'a mut Game, &str) -> testing::Player<'a>,
        join_as: for<'a> fn(&'a mut Game, &str, Protocol) -> testing::Player<'a>,
        join_from: for<'a> fn(&'a mut Game, &str, Protocol, IpAddr) -> testing::Player<'a>,
        hello: for<'a> fn(&'a mut Game, &str) -> testing::Player<'a>,
        resume: for<'a> fn(&'a mut Game, &str) -> testing::Player<'a>,
        connect: for<'a> fn(&'a mut Game, &str, Protocol) -> testing::Player<'a>,
        player: for<'a> fn(&'a mut Game, &str) -> testing::Player<'a>,
        drop_all: fn(&mut Game),
        advance: fn(&mut Game, Duration),
        skip: fn(&mut Game, Duration),
        set_disk: fn(&mut Game, Disk),
        stop_watching: fn(&mut Game),
        set_flushing: fn(&mut Game, bool),
        iterate: fn(&mut Game) -> bool,
        rooms: fn(&Game) -> Vec<Vec<&GameObject>>,
        counters: fn(&Game) -> Counters,
        is_deserted: fn(&Game) -> bool,
    }
    traits! { Game: Unpin }
}

fn hello() {
    fields!(Hello: name: String, token: String, resumable: bool, resume_token: String);
    traits! { Hello: Plain + Default + PartialEq }
}

fn notice() {
    items! { Notice:
        Entered: fn(Seen) -> Notice,
        Left: Notice,
        Spawned: fn(Seen) -> Notice,
        Despawned: fn(ObjectId) -> Notice,
        Moved: fn(ObjectId, Move) -> Notice,
        Cast: fn(ObjectId, i32) -> Notice,
        HpChanged: fn(ObjectId, i32) -> Notice,
        Died: fn(ObjectId, ObjectId) -> Notice,
        Animated: fn(ObjectId, String) -> Notice,
        StatsChanged: fn(Stats) -> Notice,
        Connected: Notice,
        LoggedIn: fn(Option<Vec<Character>>) -> Notice,
        Created: fn(Option<Character>) -> Notice,
        Ping: fn(i64) -> Notice,
        Refused: fn(u32) -> Notice,
        Error: fn(ErrorCode) -> Notice,
        Closing: fn(String) -> Notice,
        Time: fn(i64) -> Notice,
        Redirect: fn(String) -> Notice,
        Room: fn(Box<RoomStatus>) -> Notice,
        Corrected: fn(Move) -> Notice,
        Chat: fn(Option<ObjectId>, String) -> Notice,
        Custom: fn(Option<ObjectId>, i32, Vec<u8>) -> Notice,
        Packet: fn(u16, Vec<u8>) -> Notice,
    }
    traits! { Notice: Plain + PartialEq }
    let _ = |resume_token: String, resumed: bool| Notice::Hello { resume_token, resumed };
    let _ = |rooms: Vec<RoomInfo>, more: bool| Notice::Rooms { rooms, more };
}

fn player<P: Into<Vec3>, T, F: FnOnce(&mut madang::Room) -> T>() {
    items! { Player:
        id: fn(&Player) -> ObjectId,
        me: fn(&Player) -> Option<&Seen>,
        object: fn(&Player) -> Option<&GameObject>,
        sees: fn(&Player, ObjectId) -> Option<&Seen>,
        room: fn(&Player) -> Option<&RoomStatus>,
        resume_token: fn(&Player) -> &str,
        closed: fn(&Player) -> Option<CloseReason>,
        take_notices: fn(&mut Player) -> Vec<Notice>,
        take_bytes: fn(&mut Player) -> Vec<u8>,
        move_to: fn(&mut Player, P) -> &mut Player,
        send_move: fn(&mut Player, Move) -> &mut Player,
        face: fn(&mut Player, Direction) -> &mut Player,
        step: fn(&mut Player, Direction) -> &mut Player,
        cast: fn(&mut Player, i32) -> &mut Player,
        animate: for<'a> fn(&'a mut Player, &str) -> &'a mut Player,
        log_in: for<'a> fn(&'a mut Player, &str) -> &'a mut Player,
        create_character: for<'a> fn(&'a mut Player, &str) -> &'a mut Player,
        enter_as: for<'a> fn(&'a mut Player, &str) -> &'a mut Player,
        hello: fn(&mut Player, Hello) -> &mut Player,
        list_rooms: fn(&mut Player, RoomId) -> &mut Player,
        create_room: for<'a> fn(&'a mut Player, &str, &str, usize, &str) -> &'a mut Player,
        join_room: for<'a> fn(&'a mut Player, RoomId, &str) -> &'a mut Player,
        join_any: for<'a> fn(&'a mut Player, &str) -> &'a mut Player,
        ready: fn(&mut Player, bool) -> &mut Player,
        chat: for<'a> fn(&'a mut Player, &str) -> &'a mut Player,
        custom: for<'a> fn(&'a mut Player, i32, &[u8]) -> &'a mut Player,
        packet: for<'a> fn(&'a mut Player, u16, &[u8]) -> &'a mut Player,
        pong: fn(&mut Player, i64) -> &mut Player,
        arrange: fn(&mut Player, F) -> T,
        leave: fn(&mut Player) -> &mut Player,
        send: for<'a> fn(&'a mut Player, &[u8]) -> &'a mut Player,
        stop_checking: fn(&mut Player) -> &mut Player,
        disconnect: fn(&mut Player) -> &mut Player,
        read_only: fn(&mut Player, Option<usize>) -> &mut Player,
        write_only: fn(&mut Player, Option<usize>) -> &mut Player,
    }
    traits! { Player: Unpin }
    let _ = |player: &Player| yields::<&Seen>(player.view());
}

fn room_status() {
    fields!(RoomStatus: info: RoomInfo, host: Option<ObjectId>, ready: Vec<ObjectId>);
    traits! { RoomStatus: Plain + PartialEq }
}

fn seen() {
    fields!(Seen: id: ObjectId, name: String, pose: Pose, stats: Stats);
    traits! { Seen: Plain + PartialEq }
}
