//! What the user asked for, from flags and the config file, and the engine's settings from that.

mod options;

pub use options::Options;

use crate::engine::{FlushPolicy, Settings};
use crate::net::Address;
use crate::rules::Roam;
use crate::wire::Protocol;
use anyhow::{Result, bail};
use std::rc::Rc;
use std::time::Duration;

const DEFAULT_ADDRESS: Address = Address::Any(7777);

/// A server's set-up, with every default filled in and checked as a whole.
pub struct Setup {
    pub listeners: Vec<(Address, Protocol)>,
    pub rules_name: String,
    pub engine: Settings,
}

impl Setup {
    pub fn new(options: Options) -> Result<Setup> {
        let first =
            (options.listen.unwrap_or(DEFAULT_ADDRESS), options.protocol.unwrap_or_default());
        let more = options.listeners.iter().map(|listener| (listener.listen, listener.protocol));
        let listeners = [first].into_iter().chain(more).collect();

        let rules_name = options.rules.unwrap_or_else(|| "roam".into());
        if rules_name != "roam" {
            bail!("there are no rules called {rules_name:?}: --rules takes roam");
        }
        let flush = match (options.flush_ms.unwrap_or(0), options.flush_budget.unwrap_or(16)) {
            (0, 0) => FlushPolicy::Budget(usize::MAX),
            (0, writes) => FlushPolicy::Budget(writes),
            (ms, _) => FlushPolicy::Hold(Duration::from_millis(ms.into())),
        };
        let engine = Settings {
            rules: Rc::new(|| Box::new(Roam)),
            room_size: options.room_size.map_or(1000, usize::from),
            flush,
            limits: options.limits,
            trusted_proxies: options.trusted_proxies.into_iter().map(|proxy| proxy.0).collect(),
        };
        Ok(Setup { listeners, rules_name, engine })
    }
}
