//! The index of characters by [`name::key`]. It can always be made again from their names, and
//! triggers keep track of the rows that anyone adds, renames or deletes.

use crate::engine::name;
use rusqlite::{Connection, Result, TransactionBehavior, params};

/// Makes it again, unless this version of the key made it.
pub fn refresh(db: &mut Connection) -> Result<()> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let sql = "UPDATE upkeep SET key_version = ?1 WHERE key_version != ?1";
    if db.execute(sql, [name::key_version()])? > 0 {
        db.execute("DELETE FROM name_keys", [])?;
        // SQLite reads this from its index of names, so a corrupt row is not in the way.
        add(&db, "SELECT id, CAST(name AS BLOB) FROM characters ORDER BY name")?;
    }
    db.commit()
}

pub fn is_taken(db: &Connection, name: &str) -> Result<bool> {
    let marked = "SELECT id, CAST(name AS BLOB) FROM characters
                  WHERE id IN (SELECT character FROM name_keys WHERE key IS NULL)";
    add(db, marked)?;
    let sql = "SELECT 1 FROM name_keys WHERE key = ?";
    db.prepare_cached(sql)?.exists([name::key(name)])
}

pub fn put(db: &Connection, character: i64, name: &str) -> Result<()> {
    let mut put = db.prepare_cached("REPLACE INTO name_keys (character, key) VALUES (?, ?)")?;
    put.execute(params![character, name::key(name)]).map(drop)
}

fn add(db: &Connection, ids_and_names: &str) -> Result<()> {
    let mut list = db.prepare_cached(ids_and_names)?;
    let mut rows = list.query([])?;
    while let Some(row) = rows.next()? {
        let name = row.get::<_, Option<Vec<u8>>>(1)?.unwrap_or_default();
        put(db, row.get(0)?, &String::from_utf8_lossy(&name))?;
    }
    Ok(())
}
