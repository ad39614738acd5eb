//! What waits for the store: the newest save of each player, and each session's one query.

use super::SessionId;
use super::job::{Job, Owner, Query, Saved};
use crate::world::Time;
use std::collections::BTreeMap;
use std::time::Duration;

const RETRY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Errands {
    saves: BTreeMap<Owner, Saved>,
    queries: Vec<(SessionId, Query)>,
    /// The number of saves in the job that is under way, if one is.
    under_way: Option<usize>,
    /// When to try saves again, after a failure.
    retry_at: Time,
    /// When the store was first given what it has not yet done.
    behind_since: Option<Time>,
}

impl Errands {
    pub fn save(&mut self, owner: Owner, state: Saved) {
        self.saves.insert(owner, state);
    }

    pub fn ask(&mut self, session: SessionId, query: Query) {
        self.queries.push((session, query));
    }

    pub fn withdraw(&mut self, session: SessionId) {
        self.queries.retain(|&(asker, _)| asker != session);
    }

    pub fn lag(&self, now: Time) -> Duration {
        self.behind_since.map_or(Duration::ZERO, |since| now - since)
    }

    pub fn unsaved(&self) -> usize {
        self.saves.len() + self.under_way.unwrap_or(0)
    }

    /// When [`Self::take_job`] next has one.
    pub fn next_deadline(&self) -> Option<Time> {
        match (self.under_way, self.queries.is_empty(), self.saves.is_empty()) {
            (Some(_), ..) | (None, true, true) => None,
            (None, true, false) => Some(self.retry_at),
            (None, false, _) => Some(Time::START),
        }
    }

    pub fn take_job(&mut self, now: Time) -> Option<Job> {
        self.next_deadline().filter(|&at| at <= now)?;
        self.under_way = Some(self.saves.len());
        self.behind_since.get_or_insert(now);
        let saves = std::mem::take(&mut self.saves).into_iter().collect();
        Some(Job { saves, queries: std::mem::take(&mut self.queries) })
    }

    pub fn succeeded(&mut self) {
        (self.under_way, self.behind_since) = (None, None);
    }

    /// Keeps the saves of a job that failed, but for those that newer ones have replaced.
    pub fn failed(&mut self, saves: Vec<(Owner, Saved)>, now: Time) {
        (self.under_way, self.retry_at) = (None, now + RETRY);
        self.behind_since.take_if(|_| saves.is_empty());
        for (owner, state) in saves {
            self.saves.entry(owner).or_insert(state);
        }
    }
}
