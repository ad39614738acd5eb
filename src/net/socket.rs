//! Writing to a socket that does not block.

use crate::platform;
use mio::net::TcpStream;
use socket2::SockRef;
use std::io::{self, ErrorKind, IoSlice, Write};

/// Writes `header` and then `body`. If the count falls short, an event will say when to go on.
pub fn write_all_it_takes(stream: &mut TcpStream, header: &[u8], body: &[u8]) -> io::Result<usize> {
    let mut written: usize = 0;
    loop {
        let result = match written.checked_sub(header.len()) {
            Some(of_body) => stream.write(&body[of_body..]),
            // `sendmsg` goes to the socket directly, and `writev` by way of the file layer.
            None => stream.try_io(|| {
                SockRef::from(&*stream).send_vectored(&[&header[written..], body].map(IoSlice::new))
            }),
        };
        match result {
            Ok(count) => {
                written += count;
                if written == header.len() + body.len() || platform::SHORT_IO_IS_FINAL {
                    return Ok(written);
                }
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(written),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
