//! What the user asked for, from flags and the config file, and the engine's settings from that.

mod files;
mod options;

pub use files::GameData;
pub use options::Options;

use crate::engine::{FlushPolicy, Settings};
use crate::net::Address;
use crate::rules::Roam;
use crate::rules::arena::{self, Arena};
use crate::wire::{self, Entry, Protocol};
use crate::world::{Rate, RulesFactory, WorldSettings};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

const DEFAULT_ADDRESS: Address = Address::Any(7777);
const DEMO_MONSTERS: u32 = 6;

pub enum Db {
    File(PathBuf),
    /// Players are kept until the server stops.
    Memory,
}

/// A server's set-up, with every default filled in and checked as a whole.
pub struct Setup {
    pub listeners: Vec<(Address, Protocol)>,
    pub wire: wire::Settings,
    /// `None` for a set-up in which nobody logs in.
    pub db: Option<Db>,
    pub rules_name: String,
    /// What was understood, in a few lines.
    pub summary: Vec<String>,
    pub warnings: Vec<String>,
    pub engine: Settings,
}

impl Setup {
    pub fn new(options: Options, data: GameData) -> Result<Setup> {
        let GameData { map, stats, skills, mut summary, mut warnings } = data;
        let first =
            (options.listen.unwrap_or(DEFAULT_ADDRESS), options.protocol.unwrap_or_default());
        let more = options.listeners.iter().map(|listener| (listener.listen, listener.protocol));
        let listeners: Vec<_> = [first].into_iter().chain(more).collect();

        let wire = wire::Settings {
            entry: options.entry.unwrap_or_default(),
            client_version: options.client_version,
        };
        let logs_in =
            |&(_, protocol): &(_, Protocol)| protocol.codec(&wire).profile().entry == Entry::Login;
        let db = listeners.iter().any(logs_in).then(|| match options.db {
            Some(path) if path == Path::new(options::DB_OFF) => Db::Memory,
            path => Db::File(path.unwrap_or("madang.db".into())),
        });
        ensure!(
            db.is_some() || wire.entry == Entry::OnConnect,
            "--entry login needs the mmo protocol"
        );

        let not_mmo = listeners.iter().map(|&(_, protocol)| protocol).find(|&p| p != Protocol::Mmo);
        let rules_name =
            options.rules.unwrap_or(if not_mmo.is_some() { "roam" } else { "arena" }.into());
        let monsters = options.monsters.unwrap_or(if options.demo { DEMO_MONSTERS } else { 0 });
        let rules: RulesFactory = match (&*rules_name, not_mmo) {
            ("arena", Some(protocol)) => {
                bail!("the arena needs the mmo protocol, not {protocol}: use --rules roam")
            }
            ("arena", None) => {
                let cells = map.open_cells();
                ensure!(
                    cells > monsters as usize,
                    "the map's {cells} open cells leave none for a player beside {monsters} monsters (see --monsters)"
                );
                let (spawn, pvp, monster) =
                    (options.spawn, options.pvp.unwrap_or(true), options.monster);
                let settings = Rc::new(arena::Settings {
                    skills,
                    spawn,
                    pvp,
                    monsters,
                    monster,
                    warnings: Default::default(),
                });
                Rc::new(move || Box::new(Arena::new(settings.clone())))
            }
            ("roam", _) => {
                if monsters > 0 || options.map.is_some() || options.skills.is_some() {
                    warnings.push("roam has no use for a map, skills or monsters".into());
                }
                Rc::new(move || Box::new(Roam::new(options.max_speed.map(|speed| speed.0))))
            }
            _ => bail!("there are no rules called {rules_name:?}: --rules takes arena or roam"),
        };

        let limits = options.limits;
        let world = WorldSettings {
            rules,
            map,
            levels: stats,
            vision: options.vision.map(|range| range.get() as f32),
            seed: options.seed.unwrap_or_else(rand::random),
            room_size: options.room_size.map_or(1000, usize::from),
            max_rooms: limits.max_rooms,
            move_rate: limits.move_rate(),
            relay_rate: Rate::new(limits.relays_per_sec.into(), limits.relay_burst),
            path_budget: limits.path_budget_nodes,
        };
        summary.push(format!("rooms of {} play {rules_name}", world.room_size));
        summary.extend(db.as_ref().map(|db| match db {
            Db::File(path) => format!("players are saved in {}", path.display()),
            Db::Memory => "players are kept until the server stops (--db off)".into(),
        }));
        let flush = match (options.flush_ms.unwrap_or(0), options.flush_budget.unwrap_or(16)) {
            (0, 0) => FlushPolicy::Budget(usize::MAX),
            (0, writes) => FlushPolicy::Budget(writes),
            (ms, _) => FlushPolicy::Hold(Duration::from_millis(ms.into())),
        };
        let trusted_proxies = options.trusted_proxies.into_iter().map(|proxy| proxy.0).collect();
        let save_period = Duration::from_millis(options.save_ms.map_or(5000, |ms| ms.get().into()));
        let engine = Settings { world, flush, save_period, limits, trusted_proxies };
        Ok(Setup { listeners, wire, db, rules_name, summary, warnings, engine })
    }
}
