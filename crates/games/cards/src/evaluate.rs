//! The evaluator for any number of cards, which defines what the faster paths must answer.

use std::iter;

use arrayvec::ArrayVec;

use crate::rules::{of_flush, of_ranks};
use crate::strength::ranks;
use crate::{Card, CardSet, Category, Rank, Strength, Suit};

/// The strength of the best hand of up to five cards among `cards`.
///
/// With fewer than five, a missing kicker loses to any kicker.
pub fn evaluate(cards: CardSet) -> Strength {
    let suits = Suit::ALL.map(|suit| cards.ranks_in(suit));
    let [c, d, h, s] = suits;
    let by_rank = of_ranks([
        c | d | h | s,
        (c & d) | (h & s) | ((c | d) & (h | s)),
        (c & d & (h | s)) | (h & s & (c | d)),
        c & d & h & s,
    ]);
    let best = suits
        .into_iter()
        .filter(|suit| suit.count_ones() >= 5)
        .map(of_flush)
        .fold(by_rank, u32::max);
    Strength(best)
}

/// The cards that make the best hand, most significant first: `K K K 5 5`, or `5 4 3 2 A`.
///
/// Fewer than five cards are all returned. Between equal cards it takes the higher suit.
pub fn best_five(cards: CardSet) -> ArrayVec<Card, 5> {
    let strength = evaluate(cards);
    let category = strength.category();
    let (made_copies, kicker_copies) = match category {
        Category::Pair | Category::TwoPair => (2, 1),
        Category::ThreeOfAKind => (3, 1),
        Category::FullHouse => (3, 2),
        Category::FourOfAKind => (4, 1),
        _ => (1, 1),
    };
    let wanted: ArrayVec<Rank, 5> = match category {
        Category::Straight | Category::StraightFlush | Category::RoyalFlush => {
            let down_to_the_ace = ranks(strength.made() * 2 - 1).chain([Rank::Ace]);
            down_to_the_ace.take(5).collect()
        }
        _ => {
            let made = ranks(strength.made()).flat_map(|rank| iter::repeat_n(rank, made_copies));
            made.chain(
                ranks(strength.kickers()).flat_map(|rank| iter::repeat_n(rank, kicker_copies)),
            )
            .collect()
        }
    };
    let suited = matches!(
        category,
        Category::Flush | Category::StraightFlush | Category::RoyalFlush
    );
    let usable = |suit: Suit| {
        !suited
            || wanted
                .iter()
                .all(|&rank| cards.contains(Card::new(rank, suit)))
    };
    let mut taken = CardSet::EMPTY;
    wanted
        .iter()
        .filter_map(|&rank| {
            let suits = Suit::ALL.into_iter().rev().filter(|&suit| usable(suit));
            suits
                .map(|suit| Card::new(rank, suit))
                .find(|&card| cards.contains(card) && taken.insert(card))
        })
        .collect()
}
