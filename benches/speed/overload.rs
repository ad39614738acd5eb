//! More than one core can carry, for the server and for the bots alike.

use crate::Args;
use crate::compare::{Comparison, p99};
use crate::rig::{Bots, Server, load};
use anyhow::Result;

pub fn run(args: &Args) -> Result<()> {
    for (clients, room_size) in [(2000, 2000), (8000, 10)] {
        println!("  {clients} in rooms of {room_size}");
        Comparison::relay("pdl", clients, room_size).run(args)?;
    }

    // Delay and memory that grew with time would show between the two.
    for (clients, room_size, secs) in
        [(2000, 2000, 5), (2000, 2000, 20), (8000, 10, 5), (8000, 10, 20)]
    {
        let server = Server::madang(&format!("--protocol pdl --room-size {room_size}"))?;
        let crowd =
            Bots::enter(&server, &format!("--protocol pdl --clients {clients} --secs {secs}"))?;
        let small =
            load(&server, &format!("--protocol pdl --clients 10 --secs {} --seed 2", secs - 1))?;
        let crowd = crowd.finish(&server)?;
        println!(
            "  {clients} in rooms of {room_size} for {secs} s: p99 {:.1} ms, {:.1} MiB, delivered {:.2}%; a room of 10 beside them has p99 {:.2} ms",
            p99(&crowd),
            crowd.resident_bytes as f64 / f64::from(1 << 20),
            crowd.delivered_share.unwrap_or(0.0) * 100.0,
            p99(&small),
        );
    }
    Ok(())
}
