//! What a hand asks for, and what it takes.

use std::fmt;

use arrayvec::ArrayVec;
use croupier_cards::Card;
use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{Hole, Legal, Position, Street};

/// What a hand is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Next {
    /// An [`Input::Hole`].
    Hole {
        /// Who is dealt to.
        position: Position,
    },
    /// An [`Input::Board`].
    Board {
        /// The street that the cards open.
        street: Street,
        /// How many it takes.
        count: usize,
    },
    /// An [`Input::Act`].
    Action {
        /// Whose turn it is.
        position: Position,
        /// What they may do.
        legal: Legal,
    },
    /// An [`Input::Show`] or an [`Input::Muck`].
    Showdown {
        /// Whose turn it is.
        position: Position,
        /// False when a player is all-in: then every hand is shown.
        may_muck: bool,
    },
    /// Nothing: the pots are paid.
    Over,
}

/// One move by the dealer or a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    /// Deals a player's two cards.
    Hole {
        /// Who gets them.
        position: Position,
        /// The cards, as far as they are known.
        cards: Hole,
    },
    /// Deals the flop, the turn or the river.
    Board {
        /// The new cards.
        cards: ArrayVec<Card, 3>,
    },
    /// Takes a turn in the betting.
    Act {
        /// Who acts.
        position: Position,
        /// What they do.
        action: Action,
    },
    /// Turns a player's cards face up.
    Show {
        /// Who shows.
        position: Position,
        /// The cards, or [`Hole::UNKNOWN`] for whatever was dealt.
        cards: Hole,
    },
    /// Gives up at the showdown without showing.
    Muck {
        /// Who mucks.
        position: Position,
    },
}

/// A turn in the betting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Gives up the hand. Always allowed.
    Fold,
    /// Passes, when there is nothing to call.
    Check,
    /// Matches the bet, or goes all-in for less.
    Call,
    /// Bets or raises, so that the player's whole bet in this round is this much.
    RaiseTo(Chips),
}

/// Such as "it is p3's turn to act".
impl fmt::Display for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hole { position } => write!(f, "p{} has yet to be dealt in", position + 1),
            Self::Board { street, .. } => write!(f, "the {street} has yet to be dealt"),
            Self::Action { position, .. } => write!(f, "it is p{}'s turn to act", position + 1),
            Self::Showdown { position, .. } => {
                write!(f, "p{} has yet to show or muck", position + 1)
            }
            Self::Over => f.write_str("the hand is over"),
        }
    }
}
