//! More than one core can carry. Bots could not check so many deliveries and would be closed as slow
//! readers, so the crowd here throws away what it reads, and a few bots among it take the time.

use crate::compare::p99;
use crate::rig::{self, Bots, Server};
use anyhow::{Result, ensure};
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_millis(100);
const MOVE: [u8; 16] = [16, 0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
const MOVED_BYTES: usize = 20;

pub fn run() -> Result<()> {
    for (clients, room_size) in [(2000, 2000), (8000, 10)] {
        let madang = || Server::madang(&format!("--protocol pdl --room-size {room_size}"));
        let bare = || Server::bare(&format!("--bare pdl --room-size {room_size}"));
        println!("  {clients} in rooms of {room_size}");
        // Delay or memory that grew with time would show between the first two.
        measure("madang", &madang()?, clients, 4)?;
        measure("madang", &madang()?, clients, 16)?;
        measure("bare", &bare()?, clients, 4)?;
    }
    Ok(())
}

/// The first ten bots fill the crowd's last room, and the next ten have one of their own.
fn measure(name: &str, server: &Server, clients: usize, secs: u64) -> Result<()> {
    let address = server.address_of("listening")?;
    // Each waits for its entry, or the bare loop's short backlog would overflow.
    let enter =
        |_| TcpStream::connect(address).and_then(|socket| socket.peek(&mut [0]).map(|_| socket));
    let crowd = (10..clients).map(enter).collect::<Result<Vec<_>, _>>()?;
    let probes = || Bots::enter(server, &format!("--protocol pdl --clients 10 --secs {secs}"));
    let (among, beside) = (probes()?, probes()?);
    let cpu = server.cpu_time()?;
    let delivered = rig::on_bots_core(|| play(&crowd, Duration::from_secs(secs + 2)))?;
    let cpu = server.cpu_time()? - cpu;
    let (among, beside) = (among.finish(server)?, beside.finish(server)?);
    println!(
        "    {name:6} {secs:2} s: {:.1} M deliveries/s at {:.0} ns, {:.1} MiB; p99 {:.1} ms in the crowd, {:.1} ms in a room of 10 beside it",
        delivered / (secs + 2) as f64 / 1e6,
        cpu.as_secs_f64() * 1e9 / delivered,
        among.resident_bytes as f64 / f64::from(1 << 20),
        p99(&among),
        p99(&beside),
    );
    Ok(())
}

/// Returns how many moves were delivered, and fails if anyone is closed. One who is late for a
/// move sends it then, and skips those that it has missed.
fn play(crowd: &[TcpStream], time: Duration) -> Result<f64> {
    crowd
        .iter()
        .try_for_each(|socket| socket.set_nonblocking(true).and(socket.set_nodelay(true)))?;
    let (began, mut buffer, mut bytes) = (Instant::now(), vec![0; 1 << 20], 0);
    let mut due: Vec<_> = (0..crowd.len())
        .map(|n| PERIOD.mul_f64((n * 7919 % crowd.len()) as f64 / crowd.len() as f64))
        .collect();
    let mut is_roster = true;
    while began.elapsed() < time {
        for (mut socket, due) in crowd.iter().zip(&mut due) {
            let now = began.elapsed();
            if *due <= now {
                socket.write_all(&MOVE)?;
                *due = (*due + PERIOD).max(now);
            }
            match socket.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                count => {
                    ensure!(
                        count.as_ref().is_ok_and(|&count| count > 0),
                        "one of the crowd was closed"
                    );
                    bytes += if is_roster { 0 } else { count? };
                }
            }
        }
        is_roster = false;
    }
    Ok((bytes / MOVED_BYTES) as f64)
}
