//! The dealer's side: a deck that is fixed first and placed by the players' entropy afterwards.

use std::fmt;

use croupier_cards::Card;
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use crate::shuffle::{card_hash, commitment, permutation, public_order, sha256};
use crate::{Bytes, Digest, Entropy, Opening, Proof, Salt};

/// The cards in a deck, and so the number of slots and of deal indices.
pub const DECK_SIZE: usize = 52;

/// The deal indices of the hole cards of a position, counted from 0 left of the button.
pub const fn hole_indices(position: usize) -> [usize; 2] {
    [2 * position, 2 * position + 1]
}

/// The deal index of board card `nth`, from 0, in a hand of `players`. Nothing is burnt.
pub const fn board_index(players: usize, nth: usize) -> usize {
    2 * players + nth
}

/// 52 salted cards in a secret order, all derived from 32 bytes that are never revealed.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SealedDeck {
    secret: Bytes<32>,
}

impl SealedDeck {
    /// A fresh deck. Use each for one hand only.
    pub fn new(rng: &mut (impl CryptoRng + ?Sized)) -> Self {
        let mut secret = [0; 32];
        rng.fill_bytes(&mut secret);
        Self::from_secret(secret)
    }

    /// The deck that `secret` stands for.
    pub fn from_secret(secret: [u8; 32]) -> Self {
        let secret = Bytes(secret);
        Self { secret }
    }

    /// The hash to publish before taking any entropy.
    pub fn commitment(&self) -> Digest {
        commitment(&self.card_hashes(&self.cards()))
    }

    /// Places the cards. The same entropy always gives the same deal, so a deal need not be stored.
    pub fn shuffle(&self, entropy: &Entropy) -> Deal {
        let cards = self.cards();
        let card_hashes = self.card_hashes(&cards);
        let commitment = commitment(&card_hashes);
        Deal {
            deck: self.clone(),
            cards,
            order: public_order(&commitment, entropy),
            sealed: Proof {
                commitment,
                card_hashes,
                entropy: entropy.clone(),
                openings: Vec::new(),
            },
        }
    }

    fn cards(&self) -> [Card; DECK_SIZE] {
        let seed = sha256("croupier/v1/hide", [&self.secret.0[..]]);
        permutation(&seed).map(|index| Card::ALL[usize::from(index)])
    }

    fn salt(&self, slot: u8) -> Salt {
        let hash = sha256("croupier/v1/salt", [&self.secret.0[..], &[slot]]);
        Bytes(std::array::from_fn(|index| hash.0[index]))
    }

    fn card_hashes(&self, cards: &[Card; DECK_SIZE]) -> Vec<Digest> {
        (0..)
            .zip(cards)
            .map(|(slot, &card)| card_hash(slot, card, &self.salt(slot)))
            .collect()
    }
}

impl fmt::Debug for SealedDeck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SealedDeck(..)")
    }
}

/// A shuffled deck. Its methods panic on a deal index of 52 or more, which takes 24 players.
#[derive(Clone)]
pub struct Deal {
    deck: SealedDeck,
    /// By slot.
    cards: [Card; DECK_SIZE],
    /// The slot of each deal index.
    order: [u8; DECK_SIZE],
    sealed: Proof,
}

impl Deal {
    /// The card at a deal index.
    pub fn card(&self, index: usize) -> Card {
        self.cards[usize::from(self.order[index])]
    }

    /// The hole cards of a position.
    pub fn hole(&self, position: usize) -> [Card; 2] {
        hole_indices(position).map(|index| self.card(index))
    }

    /// The card at a deal index with its salt, for whoever may see it.
    pub fn open(&self, index: usize) -> Opening {
        Opening {
            index: index as u8,
            card: self.card(index),
            salt: self.deck.salt(self.order[index]),
        }
    }

    /// A proof of the cards at these deal indices, which says nothing of the others.
    pub fn proof(&self, indices: impl IntoIterator<Item = usize>) -> Proof {
        let mut openings: Vec<_> = indices.into_iter().map(|index| self.open(index)).collect();
        openings.sort_by_key(|opening| opening.index);
        openings.dedup();
        Proof {
            openings,
            ..self.sealed.clone()
        }
    }
}

impl fmt::Debug for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Deal(..)")
    }
}
