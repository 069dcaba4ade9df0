//! The player's side: checking that the cards seen were fixed before the shuffle.

use std::fmt;

use croupier_cards::{Card, CardSet};
use serde::{Deserialize, Serialize};

use crate::shuffle::{card_hash, commitment, public_order};
use crate::{DECK_SIZE, Digest, Entropy, Salt};

/// One card with what proves it. `Debug` hides both.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    /// The deal index: see [`hole_indices`](crate::hole_indices) and [`board_index`](crate::board_index).
    pub index: u8,
    /// The card.
    pub card: Card,
    /// Its salt, which gives the card away: keep it as secret.
    pub salt: Salt,
}

/// What one viewer needs to check the cards that they saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// The hash that was published before the hand.
    pub commitment: Digest,
    /// The 52 sealed cards, by slot.
    pub card_hashes: Vec<Digest>,
    /// What the players added.
    pub entropy: Entropy,
    /// The cards that the viewer saw.
    pub openings: Vec<Opening>,
}

/// Why a [`Proof`] does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ProofError {
    #[error("the proof has {0} card hashes, not {DECK_SIZE}")]
    DeckSize(usize),
    #[error("the card hashes do not match the commitment")]
    Commitment,
    #[error("deal index {0} is past the end of the deck")]
    Index(u8),
    #[error("{card} with this salt is not the card sealed at deal index {index}")]
    Opening { index: u8, card: Card },
    #[error("{0} is opened twice")]
    DuplicateCard(Card),
}

impl Proof {
    /// Checks the proof against itself. It means something only if the caller also finds the
    /// commitment that they saw before the hand, and their own entropy, in it.
    pub fn verify(&self) -> Result<(), ProofError> {
        if self.card_hashes.len() != DECK_SIZE {
            return Err(ProofError::DeckSize(self.card_hashes.len()));
        }
        if commitment(&self.card_hashes) != self.commitment {
            return Err(ProofError::Commitment);
        }
        let order = public_order(&self.commitment, &self.entropy);
        let mut opened = CardSet::EMPTY;
        for &Opening { index, card, salt } in &self.openings {
            let slot = *(order.get(usize::from(index))).ok_or(ProofError::Index(index))?;
            if card_hash(slot, card, &salt) != self.card_hashes[usize::from(slot)] {
                return Err(ProofError::Opening { index, card });
            }
            if !opened.insert(card) {
                return Err(ProofError::DuplicateCard(card));
            }
        }
        Ok(())
    }

    /// The card opened at a deal index, if any.
    pub fn card(&self, index: usize) -> Option<Card> {
        let opening = (self.openings.iter()).find(|opening| usize::from(opening.index) == index)?;
        Some(opening.card)
    }
}

impl fmt::Debug for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Opening({}, ..)", self.index)
    }
}
