//! Logging in, and characters. The connection says who is acting; a request never does.

pub mod job;
pub mod queue;

use crate::engine::accounts::job::{
    Account, AccountKey, AccountKind, Answer, Lease, Owner, Query, Record, Saved,
};
use crate::engine::cluster::directory::NODE_LEASE;
use crate::engine::seating::Persona;
use crate::engine::session::Alarm;
use crate::engine::session::admission::Attempt;
use crate::engine::{CloseReason, Engine, SessionId};
use crate::wire::{Character, Device, Reply, Request};
use crate::world::{ErrorCode, Motion, Refusal, Time};
use std::time::Duration;

/// How long a device's connection must have been silent before another may take its place. Device
/// ids are public, so a claim alone proves nothing.
const DEVICE_SILENCE: Duration = Duration::from_secs(3);

/// How often to ask again for an account that another node holds. After a lease's time, that node
/// is alive and has not let go.
const CLAIM_RETRY: Duration = Duration::from_millis(100);
const CLAIM_PATIENCE: Duration = NODE_LEASE.saturating_add(Duration::from_millis(300));

const DEVICE_IS_PLAYING: Refusal = ErrorCode::Invalid.because("that device is already playing");

const MAX_NAME_CHARS: usize = 32;

/// A session that has claimed an account.
pub struct Login {
    pub key: AccountKey,
    /// `None` until the store has answered.
    pub account: Option<Account>,
    since: Time,
    /// Whether a new account was counted against its address, in case it is one.
    counted: bool,
    /// What it plays as, and the state of that which was last saved.
    pub playing: Option<(Owner, Option<Saved>)>,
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
        if self.online.get(&key).is_some_and(|&holder| self.is_a_live_device(holder)) {
            return Err(DEVICE_IS_PLAYING);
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
            Some(account) => {
                self.ask(id, Query::CreateCharacter { lease: account.lease.clone(), name })
            }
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

    pub(super) fn log_out(&mut self, id: SessionId) {
        let session = &mut self.sessions[id];
        if session.backlog.take().is_some() {
            self.store_queue.withdraw(id);
        }
        if let Some(login) = session.login.take() {
            self.online.remove(&login.key);
            login.account.into_iter().for_each(|account| self.store_queue.release(account.lease));
        }
    }

    /// Lets go of an account that another node wants or has taken, as for a second login here.
    pub(super) fn surrender(&mut self, lease: Lease) {
        let Some(&holder) = self.online.get(&lease.key) else {
            return self.store_queue.release(lease);
        };
        // One that is still logging in is asked again.
        if self.account(holder).is_some_and(|account| account.lease == lease)
            && !self.is_a_live_device(holder)
        {
            self.close(holder, CloseReason::Replaced);
        }
    }

    fn is_a_live_device(&self, id: SessionId) -> bool {
        let session = &self.sessions[id];
        session.login.as_ref().is_some_and(|login| login.key.kind == AccountKind::Device)
            && self.now.time - session.last_heard < DEVICE_SILENCE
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
        let (account, since, playing) = (None, self.now.time, None);
        session.login = Some(Box::new(Login { key, account, since, counted, playing }));
        self.ask_for_account(id);
    }

    pub(super) fn ask_for_account(&mut self, id: SessionId) {
        let Some(login) = &self.sessions[id].login else { return };
        let by_force = self.now.time - login.since > CLAIM_PATIENCE;
        if by_force && login.key.kind == AccountKind::Device {
            self.log_out(id);
            self.awaited.set(id, self.now.time);
            self.reply(id, Reply::Refused(0, DEVICE_IS_PLAYING));
        } else {
            self.ask(
                id,
                Query::Login { key: login.key.clone(), may_create: login.counted, by_force },
            );
        }
    }

    fn ask(&mut self, id: SessionId, query: Query) {
        self.store_queue.ask(id, query);
        self.sessions[id].backlog.get_or_insert_default();
        self.set_alarm(id, Alarm::Store, self.limits.store_timeout);
    }

    pub(super) fn answer(&mut self, id: SessionId, answer: Answer) {
        let Some(backlog) = self.sessions.open_mut(id).and_then(|session| session.backlog.take())
        else {
            return;
        };
        self.alarms.cancel((id, Alarm::Store));
        match answer {
            Answer::Login(Some(account)) => self.logged_in(id, account),
            Answer::Held => {
                self.sessions[id].backlog = Some(backlog);
                return self.set_alarm(id, Alarm::Claim, CLAIM_RETRY);
            }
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
            Answer::Failed(why) => self.fail_login(id, CloseReason::StoreFailed, &why),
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
