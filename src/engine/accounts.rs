//! Logging in, characters, and saving. The connection says who is acting; a request never does.

use super::admission::Attempt;
use super::job::{
    Account, AccountKey, AccountKind, Answer, Done, Job, Owner, Query, Record, Saved,
};
use super::seating::Persona;
use super::session::Alarm;
use super::{CloseReason, Engine, SessionId};
use crate::wire::{Character, Device, Reply, Request};
use crate::world::{ErrorCode, GameObject, Motion, Refusal, Seat, Stats};
use std::time::Duration;

/// How long a device's connection must have been silent before another may take its place. Device
/// ids are public, so a claim alone proves nothing.
const DEVICE_SILENCE: Duration = Duration::from_secs(3);

const ANSWERS_AT_ONCE: usize = 4;

const MAX_NAME_CHARS: usize = 32;

/// A session that has claimed an account.
pub struct Login {
    pub key: AccountKey,
    /// `None` until the store has answered.
    account: Option<Account>,
    /// Whether a new account was counted against its address, in case it is one.
    counted: bool,
    /// What it plays as, and the state of that which was last saved.
    playing: Option<(Owner, Option<Saved>)>,
}

impl Engine {
    pub(super) fn log_in(&mut self, id: SessionId, name: String) -> Result<(), Refusal> {
        self.expect_no_login(id)?;
        if name.is_empty() || name.len() > self.limits.max_name_bytes {
            self.fail_login(
                id,
                CloseReason::LoginRefused,
                "its id is empty or over limits.max_name_bytes",
            );
        } else if self.verifier.is_some() {
            self.fail_login(
                id,
                CloseReason::LoginRefused,
                "this server takes only C_Hello with a token",
            );
        } else {
            self.claim(id, AccountKey { kind: AccountKind::Login, name });
        }
        Ok(())
    }

    pub(super) fn init(&mut self, id: SessionId, device: Device) -> Result<(), Refusal> {
        self.expect_no_login(id)?;
        let key = AccountKey { kind: AccountKind::Device, name: device.id.clone() };
        let is_alive =
            |holder: &SessionId| self.now.time - self.sessions[*holder].last_heard < DEVICE_SILENCE;
        if self.online.get(&key).is_some_and(is_alive) {
            return Err(ErrorCode::Invalid.because("that device is already playing"));
        }
        let motion = Some(Box::new(Motion::new(device.speed, device.latency)));
        self.sessions[id].persona = Persona { name: device.id, skin: Some(device.skin), motion };
        self.claim(id, key);
        Ok(())
    }

    pub(super) fn create_character(&mut self, id: SessionId, name: String) {
        let is_valid = (1..=MAX_NAME_CHARS).contains(&name.chars().count())
            && !name.contains(char::is_control);
        let account = self
            .account(id)
            .filter(|account| account.characters.len() < self.limits.max_characters);
        match account.filter(|_| is_valid) {
            Some(account) => self.ask(id, Query::CreateCharacter { account: account.own.id, name }),
            None => self.refuse_character(id),
        }
    }

    pub(super) fn enter_as_character(&mut self, id: SessionId, name: &str) -> Result<(), Refusal> {
        let own = self
            .account(id)
            .and_then(|account| account.characters.iter().find(|character| character.name == name));
        let character =
            own.cloned().ok_or(ErrorCode::Invalid.because("the account has no such character"))?;
        if self.sessions[id].seat.is_some() {
            return Err(ErrorCode::Invalid.because("the client is already playing"));
        }
        self.play_as(id, Owner::Character(character.id), character.saved);
        self.sessions[id].persona.name = character.name;
        self.enter_or_close(id);
        Ok(())
    }

    /// The state that a session's player is to enter with.
    pub(super) fn saved_state(&self, id: SessionId) -> Option<Saved> {
        self.sessions[id].login.as_ref()?.playing.as_ref()?.1.clone()
    }

    /// Has a player's state saved, if it has an owner and has changed.
    pub(super) fn save(&mut self, id: SessionId, seat: Seat, player: &GameObject) {
        let playing = self.sessions[id].login.as_mut().and_then(|login| login.playing.as_mut());
        let Some((owner, last)) = playing else { return };
        let Stats { level, exp, hp, .. } = player.stats;
        let position = seat
            .in_default_game
            .then_some(player.pose.position)
            .or(last.as_ref().and_then(|last| last.position));
        let state = Saved { level, exp, hp, position, blob: player.blob.clone() };
        if last.as_ref() != Some(&state) {
            self.errands.save(*owner, last.insert(state).clone());
        }
    }

    pub(super) fn save_periodically(&mut self, id: SessionId) {
        if let (Some(seat), Some(player)) = (self.sessions[id].seat, self.player(id).cloned()) {
            self.save(id, seat, &player);
        }
        self.set_alarm(id, Alarm::Save, self.save_period);
    }

    pub(super) fn log_out(&mut self, id: SessionId) {
        let session = &mut self.sessions[id];
        if session.backlog.take().is_some() {
            self.errands.withdraw(id);
        }
        if let Some(login) = session.login.take() {
            self.online.remove(&login.key);
        }
    }

    /// The next job for the store. There is no other until [`Self::finish_job`].
    pub fn take_job(&mut self) -> Option<Job> {
        self.errands.take_job(self.now.time)
    }

