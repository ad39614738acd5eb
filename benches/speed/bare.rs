//! The baseline: the least that a fan-out server can do. It reads all that is ready, then writes
//! once to each member of each room with news. It has no checks, limits or world, nobody leaves,
//! and it says only enough about entries for the bots to accept its moves.

use anyhow::{Result, bail};
use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token};
use prost::Message;
use std::io::{Read, Write};

const LISTENER: Token = Token(usize::MAX);

/// Appends what a protocol says of a player, given its id.
struct Speech {
    own_entry: fn(u32, &mut Vec<u8>),
    entry: fn(u32, &mut Vec<u8>),
    /// Also given the body of the player's `C_Move`.
    moved: fn(u32, &[u8], &mut Vec<u8>),
}

const PDL: Speech = Speech {
    own_entry: |id, out| frame(out, 4, &[&[1, 0, 1], &id.to_le_bytes(), &[0; 12]]),
    entry: |id, out| frame(out, 1, &[&id.to_le_bytes(), &[0; 12]]),
    moved: |id, body, out| frame(out, 6, &[&id.to_le_bytes(), body]),
};

const BASIC: Speech = Speech {
    own_entry: |id, out| frame(out, 0, &[&[10], &id.encode_length_delimited_to_vec()]),
    entry: |id, out| frame(out, 2, &[&[10], &id.encode_length_delimited_to_vec()]),
    moved: |id, body, out| {
        out.extend([(4 + id.encoded_len() + body.len()) as u8, 0, 5, 0]);
        id.encode(out).expect("a Vec grows to fit");
        // The id took field 1, so the client's fields each move up by one.
        let mut at_tag = true;
        let mut in_value = false;
        out.extend(body.iter().map(|&byte| {
            let renumbered = if at_tag { byte + 8 } else { byte };
            (at_tag, in_value) = (in_value && byte < 128, at_tag || byte >= 128);
            renumbered
        }));
    },
};

fn frame(out: &mut Vec<u8>, id: u8, parts: &[&[u8]]) {
    out.extend([4 + parts.iter().map(|part| part.len() as u8).sum::<u8>(), 0, id, 0]);
    parts.iter().for_each(|part| out.extend_from_slice(part));
}

struct Peer {
    stream: TcpStream,
    unread: Vec<u8>,
    unsent: Vec<u8>,
}

impl Peer {
    fn write(&mut self, news: &[u8]) {
        if self.unsent.is_empty() {
            let written = self.stream.write(news).unwrap_or(0);
            self.unsent.extend_from_slice(&news[written..]);
        } else {
            self.unsent.extend_from_slice(news);
            let written = self.stream.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
    }

    fn read(&mut self, buffer: &mut [u8], mut on_move: impl FnMut(&[u8])) {
        let mut count = buffer.len();
        while count == buffer.len() {
            count = self.stream.read(buffer).unwrap_or(0);
            self.unread.extend_from_slice(&buffer[..count]);
        }
        let mut rest = &self.unread[..];
        while let Some((frame, later)) =
            rest.first().and_then(|&size| rest.split_at_checked(size.into()))
        {
            on_move(&frame[4..]);
            rest = later;
        }
        self.unread.drain(..self.unread.len() - rest.len());
    }
}

pub fn serve(protocol: &str, room_size: usize) -> Result<()> {
    let speech = match protocol {
        "pdl" => PDL,
        "basic" => BASIC,
        _ => bail!("the bare loop speaks pdl and basic"),
    };
    let (mut poll, mut events) = (Poll::new()?, Events::with_capacity(1 << 14));
    let mut listener = TcpListener::bind("127.0.0.1:0".parse()?)?;
    poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
    eprintln!("listening for {protocol} on {}", listener.local_addr()?);

    let (mut rooms, mut with_news) = (Vec::<(Vec<Peer>, Vec<u8>)>::new(), Vec::new());
    let (mut count, mut buffer) = (0, vec![0; 1 << 16]);
    loop {
        poll.poll(&mut events, None)?;
        for event in events.iter().filter(|event| event.token() != LISTENER) {
            let Token(index) = event.token();
            let (peers, news) = &mut rooms[index / room_size];
            let (peer, was_quiet) = (&mut peers[index % room_size], news.is_empty());
            if !peer.unsent.is_empty() {
                peer.write(&[]);
            }
            peer.read(&mut buffer, |body| (speech.moved)(index as u32 + 1, body, news));
            with_news.extend((was_quiet && !news.is_empty()).then_some(index / room_size));
        }
        for room in with_news.drain(..) {
            let (peers, news) = &mut rooms[room];
            peers.iter_mut().for_each(|peer| peer.write(news));
            news.clear();
        }
        while events.iter().any(|event| event.token() == LISTENER)
            && let Ok((mut stream, _)) = listener.accept()
        {
            stream.set_nodelay(true)?;
            poll.registry().register(
                &mut stream,
                Token(count),
                Interest::READABLE | Interest::WRITABLE,
            )?;
            rooms.resize_with(count / room_size + 1, Default::default);
            let (peers, id) = (&mut rooms[count / room_size].0, count as u32 + 1);
            let (mut welcome, mut arrival) = (Vec::new(), Vec::new());
            (speech.own_entry)(id, &mut welcome);
            (id - peers.len() as u32..id).for_each(|other| (speech.entry)(other, &mut welcome));
            (speech.entry)(id, &mut arrival);
            peers.iter_mut().for_each(|peer| peer.write(&arrival));
            let mut peer = Peer { stream, unread: Vec::new(), unsent: Vec::new() };
            peer.write(&welcome);
            peers.push(peer);
            count += 1;
        }
    }
}
