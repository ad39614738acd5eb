//! The sockets of all sessions, by slot.

use super::socket::write_all_it_takes;
use super::websocket::{self, WebSocket};
use crate::engine::{CloseReason, Engine, SessionId, Transport};
use crate::platform;
use crate::world::Time;
use mio::event::Event;
use mio::net::TcpStream;
use mio::{Interest, Registry, Token};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::net::Shutdown;
use std::rc::Rc;
use std::time::Duration;

/// Closing a socket that has unread input resets it, and a reset can destroy output that its peer
/// has yet to read. So when the server hangs up, the socket stays open for this long.
const LINGER: Duration = Duration::from_millis(250);
const MAX_LINGERING: usize = 256;

enum Pipe {
    Tcp(TcpStream),
    WebSocket(Box<WebSocket>),
}

impl Pipe {
    fn tcp(&mut self) -> Option<&mut TcpStream> {
        match self {
            Pipe::Tcp(stream) => Some(stream),
            Pipe::WebSocket(socket) => socket.tcp(),
        }
    }
}

pub struct Connection {
    pub session: SessionId,
    pipe: Pipe,
    /// Whether it is on the list of those to read. Events are edge-triggered, so it stays there
    /// until it is known to be drained.
    readable: bool,
    /// Whether the end of the stream has arrived, perhaps behind unread bytes.
    ending: bool,
}

impl Connection {
    /// Notes an event, and names the session if it must now be put on the list to read.
    pub fn note(&mut self, event: &Event) -> Option<SessionId> {
        self.ending |= event.is_read_closed() || event.is_error();
        // A WebSocket goes on with its handshake, and writes a pong that had to wait, as it is read.
        let is_websocket = matches!(self.pipe, Pipe::WebSocket(_));
        let news = (event.is_readable() || self.ending || is_websocket) && !self.readable;
        self.readable |= news;
        news.then_some(self.session)
    }
}

pub struct Connections {
    registry: Registry,
    peer_timeout: Duration,
    by_slot: Vec<Option<Connection>>,
    /// Sockets that were hung up on, oldest first, and when to close each.
    lingering: VecDeque<(Pipe, Time)>,
    /// The time of the last iteration.
    now: Time,
}

impl Connections {
    pub fn new(registry: Registry, peer_timeout: Duration) -> Connections {
        let (by_slot, lingering, now) = Default::default();
        Connections { registry, peer_timeout, by_slot, lingering, now }
    }

    /// With `upgrade`, the connection is a WebSocket whose messages have that size at most.
    pub fn insert(
        &mut self,
        session: SessionId,
        mut stream: TcpStream,
        upgrade: Option<(Rc<websocket::Config>, usize)>,
    ) -> io::Result<()> {
        let slot = session.slot();
        stream.set_nodelay(true)?;
        platform::detect_vanished_peer(&stream, self.peer_timeout)?;
        self.registry.register(
            &mut stream,
            Token(slot),
            Interest::READABLE | Interest::WRITABLE,
        )?;
        self.by_slot.resize_with(self.by_slot.len().max(slot + 1), || None);
        let pipe = match upgrade {
            Some((config, max_message)) => {
                Pipe::WebSocket(Box::new(WebSocket::accept(stream, config, max_message)))
            }
            None => Pipe::Tcp(stream),
        };
        self.by_slot[slot] = Some(Connection { session, pipe, readable: false, ending: false });
        Ok(())
    }

    pub fn get_mut(&mut self, slot: usize) -> Option<&mut Connection> {
        self.by_slot.get_mut(slot)?.as_mut()
    }

    /// Reads at most a bufferful into the engine, and says whether there may be more.
    pub fn read(&mut self, id: SessionId, buffer: &mut [u8], engine: &mut Engine) -> bool {
        let Some(connection) = self.of(id) else { return false };
        connection.readable = match &mut connection.pipe {
            Pipe::WebSocket(socket) => socket.read(id, buffer.len(), engine),
            Pipe::Tcp(stream) => match stream.read(buffer) {
                Ok(count @ 1..) => {
                    engine.receive(id, &buffer[..count]);
                    count == buffer.len() || connection.ending || !platform::SHORT_IO_IS_FINAL
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => false,
                Err(error) if error.kind() == ErrorKind::Interrupted => true,
                ended => {
                    engine.close(
                        id,
                        ended.map_or(CloseReason::ConnectionLost, |_| CloseReason::Disconnected),
                    );
                    false
                }
            },
        };
        connection.readable
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.lingering.front().map(|&(_, until)| until)
    }

    pub fn none_linger(&self) -> bool {
        self.lingering.is_empty()
    }

    /// Closes the sockets that have lingered long enough.
    pub fn advance_to(&mut self, now: Time) {
        self.now = now;
        while self.lingering.pop_front_if(|(_, until)| *until <= now).is_some() {}
    }

    fn of(&mut self, session: SessionId) -> Option<&mut Connection> {
        self.get_mut(session.slot()).filter(|connection| connection.session == session)
    }
}

impl Transport for Connections {
    fn write(&mut self, session: SessionId, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.of(session).ok_or(ErrorKind::NotConnected)?.pipe {
            Pipe::Tcp(stream) => write_all_it_takes(stream, &[], bytes),
            Pipe::WebSocket(socket) => socket.write(bytes),
        }
    }

    fn close(&mut self, session: SessionId, reason: CloseReason) {
        let connection = self.by_slot.get_mut(session.slot()).and_then(Option::take);
        while self.by_slot.pop_if(|last| last.is_none()).is_some() {}
        if self.by_slot.len() < self.by_slot.capacity() / 4 {
            self.by_slot.shrink_to(self.by_slot.len() * 2);
        }
        let Some(Connection { mut pipe, .. }) = connection else { return };
        if let Pipe::WebSocket(socket) = &mut pipe {
            socket.close(reason);
        }
        let peer_is_gone =
            matches!(reason, CloseReason::Disconnected | CloseReason::ConnectionLost);
        let hang_up = |stream: &mut TcpStream| {
            self.registry.deregister(stream).and(stream.shutdown(Shutdown::Write)).is_ok()
        };
        if !peer_is_gone && pipe.tcp().is_some_and(hang_up) {
            if self.lingering.len() == MAX_LINGERING {
                self.lingering.pop_front();
            }
            self.lingering.push_back((pipe, self.now + LINGER));
        }
    }
}
