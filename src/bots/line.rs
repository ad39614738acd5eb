//! A bot's connection: TCP, or WebSocket over it.

use crate::platform::SHORT_IO_IS_FINAL;
use anyhow::{Context, Result, anyhow};
use mio::net::TcpStream;
use socket2::SockRef;
use std::io::{self, ErrorKind, Read, Write};
use std::net::ToSocketAddrs;
use tungstenite::client::client_with_config;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};

pub enum Line {
    Tcp(TcpStream),
    WebSocket(Box<WebSocket<Thrifty>>),
}

/// A socket that does not ask the kernel again after a short read, as `tungstenite` would.
pub struct Thrifty {
    tcp: TcpStream,
    /// Whether the last read was short; `None` while that proves nothing.
    drained: Option<bool>,
}

impl Read for Thrifty {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.drained == Some(true) {
            return Err(ErrorKind::WouldBlock.into());
        }
        let count = self.tcp.read(buffer)?;
        self.drained = self.drained.map(|_| count < buffer.len());
        Ok(count)
    }
}

impl Write for Thrifty {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tcp.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Line {
    /// Dials `HOST:PORT` or a `ws://` URL, which blocks.
    pub fn open(address: &str) -> Result<Line> {
        let url = address.strip_prefix("ws://");
        let host = url.map_or(address, |url| url.split('/').next().unwrap_or(url));
        let mut dialled = Err(io::Error::from(ErrorKind::AddrNotAvailable));
        for address in host.to_socket_addrs().context("that is no HOST:PORT")? {
            dialled = dialled
                .or_else(|_| std::net::TcpStream::connect_timeout(&address, super::ENTRY_PATIENCE));
        }
        let stream = dialled?;
        stream.set_nodelay(true)?;
        if url.is_none() {
            stream.set_nonblocking(true)?;
            return Ok(Line::Tcp(TcpStream::from_std(stream)));
        }
        stream.set_read_timeout(Some(super::ENTRY_PATIENCE))?;
        let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(0);
        let stream = Thrifty { tcp: TcpStream::from_std(stream), drained: None };
        let (socket, _) = client_with_config(address, stream, Some(config))
            .map_err(|error| anyhow!("the handshake failed: {error}"))?;
        SockRef::from(&socket.get_ref().tcp).set_nonblocking(true)?;
        Ok(Line::WebSocket(Box::new(socket)))
    }

    pub fn tcp(&mut self) -> &mut TcpStream {
        match self {
            Line::Tcp(stream) => stream,
            Line::WebSocket(socket) => &mut socket.get_mut().tcp,
        }
    }

    /// Takes what it can of `unsent`. If the connection has failed, the next read says so.
    pub fn send(&mut self, unsent: &mut Vec<u8>) {
        match self {
            Line::Tcp(stream) => {
                while !unsent.is_empty()
                    && let Ok(written @ 1..) = stream.write(unsent)
                {
                    unsent.drain(..written);
                }
            }
            Line::WebSocket(socket) if unsent.is_empty() => _ = socket.flush(),
            Line::WebSocket(socket) => _ = socket.send(Message::binary(std::mem::take(unsent))),
        }
    }

    /// Hands on all that has come, and says whether the connection is still open. `ending` is
    /// whether its end may be waiting behind that.
    pub fn receive(
        &mut self,
        buffer: &mut [u8],
        ending: bool,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<bool> {
        if let Line::WebSocket(socket) = self {
            socket.get_mut().drained = (SHORT_IO_IS_FINAL && !ending).then_some(false);
        }
        loop {
            match self {
                Line::Tcp(stream) => match stream.read(buffer) {
                    Ok(count @ 1..) => {
                        take(&buffer[..count])?;
                        if count < buffer.len() && SHORT_IO_IS_FINAL && !ending {
                            return Ok(true);
                        }
                    }
                    ended => {
                        return Ok(ended.is_err_and(|error| error.kind() == ErrorKind::WouldBlock));
                    }
                },
                Line::WebSocket(socket) => match socket.read() {
                    Ok(Message::Binary(bytes)) => take(&bytes)?,
                    Ok(_) => {}
                    Err(error) => {
                        return Ok(
                            matches!(error, Error::Io(error) if error.kind() == ErrorKind::WouldBlock),
                        );
                    }
                },
            }
        }
    }
}
