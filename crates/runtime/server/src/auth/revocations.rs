//! The tokens that are refused before they expire.

use std::collections::HashMap;

use croupier_api::accounts::v1::Revocation;
use croupier_api::accounts::v1::revocation::Scope;
use croupier_game::{PlayerId, Timestamp};

use super::Caller;
use crate::clock;

#[derive(Default)]
pub(super) struct Revocations {
    sessions: HashMap<String, Timestamp>,
    generations: HashMap<PlayerId, (i64, Timestamp)>,
}

impl Revocations {
    pub fn insert(&mut self, revocation: Revocation) {
        let until = clock::from_proto(revocation.expire_time.unwrap_or_default());
        match (revocation.scope, revocation.player_id.parse()) {
            (Some(Scope::SessionId(session)), _) => {
                self.sessions.insert(session, until);
            }
            (Some(Scope::BelowGeneration(generation)), Ok(player)) => {
                let known = self.generations.entry(player).or_default();
                *known = (known.0.max(generation), known.1.max(until));
            }
            _ => {}
        }
    }

    pub fn forget_expired(&mut self, now: Timestamp) {
        self.sessions.retain(|_, until| *until > now);
        self.generations.retain(|_, (_, until)| *until > now);
    }

    pub fn cover(&self, caller: &Caller) -> bool {
        self.sessions.contains_key(&*caller.session)
            || self
                .generations
                .get(&caller.player)
                .is_some_and(|(least, _)| caller.generation < *least)
    }
}
