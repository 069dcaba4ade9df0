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

/// A set of cards, as a smaller set and one more card: its highest.
struct Draw {
    /// The smaller set's index in [`Endings::subsets`], counted from 1. The empty set is 0.
    earlier: usize,
    /// The last card's [index](Value::index).
    value: usize,
    /// How many of that value the smaller set has.
    copies: f64,
}

/// A set of cards that the dealer draws and then stands on.
struct Ending {
    cards: Draw,
    orders: f64,
}

/// The ways to stand from one upcard, without blackjack.
#[derive(Default)]
struct Endings {
    /// From 17.
    by_total: [Vec<Ending>; 5],
    /// Many endings share their lower cards, so those sets are weighed once. Each comes with its
    /// size, after the set that it adds a card to.
    subsets: Vec<(Draw, usize)>,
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

pub fn blackjack_chance(upcard: Value, shoe: Counts) -> f64 {
    match upcard {
        Value::ACE => shoe.chance(Value::TEN),
        Value::TEN => shoe.chance(Value::ACE),
        _ => 0.0,
    }
}

impl Endings {
    fn new(rules: &HouseRules, upcard: Value) -> Self {
        let (start, mut orders) = (Holding::of([upcard]), BTreeMap::new());
        list(rules, start, &mut orders);
        let mut endings = Self::default();
        let mut indexes = BTreeMap::from([(Counts::default(), 0)]);
        for (cards, orders) in orders {
            let total = Holding { cards, ..start }.total() as usize - 17;
            let cards = endings.take_apart(cards.without(start.cards), &mut indexes);
            endings.by_total[total].push(Ending { cards, orders });
        }
        endings
    }

    /// Takes the highest of `cards` off, and lists the rest as a subset unless `indexes` has it.
    fn take_apart(&mut self, cards: Counts, indexes: &mut BTreeMap<Counts, usize>) -> Draw {
        let highest = Value::all().filter(|&value| cards[value] > 0).last();
        let highest = highest.expect("the dealer draws at least the hole card");
        let rest = cards.without(Counts::default() + highest);
        if !indexes.contains_key(&rest) {
            let draw = self.take_apart(rest, indexes);
            self.subsets.push((draw, rest.size() as usize));
            indexes.insert(rest, self.subsets.len());
        }
        Draw {
            earlier: indexes[&rest],
            value: highest.index(),
            copies: rest[highest].into(),
        }
    }
}

impl Dealer {
    pub fn new(rules: &HouseRules) -> Self {
        Self(Value::all().map(|up| Endings::new(rules, up)).collect())
    }

    /// `shoe` has the cards that are not face up.
    pub fn outcomes(&self, upcard: Value, shoe: Counts) -> DealerOutcomes {
        let mut counts = [0.0; 10];
        Value::all().for_each(|value| counts[value.index()] = shoe[value].into());
        let size = f64::from(shoe.size());
        let one_card_after: [f64; MAX_DRAWS] =
            std::array::from_fn(|drawn| 1.0 / (size - drawn as f64).max(1.0));
        let endings = &self.0[upcard.index()];
        // By subset: the chance of its cards in one order, and then of any one card that is left.
        let mut chances = vec![one_card_after[0]; endings.subsets.len() + 1];
        let chance_of = |draw: &Draw, chances: &[f64]| {
            chances[draw.earlier] * (counts[draw.value] - draw.copies)
        };
        for ((draw, size), index) in endings.subsets.iter().zip(1..) {
            chances[index] = chance_of(draw, &chances) * one_card_after[*size];
        }
        let weigh = |ending: &Ending| ending.orders * chance_of(&ending.cards, &chances);
        let totals = (endings.by_total.each_ref()).map(|all| all.iter().map(weigh).sum());
        let blackjack = blackjack_chance(upcard, shoe);
        DealerOutcomes {
            totals,
            blackjack,
            bust: 1.0 - blackjack - totals.iter().sum::<f64>(),
        }
    }
}
