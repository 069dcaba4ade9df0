//! Checks access tokens without calling anyone.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use croupier_api::accounts::v1::{PollAccessResponse, Revocation, VerifyingKey};
use croupier_game::PlayerId;
use parking_lot::RwLock;
use quick_cache::sync::Cache;
use ring::digest::{SHA256, SHA256_OUTPUT_LEN, digest};
use tokio::sync::{Notify, watch};

use super::revocations::Revocations;
use super::{AuthError, Caller, token};
use crate::{InternalChannel, clock};

const MAX_TOKEN_BYTES: usize = 2048;
const CACHED_TOKENS: usize = 50_000;
/// After this long without news, an unknown key may be one that we have missed.
const KEYS_STALE_AFTER: Duration = Duration::from_secs(20);
/// After this long without news, the accounts service may be down.
const OUT_OF_TOUCH_AFTER: Duration = Duration::from_secs(2);
/// How long a call with an unknown key waits for news of it.
const NEWS_TIMEOUT: Duration = Duration::from_secs(1);

/// Verifies access tokens against the keys and revocations that it has been told of.
/// Clones share them.
#[derive(Clone)]
pub struct Verifier(pub(super) Arc<Shared>);

pub(super) struct Shared {
    state: RwLock<State>,
    /// By the SHA-256 of the token, which is a tenth of its size.
    verified: Cache<[u8; SHA256_OUTPUT_LEN], Caller>,
    revoked: watch::Sender<()>,
    evictions: watch::Sender<Vec<PlayerId>>,
    /// When the feed's last finished poll began; `None` without a feed.
    pub polled: watch::Sender<Option<Instant>>,
    /// Asks the feed to poll early.
    pub news_wanted: Notify,
    /// Where named keys are looked up; empty without a feed.
    pub accounts: OnceLock<InternalChannel>,
}

#[derive(Default)]
struct State {
    keys: Vec<VerifyingKey>,
    updated: Option<Instant>,
    revocations: Revocations,
}

impl Default for Verifier {
    /// A verifier that knows no keys yet.
    fn default() -> Self {
        Self(Arc::new(Shared {
            state: RwLock::default(),
            verified: Cache::new(CACHED_TOKENS),
            revoked: watch::Sender::default(),
            evictions: watch::Sender::default(),
            polled: watch::Sender::default(),
            news_wanted: Notify::new(),
            accounts: OnceLock::new(),
        }))
    }
}

impl Verifier {
    /// The caller that `token` stands for, if it is good now.
    pub fn verify(&self, token: &str) -> Result<Caller, AuthError> {
        if token.len() > MAX_TOKEN_BYTES {
            return Err(AuthError::Invalid);
        }
        let mut hash = [0; SHA256_OUTPUT_LEN];
        hash.copy_from_slice(digest(&SHA256, token.as_bytes()).as_ref());
        let caller = match self.0.verified.get(&hash) {
            Some(caller) => caller,
            None => {
                // The lock is held until the token is cached, lest it outlive a withdrawn key.
                let state = self.0.state.read();
                let caller = token::open(token, |id| state.key(id))?;
                self.0.verified.insert(hash, caller.clone());
                caller
            }
        };
        self.check(&caller).map(|()| caller)
    }

    /// [`Self::verify`], but a key that is not known is first asked after. One that replaces
    /// withdrawn keys signs from the moment that it is made, before any feed has told of it.
    pub(crate) async fn verify_with_news(&self, token: &str) -> Result<Caller, AuthError> {
        let verdict = self.verify(token);
        if verdict != Err(AuthError::Invalid) || token.len() > MAX_TOKEN_BYTES {
            return verdict;
        }
        if token::key_id(token).is_some_and(|id| !self.knows_key(&id)) {
            let asked = Instant::now();
            self.0.news_wanted.notify_one();
            let mut polled = self.0.polled.subscribe();
            let news = polled.wait_for(|began| began.is_none_or(|began| began >= asked));
            drop(tokio::time::timeout(NEWS_TIMEOUT, news).await);
        }
        self.verify(token)
    }

    /// Takes in news from the accounts service.
    pub fn update(&self, news: PollAccessResponse) {
        let mut state = self.0.state.write();
        if state.keys.iter().any(|key| !news.keys.contains(key)) {
            self.0.verified.clear();
            self.0.revoked.send_replace(());
        }
        state.keys = news.keys;
        state.updated = Some(Instant::now());
        drop(state);
        self.revoke(news.revocations);
        let evicted: Vec<_> = news
            .evicted_player_ids
            .iter()
            .filter_map(|id| id.parse().ok())
            .collect();
        self.0.evictions.send_if_modified(|players| {
            *players = evicted;
            !players.is_empty()
        });
    }

    /// The keys that tokens are checked against.
    pub fn keys(&self) -> Vec<VerifyingKey> {
        self.0.state.read().keys.clone()
    }

    /// Refuses some tokens from now on, and ends their streams.
    pub fn revoke(&self, revocations: Vec<Revocation>) {
        if revocations.is_empty() {
            return;
        }
        let mut state = self.0.state.write();
        state.revocations.forget_expired(clock::now());
        for revocation in revocations {
            state.revocations.insert(revocation);
        }
        self.0.revoked.send_replace(());
    }

    /// The banned or deleted players who still have chips at a table. It reads as changed at every
    /// poll that finds some, so an eviction that failed is tried again.
    pub fn evictions(&self) -> watch::Receiver<Vec<PlayerId>> {
        self.0.evictions.subscribe()
    }

    /// Resolves when `caller`'s token expires or is revoked, or the key that signed it is withdrawn.
    pub(crate) async fn lapsed(&self, caller: &Caller, key_id: &str) -> AuthError {
        let mut revoked = self.0.revoked.subscribe();
        loop {
            if let Err(lapse) = self.check(caller) {
                return lapse;
            }
            if !self.knows_key(key_id) {
                return AuthError::Invalid;
            }
            let left = caller.expires_at.since(clock::now());
            let _check_either_way = tokio::time::timeout(left, revoked.changed()).await;
        }
    }

    /// Whether the accounts service has answered lately, and so could refresh a session.
    pub(crate) fn is_in_touch(&self) -> bool {
        let updated = self.0.state.read().updated;
        updated.is_some_and(|at| at.elapsed() < OUT_OF_TOUCH_AFTER)
    }

    fn knows_key(&self, id: &str) -> bool {
        self.0.state.read().keys.iter().any(|key| key.key_id == id)
    }

    fn check(&self, caller: &Caller) -> Result<(), AuthError> {
        if caller.expires_at <= clock::now() {
            Err(AuthError::Expired)
        } else if self.0.state.read().revocations.cover(caller) {
            Err(AuthError::Revoked)
        } else {
            Ok(())
        }
    }
}

impl State {
    fn key(&self, id: &str) -> Result<Vec<u8>, AuthError> {
        match self.keys.iter().find(|key| key.key_id == id) {
            Some(key) => Ok(key.public_key.clone()),
            None if self
                .updated
                .is_some_and(|at| at.elapsed() < KEYS_STALE_AFTER) =>
            {
                Err(AuthError::Invalid)
            }
            None => Err(AuthError::KeysUnavailable),
        }
    }
}
