//! The stacks that people have lately left with, so that nobody pockets a win and sits down again.

use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

/// Past this many, the smallest stack is forgotten.
const MAX_REMEMBERED: usize = 64;

/// Each person, their stack, and when it is forgotten.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Departures(Vec<(PlayerId, Chips, Timestamp)>);

impl Departures {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn record(&mut self, player: PlayerId, stack: Chips, now: Timestamp, window: Duration) {
        self.0.retain(|(left, ..)| *left != player);
        self.0.push((player, stack, now + window));
        self.0.retain(|(.., until)| *until > now);
        self.0.sort_by_key(|(_, stack, _)| -*stack);
        self.0.truncate(MAX_REMEMBERED);
    }

    /// The least that `player` must bring back.
    pub fn owed_by(&self, player: PlayerId, now: Timestamp) -> Chips {
        let mut lasting = self.0.iter().filter(|(.., until)| *until > now);
        let found = lasting.find(|(left, ..)| *left == player);
        found.map_or(Chips::ZERO, |(_, stack, _)| *stack)
    }

    pub fn rewind(&mut self, by: Duration) {
        for (.., until) in &mut self.0 {
            *until = *until - by;
        }
    }
}
