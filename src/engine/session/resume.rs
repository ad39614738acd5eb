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
    tokens: FxHashMap<SessionId, Tokens>,
}

#[derive(Default)]
struct Tokens {
    newest: Option<String>,
    /// Oldest first.
    earlier: Vec<String>,
    /// How much of the session's output must have been written before it can know the newest.
    hello_end: u64,
}

impl ResumeTokens {
    pub fn new(secrets: StdRng) -> ResumeTokens {
        ResumeTokens { secrets, sessions: HashMap::new(), tokens: FxHashMap::default() }
    }

    pub fn issue(&mut self, id: SessionId) {
        let token = hex::encode(self.secrets.random::<[u8; 16]>());
        self.sessions.insert(token.clone(), id);
        self.tokens.entry(id).or_default().newest = Some(token);
    }

    pub fn newest(&self, id: SessionId) -> Option<&str> {
        self.tokens.get(&id)?.newest.as_deref()
    }

    pub fn find(&self, token: &str) -> Option<SessionId> {
        self.sessions.get(token).copied()
    }

    /// Has the tokens of `old` name `new`, which has resumed it with the one that is `used`.
    pub fn hand_over(&mut self, old: SessionId, new: SessionId, used: &str, hello_end: u64) {
        let mut earlier = self.revoke(old);
        earlier.sort_by_key(|token| token == used);
        earlier.drain(..earlier.len().saturating_sub(MAX_EARLIER));
        self.sessions.extend(earlier.iter().map(|token| (token.clone(), new)));
        let tokens = self.tokens.entry(new).or_default();
        (tokens.earlier, tokens.hello_end) = (earlier, hello_end);
    }

    /// Notes a frame from a session, `written` bytes of whose output have left by now.
    pub fn confirm(&mut self, id: SessionId, written: impl FnOnce() -> u64) {
        if let Some(Tokens { earlier, hello_end, .. }) = self.tokens.get_mut(&id)
            && !earlier.is_empty()
            && *hello_end <= written()
        {
            earlier.drain(..).for_each(|token| _ = self.sessions.remove(&token));
        }
    }

    /// Returns all the tokens that a session had, oldest first.
    pub(super) fn revoke(&mut self, id: SessionId) -> Vec<String> {
        let Tokens { earlier: mut all, newest, .. } = self.tokens.remove(&id).unwrap_or_default();
        all.extend(newest);
        all.iter().for_each(|token| _ = self.sessions.remove(token));
        all
    }

    /// The session of each token that holds.
    pub fn holders(&self) -> impl Iterator<Item = SessionId> {
        self.sessions.values().copied()
    }

    pub(super) fn shrink(&mut self) {
        self.sessions.shrink_to_fit();
        self.tokens.shrink_to_fit();
    }
}
