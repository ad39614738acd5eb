//! The tokens with which sessions may be resumed.
//!
//! Each `S_Hello` has a new one, and any `S_Hello` can be lost. So a session's earlier tokens hold
//! until its client shows, by sending another frame, that it has read the newest.

use super::SessionId;
use rand::RngExt;
use rand::rngs::StdRng;
use rustc_hash::FxHashMap;
use std::collections::HashMap;

/// How many earlier tokens a session keeps, the one that it was last resumed with among them.
const MAX_EARLIER: usize = 4;

pub struct ResumeTokens {
    /// Never the game's own generator, whose draws players see.
    secrets: StdRng,
    sessions: HashMap<String, SessionId>,
    newest: FxHashMap<SessionId, String>,
    /// Only sessions that were just resumed have these.
    earlier: FxHashMap<SessionId, Earlier>,
}

struct Earlier {
    /// Oldest first.
    tokens: Vec<String>,
    /// How much of the session's output comes before the end of its `S_Hello`.
    hello_end: u64,
}

impl ResumeTokens {
    pub fn new(secrets: StdRng) -> ResumeTokens {
        let (sessions, newest, earlier) = Default::default();
        ResumeTokens { secrets, sessions, newest, earlier }
    }

    pub fn issue(&mut self, id: SessionId) {
        let token = hex::encode(self.secrets.random::<[u8; 16]>());
        self.sessions.insert(token.clone(), id);
        self.newest.insert(id, token);
    }

    pub fn newest(&self, id: SessionId) -> Option<&str> {
        self.newest.get(&id).map(String::as_str)
    }

    pub fn find(&self, token: &str) -> Option<SessionId> {
        self.sessions.get(token).copied()
    }

    /// Has the tokens of `old` name `new`, which has resumed it with the one that is `used`.
    pub fn hand_over(&mut self, old: SessionId, new: SessionId, used: &str, hello_end: u64) {
        let mut tokens = self.revoke(old);
        tokens.sort_by_key(|token| token == used);
        tokens.drain(..tokens.len().saturating_sub(MAX_EARLIER));
        self.sessions.extend(tokens.iter().map(|token| (token.clone(), new)));
        self.earlier.insert(new, Earlier { tokens, hello_end });
    }

    /// Notes a frame from a session, `written` bytes of whose output have left by now.
    pub fn confirm(&mut self, id: SessionId, written: impl FnOnce() -> u64) {
        if self.earlier.get(&id).is_some_and(|earlier| earlier.hello_end <= written()) {
            self.revoke_earlier(id);
        }
    }

    /// Returns all the tokens that a session had, oldest first.
    pub(super) fn revoke(&mut self, id: SessionId) -> Vec<String> {
        let mut tokens = self.revoke_earlier(id);
        tokens.extend(self.newest.remove(&id).inspect(|token| _ = self.sessions.remove(token)));
        tokens
    }

    /// The session of each token that holds.
    pub fn holders(&self) -> impl Iterator<Item = SessionId> {
        self.sessions.values().copied()
    }

    pub(super) fn shrink(&mut self) {
        self.sessions.shrink_to_fit();
        self.newest.shrink_to_fit();
        self.earlier.shrink_to_fit();
    }

    fn revoke_earlier(&mut self, id: SessionId) -> Vec<String> {
        let tokens = self.earlier.remove(&id).map(|earlier| earlier.tokens).unwrap_or_default();
        tokens.iter().for_each(|token| _ = self.sessions.remove(token));
        tokens
    }
}
