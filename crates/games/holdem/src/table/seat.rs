//! One player's place at the table.

use std::fmt;
use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use super::books::Stake;
use super::presence::Presence;
use super::{Bot, LeaveReason, SeatView, Settings};

/// A seat, counted clockwise from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SeatNumber(pub u8);

impl fmt::Display for SeatNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether a player will be dealt the next hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeatStatus {
    /// The buy-in has not arrived yet.
    Reserved,
    /// Owes a big blind.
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

/// What a player has chosen, which only they see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    /// Wait for the big blind when one is owed, rather than post it.
    pub wait_for_big_blind: bool,
    /// Straddle whenever next after the big blind.
    pub straddle: bool,
    /// For the next turn in this betting round.
    pub advance_action: Option<AdvanceAction>,
}

/// An action chosen before the turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdvanceAction {
    /// Check if that is free, and otherwise fold.
    CheckOrFold,
    /// Check, or call if that adds at most this much. Otherwise it lapses.
    CallUpTo(Chips),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Seat {
    pub player: PlayerId,
    pub name: String,
    #[serde(default, with = "serde_bytes", skip_serializing_if = "Vec::is_empty")]
    pub profile: Vec<u8>,
    /// `None` for a person.
    pub bot: Option<Bot>,
    /// Follows the hand while one is played.
    pub stack: Chips,
    /// Bought during a hand, and added when it ends.
    pub pending_chips: Chips,
    /// A bot has none: it plays with the house's chips.
    pub stake: Option<Stake>,
    pub owes_blind: bool,
    /// Why the player is dealt out, and since when.
    pub rest: Option<(SeatStatus, Timestamp)>,
    pub leaving: Option<Leaving>,
    pub choices: Choices,
    pub time_bank: Duration,
    /// Turns in a row that ran out.
    pub timeouts: u8,
    pub presence: Presence,
    /// When the chat allowance will be whole again.
    pub chat_rested_at: Timestamp,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Leaving {
    pub reason: LeaveReason,
    /// Whether the table folds for the player rather than wait for them.
    pub fold: bool,
}

impl Seat {
    pub fn new(player: PlayerId, name: String, settings: &Settings) -> Self {
        Self {
            player,
            name,
            profile: Vec::new(),
            bot: None,
            stack: Chips::ZERO,
            pending_chips: Chips::ZERO,
            stake: None,
            owes_blind: true,
            rest: None,
            leaving: None,
            choices: Choices::default(),
            time_bank: settings.pacing.time_bank,
            timeouts: 0,
            presence: Presence::default(),
            chat_rested_at: Timestamp::default(),
        }
    }

    pub fn status(&self) -> SeatStatus {
        match (&self.stake, self.rest) {
            (Some(stake), _) if !stake.is_open() => SeatStatus::Reserved,
            (_, Some((why, _))) => why,
            _ if self.owes_blind => SeatStatus::Waiting,
            _ => SeatStatus::Playing,
        }
    }

    /// Whether the player has chips and wants cards.
    pub fn is_ready(&self) -> bool {
        self.stack.is_positive() && self.rest.is_none() && self.leaving.is_none()
    }

    /// Between hands: marks a player with no chips as busted, and one who has rebought as back.
    pub fn check_busted(&mut self, now: Timestamp) {
        match (self.status(), self.stack.is_positive()) {
            (SeatStatus::Busted, true) => self.rest = None,
            (SeatStatus::Busted | SeatStatus::Reserved, _) | (_, true) => {}
            (_, false) => self.rest = Some((SeatStatus::Busted, now)),
        }
    }

    pub fn view(&self, number: SeatNumber) -> SeatView {
        SeatView {
            number,
            player: self.player,
            name: self.name.clone(),
            profile: self.profile.clone(),
            bot: self.bot,
            stack: self.stack,
            pending_chips: self.pending_chips,
            status: self.status(),
            disconnected: self.presence.lost_at.is_some(),
            leaving: self.leaving.is_some(),
            time_bank: self.time_bank,
        }
    }
}
