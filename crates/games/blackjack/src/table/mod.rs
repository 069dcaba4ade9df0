//! Blackjack at a shared [`Table`](croupier_table::Table): a betting window, and then turns.

mod record;
mod rules;

use std::time::Duration;

use croupier_cards::Card;
use croupier_fair::{Digest, RoundSeed};
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{BetRefusal, BettingTerms, RoundId, SeatNumber};
use serde::{Deserialize, Serialize};

use crate::{Action, HouseRules, Round};
pub use record::{Advice, Record, Review};
pub use rules::Blackjack;

/// A table's settings, already checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// What it shares with any table that has a betting window.
    pub terms: BettingTerms,
    /// The game.
    pub rules: HouseRules,
    /// [`Odds::house_edge`](crate::Odds::house_edge) of those rules, which takes too long to work out in play.
    pub edge_millionths: i32,
    /// The largest first bet.
    pub max_bet: Chips,
    /// The time for each decision.
    pub turn_timeout: Duration,
    /// Whether players may ask what their choices are worth.
    pub allow_hints: bool,
}

/// What a seated player can do.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Move {
    /// Replaces their bet; zero takes it back.
    Bet {
        round: RoundId,
        amount: Chips,
        entropy: Vec<u8>,
    },
    /// Takes their turn.
    Decide {
        round: RoundId,
        turn: u32,
        choice: Choice,
    },
}

/// The answer to a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// For a hand.
    Play(Action),
    /// Whether to take insurance.
    Insure(bool),
}

/// From a sandbox: the first cards of the next deal.
#[derive(Clone, Debug)]
pub struct StackShoe(pub Vec<Card>);

/// Why a move was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Violation {
    #[error(transparent)]
    Bet(#[from] BetRefusal),
    #[error("a bet must be from {min} to {max} chips")]
    OutOfRange { min: Chips, max: Chips },
    #[error("that turn is over")]
    TurnPassed,
    #[error("it is the turn of seat {0}")]
    NotYourTurn(SeatNumber),
    #[error("that is not allowed with this hand and these chips")]
    NotAllowed,
}

/// A player's first bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Bet {
    pub seat: SeatNumber,
    pub player: PlayerId,
    pub amount: Chips,
    /// What they had left for doubles, splits and insurance.
    pub behind: Chips,
}

/// A turn that was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Decision {
    pub seat: SeatNumber,
    /// The index among the player's hands at the time.
    pub hand: u8,
    pub choice: Choice,
    /// Whether the table chose for them.
    pub is_automatic: bool,
}

/// The decision that a round waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Turn {
    /// Counts the round's turns from 1.
    pub id: u32,
    pub seat: SeatNumber,
    pub player: PlayerId,
    pub deadline: Timestamp,
}

/// A round as everyone sees it. `proto/croupier/blackjack/v1/round.proto` explains each field.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct View {
    pub id: RoundId,
    pub commitment: Digest,
    pub closes_at: Option<Timestamp>,
    /// In order of their seats, which is also the order of the players of `cards`.
    pub bets: Vec<Bet>,
    /// Once they are dealt. It gives out no card that is face down.
    pub cards: Option<Round>,
    pub turn: Option<Turn>,
    pub decisions: Vec<Decision>,
    pub proof: Option<RoundSeed>,
    pub is_scripted: bool,
}
