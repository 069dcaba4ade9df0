//! Roulette at a shared [`Table`](croupier_table::Table): a betting window, and then the spin.

mod record;
mod rules;
mod slip;

use croupier_fair::{Digest, RoundSeed};
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{BetRefusal, BettingTerms, RoundId, SeatNumber};
use serde::{Deserialize, Serialize};

use crate::{Bet, Pocket, Wheel};
pub use record::Record;
pub use rules::Roulette;

/// The most bets that one player may place in a round.
pub const MAX_BETS: usize = 200;

/// A table's settings, already checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// What it shares with any table that has a betting window. The smallest bet is for each spot.
    pub terms: BettingTerms,
    /// The wheel.
    pub wheel: Wheel,
    /// The most that a player may have on one number.
    pub max_straight_bet: Chips,
}

impl Settings {
    /// The most that a player may have on a spot, so that every spot can win about as much.
    pub fn max_bet(&self, bet: Bet) -> Chips {
        self.max_straight_bet * bet.pockets().count() as i64
    }
}

/// What a seated player does with their bets on a round.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Move {
    pub round: RoundId,
    pub change: Change,
    /// Empty for none.
    pub entropy: Vec<u8>,
    /// Whether they are then ready for the spin.
    pub is_finished: bool,
}

/// How a player's bets change.
#[derive(Clone, Debug)]
pub enum Change {
    /// Adds chips to the spots of these [names](Wheel::bet_named).
    Place(Vec<(String, Chips)>),
    /// Adds the bets of their last round.
    Repeat,
    /// Takes back the last addition.
    Undo,
    /// Takes back everything.
    Clear,
    /// Leaves them as they are.
    Keep,
}

/// From a sandbox: where the ball next lands.
#[derive(Clone, Copy, Debug)]
pub struct SetNextNumber(pub Pocket);

/// Why a move was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Violation {
    #[error(transparent)]
    Bet(#[from] BetRefusal),
    /// With the bet's index in the move.
    #[error("this table's layout has no such spot")]
    NoSuchSpot(usize),
    #[error("this table's wheel has no such pocket")]
    NoSuchPocket,
    #[error("your whole bet on {spot} must be from {min} to {max} chips")]
    OutOfRange { spot: Bet, min: Chips, max: Chips },
    #[error("you may place {MAX_BETS} bets in a round")]
    TooManyBets,
    #[error("you have no bets for that")]
    NoBets,
}

/// One player's part in a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Bettor {
    pub seat: SeatNumber,
    pub player: PlayerId,
    /// What they have on each spot.
    pub bets: Vec<(Bet, Chips)>,
    pub is_finished: bool,
}

/// Something that happened in a round.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Event {
    /// The whole round, or that there is none.
    Round(Option<View>),
    /// One player's bets.
    Bets {
        bettor: Bettor,
        closes_at: Option<Timestamp>,
    },
}

/// A round as everyone sees it. `proto/croupier/roulette/v1/round.proto` explains each field.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct View {
    pub id: RoundId,
    pub commitment: Digest,
    pub closes_at: Option<Timestamp>,
    pub bettors: Vec<Bettor>,
    /// With the wheel that says what each bet won.
    pub result: Option<(Pocket, Wheel)>,
    pub proof: Option<RoundSeed>,
    pub is_scripted: bool,
    pub earlier_results: Vec<Pocket>,
}

#[cfg(test)]
mod tests;
