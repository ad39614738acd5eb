//! `C_Hello`: checking its token, and resuming the place of a connection that dropped.

use super::accounts::job::{AccountKey, AccountKind};
use super::session::{Alarm, Link};
use super::{CloseReason, Engine, SessionId};
use crate::wire::{Hello, Reply};
use crate::world::{ErrorCode, Refusal};
use rand::RngExt;

impl Engine {
    /// A client has only one hello, so one that is refused ends the session.
    pub(super) fn hello(&mut self, id: SessionId, packet: u16, hello: Result<Hello, Refusal>) {
        self.leave(id);
        self.awaited.cancel(id);
        self.alarms.cancel((id, Alarm::Entry));
        let checked = hello.and_then(|hello| Ok((self.account_of(&hello)?, hello)));
        let (account, Hello { name, resumable, resume_token, .. }) = match checked {
            Ok(checked) => checked,
            Err(refusal) => {
                self.reply(id, Reply::Refused(packet, refusal));
                return self.close_because(id, CloseReason::LoginRefused, Some(&refusal.message));
            }
        };
        self.sessions[id].persona.name = name;
        if resumable {
            let token = hex::encode(self.secrets.random::<[u8; 16]>());
            self.resumable.insert(token.clone(), id);
            self.sessions[id].resume_token = token;
        }
        let is_same_account = |old: &&SessionId| {
            self.sessions[**old].login.as_ref().map(|login| &login.key) == account.as_ref()
        };
        match (self.resumable.get(&resume_token).filter(is_same_account), account.clone()) {
            (Some(&old), _) if self.sessions[old].seat.is_some() => self.resume(id, old),
            (_, Some(account)) => self.claim(id, account),
            (_, None) => self.welcome(id, false),
        }
    }

    pub(super) fn welcome(&mut self, id: SessionId, resumed: bool) {
        let resume_token = self.sessions[id].resume_token.clone();
        self.reply(id, Reply::Hello { resume_token: &resume_token, resumed });
    }

    /// Lets a session outlive its connection, if it asked to and has a place to keep.
    pub(super) fn park(&mut self, id: SessionId, reason: CloseReason) -> bool {
        let may_return = reason.is_a_drop() && !self.is_draining();
        let session = &mut self.sessions[id];
        let Some(seat) = session.seat.filter(|_| may_return && !session.resume_token.is_empty())
        else {
            return false;
        };
        if session.link == Link::Up {
            session.link = Link::Closing(reason);
            self.telemetry.parked(session, reason, self.now.time);
            self.world.rebind(seat, None, self.now.time, &mut self.output);
            self.unfinished.cancel(id);
            self.alarms.cancel((id, Alarm::Message));
            self.output.leave(id);
            self.output.finish(id);
            self.set_alarm(id, Alarm::Resume, self.limits.resume_timeout);
        }
        true
    }

    fn account_of(&self, hello: &Hello) -> Result<Option<AccountKey>, Refusal> {
        if hello.name.len() > self.limits.max_name_bytes {
            return Err(ErrorCode::Invalid.because("the name is over limits.max_name_bytes"));
        }
        let Some(verifier) = &self.verifier else { return Ok(None) };
        let name = verifier
            .subject(&hello.token, self.now.unix_ms)
            .map_err(|why| ErrorCode::BadToken.because(why))?;
        if name.is_empty() || name.len() > self.limits.max_name_bytes {
            return Err(ErrorCode::BadToken
                .because("the token's subject is empty or over limits.max_name_bytes"));
        }
        Ok(Some(AccountKey { kind: AccountKind::Subject, name }))
    }

    /// Moves all that `old` holds to `id`. The room sees no leave.
    fn resume(&mut self, id: SessionId, old: SessionId) {
        let now = self.now.time;
        let (Some(seat), login) = (self.sessions[old].seat.take(), self.sessions[old].login.take())
        else {
            return;
        };
        self.world.rebind(seat, None, now, &mut self.output);
        self.output.leave(old);
        self.close(old, CloseReason::Replaced);

        if let Some(login) = &login {
            self.online.insert(login.key.clone(), id);
            self.set_alarm(id, Alarm::Save, self.save_period);
        }
        self.welcome(id, true);
        let session = &mut self.sessions[id];
        (session.seat, session.login) = (Some(seat), login);
        self.output.join(id, seat.room, &*session.codec);
        self.world.rebind(seat, Some(id.into()), now, &mut self.output);
    }
}
