//! Saved players. A store may block, so it has a thread of its own: a [`Job`] goes in by a channel,
//! and a [`Done`] comes back.

mod schema;
mod sqlite;
#[cfg(test)]
mod tests;

pub use sqlite::Sqlite;

use crate::engine::job::{Done, Job};
use crate::platform;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{io, thread};

/// The loop's ends of the channels to the store's thread.
pub struct StoreThread {
    jobs: SyncSender<Job>,
    done: Receiver<Done>,
    thread: thread::JoinHandle<()>,
}

impl StoreThread {
    /// `wake` is called whenever a job is done.
    pub fn start(mut store: Sqlite, wake: impl Fn() + Send + 'static) -> io::Result<StoreThread> {
        // The engine has one job under way at a time, so neither channel is ever waited for.
        let ((jobs, inbox), (outbox, done)) = (mpsc::sync_channel(1), mpsc::sync_channel(1));
        let thread = thread::Builder::new().name("store".into()).spawn(move || {
            platform::give_way();
            while inbox.recv().is_ok_and(|job| outbox.send(store.run(job)).is_ok()) {
                wake();
            }
        })?;
        Ok(StoreThread { jobs, done, thread })
    }

    pub fn submit(&self, job: Job) -> io::Result<()> {
        self.jobs.try_send(job).map_err(|_| io::Error::other("the store's thread has died"))
    }

    pub fn poll(&self) -> Option<Done> {
        self.done.try_recv().ok()
    }

    /// Waits for the store to close, which folds its journal into its one file.
    pub fn close(self) {
        drop(self.jobs);
        let _ = self.thread.join();
    }
}
