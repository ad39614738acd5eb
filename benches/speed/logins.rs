//! The protocols that use the store: lists of locations, and a rush of logins beside a running room.

use crate::Args;
use crate::compare::{median, p99};
use crate::rig::{Bots, Outcome, Server, load};
use anyhow::{Result, ensure};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

const PLAYERS: &str = "--rules roam --clients 500 --secs 2 --warmup 0";

pub fn envelope(args: &Args) -> Result<()> {
    let run = |seed| {
        load(
            &Server::madang("--protocol envelope --db off")?,
            &format!(
                "--protocol envelope --clients 200 --hz 30 --secs {} --seed {seed}",
                args.secs
            ),
        )
    };
    let runs = (0..args.pairs.min(5)).map(run).collect::<Result<Vec<_>>>()?;
    let answered =
        runs.iter().map(|run| run.accepted_share.unwrap_or(0.0)).fold(f64::INFINITY, f64::min);
    println!(
        "  cpu {:.0}%, worst run answered {:.2}%",
        median(runs.iter().map(|run| run.cpu)) * 100.0,
        answered * 100.0
    );
    Ok(())
}

/// 2,000 connections each ask for a new account at the same moment.
pub fn rush(args: &Args) -> Result<()> {
    beside_a_room(args, "logins", |server| {
        let address = server.address_of("listening")?;
        let mut sockets =
            (0..2000).map(|_| TcpStream::connect(address)).collect::<Result<Vec<_>, _>>()?;
        let players = Bots::enter(server, PLAYERS)?;
        thread::sleep(Duration::from_millis(300));
        let began = Instant::now();
        thread::scope(|scope| scope.spawn(|| log_in_all(&mut sockets)).join())
            .expect("it does not panic")?;
        let secs = began.elapsed().as_secs_f64();
        Ok((secs, players.finish(server)?))
    })?;
    beside_a_room(args, "logins with a new character and an entry", |server| {
        let players = Bots::enter(server, PLAYERS)?;
        let newcomers =
            Bots::enter(server, "--rules roam --clients 2000 --at-once 2000 --hz 0 --seed 2")?;
        Ok((newcomers.entry_secs, players.finish(server)?))
    })
}

/// There is no third core for this, so it gives way to the two processes being measured.
fn log_in_all(sockets: &mut [TcpStream]) -> Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10)?;
    for (n, socket) in sockets.iter_mut().enumerate() {
        socket.write_all(&[&[10, 0, 11, 0, 10, 4], format!("{n:04}").as_bytes()].concat())?;
    }
    for socket in sockets {
        let mut connected_and_logged_in = [0; 10];
        socket.read_exact(&mut connected_and_logged_in)?;
        ensure!(connected_and_logged_in.ends_with(&[12, 0, 8, 1]), "a login failed");
    }
    Ok(())
}

/// `rush` says how long it took, and how [`PLAYERS`] fared meanwhile.
fn beside_a_room(
    args: &Args,
    what: &str,
    rush: impl Fn(&Server) -> Result<(f64, Outcome)>,
) -> Result<()> {
    let mut runs = Vec::new();
    for _ in 0..args.pairs {
        let folder = tempfile::tempdir()?;
        let serve = |db| {
            Server::madang(&format!(
                "--entry login --rules roam --room-size 500 --db {}/{db}",
                folder.path().display()
            ))
        };
        let quiet = p99(&load(&serve("quiet")?, PLAYERS)?);
        let (secs, rushed) = rush(&serve("rushed")?)?;
        runs.push([secs, p99(&rushed), quiet, p99(&rushed) / quiet]);
    }
    let [secs, rushed, quiet, ratio] =
        [0, 1, 2, 3].map(|figure| median(runs.iter().map(|run| run[figure])));
    println!(
        "  2,000 {what} within {secs:.2} s; a room of 500 has p99 {rushed:.2} ms for {quiet:.2} ms, ratio {ratio:.2}"
    );
    Ok(())
}
