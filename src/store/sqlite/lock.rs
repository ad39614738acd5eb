//! One server to a file. The lock is on a file of its own, so that it is in no reader's way even
//! where locks are mandatory. The system lets go of it however the process ends.

use super::location::{LOCK, Location};
use anyhow::{Context, Result, bail};
use file_id::{FileId, get_file_id};
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

/// `madang check` has the lock for an instant, and so may a server that was just killed.
const TRIES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(20);

pub const IN_USE: &str =
    "another server is using it; to share players between servers, use --redis";

pub struct Lock {
    _file: File,
    path: PathBuf,
    id: FileId,
}

impl Lock {
    pub fn take(location: &Location) -> Result<Lock> {
        let path = location.beside(LOCK);
        for _ in 0..TRIES {
            let open = || {
                let made = File::options().append(true).read(true).create(true).open(&path);
                // One that another user's server has left can still be locked.
                let file = made.or_else(|error| File::open(&path).map_err(|_| error));
                file.with_context(|| format!("cannot write to {path:?}"))
            };
            // A server that is stopping deletes it, so it must be the same before and after.
            open()?;
            let (before, file) = (get_file_id(&path).ok(), open()?);
            match (file.try_lock(), get_file_id(&path)) {
                (Ok(()), Ok(id)) if Some(id) == before => {
                    return Ok(Lock { _file: file, path, id });
                }
                (Ok(()) | Err(TryLockError::WouldBlock), _) => thread::sleep(PAUSE),
                (Err(error), _) => return Err(error).context(format!("cannot lock {path:?}")),
            }
        }
        bail!(IN_USE)
    }

    /// Whether a server has it. This makes no file.
    pub fn is_taken(location: &Location) -> Result<bool> {
        let path = location.beside(LOCK);
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            opened => opened.with_context(|| format!("cannot read {path:?}"))?,
        };
        match file.try_lock_shared() {
            Err(TryLockError::WouldBlock) => Ok(true),
            locked => locked.map(|()| false).with_context(|| format!("cannot lock {path:?}")),
        }
    }

    /// Whether another server would come upon it.
    pub fn is_in_place(&self) -> bool {
        get_file_id(&self.path).is_ok_and(|id| id == self.id)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_in_place() {
            // One that stays does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}
