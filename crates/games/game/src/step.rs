//! What a game is given for one step, and where it puts its events.

use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use crate::{PlayerId, Timestamp};

/// Who may see an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    /// Players and spectators alike.
    Everyone,
    /// One player. Never a seat, which may change hands.
    Only(PlayerId),
}

impl Audience {
    /// Whether `viewer` belongs to this audience.
    pub fn includes(self, viewer: Option<PlayerId>) -> bool {
        match self {
            Self::Everyone => true,
            Self::Only(player) => viewer == Some(player),
        }
    }
}

/// The inputs and the output of one step of a game.
pub struct Step<'a, E> {
    /// The time of this step.
    pub now: Timestamp,
    /// When the server last started, or came back from an outage. Players may have been unable
    /// to act before then.
    pub serving_since: Timestamp,
    /// The only randomness that a game may use.
    pub rng: &'a mut dyn CryptoRng,
    /// What has happened so far in this step, in order.
    pub events: Vec<(Audience, E)>,
}

impl<'a, E> Step<'a, E> {
    /// Starts a step with no events.
    pub fn new(now: Timestamp, rng: &'a mut dyn CryptoRng) -> Self {
        Self {
            now,
            serving_since: Timestamp::default(),
            rng,
            events: Vec::new(),
        }
    }

    /// Tells everyone.
    pub fn announce(&mut self, event: E) {
        self.events.push((Audience::Everyone, event));
    }

    /// Tells one player.
    pub fn whisper(&mut self, player: PlayerId, event: E) {
        self.events.push((Audience::Only(player), event));
    }

    /// Lets a part of the game, with events of its own kind, take part in this step.
    pub fn nested<Inner, T>(
        &mut self,
        wrap: impl Fn(Inner) -> E,
        part: impl FnOnce(&mut Step<'_, Inner>) -> T,
    ) -> T {
        let mut inner = Step::new(self.now, self.rng);
        inner.serving_since = self.serving_since;
        let result = part(&mut inner);
        let events = inner.events.into_iter();
        self.events
            .extend(events.map(|(audience, event)| (audience, wrap(event))));
        result
    }
}
