//! The bots' sockets.

use super::gait::Gait;
use super::ledger::{Knowledge, Ledger};
use super::{ENTRY_PATIENCE, Options};
use crate::platform::SHORT_IO_IS_FINAL;
use crate::wire::Protocol;
use crate::wire::client::{Action, Watch};
use anyhow::{Context, Result};
use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use rand::rngs::SmallRng;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

/// Bots read between looks at the schedule.
const READ_BATCH: usize = 64;

struct Bot {
    /// `None` once the server has closed it.
    stream: Option<TcpStream>,
    watch: Watch,
    knowledge: Knowledge,
    has_entered: bool,
    unsent: Vec<u8>,
}

impl Bot {
    /// Writes what the socket takes. If the connection has failed, the next read says so.
    fn flush(&mut self) {
        let Some(stream) = &mut self.stream else { return self.unsent.clear() };
        while !self.unsent.is_empty()
            && let Ok(written @ 1..) = stream.write(&self.unsent)
        {
            self.unsent.drain(..written);
        }
    }
}

pub struct Swarm {
    /// The server's addresses; after the first connection, the one that answered.
    server: Vec<SocketAddr>,
    protocol: Protocol,
    gait: Gait,
    poll: Poll,
    events: Events,
    buffer: Vec<u8>,
    bots: Vec<Bot>,
    pub ledger: Ledger,
    pub entered: usize,
    pub closed: usize,
}

impl Swarm {
    pub fn new(options: &Options, gait: Gait) -> Result<Swarm> {
        let server = options.connect.to_socket_addrs();
        Ok(Swarm {
            server: server
                .with_context(|| format!("--connect {:?} is not a HOST:PORT", options.connect))?
                .collect(),
            protocol: options.protocol,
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
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let mut stream = TcpStream::from_std(stream);
        self.poll.registry().register(
            &mut stream,
            Token(self.len()),
            Interest::READABLE | Interest::WRITABLE,
        )?;
        let (stream, watch) = (Some(stream), Watch::new(self.protocol));
        self.bots.push(Bot {
            stream,
            watch,
            knowledge: Knowledge::default(),
            has_entered: false,
            unsent: Vec::new(),
        });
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
            bot.flush();
            while let Some(stream) = &mut bot.stream {
                match stream.read(&mut self.buffer) {
                    Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                    Ok(0) | Err(_) => {
                        bot.stream = None;
                        self.closed += 1;
                    }
                    Ok(count) => {
                        bot.watch
                            .receive(
                                &self.buffer[..count],
                                &mut self.ledger.view(&mut bot.knowledge),
                            )
                            .with_context(|| {
                                format!(
                                    "bot {} was sent what breaks a {} client",
                                    index + 1,
                                    self.protocol
                                )
                            })?;
                        if count < self.buffer.len() && SHORT_IO_IS_FINAL && !event.is_read_closed()
                        {
                            break;
                        }
                    }
                }
            }
            if !bot.has_entered && bot.watch.player().is_some() {
                bot.has_entered = true;
                self.entered += 1;
            }
        }
        Ok(!self.events.is_empty())
    }
}
