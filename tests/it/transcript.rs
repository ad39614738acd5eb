//! Exchanges observed between real clients and the servers that they were written for.
//!
//! A line is `NAME connect`, `NAME close`, `NAME send HEX` or `NAME recv HEX`.

use crate::bytes;
use crate::process::Server;
use std::collections::HashMap;

fn lines(transcript: &str) -> impl Iterator<Item = Vec<&str>> {
    let uncommented = transcript.lines().map(|line| line.split('#').next().unwrap());
    uncommented
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .filter(|words| !words.is_empty())
}

fn replay_over_sockets(config: &str, transcript: &str) {
    let server = Server::start(config);
    let mut sockets = HashMap::new();
    for words in lines(transcript) {
        match words[..] {
            [name, "connect"] => drop(sockets.insert(name, server.connect())),
            [name, "close"] => drop(sockets.remove(name)),
            [name, "send", hex] => sockets.get_mut(name).unwrap().send(&bytes(hex)),
            [name, "recv", hex] => {
                let received = sockets.get_mut(name).unwrap().take(hex.len() / 2);
                assert_eq!(hex::encode(received), hex, "sent to {name}");
            }
            _ => panic!("not a line of a transcript: {words:?}"),
        }
    }
}

#[test]
fn pdl() {
    replay_over_sockets("protocol = 'pdl'", include_str!("transcripts/pdl.txt"));
}

#[test]
fn basic() {
    replay_over_sockets("protocol = 'basic'", include_str!("transcripts/basic.txt"));
}
