//! The evaluator for any number of cards, which defines what the faster paths must answer.

use std::iter;

use arrayvec::ArrayVec;

use crate::strength::{class, ranks};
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
    suits
        .into_iter()
        .filter(|suit| suit.count_ones() >= 5)
        .map(of_flush)
        .fold(by_rank, Strength::max)
}

/// The best hand that ignores suits, given the ranks held at least once, twice, three and four times.
pub(crate) fn of_ranks([any, twice, thrice, quads]: [u16; 4]) -> Strength {
    let with_kickers =
        |class, made: u16, count| Strength::new(class, made, highest(any & !made, count));
    let trips = highest(thrice, 1);
    let straight = straight_top(any);
    if quads != 0 {
        with_kickers(class::QUADS, highest(quads, 1), 1)
    } else if trips != 0 && twice != trips {
        Strength::new(class::FULL_HOUSE, trips, highest(twice & !trips, 1))
    } else if straight != 0 {
        Strength::new(class::STRAIGHT, straight, 0)
    } else if trips != 0 {
        with_kickers(class::TRIPS, trips, 2)
    } else if twice == 0 {
        with_kickers(class::PAIR, 0, 5)
    } else if twice.is_power_of_two() {
        with_kickers(class::PAIR, twice, 3)
    } else {
        with_kickers(class::TWO_PAIR, highest(twice, 2), 1)
    }
}

/// The best hand among five or more ranks of one suit.
pub(crate) fn of_flush(suit: u16) -> Strength {
    match straight_top(suit) {
        0 => Strength::new(class::FLUSH, highest(suit, 5), 0),
        top => Strength::new(class::STRAIGHT_FLUSH, top, 0),
    }
}

/// The `count` highest ranks of a mask.
fn highest(mask: u16, count: u32) -> u16 {
    let mut rest = mask;
    for _ in 0..count {
        rest ^= rest.checked_ilog2().map_or(0, |bit| 1 << bit);
    }
    mask ^ rest
}

/// The top rank of the best straight as a mask, or zero.
fn straight_top(mask: u16) -> u16 {
    let with_low_ace = mask << 1 | mask >> 12;
    let twos = with_low_ace & with_low_ace << 1;
    highest(twos & twos << 2 & with_low_ace << 4, 1) >> 1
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
