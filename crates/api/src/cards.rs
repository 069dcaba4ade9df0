//! Cards on the wire, and conversions to and from `croupier_cards`.

use croupier_cards::{Card, CardSet, Category, Rank, Strength, Suit, best_five, evaluate};

pub use crate::generated::croupier::cards::v1;

/// A card message that names no card.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidCard {
    /// The rank is unset or unknown.
    #[error("a card's rank must be from 2 (RANK_TWO) to 14 (RANK_ACE), not {0}")]
    Rank(i32),
    /// The suit is unset or unknown.
    #[error("a card's suit must be from 1 (SUIT_CLUBS) to 4 (SUIT_SPADES), not {0}")]
    Suit(i32),
}

fn rank_number(rank: Rank) -> i32 {
    v1::Rank::Two as i32 + i32::from(rank.index())
}

fn suit_number(suit: Suit) -> i32 {
    v1::Suit::Clubs as i32 + i32::from(suit.index())
}

impl From<Card> for v1::Card {
    fn from(card: Card) -> Self {
        Self {
            rank: rank_number(card.rank()),
            suit: suit_number(card.suit()),
        }
    }
}

impl TryFrom<v1::Card> for Card {
    type Error = InvalidCard;

    fn try_from(card: v1::Card) -> Result<Self, InvalidCard> {
        let rank = Rank::ALL
            .into_iter()
            .find(|&rank| rank_number(rank) == card.rank);
        let suit = Suit::ALL
            .into_iter()
            .find(|&suit| suit_number(suit) == card.suit);
        Ok(Self::new(
            rank.ok_or(InvalidCard::Rank(card.rank))?,
            suit.ok_or(InvalidCard::Suit(card.suit))?,
        ))
    }
}

impl From<Category> for v1::HandCategory {
    fn from(category: Category) -> Self {
        match category {
            Category::HighCard => Self::HighCard,
            Category::Pair => Self::Pair,
            Category::TwoPair => Self::TwoPair,
            Category::ThreeOfAKind => Self::ThreeOfAKind,
            Category::Straight => Self::Straight,
            Category::Flush => Self::Flush,
            Category::FullHouse => Self::FullHouse,
            Category::FourOfAKind => Self::FourOfAKind,
            Category::StraightFlush => Self::StraightFlush,
            Category::RoyalFlush => Self::RoyalFlush,
        }
    }
}

impl From<CardSet> for v1::HandRank {
    /// Evaluates the cards.
    fn from(cards: CardSet) -> Self {
        Self::new(evaluate(cards), best_five(cards))
    }
}

impl v1::HandRank {
    /// A hand that is already evaluated.
    pub fn new(strength: Strength, best_cards: impl IntoIterator<Item = Card>) -> Self {
        Self {
            category: v1::HandCategory::from(strength.category()).into(),
            strength: strength.value(),
            best_cards: encode(best_cards),
            description: strength.describe(),
            description_ranks: strength
                .named_ranks()
                .into_iter()
                .map(rank_number)
                .collect(),
        }
    }
}

/// Cards as a repeated field.
pub fn encode(cards: impl IntoIterator<Item = Card>) -> Vec<v1::Card> {
    cards.into_iter().map(Into::into).collect()
}

/// The cards of a repeated field, in order. Repeats are left for the caller to judge.
pub fn decode(cards: &[v1::Card]) -> Result<Vec<Card>, InvalidCard> {
    cards.iter().map(|&card| card.try_into()).collect()
}
