//! The operator's pause: the hand in progress is finished, and no other is dealt.

use croupier_game::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Event, Refusal, Step, Table};

/// Why play has stopped, for the players.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Maintenance {
    /// The operator's words, if any.
    pub message: String,
    /// When the operator expects to be done. Nothing happens at that time.
    pub ends_at: Option<Timestamp>,
}

impl Table {
    /// The maintenance that the table is under, if any.
    pub fn maintenance(&self) -> Option<&Maintenance> {
        self.maintenance.as_deref()
    }

    /// Whether losing the room now would void nothing.
    pub fn is_still(&self) -> bool {
        self.live_deal().is_none() && self.work_due().is_none()
    }

    pub(super) fn set_maintenance(&mut self, new: Option<Box<Maintenance>>, step: &mut Step<'_>) {
        if self.maintenance != new {
            self.maintenance.clone_from(&new);
            step.announce(Event::MaintenanceChanged(new));
        }
    }

    pub(super) fn check_in_service(&self) -> Result<(), Refusal> {
        match self.maintenance {
            Some(_) => Err(Refusal::Maintenance),
            None => Ok(()),
        }
    }
}
