//! Hole cards and the board.

use std::fmt;

use arrayvec::ArrayVec;
use croupier_cards::{Card, CardSet};
use serde::{Deserialize, Serialize};

use super::{Event, Hand, Phase, Position, Refusal};

/// A player's two cards, either of which a history may not know. `Debug` hides them.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Hole(pub [Option<Card>; 2]);

impl Hole {
    /// Two cards face down.
    pub const UNKNOWN: Self = Self([None; 2]);

    /// The cards, if both are known.
    #[inline]
    pub fn both(self) -> Option<[Card; 2]> {
        Some([self.0[0]?, self.0[1]?])
    }

    /// Those cards that are known.
    #[inline]
    pub fn known(self) -> CardSet {
        self.0.iter().flatten().collect()
    }
}

impl From<[Card; 2]> for Hole {
    fn from(cards: [Card; 2]) -> Self {
        Self(cards.map(Some))
    }
}

impl fmt::Debug for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hole(..)")
    }
}

/// A round of betting, named for the cards that open it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Street {
    Preflop,
    Flop,
    Turn,
    River,
}

impl Street {
    /// How many cards it adds to the board.
    pub fn new_cards(self) -> usize {
        match self {
            Self::Preflop => 0,
            Self::Flop => 3,
            Self::Turn | Self::River => 1,
        }
    }

    pub(super) fn following(self) -> Self {
        match self {
            Self::Preflop => Self::Flop,
            Self::Flop => Self::Turn,
            Self::Turn | Self::River => Self::River,
        }
    }
}

impl fmt::Display for Street {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["preflop", "flop", "turn", "river"][*self as usize])
    }
}

impl Hand {
    pub(super) fn deal_hole(
        &mut self,
        position: Position,
        cards: Hole,
        sink: &mut impl FnMut(Event),
    ) -> Result<(), Refusal> {
        self.check_fresh(cards.0.into_iter().flatten())?;
        self.players[position].hole = Some(cards);
        sink(Event::HoleDealt { position, cards });
        match self.players.iter().position(|p| p.hole.is_none()) {
            Some(due) => self.phase = Phase::Dealing(due),
            None => self.pass_turn(self.round.opener, sink),
        }
        Ok(())
    }

    /// Deals `cards`, and `unknown` more that a history does not name.
    pub(super) fn deal_board(
        &mut self,
        cards: &ArrayVec<Card, 3>,
        unknown: usize,
        sink: &mut impl FnMut(Event),
    ) -> Result<(), Refusal> {
        let street = self.street.following();
        let given = cards.len().saturating_add(unknown);
        if given != street.new_cards() {
            return Err(Refusal::BoardSize { street, given });
        }
        self.check_fresh(cards.iter().copied())?;
        let complete = self.board.len() + cards.len() == self.board.capacity();
        if street == Street::River && !complete && self.is_run_out() {
            return Err(Refusal::UnknownCards);
        }
        self.board.extend(cards.iter().copied());
        self.street = street;
        let cards = cards.clone();
        sink(Event::BoardDealt { street, cards });
        if self.is_run_out() {
            // Betting ended on an earlier street, so no check can be owed.
            self.players.iter_mut().for_each(|p| p.acted = true);
            self.proceed(sink);
        } else {
            self.open_round(sink);
        }
        Ok(())
    }

    /// Refuses a card that is already out, or that `cards` repeats.
    pub(super) fn check_fresh(&self, cards: impl Iterator<Item = Card>) -> Result<(), Refusal> {
        let holes = self.players.iter().filter_map(|player| player.hole);
        let mut out = holes.fold(self.board.iter().collect(), |out: CardSet, hole| {
            out | hole.known()
        });
        for card in cards {
            if !out.insert(card) {
                return Err(Refusal::DuplicateCard(card));
            }
        }
        Ok(())
    }
}
