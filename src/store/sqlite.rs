//! The store as one SQLite file.

use super::schema::{self, STEPS};
use crate::engine::job::{Account, AccountKey, Answer, Done, Job, Owner, Query, Record, Saved};
use crate::world::Vec3;
use rusqlite::{
    Connection, OpenFlags, OptionalExtension, Result, Row, TransactionBehavior, params,
};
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

    pub fn run(&mut self, job: Job) -> Done {
        Done { answers: self.commit(&job).map_err(|error| error.to_string()), job }
    }

    fn commit(&mut self, job: &Job) -> Result<Vec<Answer>> {
        let db = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        job.saves.iter().try_for_each(|(owner, state)| save(&db, *owner, state))?;
        let answers = job.queries.iter().map(|(_, query)| match query {
            Query::Login { key, may_create } => log_in(&db, key, *may_create).map(Answer::Login),
            Query::CreateCharacter { account, name } => {
                create_character(&db, *account, name).map(Answer::Created)
            }
        });
        let answers = answers.collect::<Result<_>>()?;
        db.commit()?;
        Ok(answers)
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

fn log_in(
    db: &Connection,
    AccountKey { kind, name }: &AccountKey,
    may_create: bool,
) -> Result<Option<Account>> {
    let key = params![*kind as u8, name];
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
    Ok(Some(Account { own, characters, is_new }))
}

fn create_character(db: &Connection, account: i64, name: &str) -> Result<Option<Record>> {
    let sql = "INSERT INTO characters (account, name) SELECT ?1, ?2
               WHERE NOT EXISTS (SELECT 1 FROM characters WHERE name = ?2)";
    let created = db.prepare_cached(sql)?.execute(params![account, name])? == 1;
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
