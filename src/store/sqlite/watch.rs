//! Noticing that the file is no longer the one that the next start would find. SQLite would go on
//! committing to a file that has been deleted.
//!
//! A copy made over the file keeps its identity. So each commit raises a stamp, and the stamp in the
//! file itself, without its journal, must be one of ours and must never fall.

use super::location::{Location, SHM, WAL};
use super::lock::Lock;
use anyhow::{Result, bail, ensure};
use file_id::{FileId, get_file_id};
use rusqlite::{Connection, ErrorCode};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

pub struct Watch {
    location: Location,
    lock: Lock,
    /// The file, also as the user spelled it, and SQLite's two beside it.
    files: Vec<(PathBuf, FileId)>,
    /// From the last that was seen in the file itself to the last that was written.
    stamps: RangeInclusive<i64>,
    /// The file's size and time when its stamp was last seen.
    seen: Option<(u64, SystemTime)>,
}

impl Watch {
    /// Writes to the file, which also shows that it can be written to.
    pub fn start(db: &Connection, spelled: &Path, location: Location, lock: Lock) -> Result<Watch> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as i64;
        db.execute("UPDATE upkeep SET stamp = max(stamp + 1, ?)", [now])?;
        let stamp = db.query_row("SELECT stamp FROM upkeep", [], |row| row.get(0))?;
        fold_journal(db)?;
        let paths =
            [location.0.clone(), spelled.into(), location.beside(WAL), location.beside(SHM)];
        let files = paths.into_iter().map(|path| get_file_id(&path).map(|id| (path, id)));
        let files = files.collect::<Result<_, _>>()?;
        let mut watch = Watch { location, lock, files, stamps: 0..=stamp, seen: None };
        watch.verify(db)?;
        Ok(watch)
    }

    /// Marks a transaction that has changed something.
    pub fn stamp(&mut self, db: &Connection) -> Result<()> {
        self.stamps = *self.stamps.start()..=self.stamps.end() + 1;
        db.prepare_cached("UPDATE upkeep SET stamp = ?")?.execute([self.stamps.end()])?;
        Ok(())
    }

    /// Fails while a commit would be lost.
    pub fn verify(&mut self, db: &Connection) -> Result<()> {
        let (file, wal) = (self.location.0.clone(), self.location.beside(WAL));
        ensure!(!self.is_overwritten(), "{file:?} was overwritten while the server was using it");
        if let Some((path, _)) = self.files.iter().find(|file| !is_in_place(file)) {
            // A file that was moved is then whole, and one put in its place is not given our journal.
            let _ = fold_journal(db);
            bail!("{path:?} was deleted, moved or replaced while the server was using it");
        }
        // Another program may empty the journal or add to it at any moment.
        let bytes = || fs::metadata(&wal).map_or(0, |wal| wal.len() as i64);
        let before = bytes();
        let pages: i64 = db.query_row("PRAGMA wal_checkpoint(NOOP)", [], |row| row.get(1))?;
        let page_bytes: i64 = db.query_row("PRAGMA page_size", [], |row| row.get(0))?;
        ensure!(
            pages * page_bytes <= before.max(bytes()),
            "{wal:?} was cut short while the server was using it"
        );
        if !self.lock.is_in_place() {
            self.lock = Lock::take(&self.location)?;
        }
        Ok(())
    }

    /// Keeps the next start from applying our journal to a file that it does not belong to.
    pub fn disown_journal(&mut self) {
        if self.is_overwritten() {
            let _ = fs::rename(self.location.beside(WAL), self.location.beside("-wal.stale"));
        }
    }

    fn is_overwritten(&mut self) -> bool {
        let file =
            fs::metadata(&self.location.0).and_then(|it| Ok((it.len(), it.modified()?))).ok();
        if file == self.seen || !is_in_place(&self.files[0]) {
            return false;
        }
        let read = self.location.peek("immutable=1").and_then(|db| {
            // Between checkpoints the file can be shorter than its header says. This allows it.
            db.pragma_update(None, "writable_schema", true)?;
            db.query_row("SELECT stamp FROM upkeep", [], |row| row.get(0))
        });
        let stamp = match read {
            // The process is out of file descriptors, which says nothing about the file.
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::CannotOpen) => return false,
            read => read.unwrap_or(0),
        };
        let is_ours = self.stamps.contains(&stamp);
        if is_ours {
            (self.stamps, self.seen) = (stamp..=*self.stamps.end(), file);
        }
        !is_ours
    }
}

fn is_in_place((path, id): &(PathBuf, FileId)) -> bool {
    get_file_id(path).is_ok_and(|found| found == *id)
}

/// Moves the journal into the file and empties it, as far as readers allow.
pub fn fold_journal(db: &Connection) -> rusqlite::Result<()> {
    db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
}
