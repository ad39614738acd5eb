//! `madang serve`: binds, says where, and runs the loop.

use super::logging;
use crate::config::{Db, GameData, Games, Options, Setup};
use crate::engine::Engine;
use crate::net::{Listener, Server};
use crate::platform;
use crate::store::Sqlite;
use anyhow::{Context, Result};
use log::{LevelFilter, info, warn};
use std::net::{Ipv4Addr, SocketAddr};

pub fn run(options: Options, games: Games) -> Result<()> {
    let options = options.over_config_file()?;
    let _logging = logging::start(options.log_level.unwrap_or(LevelFilter::Info))?;
    let data = GameData::read(&options)?;
    let map_flag = match &options.map {
        Some(path) => format!(" --map {path:?}"),
        None => if options.demo { " --demo" } else { "" }.into(),
    };
    let Setup { listeners: wanted, wire, db, rules_name, summary, warnings, engine: settings } =
        Setup::new(options, data, games)?;
    let open_files =
        platform::raise_open_file_limit().context("cannot raise the limit on open files")?;

    let (mut listeners, mut bound) = (Vec::new(), Vec::new());
    for (index, &(address, protocol)) in wanted.iter().enumerate() {
        let setting = if index == 0 { "--listen" } else { "`listen` in its [[listener]] table" };
        let listener = Listener::bind(address, protocol.codec(&wire)).with_context(|| {
            format!("cannot listen on {address} (choose another with {setting})")
        })?;
        bound.push((listener.local_addr()?, protocol));
        listeners.push(listener);
    }
    let max_connections = settings.limits.max_connections;
    let store = db.map(|db| match db {
        Db::File(path) => Sqlite::open(&path)
            .with_context(|| format!("cannot use {} (choose another with --db)", path.display())),
        Db::Memory => Sqlite::in_memory(),
    });
    let server = Server::new(Engine::new(settings), listeners, store.transpose()?)?;

    info!("madang {}", env!("CARGO_PKG_VERSION"));
    summary.iter().for_each(|line| info!("{line}"));
    warnings.iter().for_each(|line| warn!("{line}"));
    if open_files < max_connections as u64 {
        info!("open files are limited to {open_files}, and so are connections (see `ulimit -n`)");
    }
    for (address, protocol) in &bound {
        info!("listening for {protocol} on {address}");
    }
    let (address, protocol) = (dialled(bound[0].0), bound[0].1);
    let gait = if rules_name == "arena" { map_flag } else { " --rules roam".into() };
    info!(
        "connect your client, or try: madang bots --connect {address} --protocol {protocol}{gait}"
    );

    let totals = server.run()?.counters();
    info!(
        "stopped after {} sessions: {} closed for a fault, {} unknown and {} invalid packets, {} merged moves",
        totals.sessions,
        totals.faults,
        totals.unknown_packets,
        totals.invalid_packets,
        totals.merged_moves
    );
    Ok(())
}

/// What a client on this machine dials to reach a listener.
fn dialled(bound: SocketAddr) -> SocketAddr {
    if bound.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, bound.port()).into() } else { bound }
}
