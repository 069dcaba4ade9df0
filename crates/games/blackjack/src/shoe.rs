//! The cards of one round.

use croupier_cards::Card;

use crate::HouseRules;

/// A fresh shoe. It is shuffled as it is dealt, by drawing each card from those that are left.
pub struct Shoe<R> {
    decks: u8,
    cards: Vec<Card>,
    below: R,
}

impl<R: FnMut(u32) -> u32> Shoe<R> {
    /// `below` gives a random number that is less than its argument.
    pub fn new(rules: &HouseRules, below: R) -> Self {
        Self {
            decks: rules.deck_count(),
            cards: Vec::new(),
            below,
        }
    }

    /// The next card. Seven players can split their way through one deck, and then get a new one.
    pub fn draw(&mut self) -> Card {
        if self.cards.is_empty() {
            self.cards = Card::ALL.repeat(self.decks.into());
        }
        let index = (self.below)(self.cards.len() as u32);
        self.cards.swap_remove(index as usize)
    }
}
