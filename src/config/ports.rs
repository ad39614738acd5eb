//! Where the server listens: for players, and for its operator.

use super::Options;
use super::options::AddressOrOff;
use crate::data;
use crate::net::Address;
use crate::wire::Protocol;
use anyhow::{Context, Result, ensure};
use std::net::Ipv4Addr;

const DEFAULT_ADDRESS: Address = Address::Any(7777);
const TOKEN_VARIABLE: &str = "MADANG_ADMIN_TOKEN";

pub struct Port {
    pub address: Address,
    pub protocol: Protocol,
    /// For WebSocket, the origins that are allowed besides the usual ones.
    pub websocket: Option<Vec<String>>,
    /// What a user changes to move it.
    pub setting: &'static str,
}

impl std::fmt::Display for Port {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{}{}",
            self.protocol,
            if self.websocket.is_some() { " over WebSocket" } else { "" }
        )
    }
}

pub struct AdminPort {
    pub address: Address,
    pub token: Option<String>,
}

/// The first is `--listen`. Those for WebSocket come last.
pub fn for_players(options: &Options) -> Result<Vec<Port>> {
    let first = options.listen.unwrap_or(DEFAULT_ADDRESS);
    let protocol =
        options.protocol.or(options.schema.as_ref().map(|_| Protocol::Schema)).unwrap_or_default();
    let tcp = |address, protocol, setting| Port { address, protocol, websocket: None, setting };
    let ws = |address, protocol, setting| Port {
        websocket: Some(options.allowed_origins.clone()),
        ..tcp(address, protocol, setting)
    };
    let mut ports = vec![tcp(first, protocol, "--listen")];
    ports.extend(
        options
            .listeners
            .iter()
            .map(|more| tcp(more.listen, more.protocol, "`listen` in its [[listener]] table")),
    );
    ports.extend(
        or_beside(options.ws, first, 1)
            .context("--ws")?
            .map(|address| ws(address, protocol, "--ws, or --ws off")),
    );
    ports.extend(
        options.listeners.iter().filter_map(|more| {
            Some(ws(more.ws?.0?, more.protocol, "`ws` in its [[listener]] table"))
        }),
    );
    Ok(ports)
}

pub fn for_admin(options: &Options) -> Result<Option<AdminPort>> {
    let loopback = Address::Only(
        (Ipv4Addr::LOCALHOST, options.listen.unwrap_or(DEFAULT_ADDRESS).port()).into(),
    );
    let Some(address) = or_beside(options.admin, loopback, 3).context("--admin")? else {
        return Ok(None);
    };
    let from_file = options
        .admin_token_file
        .as_ref()
        .map(|path| data::read(path, 4096, |text| Ok(text.to_owned())));
    let token = from_file.transpose()?.or(std::env::var(TOKEN_VARIABLE).ok());
    let token = token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
    ensure!(
        token.is_some() || matches!(address, Address::Only(address) if address.ip().is_loopback()),
        "--admin is on {address}, which other machines can reach: set {TOKEN_VARIABLE} or admin_token_file, or use 127.0.0.1:PORT"
    );
    Ok(Some(AdminPort { address, token }))
}

/// What was chosen, or else `base` with its port raised. Port 0 stays 0, and picks one.
fn or_beside(chosen: Option<AddressOrOff>, base: Address, offset: u16) -> Result<Option<Address>> {
    let raised = if base.port() == 0 { Some(0) } else { base.port().checked_add(offset) };
    match chosen {
        Some(AddressOrOff(address)) => Ok(address),
        None => Ok(Some(
            base.with_port(raised.context("its default port would be past 65535, so name one")?),
        )),
    }
}
