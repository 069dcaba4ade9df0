//! The queue for a seat.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Refusal;

/// How long a seat is held for someone on the waiting list.
pub const SEAT_HOLD: Duration = Duration::from_secs(30);
const MAX_WAITERS: usize = 32;

/// Someone on the waiting list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waiter {
    /// Who.
    pub player: PlayerId,
    /// Their name.
    pub name: String,
    /// While a seat is held for them, when they lose it.
    pub held_until: Option<Timestamp>,
}

/// Those who wait, the next one first. Seats are held for a prefix of them.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct WaitingList(Vec<Waiter>);

impl WaitingList {
    pub fn waiters(&self) -> &[Waiter] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find(&self, player: PlayerId) -> Option<&Waiter> {
        self.0.iter().find(|waiter| waiter.player == player)
    }

    /// When each seat that is held is given up.
    pub fn holds(&self) -> impl Iterator<Item = Timestamp> {
        self.0.iter().filter_map(|waiter| waiter.held_until)
    }

    /// Someone who is on the list already keeps their place.
    pub fn add<G>(&mut self, player: PlayerId, name: String) -> Result<(), Refusal<G>> {
        if self.find(player).is_none() {
            if self.0.len() >= MAX_WAITERS {
                return Err(Refusal::WaitingListFull(MAX_WAITERS));
            }
            self.0.push(Waiter {
                player,
                name,
                held_until: None,
            });
        }
        Ok(())
    }

    /// Gives whether they were on the list.
    pub fn remove(&mut self, player: PlayerId) -> bool {
        let before = self.0.len();
        self.0.retain(|waiter| waiter.player != player);
        self.0.len() < before
    }

    pub fn rename(&mut self, player: PlayerId, name: &str) {
        for waiter in self.0.iter_mut().filter(|waiter| waiter.player == player) {
            name.clone_into(&mut waiter.name);
        }
    }

    /// Drops those whose hold has expired, and holds this many seats for the first of the rest.
    pub fn hold(&mut self, seats: usize, now: Timestamp) {
        (self.0).retain(|waiter| waiter.held_until.is_none_or(|until| until > now));
        for (place, waiter) in self.0.iter_mut().enumerate() {
            let until = waiter.held_until.unwrap_or(now + SEAT_HOLD);
            waiter.held_until = (place < seats).then_some(until);
        }
    }

    pub fn rewind(&mut self, by: Duration) {
        for waiter in &mut self.0 {
            waiter.held_until = waiter.held_until.map(|until| until - by);
        }
    }
}
