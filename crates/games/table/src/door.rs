//! Who may see a table and sit down at it, and when it closes.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Refusal;

/// How long a player's table, or a copy of a house table, stays open with no person seated.
pub const EMPTY_TABLE_LIFETIME: Duration = Duration::from_secs(600);
/// Past this many, the guest who was removed first may come back.
const MAX_REMOVED: usize = 32;

/// Why play has stopped, for the players. The round in progress finishes, and no other starts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Maintenance {
    /// The operator's words, if any.
    pub message: String,
    /// When the operator expects to be done. Nothing happens at that time.
    pub ends_at: Option<Timestamp>,
}

/// Whose table it is, whom it lets in, and whether it is open.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Door {
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<PlayerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    invite_code: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<PlayerId>,
    /// Whether this house table closes when it stands empty, as a player's does.
    is_copy: bool,
    /// When the last person left.
    #[serde(skip_serializing_if = "Option::is_none")]
    empty_since: Option<Timestamp>,
    closed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    maintenance: Option<Box<Maintenance>>,
}

impl Door {
    /// The door of a house table that anyone may join.
    pub fn house() -> Self {
        Self::default()
    }

    /// The door of a copy of a house table.
    pub fn copy() -> Self {
        Self {
            is_copy: true,
            ..Self::default()
        }
    }

    /// The door of a player's table.
    pub fn hosted(host: PlayerId) -> Self {
        Self {
            host: Some(host),
            ..Self::default()
        }
    }

    /// The same door, which with a code admits only those who have it.
    #[must_use]
    pub fn with_invite_code(self, invite_code: Option<String>) -> Self {
        Self {
            invite_code,
            ..self
        }
    }

    /// The same door, under this maintenance.
    #[must_use]
    pub fn with_maintenance(self, maintenance: Option<Box<Maintenance>>) -> Self {
        Self {
            maintenance,
            ..self
        }
    }

    /// The same door, as it was stored.
    #[must_use]
    pub fn with_state(self, empty_since: Option<Timestamp>, closed: bool) -> Self {
        Self {
            empty_since,
            closed,
            ..self
        }
    }

    /// Who made the table; `None` for the house.
    pub fn host(&self) -> Option<PlayerId> {
        self.host
    }

    /// The code of an invite-only table.
    pub fn invite_code(&self) -> Option<&str> {
        self.invite_code.as_deref()
    }

    /// Whether the table takes no more players.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// When the last person left, unless one is seated.
    pub fn empty_since(&self) -> Option<Timestamp> {
        self.empty_since
    }

    /// The maintenance that the table is under, if any.
    pub fn maintenance(&self) -> Option<&Maintenance> {
        self.maintenance.as_deref()
    }

    /// Whether a host decides who sits. Elsewhere, bots give way to people.
    pub fn is_private(&self) -> bool {
        self.host.is_some() && self.invite_code.is_some()
    }

    /// Refuses all but the host of an invite-only table.
    pub fn check_host<G>(&self, player: PlayerId) -> Result<(), Refusal<G>> {
        let allowed = self.is_private() && self.host == Some(player);
        allowed.then_some(()).ok_or(Refusal::NotHost)
    }

    pub(crate) fn admits(&self, player: PlayerId, invite_code: Option<&str>) -> bool {
        self.invite_code.is_none() || self.invite_code() == invite_code || self.host == Some(player)
    }

    /// Refuses someone who may see the table, but not join it.
    pub(crate) fn check_welcome<G>(&self, player: PlayerId) -> Result<(), Refusal<G>> {
        if self.removed.contains(&player) {
            Err(Refusal::RemovedByHost)
        } else if self.closed {
            Err(Refusal::Closed)
        } else {
            Ok(())
        }
    }

    pub(crate) fn check_in_service<G>(&self) -> Result<(), Refusal<G>> {
        match self.maintenance {
            Some(_) => Err(Refusal::Maintenance),
            None => Ok(()),
        }
    }

    pub(crate) fn bar(&mut self, player: PlayerId) {
        self.removed.retain(|barred| *barred != player);
        if self.removed.len() >= MAX_REMOVED {
            self.removed.remove(0);
        }
        self.removed.push(player);
    }

    pub(crate) fn set_closed(&mut self, closed: bool) {
        self.closed = closed;
    }

    pub(crate) fn set_invite_code(&mut self, invite_code: Option<String>) {
        self.invite_code = invite_code;
    }

    /// Gives whether that is a change.
    pub(crate) fn set_maintenance(&mut self, new: Option<Box<Maintenance>>) -> bool {
        std::mem::replace(&mut self.maintenance, new) != self.maintenance
    }

    pub(crate) fn count_people(&mut self, people: usize, now: Timestamp) {
        self.empty_since = (people == 0).then(|| self.empty_since.unwrap_or(now));
    }

    pub(crate) fn closing_time(&self) -> Option<Timestamp> {
        let closes = (self.host.is_some() || self.is_copy) && !self.closed;
        Some(self.empty_since.filter(|_| closes)? + EMPTY_TABLE_LIFETIME)
    }

    pub(crate) fn rewind(&mut self, by: Duration) {
        self.empty_since = self.empty_since.map(|since| since - by);
    }
}
