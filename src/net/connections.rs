//! The sockets of all sessions, by slot.

use crate::engine::{CloseReason, SessionId, Transport};
use crate::platform;
use crate::world::Time;
use mio::event::Event;
use mio::net::TcpStream;
use mio::{Interest, Registry, Token};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::time::Duration;

/// Closing a socket that has unread input resets it, and a reset can destroy output that its peer
/// has yet to read. So when the server hangs up, the socket stays open for this long.
const LINGER: Duration = Duration::from_millis(250);
const MAX_LINGERING: usize = 256;

pub struct Connection {
    pub session: SessionId,
    stream: TcpStream,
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
        let news = (event.is_readable() || self.ending) && !self.readable;
        self.readable |= news;
        news.then_some(self.session)
    }
}

pub enum Received<'a> {
    Bytes(&'a [u8]),
    Nothing,
    End(CloseReason),
}

pub struct Connections {
    registry: Registry,
    peer_timeout: Duration,
    by_slot: Vec<Option<Connection>>,
    /// Sockets that were hung up on, oldest first, and when to close each.
    lingering: VecDeque<(TcpStream, Time)>,
    /// The time of the last iteration.
    now: Time,
}

impl Connections {
    pub fn new(registry: Registry, peer_timeout: Duration) -> Connections {
        let (by_slot, lingering, now) = Default::default();
        Connections { registry, peer_timeout, by_slot, lingering, now }
    }

    pub fn insert(&mut self, session: SessionId, mut stream: TcpStream) -> io::Result<()> {
        let slot = session.slot();
        stream.set_nodelay(true)?;
        platform::detect_vanished_peer(&stream, self.peer_timeout)?;
        self.registry.register(
            &mut stream,
            Token(slot),
            Interest::READABLE | Interest::WRITABLE,
        )?;
        self.by_slot.resize_with(self.by_slot.len().max(slot + 1), || None);
        self.by_slot[slot] = Some(Connection { session, stream, readable: false, ending: false });
        Ok(())
    }

    pub fn get_mut(&mut self, slot: usize) -> Option<&mut Connection> {
        self.by_slot.get_mut(slot)?.as_mut()
    }

    /// Reads once.
    pub fn read<'a>(&mut self, session: SessionId, buffer: &'a mut [u8]) -> Received<'a> {
        let Some(connection) = self.of(session) else { return Received::Nothing };
        let (received, more) = match connection.stream.read(buffer) {
            Ok(0) => (Received::End(CloseReason::Disconnected), false),
            Ok(count) => {
                let drained = count < buffer.len() && platform::SHORT_IO_IS_FINAL;
                (Received::Bytes(&buffer[..count]), !drained || connection.ending)
            }
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock => (Received::Nothing, false),
                ErrorKind::Interrupted => (Received::Nothing, true),
                _ => (Received::End(CloseReason::ConnectionLost), false),
            },
        };
        connection.readable = more;
        received
    }

    pub fn has_more(&mut self, session: SessionId) -> bool {
        self.of(session).is_some_and(|connection| connection.readable)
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
        let stream = &mut self.of(session).ok_or(ErrorKind::NotConnected)?.stream;
        let mut written = 0;
        loop {
            match stream.write(&bytes[written..]) {
                Ok(count) => {
                    written += count;
                    if written == bytes.len() || platform::SHORT_IO_IS_FINAL {
                        return Ok(written);
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(written),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn close(&mut self, session: SessionId, reason: CloseReason) {
        let connection = self.by_slot.get_mut(session.slot()).and_then(Option::take);
        let Some(Connection { mut stream, .. }) = connection else { return };
        let peer_is_gone =
            matches!(reason, CloseReason::Disconnected | CloseReason::ConnectionLost);
        if !peer_is_gone
            && self.registry.deregister(&mut stream).and(stream.shutdown(Shutdown::Write)).is_ok()
        {
            if self.lingering.len() == MAX_LINGERING {
                self.lingering.pop_front();
            }
            self.lingering.push_back((stream, self.now + LINGER));
        }
    }
}
