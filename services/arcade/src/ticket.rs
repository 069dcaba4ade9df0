//! Names the match that those who queue for a game should meet in.
//!
//! Two people who find nobody waiting at the same moment, on different replicas, would each open a
//! match and wait for ever. Both take the game's ticket instead, and open the match that it names.

use std::time::Duration;

use croupier_game::matches::CLOSED_LIFETIME;
use croupier_game::{Step, Timestamp};
use serde::{Deserialize, Serialize};

/// Shorter than a closed match is kept, so that no ticket names a match that has been deleted.
const LIFETIME: Duration = Duration::from_secs(CLOSED_LIFETIME.as_secs() / 2);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ticket {
    number: u64,
    /// `None` once it has expired.
    pub expires_at: Option<Timestamp>,
}

impl Ticket {
    pub fn new(number: u64, now: Timestamp) -> Self {
        let expires_at = Some(now + LIFETIME);
        Self { number, expires_at }
    }

    pub fn take<E>(&mut self, spent: Option<u64>, step: &mut Step<'_, E>) -> u64 {
        self.expire(step.now);
        let is_stale = self.expires_at.is_none() || spent == Some(self.number);
        let number = if is_stale {
            step.rng.next_u64()
        } else {
            self.number
        };
        *self = Self::new(number, step.now);
        number
    }

    pub fn expire(&mut self, now: Timestamp) {
        self.expires_at.take_if(|at| *at <= now);
    }
}
