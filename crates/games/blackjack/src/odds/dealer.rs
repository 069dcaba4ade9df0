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

/// How many cards there are of each of five values: ace to 5, or 6 to 10.
type Half = [u8; 5];

/// A set of cards that the dealer draws and then stands on.
struct Ending {
    orders: f64,
    size: usize,
    /// Its indexes in [`Endings::halves`].
    halves: [usize; 2],
}

/// The ways to stand from one upcard, without blackjack.
#[derive(Default)]
struct Endings {
    /// From 17.
    by_total: [Vec<Ending>; 5],
    /// Many endings have the same low cards, or the same high ones, so those are weighed once.
    halves: [Vec<Half>; 2],
}

/// By upcard.
pub struct Dealer(Vec<Endings>);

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
            let mut endings = Endings::default();
            for (cards, orders) in orders {
                let drawn = cards.without(start.cards);
                let counts: Vec<_> = Value::all().map(|value| drawn[value]).collect();
                let halves = [0, 1].map(|side| {
                    let (half, known) = (counts.as_chunks().0[side], &mut endings.halves[side]);
                    (known.iter().position(|each| *each == half)).unwrap_or_else(|| {
                        known.push(half);
                        known.len() - 1
                    })
                });
                let (total, size) = (Holding { cards, ..start }.total(), drawn.size() as usize);
                endings.by_total[total as usize - 17].push(Ending {
                    orders,
                    size,
                    halves,
                });
            }
            endings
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
        let endings = &self.0[upcard.index()];
        let [low, high]: [Vec<f64>; 2] = [0, 1].map(|side| {
            let ways_of = |half: &Half| {
                let each = half.iter().zip(&ways[5 * side..]);
                each.map(|(count, ways)| ways[usize::from(*count)])
                    .product()
            };
            endings.halves[side].iter().map(ways_of).collect()
        });
        let chance = |it: &Ending| {
            it.orders * each_order[it.size] * (low[it.halves[0]] * high[it.halves[1]])
        };
        let totals: [f64; 5] =
            (endings.by_total.each_ref()).map(|endings| endings.iter().map(chance).sum());
        let blackjack = blackjack_chance(upcard, shoe);
        DealerOutcomes {
            totals,
            blackjack,
            bust: 1.0 - blackjack - totals.iter().sum::<f64>(),
        }
    }
}
