//! What can be asked of Hold'em, beyond what any table takes.

use croupier_fair::Digest;
use croupier_game::{Chips, PlayerId};
use serde::{Deserialize, Serialize};

use super::{Assignment, BotLevel, BotStyle, Direction, HandId, SeatNumber};
use crate::hand::{Action, Rake, Street};

/// What a seated player may do. `TableService` explains each.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Play {
    Act {
        turn: u32,
        action: Move,
    },
    ActInAdvance {
        hand: HandId,
        street: Street,
        action: Option<AdvanceAction>,
    },
    Show {
        hand: HandId,
    },
    SitIn {
        wait_for_big_blind: bool,
    },
    Straddle(bool),
    AddEntropy {
        commitment: Digest,
        entropy: Vec<u8>,
    },
}

/// What can be asked with no seat.
#[derive(Clone)]
pub enum Order {
    /// From the host. What is not given follows the table's settings.
    AddBot(PlayerId, Option<BotLevel>, Option<BotStyle>),
    /// From the host.
    RemoveBot(PlayerId, SeatNumber),
    /// From the operator. A hand in progress keeps the rake that it was dealt with.
    SetRake(Option<Rake>),
    /// From the sandbox.
    Direct(Direction),
    /// From a tournament's director: the next hand.
    Assign(Box<Assignment>),
}

/// What a player does with their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    /// Just this.
    Plain(Action),
    /// Whichever call or raise takes the whole stack.
    AllIn,
}

/// What a player has chosen about the hands to come, which only they see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandChoices {
    /// Wait for the big blind when a blind is owed, rather than post it.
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
