//! The protocols that use the store: lists of locations, and a rush of logins beside a running room.

use crate::Args;
use crate::compare::{median, p99};
use crate::rig::{Bots, Server, load};
use anyhow::Result;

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

/// Each newcomer makes an account and a character, and enters a room.
pub fn rush(args: &Args) -> Result<()> {
    const PLAYERS: &str = "--rules roam --clients 500 --secs 2 --warmup 0";
    let (mut secs, mut quiet, mut rushed) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..args.pairs {
        for with_rush in [false, true] {
            let folder = tempfile::tempdir()?;
            let server = Server::madang(&format!(
                "--entry login --rules roam --room-size 500 --db {}/db",
                folder.path().display()
            ))?;
            let players = Bots::enter(&server, PLAYERS)?;
            let rush = "--rules roam --clients 2000 --at-once 2000 --hz 0 --seed 2";
            let newcomers = with_rush.then(|| Bots::enter(&server, rush)).transpose()?;
            secs.extend(newcomers.as_ref().map(|bots| bots.entry_secs));
            if with_rush { &mut rushed } else { &mut quiet }.push(p99(&players.finish(&server)?));
        }
    }
    let ratio = median(rushed.iter().zip(&quiet).map(|(rushed, quiet)| rushed / quiet));
    let [secs, quiet, rushed] = [secs, quiet, rushed].map(|figures| median(figures.into_iter()));
    println!(
        "  2,000 logins in {secs:.2} s; a room of 500 has p99 {rushed:.2} ms for {quiet:.2} ms, ratio {ratio:.2}"
    );
    Ok(())
}
