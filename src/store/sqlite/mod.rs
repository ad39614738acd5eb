//! The store as one SQLite file.

mod schema;
#[cfg(test)]
mod tests;

use super::Store;
use crate::engine::job::{
    Account, AccountKey, AccountKind, Answer, Job, Lease, Outcome, Owner, Query, Record, Save,
    Saved,
};
use crate::world::Vec3;
use anyhow::Context;
use rusqlite::{
    Connection, OpenFlags, OptionalExtension, Result, Row, TransactionBehavior, params,
};
use schema::STEPS;
use std::path::Path;
use std::time::Duration;

/// How long a job waits for another program's lock before it fails.
const LOCK_PATIENCE: Duration = Duration::from_secs(1);

/// The columns that [`record`] reads.
const RECORD: &str = "id, name, level, exp, hp, x, y, z, blob";

pub struct Sqlite(Connection);

impl Sqlite {
    /// Opens a file, or makes it. One that cannot be used is not written to.
    pub fn open(path: &Path) -> anyhow::Result<Sqlite> {
        if path.exists() {
            schema::version(
                &Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?,
                STEPS,
            )?;
        }
        Sqlite::prepare(Connection::open_with_flags(
            path,
            OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI,
        )?)
    }

    /// A store that forgets everything when it is dropped.
    pub fn in_memory() -> anyhow::Result<Sqlite> {
        Sqlite::prepare(Connection::open_in_memory()?)
    }

    fn prepare(mut db: Connection) -> anyhow::Result<Sqlite> {
        db.busy_timeout(LOCK_PATIENCE)?;
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
        schema::migrate(&mut db, STEPS)?;
        Ok(Sqlite(db))
    }

    /// Opens a file that must be there, to read its accounts.
    pub fn read_only(path: &Path) -> anyhow::Result<Sqlite> {
        let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        anyhow::ensure!(
            schema::version(&db, STEPS)? == STEPS.len(),
            "it is empty, or in an older format: serve from it once"
        );
        Ok(Sqlite(db))
    }

    /// The first `count` accounts with a higher id than `after`, in order.
    pub fn accounts_after(&self, after: i64, count: usize) -> anyhow::Result<Vec<Account>> {
        let mut list = self
            .0
            .prepare_cached("SELECT kind, name FROM accounts WHERE id > ? ORDER BY id LIMIT ?")?;
        let keys = list.query_map([after, count as i64], |row| row.try_into())?;
        let account = |key: Result<(u8, String)>| {
            let (kind, name) = key?;
            let kind = AccountKind::from_repr(kind).context("an account is of no known kind")?;
            log_in(&self.0, &AccountKey { kind, name }, false)?.context("an account has gone")
        };
        keys.map(account).collect()
    }
}

impl Store for Sqlite {
    fn commit(&mut self, job: &Job) -> anyhow::Result<Outcome> {
        let db = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        job.saves.iter().try_for_each(|Save { owner, state, .. }| save(&db, *owner, state))?;
        let answers = job.queries.iter().map(|(_, query)| match query {
            Query::Login { key, may_create, .. } => {
                log_in(&db, key, *may_create).map(Answer::Login)
            }
            Query::CreateCharacter { lease, name } => {
                create_character(&db, &lease.key, name).map(Answer::Created)
            }
        });
        let answers = answers.collect::<Result<_>>()?;
        db.commit()?;
        Ok(Outcome { answers, ..Outcome::default() })
    }
}

fn save(
    db: &Connection,
    owner: Owner,
    Saved { level, exp, hp, position, blob }: &Saved,
) -> Result<()> {
    let (table, id) = match owner {
        Owner::Account(id) => ("accounts", id),
        Owner::Character(id) => ("characters", id),
    };
    let [x, y, z] = position.map_or([None; 3], |position| position.to_array().map(Some));
    let sql = format!(
        "UPDATE {table} SET (level, exp, hp, x, y, z, blob) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
    );
    db.prepare_cached(&sql)?.execute(params![level, exp, hp, x, y, z, blob, id]).map(drop)
}

fn log_in(db: &Connection, account: &AccountKey, may_create: bool) -> Result<Option<Account>> {
    let key = params![account.kind as u8, account.name];
    let is_new = may_create
        && db
            .prepare_cached("INSERT OR IGNORE INTO accounts (kind, name) VALUES (?, ?)")?
            .execute(key)?
            == 1;
    let mut find =
        db.prepare_cached(&format!("SELECT {RECORD} FROM accounts WHERE kind = ? AND name = ?"))?;
    let Some(own) = find.query_row(key, record).optional()? else { return Ok(None) };
    let mut list = db.prepare_cached(&format!(
        "SELECT {RECORD} FROM characters WHERE account = ? ORDER BY id"
    ))?;
    let characters = list.query_map([own.id], record)?.collect::<Result<_>>()?;
    Ok(Some(Account {
        lease: Lease { key: account.clone(), token: None },
        own,
        characters,
        is_new,
    }))
}

fn create_character(db: &Connection, account: &AccountKey, name: &str) -> Result<Option<Record>> {
    let sql = "INSERT INTO characters (account, name) SELECT id, ?3 FROM accounts
               WHERE kind = ?1 AND name = ?2 AND NOT EXISTS (SELECT 1 FROM characters WHERE name = ?3)";
    let created =
        db.prepare_cached(sql)?.execute(params![account.kind as u8, account.name, name])? == 1;
    Ok(created.then(|| Record { id: db.last_insert_rowid(), name: name.into(), saved: None }))
}

fn record(row: &Row) -> Result<Record> {
    let saved = row.get::<_, Option<i32>>(2)?.map(|level| -> Result<Saved> {
        let position = row.get::<_, Option<f32>>(5)?.zip(row.get(6)?).zip(row.get(7)?);
        let position = position.map(|((x, y), z)| Vec3::new(x, y, z));
        Ok(Saved {
            level,
            exp: row.get(3)?,
            hp: row.get(4)?,
            position,
            blob: row.get::<_, Vec<u8>>(8)?.into(),
        })
    });
    Ok(Record { id: row.get(0)?, name: row.get(1)?, saved: saved.transpose()? })
}
