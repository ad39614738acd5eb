//! Saving players, and the engine's exchange with the store.

use super::accounts::job::{Done, Job, Outcome, Owner, Save, Saved};
use super::session::Alarm;
use super::{CloseReason, Engine, SessionId};
use crate::world::{GameObject, Seat, Stats};

const ANSWERS_AT_ONCE: usize = 4;

impl Engine {
    /// The next job for the store. There is no other until [`Self::finish_job`].
    pub fn take_job(&mut self) -> Option<Job> {
        self.store_queue.take_job(self.now.time)
    }

    pub fn finish_job(&mut self, Done { job, outcome }: Done) {
        let askers = job.queries.into_iter().map(|(id, _)| id);
        match outcome {
            Ok(Outcome { answers, lost, unsaved }) => {
                self.store_queue.succeeded();
                log::debug!(
                    "the store committed {} saves and {} queries",
                    job.saves.len(),
                    answers.len()
                );
                if let Some(why) = unsaved.values().next() {
                    let saves = job.saves.into_iter().enumerate();
                    let saves = saves.filter(|(index, _)| unsaved.contains_key(index));
                    self.store_queue.failed(saves.map(|(_, save)| save).collect(), self.now.time);
                    self.telemetry.store_failed(why, unsaved.len(), self.now.time);
                }
                self.answers.extend(askers.zip(answers));
                lost.into_iter().for_each(|lease| self.surrender(lease));
            }
            Err(why) => {
                self.store_queue.failed(job.saves, self.now.time);
                self.telemetry.store_failed(&why, self.store_queue.unsaved(), self.now.time);
                askers.for_each(|id| self.fail_login(id, CloseReason::StoreFailed, &why));
            }
        }
    }

    /// How many players have state that the store has yet to commit.
    pub fn unsaved(&self) -> usize {
        self.store_queue.unsaved()
    }

    /// Acts on a few of the store's answers, so that a rush of logins does not lease up play.
    pub(super) fn deliver_answers(&mut self) {
        for _ in 0..ANSWERS_AT_ONCE {
            let Some((id, answer)) = self.answers.pop_front() else { return };
            self.answer(id, answer);
        }
    }

    pub(super) fn play_as(&mut self, id: SessionId, owner: Owner, saved: Option<Saved>) {
        if let Some(login) = &mut self.sessions[id].login {
            login.playing = Some((owner, saved));
            self.set_alarm(id, Alarm::Save, self.save_period);
        }
    }

    /// The state that a session's player is to enter with.
    pub(super) fn saved_state(&self, id: SessionId) -> Option<Saved> {
        self.sessions[id].login.as_ref()?.playing.as_ref()?.1.clone()
    }

    /// Has a player's state saved, if it has an owner and has changed.
    pub(super) fn save(&mut self, id: SessionId, seat: Seat, player: &GameObject) {
        let Some(login) = &mut self.sessions[id].login else { return };
        let (Some(account), Some((owner, last))) = (&login.account, &mut login.playing) else {
            return;
        };
        let Stats { level, exp, hp, .. } = player.stats;
        let position = seat
            .in_default_game
            .then_some(player.pose.position)
            .or(last.as_ref().and_then(|last| last.position));
        let state = Saved { level, exp, hp, position, blob: player.blob.clone() };
        if last.as_ref() != Some(&state) {
            *last = Some(state.clone());
            self.store_queue.save(Save { owner: *owner, lease: account.lease.clone(), state });
        }
    }

    pub(super) fn save_periodically(&mut self, id: SessionId) {
        if let (Some(seat), Some(player)) = (self.sessions[id].seat, self.player(id).cloned()) {
            self.save(id, seat, &player);
        }
        self.set_alarm(id, Alarm::Save, self.save_period);
    }
}