    pub fn finish_job(&mut self, Done { job, answers }: Done) {
        let askers = job.queries.into_iter().map(|(id, _)| id);
        match answers {
            Ok(answers) => {
                self.errands.succeeded();
                log::debug!(
                    "the store committed {} saves and {} queries",
                    job.saves.len(),
                    answers.len()
                );
                self.answers.extend(askers.zip(answers));
            }
            Err(why) => {
                self.errands.failed(job.saves, self.now.time);
                self.journal.store_failed(&why, self.errands.unsaved(), self.now.time);
                askers.for_each(|id| self.fail_login(id, CloseReason::StoreFailed, &why));
            }
        }
    }

    /// Acts on a few of the store's answers, so that a rush of logins does not hold up play.
    pub(super) fn deliver_answers(&mut self) {
        for _ in 0..ANSWERS_AT_ONCE {
            let Some((id, answer)) = self.answers.pop_front() else { return };
            self.answer(id, answer);
        }
    }

    /// How many players have state that the store has yet to commit.
    pub fn unsaved(&self) -> usize {
        self.errands.unsaved()
    }

    /// Existing clients carry on after a failed login, so it ends the session.
    pub(super) fn fail_login(&mut self, id: SessionId, reason: CloseReason, why: &str) {
        let Some(session) = self.sessions.open_mut(id) else { return };
        if session.login.as_ref().is_none_or(|login| login.account.is_none()) {
            self.reply(id, Reply::LoggedIn(None));
        }
        self.close_because(id, reason, Some(&why));
    }

    fn account(&self, id: SessionId) -> Option<&Account> {
        self.sessions[id].login.as_ref()?.account.as_ref()
    }

    fn expect_no_login(&self, id: SessionId) -> Result<(), Refusal> {
        match self.sessions[id].login {
            Some(_) => Err(ErrorCode::Invalid.because("the client has already logged in")),
            None => Ok(()),
        }
    }

    /// Closes any other holder of the account first, so that its last save precedes this login.
    pub(super) fn claim(&mut self, id: SessionId, key: AccountKey) {
        if let Some(&holder) = self.online.get(&key) {
            self.close(holder, CloseReason::Replaced);
        }
        self.online.insert(key.clone(), id);
        self.awaited.cancel(id);
        let session = &mut self.sessions[id];
        let counted = self.admission.attempt(session.peer.ip(), Attempt::NewAccount, self.now.time);
        session.login =
            Some(Box::new(Login { key: key.clone(), account: None, counted, playing: None }));
        self.ask(id, Query::Login { key, may_create: counted });
    }

    fn ask(&mut self, id: SessionId, query: Query) {
        self.errands.ask(id, query);
        self.sessions[id].backlog = Some(Vec::new());
        self.set_alarm(id, Alarm::Store, self.limits.store_timeout);
    }

    fn answer(&mut self, id: SessionId, answer: Answer) {
        let Some(backlog) = self.sessions.open_mut(id).and_then(|session| session.backlog.take())
        else {
            return;
        };
        self.alarms.cancel((id, Alarm::Store));
        match answer {
            Answer::Login(Some(account)) => self.logged_in(id, account),
            Answer::Login(None) => {
                self.fail_login(
                    id,
                    CloseReason::LoginRefused,
                    "its address has made too many accounts (limits.attempts_per_min)",
                );
            }
            Answer::Created(Some(record)) => {
                self.reply(id, Reply::Created(Some(&self.character(&record))));
                if let Some(account) =
                    self.sessions[id].login.as_mut().and_then(|login| login.account.as_mut())
                {
                    account.characters.push(record);
                }
            }
            Answer::Created(None) => self.refuse_character(id),
        }
        backlog
            .into_iter()
            .for_each(|(packet, request): (u16, Request)| self.handle(id, packet, request));
    }

    fn logged_in(&mut self, id: SessionId, account: Account) {
        let characters: Vec<_> =
            account.characters.iter().map(|record| self.character(record)).collect();
        let (own, session) = (account.own.clone(), &mut self.sessions[id]);
        let Some(login) = &mut session.login else { return };
        if login.counted && !account.is_new {
            self.admission.forgive(session.peer.ip(), Attempt::NewAccount);
        }
        login.account = Some(account);
        let kind = login.key.kind;
        self.start_pings(id);
        match kind {
            AccountKind::Login => self.reply(id, Reply::LoggedIn(Some(&characters))),
            AccountKind::Subject => {
                self.play_as(id, Owner::Account(own.id), own.saved);
                self.welcome(id, false);
            }
            AccountKind::Device => {
                self.play_as(id, Owner::Account(own.id), own.saved);
                self.enter_or_close(id);
                if let Some(player) = self.player(id).cloned() {
                    self.reply(id, Reply::Initialized(&player));
                }
            }
        }
    }

    fn play_as(&mut self, id: SessionId, owner: Owner, saved: Option<Saved>) {
        if let Some(login) = &mut self.sessions[id].login {
            login.playing = Some((owner, saved));
            self.set_alarm(id, Alarm::Save, self.save_period);
        }
    }

    fn character(&self, Record { id, name, saved }: &Record) -> Character {
        let levels = self.world.levels();
        let stats = saved
            .as_ref()
            .map_or(levels.novice(), |saved| levels.restore(saved.level, saved.exp, saved.hp));
        Character { id: *id, name: name.clone(), stats }
    }

    /// Existing clients ask again at once, for ever.
    fn refuse_character(&mut self, id: SessionId) {
        self.reply(id, Reply::Created(None));
        self.sessions[id].refused_characters += 1;
        if self.sessions[id].refused_characters >= self.limits.max_refused_characters {
            self.close(id, CloseReason::CharactersRefused);
        }
    }
}
