//! What a hand reports. `proto/croupier/tables/v1/event.proto` says how each changes a view.

use arrayvec::ArrayVec;
use croupier_cards::Card;
use croupier_fair::{Digest, Opening, Proof};
use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{HandId, HandView, PotView, SeatNumber, Turn};
use crate::hand::{BlindKind, Deed, MadeHand, Street};

/// Something that happened in a hand, or to the next deck.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum HandEvent {
    DeckSealed(Digest),
    HandStarted(Box<HandView>),
    Acted {
        seat: SeatNumber,
        wager: Wager,
        amount: Chips,
        bet: Chips,
        stack: Chips,
        total_pot: Chips,
        timed_out: bool,
    },
    CardsDealt {
        seat: SeatNumber,
        cards: [Card; 2],
        /// Empty in a scripted hand.
        openings: Vec<Opening>,
    },
    BestHandChanged {
        seat: SeatNumber,
        hand: MadeHand,
    },
    TurnStarted(Turn),
    BetReturned {
        seat: SeatNumber,
        amount: Chips,
        bet: Chips,
        stack: Chips,
        total_pot: Chips,
    },
    BetsCollected(Vec<PotView>),
    PotsChanged(Vec<PotView>),
    BoardDealt {
        street: Street,
        cards: ArrayVec<Card, 3>,
    },
    CardsShown {
        seat: SeatNumber,
        cards: [Card; 2],
        hand: MadeHand,
    },
    CardsMucked {
        seat: SeatNumber,
    },
    PotAwarded {
        seat: SeatNumber,
        pot: usize,
        amount: Chips,
        stack: Chips,
        hand: Option<MadeHand>,
    },
    /// With the proof of the cards that everyone saw, unless the hand was scripted, and the rake.
    HandEnded(HandId, Option<Box<Proof>>, Chips),
    HandCleared,
}

/// A way of putting chips in, or of declining to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Wager {
    Ante,
    Blind(BlindKind),
    Chosen(Deed),
}
