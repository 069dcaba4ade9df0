//! Why a hand turns an input down.

use croupier_cards::Card;
use croupier_game::Chips;

use super::{Next, Street};

/// Why an [`Input`](super::Input) was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("out of turn: {next}")]
    OutOfTurn { next: Next },
    #[error("cannot check: there is {to_call} to call")]
    CannotCheck { to_call: Chips },
    #[error("there is nothing to call")]
    NothingToCall,
    #[error("the smallest bet or raise is to {min}")]
    RaiseTooSmall { min: Chips },
    #[error("the largest bet or raise is to {max}")]
    RaiseTooLarge { max: Chips },
    #[error("cannot raise: calling takes the whole stack")]
    CannotAffordRaise,
    #[error("cannot raise: no opponent has the chips to call it")]
    NobodyToRaise,
    #[error("cannot raise: an all-in for less than a full raise does not reopen the betting")]
    BettingNotReopened,
    #[error("cannot raise: the round is capped at one bet and four raises")]
    BettingCapped,
    #[error("cannot muck: every hand is shown when a player is all-in")]
    MustShow,
    #[error("the cards are already face up")]
    AlreadyShown,
    #[error("these are not the cards that were dealt")]
    NotTheCardsDealt,
    #[error("the showdown needs cards that are unknown")]
    UnknownCards,
    #[error("{0} has been dealt already")]
    DuplicateCard(Card),
    #[error("the {street} is {}, not {given}", if *street == Street::Flop { "3 cards" } else { "1 card" })]
    BoardSize { street: Street, given: usize },
}

impl Refusal {
    /// Which rule an action at a live table broke, as the parameters of `ILLEGAL_ACTION`.
    pub fn parameters(self) -> Vec<(&'static str, String)> {
        let problem = match self {
            Self::CannotCheck { .. } => "cannot_check",
            Self::NothingToCall => "nothing_to_call",
            Self::CannotAffordRaise => "cannot_afford_raise",
            Self::NobodyToRaise => "nobody_to_raise",
            Self::BettingNotReopened => "betting_not_reopened",
            Self::BettingCapped => "betting_capped",
            Self::MustShow => "must_show",
            Self::AlreadyShown => "already_shown",
            _ => "not_now",
        };
        let mut parameters = vec![("problem", problem.to_owned())];
        if let Self::CannotCheck { to_call } = self {
            parameters.push(("to_call", to_call.to_string()));
        }
        parameters
    }
}
