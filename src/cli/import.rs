//! `madang import`: copies a SQLite file's players into Redis.

use crate::link::Link;
use crate::store::{RedisStore, Sqlite};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;

/// Accounts in one script. Redis does nothing else while one runs.
const BATCH: usize = 500;

#[derive(clap::Args)]
pub struct Options {
    /// The file, which is only read
    #[arg(long, value_name = "FILE", default_value = "madang.db")]
    db: PathBuf,
    /// Where to. What it already has is left as it is
    #[arg(long, value_name = "URL")]
    redis: String,
}

pub fn run(Options { db, redis }: Options) -> Result<()> {
    let file = Sqlite::read_only(&db).with_context(|| format!("cannot read {}", db.display()))?;
    let mut store = RedisStore::new(Link::new(&redis).context("--redis")?);
    let (mut after, mut total, mut copied, mut refused) = (0, 0, 0, Vec::new());
    while let accounts @ [.., last] = &file.accounts_after(after, BATCH)?[..] {
        let (new, taken) = store.import(accounts)?;
        (after, total, copied) = (last.own.id, total + accounts.len(), copied + new);
        refused.extend(taken);
    }
    println!("{copied} accounts copied, and {} were there already", total - copied);
    ensure!(
        refused.is_empty(),
        "these characters were not copied, since other accounts have their names: {refused:?}"
    );
    Ok(())
}
