//! The exact chances of the dealer's final hands.
//!
//! Every order of the same cards is as likely as any other. So each set of cards that the dealer
//! can stand on is listed once, with the number of orders in which the rules would draw it.

use std::collections::BTreeMap;

use crate::{Counts, Holding, HouseRules, Value};

/// More than the cards that the dealer can draw.
const MAX_DRAWS: usize = 13;

/// The chance of each way that the dealer's hand can end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DealerOutcomes {
    /// Of 17 to 21, without blackjack.
    pub totals: [f64; 5],
    /// Of blackjack.
    pub blackjack: f64,
    /// Of going over 21.
    pub bust: f64,
}

struct Ending {
    /// From 0 for 17.
    total: usize,
    orders: f64,
    size: usize,
    /// Each value's index, with how many of it were drawn.
    drawn: Vec<(usize, usize)>,
}

/// By upcard: the ways to stand, without blackjack.
pub struct Dealer(Vec<Vec<Ending>>);

fn list(rules: &HouseRules, hand: Holding, orders: &mut BTreeMap<Counts, f64>) {
    if rules.dealer_draws(hand) {
        Value::all().for_each(|value| list(rules, hand + value, orders));
    } else if hand.total() <= 21 && !hand.is_blackjack() {
        *orders.entry(hand.cards).or_default() += 1.0;
    }
}

/// n, n(n - 1), n(n - 1)(n - 2) and so on, from index 1.
fn falling_products(count: u32) -> [f64; MAX_DRAWS] {
    let mut products = [1.0; MAX_DRAWS];
    for drawn in 1..MAX_DRAWS {
        products[drawn] = products[drawn - 1] * f64::from(count.saturating_sub(drawn as u32 - 1));
    }
    products
}

pub fn blackjack_chance(upcard: Value, shoe: Counts) -> f64 {
    match upcard {
        Value::ACE => shoe.chance(Value::TEN),
        Value::TEN => shoe.chance(Value::ACE),
        _ => 0.0,
    }
}

impl Dealer {
    pub fn new(rules: &HouseRules) -> Self {
        let endings = |upcard: Value| {
            let (start, mut orders) = (Holding::of([upcard]), BTreeMap::new());
            list(rules, start, &mut orders);
            let ending = |(cards, orders): (Counts, f64)| {
                let drawn = cards.without(start.cards);
                let counts = Value::all().map(|value| (value.index(), usize::from(drawn[value])));
                Ending {
                    total: Holding { cards, ..start }.total() as usize - 17,
                    orders,
                    size: drawn.size() as usize,
                    drawn: counts.filter(|&(_, count)| count > 0).collect(),
                }
            };
            orders.into_iter().map(ending).collect()
        };
        Self(Value::all().map(endings).collect())
    }

    /// `shoe` has the cards that are not face up.
    pub fn outcomes(&self, upcard: Value, shoe: Counts) -> DealerOutcomes {
        let mut ways = [[0.0; MAX_DRAWS]; 10];
        for value in Value::all() {
            ways[value.index()] = falling_products(shoe[value].into());
        }
        let each_order = falling_products(shoe.size()).map(|all| 1.0 / all.max(1.0));
        let mut totals = [0.0; 5];
        for ending in &self.0[upcard.index()] {
            let product: f64 = (ending.drawn.iter())
                .map(|&(value, count)| ways[value][count])
                .product();
            totals[ending.total] += ending.orders * product * each_order[ending.size];
        }
        let blackjack = blackjack_chance(upcard, shoe);
        DealerOutcomes {
            totals,
            blackjack,
            bust: 1.0 - blackjack - totals.iter().sum::<f64>(),
        }
    }
}
