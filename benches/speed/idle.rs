//! What a connection costs while it does nothing.

use crate::rig::{Server, load};
use anyhow::Result;

const CLIENTS: u64 = 10_000;

pub fn run() -> Result<()> {
    let madang = Server::madang("--protocol pdl --room-size 10")?;
    let bare = Server::bare("--bare pdl --room-size 10")?;
    let over_ws = Server::madang("--protocol pdl --room-size 10")?;
    for (name, server, transport) in
        [("madang", madang, ""), ("over ws", over_ws, "--ws"), ("bare", bare, "")]
    {
        let empty = server.resident_bytes()?;
        let run = load(
            &server,
            &format!("--protocol pdl {transport} --clients {CLIENTS} --hz 0 --secs 3"),
        )?;
        let each = run.resident_bytes.saturating_sub(empty) / CLIENTS;
        println!(
            "  {name:7} {each} bytes for each of {CLIENTS} connections, cpu {:.2}%",
            run.cpu * 100.0
        );
    }
    Ok(())
}
