//! The bots' sockets.

use super::gait::Gait;
use super::ledger::{Knowledge, Ledger};
use super::line::Line;
use super::{ENTRY_PATIENCE, Options};
use crate::wire::client::{Action, Notice, Watch};
use crate::wire::{self, Protocol};
use anyhow::{Context, Result, bail};
use mio::{Events, Interest, Poll, Token};
use rand::rngs::SmallRng;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

/// Bots read between looks at the schedule.
const READ_BATCH: usize = 64;

struct Bot {
    /// `None` once the server has closed it.
    line: Option<Line>,
    watch: Watch,
    knowledge: Knowledge,
    /// Its account, character and device, where its protocol has one.
    name: String,
    has_entered: bool,
    unsent: Vec<u8>,
}

impl Bot {
    /// Logs in, makes a character if it has none, enters, and answers pings.
    fn answer_prompts(&mut self) -> Result<()> {
        for prompt in std::mem::take(&mut self.knowledge.prompts) {
            let action = match prompt {
                Notice::Connected => Action::Login(self.name.clone()),
                Notice::LoggedIn(Some(own)) if own.is_empty() => {
                    Action::CreateCharacter(self.name.clone())
                }
                Notice::LoggedIn(Some(_)) | Notice::Created(Some(_)) => {
                    Action::EnterAsCharacter(self.name.clone())
                }
                Notice::Ping(stamp) => Action::Pong(stamp),
                Notice::LoggedIn(None) | Notice::Created(None) | Notice::Refused(_) => {
                    bail!("{} was refused: {prompt:?}", self.name)
                }
                _ => continue,
            };
            self.watch.encode(&action, &mut self.unsent);
        }
        self.flush();
        Ok(())
    }

    fn flush(&mut self) {
        match &mut self.line {
            Some(line) => line.send(&mut self.unsent),
            None => self.unsent.clear(),
        }
    }
}

pub struct Swarm {
    /// The server's addresses; after the first connection, the one that answered.
    server: Vec<SocketAddr>,
    protocol: Protocol,
    wire: wire::Settings,
    ws: bool,
    gait: Gait,
    seed: u64,
    poll: Poll,
    events: Events,
    buffer: Vec<u8>,
    bots: Vec<Bot>,
    pub ledger: Ledger,
    pub entered: usize,
    pub closed: usize,
}

impl Swarm {
    pub fn new(options: &Options, wire: wire::Settings, gait: Gait) -> Result<Swarm> {
        let server = options.connect.to_socket_addrs();
        Ok(Swarm {
            server: server
                .with_context(|| format!("--connect {:?} is not a HOST:PORT", options.connect))?
                .collect(),
            protocol: options.protocol,
            wire,
            seed: options.seed,
            ws: options.ws,
            poll: Poll::new()?,
            events: Events::with_capacity(READ_BATCH),
            buffer: vec![0; 256 << 10],
            bots: Vec::new(),
            ledger: Ledger::new(matches!(gait, Gait::Walk { .. })),
            gait,
            entered: 0,
            closed: 0,
        })
    }

    pub fn len(&self) -> usize {
        self.bots.len()
    }

    pub fn connect(&mut self) -> Result<()> {
        let mut dialled = Err(io::Error::from(ErrorKind::AddrNotAvailable));
        for address in &self.server {
            dialled =
                dialled.or_else(|_| std::net::TcpStream::connect_timeout(address, ENTRY_PATIENCE));
        }
        let stream = dialled.with_context(|| {
            format!("bot {} cannot connect to {:?}", self.len() + 1, self.server)
        })?;
        self.server = vec![stream.peer_addr()?];
        let mut line = Line::open(stream, self.ws)?;
        self.poll.registry().register(
            line.tcp(),
            Token(self.len()),
            Interest::READABLE | Interest::WRITABLE,
        )?;
        let mut bot = Bot {
            line: Some(line),
            watch: Watch::new(self.protocol, &self.wire),
            knowledge: Knowledge::default(),
            name: format!("bot{}-{}", self.seed, self.len() + 1),
            has_entered: false,
            unsent: Vec::new(),
        };
        bot.watch.encode(&Action::Init(bot.name.clone()), &mut bot.unsent);
        bot.flush();
        self.bots.push(bot);
        Ok(())
    }

    pub fn send_move(&mut self, bot: usize, due: Duration, rng: &mut SmallRng) {
        let bot = &mut self.bots[bot];
        let Some(id) = bot.watch.player() else { return };
        for action in self.gait.prelude(bot.knowledge.pose, rng).iter().flatten() {
            bot.watch.encode(action, &mut bot.unsent);
        }
        if let Some(pose) = self.gait.next(id, bot.knowledge.pose, &self.ledger, rng) {
            bot.knowledge.pose = pose;
            self.ledger.note_move(id, pose, due);
            bot.watch.encode(&Action::Move(pose), &mut bot.unsent);
        }
        bot.flush();
    }

    /// Waits up to `timeout` for the server, and reads a batch of bots. Says whether any was ready.
    pub fn receive(&mut self, timeout: Duration) -> Result<bool> {
        match self.poll.poll(&mut self.events, Some(timeout)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            result => result?,
        }
        for event in &self.events {
            let Token(index) = event.token();
            let bot = &mut self.bots[index];
            let take = |bytes: &[u8]| {
                let checked = bot.watch.receive(bytes, &mut self.ledger.view(&mut bot.knowledge));
                checked.with_context(|| {
                    format!("bot {} was sent what breaks a {} client", index + 1, self.protocol)
                })
            };
            if let Some(line) = &mut bot.line
                && !line.receive(&mut self.buffer, event.is_read_closed(), take)?
            {
                bot.line = None;
                self.closed += 1;
            }
            bot.answer_prompts()?;
            if !bot.has_entered && bot.watch.player().is_some() {
                bot.has_entered = true;
                self.entered += 1;
            }
        }
        Ok(!self.events.is_empty())
    }
}
