use std::collections::HashSet;

use croupier_cards::{
    Card, CardSet, Category, Rank, Strength, Suit, TABLE_BYTES, best_five, evaluate,
    evaluate_batch, evaluate_seven,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{SeedableRng, seq::SliceRandom};

use crate::cards;

/// Hands from the whole deck, and from short decks where the rare categories are common.
fn seven_card_hands(count: usize) -> Vec<[Card; 7]> {
    let deck = |keep: fn(&Card) -> bool| Vec::from_iter(Card::ALL.into_iter().filter(keep));
    let mut decks = [
        deck(|_| true),
        deck(|card| card.suit() <= Suit::Diamonds),
        deck(|card| card.suit() >= Suit::Hearts),
        deck(|card| card.rank() >= Rank::Nine),
        deck(|card| card.rank() <= Rank::Five || card.rank() == Rank::Ace),
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let deal =
        |i: usize| <[Card; 7]>::try_from(decks[i % 5].partial_shuffle(&mut rng, 7).0).unwrap();
    (0..count).map(deal).collect()
}

#[test]
fn hands_are_named_and_ordered_with_their_best_cards_first() {
    let weakest_first = [
        ("2c", "Two high", "2c"),
        ("7c 5d 4h 3s 2c", "Seven high", "7c 5d 4h 3s 2c"),
        ("As", "Ace high", "As"),
        ("As 2d", "Ace high", "As 2d"),
        ("Qs Kd Ah 2c 3d 8h 9s", "Ace high", "Ah Kd Qs 9s 8h"),
        ("2c 2d", "Pair of twos", "2d 2c"),
        ("6c 6d Ah 9s 8c 3d 2h", "Pair of sixes", "6d 6c Ah 9s 8c"),
        (
            "Kc Kd 5h 5s 4c 4d 2h",
            "Two pair, kings and fives",
            "Kd Kc 5s 5h 4d",
        ),
        (
            "Kc Kd 5h 5s 4c 4d Ah",
            "Two pair, kings and fives",
            "Kd Kc 5s 5h Ah",
        ),
        ("7c 7d 7h", "Three sevens", "7h 7d 7c"),
        (
            "Ac 2d 3h 4s 5c Kd Kh",
            "Five-high straight",
            "5c 4s 3h 2d Ac",
        ),
        ("Ac 2d 3h 4s 5c 6d", "Six-high straight", "6d 5c 4s 3h 2d"),
        (
            "Tc Jd Qh Ks Ac Ad Ah",
            "Ace-high straight",
            "Ah Ks Qh Jd Tc",
        ),
        ("5h 6h 7h 8h 9s Jh 2h", "Jack-high flush", "Jh 8h 7h 6h 5h"),
        (
            "Kc Kd Kh 5s 5c 5d As",
            "Kings full of fives",
            "Kh Kd Kc 5s 5d",
        ),
        (
            "Kc Kd Kh 5s 5c 6d 6s",
            "Kings full of sixes",
            "Kh Kd Kc 6s 6d",
        ),
        ("9c 9d 9h 9s", "Four nines", "9s 9h 9d 9c"),
        ("9c 9d 9h 9s 3c 3d Qh", "Four nines", "9s 9h 9d 9c Qh"),
        (
            "Ad 2d 3d 4d 5d 6s Kd",
            "Five-high straight flush",
            "5d 4d 3d 2d Ad",
        ),
        (
            "9c Tc Jc Qc Kc As",
            "King-high straight flush",
            "Kc Qc Jc Tc 9c",
        ),
        ("9c Tc Jc Qc Kc Ac As", "Royal flush", "Ac Kc Qc Jc Tc"),
    ];
    let mut previous = Strength::default();
    for (hand, name, best) in weakest_first {
        let strength = evaluate(cards(hand));
        assert_eq!(strength.describe(), name);
        assert_eq!(
            format!("{:?}", best_five(cards(hand))).replace(['[', ']', ','], ""),
            best
        );
        assert!(strength > previous, "{hand} should beat {previous:?}");
        previous = strength;
    }
}

#[test]
fn all_five_card_hands_give_the_known_counts() {
    fn visit(hand: CardSet, deck: &[Card], found: &mut impl FnMut(Strength)) {
        if hand.len() == 5 {
            return found(evaluate(hand));
        }
        for (i, &card) in deck.iter().enumerate() {
            visit(hand.with(card), &deck[i + 1..], found);
        }
    }
    let (mut counts, mut distinct) = ([0; 10], HashSet::new());
    visit(CardSet::EMPTY, &Card::ALL, &mut |strength| {
        counts[strength.category() as usize] += 1;
        distinct.insert(strength);
    });
    assert_eq!(
        counts,
        [
            1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 36, 4
        ]
    );
    assert_eq!(distinct.len(), 7462);
}

#[test]
fn seven_cards_are_worth_their_best_five() {
    for hand in seven_card_hands(20_000) {
        let all = CardSet::from_iter(hand);
        let without = |a: usize, b: usize| evaluate(all - CardSet::of(hand[a]).with(hand[b]));
        let best = (0..7)
            .flat_map(|a| (0..a).map(move |b| without(a, b)))
            .max();
        assert_eq!(Some(evaluate(all)), best, "{all}");

        let five = CardSet::from_iter(best_five(all));
        assert_eq!((five & all).len(), 5, "{all}");
        assert_eq!(Some(evaluate(five)), best, "{all}");
    }
}

#[test]
fn the_table_and_vector_paths_agree_with_the_rules() {
    let hands = seven_card_hands(200_003);
    let mut batch = vec![Strength::default(); hands.len()];
    evaluate_batch(&hands, &mut batch);
    for (hand, &by_batch) in hands.iter().zip(&batch) {
        let expected = evaluate(hand.iter().collect());
        assert_eq!(
            (evaluate_seven(hand), by_batch),
            (expected, expected),
            "{hand:?}"
        );
    }
    let categories: HashSet<Category> = batch.iter().map(|strength| strength.category()).collect();
    assert_eq!(categories.len(), 10);
}

#[test]
fn a_batch_may_have_any_length() {
    let hands = seven_card_hands(100);
    for len in 0..=hands.len() {
        let mut batch = vec![Strength::default(); len];
        evaluate_batch(&hands[..len], &mut batch);
        assert_eq!(
            batch,
            Vec::from_iter(hands[..len].iter().map(evaluate_seven))
        );
    }
}

/// Clients may store strengths, so their encoding is part of the API.
#[test]
fn strengths_keep_their_numbers() {
    let value = |hand| evaluate(cards(hand)).value();
    assert_eq!(value("7c 5d 4h 3s 2c"), 0x0000_002f);
    assert_eq!(value("Kc Kd Kh 5s 5c"), 0xa800_0008);
    assert_eq!(value("Tc Jc Qc Kc Ac"), 0xf000_0000);
}

#[test]
fn the_tables_stay_under_a_mebibyte() {
    const { assert!(TABLE_BYTES < 1 << 20) };
}
