//! Clients that do what a server must survive. They run on a thread of their own, and each that the
//! server closes comes back.

use crate::wire::client::{Action, Watch};
use crate::wire::{self, Protocol};
use crate::world::{Cell, Move, Pose};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use socket2::{Domain, Socket, Type};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::SocketAddr;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(4);

/// Each offender acts on one tick in this many.
const TICKS_A_TURN: usize = 25;

/// With a turn every 100 ms, twice the server's default limit.
const FLOOD_FRAMES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Vice {
    /// Never reads.
    Deaf,
    Flood,
    Garbage,
    /// Sends a byte a turn.
    Drip,
    /// Resets its connection in the middle of a frame.
    Reset,
}

const VICES: [Vice; 5] = [Vice::Deaf, Vice::Flood, Vice::Garbage, Vice::Drip, Vice::Reset];

pub struct Plan {
    pub server: SocketAddr,
    pub protocol: Protocol,
    pub wire: wire::Settings,
    pub offenders: usize,
    /// Connections a second that are made and dropped.
    pub churn: u32,
    pub seed: u64,
}

pub struct Mob {
    stop: Sender<()>,
    thread: JoinHandle<u64>,
}

impl Mob {
    pub fn start(plan: Plan) -> io::Result<Mob> {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("hostile".into()).spawn(move || {
            let mut riot = Riot::new(plan);
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                riot.tick();
            }
            riot.dialled
        })?;
        Ok(Mob { stop, thread })
    }

    /// Returns how many connections it made.
    pub fn stop(self) -> u64 {
        drop(self.stop);
        self.thread.join().expect("it does not panic")
    }
}

struct Offender {
    vice: Vice,
    socket: Option<Socket>,
    unsent: Vec<u8>,
}

struct Riot {
    plan: Plan,
    rng: SmallRng,
    /// One move, as a frame.
    frame: Vec<u8>,
    offenders: VecDeque<Offender>,
    /// Connections that are dropped on the next tick.
    fleeting: Vec<Socket>,
    buffer: Vec<u8>,
    began: Instant,
    ticks: usize,
    churned: u64,
    dialled: u64,
}

impl Riot {
    fn new(plan: Plan) -> Riot {
        let mut frame = Vec::new();
        let pose = Pose::default().after(Move::to(Cell::new(1, 1)));
        Watch::new(plan.protocol, &plan.wire).encode(&Action::Move(pose), &mut frame);
        let offender = |&vice| Offender { vice, socket: None, unsent: Vec::new() };
        let offenders = VICES.iter().cycle().take(plan.offenders).map(offender).collect();
        let (fleeting, ticks, churned, dialled) = Default::default();
        let (rng, buffer) = (SmallRng::seed_from_u64(plan.seed), vec![0; 256 << 10]);
        Riot {
            plan,
            rng,
            frame,
            offenders,
            fleeting,
            buffer,
            began: Instant::now(),
            ticks,
            churned,
            dialled,
        }
    }

    fn tick(&mut self) {
        self.fleeting.clear();
        while (self.churned as f64)
            < self.began.elapsed().as_secs_f64() * f64::from(self.plan.churn)
        {
            self.churned += 1;
            let socket = self.dial();
            self.fleeting.extend(socket);
        }
        self.ticks += 1;
        let share = |ticks| ticks * self.plan.offenders / TICKS_A_TURN;
        for _ in share(self.ticks - 1)..share(self.ticks) {
            let Some(mut offender) = self.offenders.pop_front() else { return };
            offender.socket = match offender.socket.take() {
                Some(socket) => self.offend(&mut offender, &socket).then_some(socket),
                None => {
                    offender.unsent.clear();
                    self.dial()
                }
            };
            self.offenders.push_back(offender);
        }
    }

    /// Does not wait for the connection, so that a server which accepts none slows nobody here.
    fn dial(&mut self) -> Option<Socket> {
        let socket = Socket::new(Domain::for_address(self.plan.server), Type::STREAM, None).ok()?;
        socket.set_nonblocking(true).and(socket.set_tcp_nodelay(true)).ok()?;
        // Every other one ends with a reset.
        socket.set_linger(self.dialled.is_multiple_of(2).then_some(Duration::ZERO)).ok()?;
        let _ = socket.connect(&self.plan.server.into());
        self.dialled += 1;
        Some(socket)
    }

    /// Says whether the connection is to be kept.
    fn offend(
        &mut self,
        Offender { vice, unsent, .. }: &mut Offender,
        mut socket: &Socket,
    ) -> bool {
        if unsent.is_empty() {
            *unsent = self.frame.repeat(if *vice == Vice::Flood { FLOOD_FRAMES } else { 1 });
        }
        if *vice == Vice::Garbage {
            self.rng.fill_bytes(unsent);
        }
        let count = if matches!(vice, Vice::Drip | Vice::Reset) {
            unsent.len().min(1)
        } else {
            unsent.len()
        };
        let written = socket.write(&unsent[..count]).inspect(|&count| drop(unsent.drain(..count)));
        let is_open = |result: io::Result<usize>| {
            result.map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |count| count > 0)
        };
        match vice {
            Vice::Reset => socket.set_linger(Some(Duration::ZERO)).is_err(),
            Vice::Deaf => is_open(written),
            _ => is_open(written) && is_open(socket.read(&mut self.buffer)),
        }
    }
}
