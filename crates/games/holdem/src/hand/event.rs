//! What a hand reports.

use arrayvec::ArrayVec;
use croupier_cards::Card;
use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{BlindKind, Hole, MadeHand, Position, Pots, Street};

/// Something that happened in a hand. All but [`HoleDealt`](Self::HoleDealt) are public.
///
/// Throughout, `amount` is the chips that moved, and `stack` and `bet` are the player's chips behind
/// and in front afterwards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Event {
    /// An ante went in front of a player. A [`Collected`](Self::Collected) follows the last one.
    AntePosted {
        position: Position,
        amount: Chips,
        stack: Chips,
    },
    /// A blind went in front of a player, and is their bet.
    BlindPosted {
        position: Position,
        kind: BlindKind,
        amount: Chips,
        stack: Chips,
    },
    /// A player got their cards, which only they may see.
    HoleDealt { position: Position, cards: Hole },
    /// `cards` joined the board.
    BoardDealt {
        street: Street,
        cards: ArrayVec<Card, 3>,
    },
    /// A player took their turn. One who folds is no longer eligible for any pot.
    Acted {
        position: Position,
        deed: Deed,
        amount: Chips,
        bet: Chips,
        stack: Chips,
    },
    /// The uncalled part of a bet went back.
    Refunded {
        position: Position,
        amount: Chips,
        bet: Chips,
        stack: Chips,
    },
    /// Every bet went to the middle, and these are now the pots.
    Collected { pots: Pots },
    /// A player turned their cards up. `hand` is their best with the board so far.
    Shown {
        position: Position,
        cards: [Card; 2],
        hand: MadeHand,
    },
    /// A player gave up at the showdown, and is no longer eligible for any pot.
    Mucked { position: Position },
    /// A player won all or part of the pot with this index. The last side pot is paid first.
    /// `hand` is absent unless the winner showed it down.
    Awarded {
        pot: usize,
        position: Position,
        amount: Chips,
        stack: Chips,
        hand: Option<MadeHand>,
    },
}

/// What an [`Action`](super::Action) amounted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Deed {
    Fold,
    Check,
    Call,
    Bet,
    Raise,
}
