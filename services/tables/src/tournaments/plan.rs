//! What is fixed when a tournament is made.

use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_holdem::table::Settings;
use croupier_tournament::{Draft, Start, Structure};
use serde::{Deserialize, Serialize};

/// A tournament's checked rules, and whose it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub(super) structure: Structure,
    /// The name, the clocks and the bots' level. Each table adds its blinds.
    pub(super) table: Settings,
    /// The length of a level that was given none.
    pub(super) level_seconds: u32,
    /// Set if bots fill the field: how long a sit-and-go waits for them.
    pub(super) bot_wait: Option<Duration>,
    pub(super) host: Option<PlayerId>,
    pub(super) invite_code: Option<String>,
    pub(super) series: Option<Series>,
}

/// Tournaments that follow one another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Series {
    pub id: String,
    /// From one start to the next. A sit-and-go has none, nor has a tournament that is held once.
    pub interval: Option<Duration>,
    /// Replicas keep a series of the file going. Any other opens its own next tournament.
    pub is_from_file: bool,
}

impl Plan {
    /// The player who made it, if one did.
    pub fn host(&self) -> Option<PlayerId> {
        self.host
    }

    /// The code of an invite-only tournament.
    pub fn invite_code(&self) -> Option<&str> {
        self.invite_code.as_deref()
    }

    /// What an entry costs.
    pub fn cost(&self) -> Chips {
        self.structure.buy_in + self.structure.fee
    }

    /// Whether there is anything to win.
    pub(super) fn has_pool(&self) -> bool {
        (self.structure.buy_in + self.structure.guarantee).is_positive()
    }

    pub(super) fn start_time(&self) -> Option<Timestamp> {
        match self.structure.start {
            Start::At(time) => Some(time),
            Start::WhenFull => None,
        }
    }

    /// The tournament of its series that starts first after `time`, if there is one.
    pub(super) fn next_after(&self, time: Timestamp) -> Option<Self> {
        let Some(start) = self.start_time().filter(|start| *start <= time) else {
            return Some(self.clone());
        };
        let interval = self.series.as_ref()?.interval?.as_millis() as u64;
        let since_last = (time.as_millis() - start.as_millis()).checked_rem(interval)?;
        let draft = Draft {
            start: Start::At(time + Duration::from_millis(interval - since_last)),
            ..self.structure.clone().into()
        };
        Some(Self {
            structure: draft.check().ok()?,
            ..self.clone()
        })
    }
}
