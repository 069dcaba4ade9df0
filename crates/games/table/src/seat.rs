//! One player's place at the table.

use std::fmt;
use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Appearance, ChatAllowance, Funding, Presence, Rules, Stake};

/// A seat, counted clockwise from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SeatNumber(pub u8);

impl SeatNumber {
    /// Orders seats clockwise from this one, which comes first.
    pub fn steps_to(self, other: Self) -> u8 {
        other.0.wrapping_sub(self.0)
    }

    /// Whether this lies clockwise after `from` and before `to`.
    pub fn is_between(self, from: Self, to: Self) -> bool {
        self != from && from.steps_to(self) < from.steps_to(to)
    }
}

impl fmt::Display for SeatNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether a player will be dealt into the next round. It is worked out from a [`Seat`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeatStatus {
    /// The buy-in has not arrived yet.
    Reserved,
    /// Owes something, such as a blind.
    Waiting,
    /// Is dealt in.
    Playing,
    /// Asked to sit out.
    SittingOut,
    /// Let too many turns run out.
    TimedOut,
    /// Has no chips.
    Busted,
}

/// Why a player is dealt out, whether or not they have chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rest {
    /// They asked.
    SittingOut,
    /// They let too many turns run out.
    TimedOut,
}

/// Why a seat was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum LeaveReason {
    Requested,
    Absent,
    BuyInRefused,
    Removed,
    GaveWay,
    TableClosed,
    Recovery,
    BotWinningsLimit,
    Moved,
    KnockedOut,
    TournamentEnded,
}

/// Marks a seat that is given up as soon as it can be.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Leaving {
    /// Why.
    pub reason: LeaveReason,
    /// Whether the rules give the round up for the player, rather than wait for them.
    pub fold: bool,
}

/// When and how far the table tops a player up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AutoTopUp {
    /// The stack to top up to.
    pub up_to: Chips,
    /// Only a stack below this is topped up.
    pub below: Chips,
}

/// What a player has chosen, which only they see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices<Chosen> {
    /// Set while the table tops them up by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto_top_up: Option<AutoTopUp>,
    /// The game's own choices.
    pub game: Chosen,
}

/// The separate facts about a seat. They change only through [`Seats`](crate::Seats).
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Seat<R: Rules> {
    /// Who sits here.
    pub player: PlayerId,
    /// Their name.
    pub name: String,
    /// Their profile, which the table only passes on.
    #[serde(default, with = "serde_bytes", skip_serializing_if = "Vec::is_empty")]
    pub profile: Vec<u8>,
    /// Their chips as of the last finished round.
    pub stack: Chips,
    /// While they are in a round, what they have not bet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behind: Option<Chips>,
    /// Bought during a round, and added when it ends.
    pub pending_chips: Chips,
    /// A bot has none: it plays with the house's chips.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stake: Option<Stake>,
    /// Set while they are dealt out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest: Option<Rest>,
    /// When they first rested or went broke since they were last dealt in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub idle_since: Option<Timestamp>,
    /// Set once they are on their way out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leaving: Option<Leaving>,
    /// What is left of their extra time.
    pub time_bank: Duration,
    /// Turns in a row that ran out.
    pub timeouts: u8,
    /// Whether they are connected.
    pub presence: Presence,
    /// How much they may still say.
    pub chat: ChatAllowance,
    /// What the game keeps about them.
    pub standing: R::Standing,
    /// What they have chosen.
    pub choices: Choices<R::Choices>,
}

/// A seat as everyone sees it. `proto/croupier/tables/v1/table.proto` explains each field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct SeatView<Standing> {
    pub number: SeatNumber,
    pub player: PlayerId,
    pub name: String,
    pub profile: Vec<u8>,
    pub stack: Chips,
    pub pending_chips: Chips,
    pub status: SeatStatus,
    pub disconnected: bool,
    pub leaving: bool,
    pub time_bank: Duration,
    pub standing: Standing,
}

impl<R: Rules> Seat<R> {
    pub(crate) fn new(player: PlayerId, appearance: Appearance, time_bank: Duration) -> Self {
        Self {
            player,
            name: appearance.name,
            profile: appearance.profile,
            stack: Chips::ZERO,
            behind: None,
            pending_chips: Chips::ZERO,
            stake: None,
            rest: None,
            idle_since: None,
            leaving: None,
            time_bank,
            timeouts: 0,
            presence: Presence::default(),
            chat: ChatAllowance::default(),
            standing: R::Standing::default(),
            choices: Choices::default(),
        }
    }

    /// What the facts add up to.
    pub fn status(&self) -> SeatStatus {
        match self.rest {
            _ if self.stake.as_ref().is_some_and(|stake| !stake.is_open()) => SeatStatus::Reserved,
            _ if !self.stack.is_positive() => SeatStatus::Busted,
            Some(Rest::SittingOut) => SeatStatus::SittingOut,
            Some(Rest::TimedOut) => SeatStatus::TimedOut,
            None if R::owes(&self.standing) => SeatStatus::Waiting,
            None => SeatStatus::Playing,
        }
    }

    /// Whether the player has chips and wants to play.
    pub fn is_ready(&self) -> bool {
        self.stack.is_positive() && self.rest.is_none() && self.leaving.is_none()
    }

    /// Whether the player rests or is broke, which the table allows only for so long.
    pub fn is_idle(&self) -> bool {
        self.rest.is_some() || self.status() == SeatStatus::Busted
    }

    /// The chips that they have not bet.
    pub fn chips_behind(&self) -> Chips {
        self.behind.unwrap_or(self.stack)
    }

    /// The seat as everyone sees it.
    pub fn view(&self, number: SeatNumber) -> SeatView<R::Standing> {
        SeatView {
            number,
            player: self.player,
            name: self.name.clone(),
            profile: self.profile.clone(),
            stack: self.chips_behind(),
            pending_chips: self.pending_chips,
            status: self.status(),
            disconnected: self.presence.lost_at().is_some(),
            leaving: self.leaving.is_some(),
            time_bank: self.time_bank,
            standing: self.standing.clone(),
        }
    }

    pub(crate) fn funding(&self) -> Option<Funding> {
        self.stake.as_ref()?.pending()
    }

    /// When the player will have been away for `max_absence`, if they are away.
    pub(crate) fn dismissal_time(&self, max_absence: Duration) -> Option<Timestamp> {
        let idle_since = self.idle_since.filter(|_| self.is_idle());
        let since = idle_since.into_iter().chain(self.presence.lost_at()).min();
        Some(since.filter(|_| self.leaving.is_none())? + max_absence)
    }
}
