//! The other crates, each driven by its fastest public interface.

use std::array;

use anyhow::{Result, anyhow};
use croupier_cards::Card;
use pokers::{CARDS, Hand, HandRange, SimulationResults, exact_equity, get_card_mask};
use rs_poker::core::{Rank, SevenCardAccum};

/// `pokers` numbers cards as we do. Its table is padded here to spare it a bounds check on each card.
pub struct Pokers([Hand; 256]);

impl Pokers {
    pub fn new() -> Self {
        Self(array::from_fn(|index| CARDS[index % 52]))
    }

    #[inline(always)]
    pub fn evaluate(&self, cards: &[Card]) -> u16 {
        let parts = cards.iter().map(|card| self.0[usize::from(card.index())]);
        parts
            .fold(Hand::default(), |hand, part| hand + part)
            .evaluate()
    }
}

/// Exact equity by `pokers`, on one thread.
pub fn pokers_equity(ranges: &[&str], board: &str, dead: &str) -> Result<SimulationResults> {
    let ranges = HandRange::from_strings(ranges.iter().map(|&range| range.to_owned()).collect());
    let (board, dead) = (get_card_mask(board), get_card_mask(dead));
    exact_equity(&ranges, board, dead, 1, Default::default(), |_| {})
        .map_err(|error| anyhow!("pokers: {error:?}"))
}

/// `rs_poker` has a card type of its own. Hands are converted before the clock starts.
pub fn rs_poker_hand(cards: &[Card; 7]) -> [rs_poker::core::Card; 7] {
    cards.map(|card| (card.suit().index() * 13 + card.rank().index()).into())
}

#[inline(always)]
pub fn rs_poker_evaluate(cards: &[rs_poker::core::Card; 7]) -> Rank {
    cards
        .iter()
        .fold(SevenCardAccum::new(), |hand, &card| hand + card)
        .rank()
}
