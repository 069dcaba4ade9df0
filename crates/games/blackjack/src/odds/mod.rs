//! The best play and the house's edge, worked out from a table's rules.

mod chart;
mod dealer;
mod search;

pub use chart::{ChartRow, Play, RowKind};
pub use dealer::DealerOutcomes;

use crate::{Action, Actions, Counts, Holding, HouseRules, Value};
use dealer::Dealer;
use search::Search;

/// The odds of one set of rules, with a fresh shoe each round.
pub struct Odds {
    rules: HouseRules,
    dealer: Dealer,
}

/// All that a player sees when they decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    /// The hand to play.
    pub hand: Holding,
    /// The dealer's card.
    pub upcard: Value,
    /// The cards of every other hand.
    pub others: Counts,
    /// How many hands the player has.
    pub hand_count: usize,
    /// What they may do.
    pub legal: Actions,
}

/// What each legal action wins on average, for each chip of the hand's bet, best first.
pub type Values = Vec<(Action, f64)>;

impl Odds {
    /// Lists the dealer's hands, which takes a few milliseconds.
    pub fn new(rules: HouseRules) -> Self {
        let dealer = Dealer::new(&rules);
        Self { rules, dealer }
    }

    fn shoe(&self) -> Counts {
        Counts::of_decks(self.rules.deck_count())
    }

    fn search(&self, upcard: Value, others: Counts) -> Search<'_> {
        Search::new(
            &self.rules,
            &self.dealer,
            upcard,
            self.shoe().without(others + upcard),
        )
    }

    /// How the dealer's hand would end if it were always played out.
    pub fn dealer_outcomes(&self) -> DealerOutcomes {
        let mut all = DealerOutcomes::default();
        for upcard in Value::all() {
            let left = self.shoe().without(Counts::default() + upcard);
            let (chance, given) = (
                self.shoe().chance(upcard),
                self.dealer.outcomes(upcard, left),
            );
            for (sum, total) in all.totals.iter_mut().zip(given.totals) {
                *sum += chance * total;
            }
            all.blackjack += chance * given.blackjack;
            all.bust += chance * given.bust;
        }
        all
    }

    /// What each action is worth, if the hand is played as well as can be after it.
    pub fn values(&self, seen: &Situation) -> Values {
        let mut search = self.search(seen.upcard, seen.others);
        let goes_on = 1.0 - search.ended_by_peek(seen.hand);
        let value = |action| {
            let value = search.worth(seen.hand, action, seen.hand_count) / goes_on;
            // A full table can play one deck down to where the search runs out of cards.
            (action, if value.is_finite() { value } else { 0.0 })
        };
        let mut values: Values = seen.legal.iter().map(value).collect();
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        values
    }

    /// What insurance wins on average, for each chip, when the players hold `face_up`.
    pub fn insurance(&self, face_up: Counts) -> f64 {
        3.0 * self.shoe().without(face_up + Value::ACE).chance(Value::TEN) - 1.0
    }

    /// What the house wins on average, as a fraction of the first bet, from a lone player who plays
    /// each hand best by its exact cards and never insures.
    pub fn house_edge(&self) -> f64 {
        let (won, bet) = self.rules.blackjack_pays.ratio();
        let mut net = 0.0;
        for upcard in Value::all() {
            let mut search = self.search(upcard, Counts::default());
            for (hand, chance) in self.deals(upcard) {
                let worth = if hand.is_blackjack() {
                    won as f64 / bet as f64 * (1.0 - search.blackjack_chance(hand))
                } else {
                    let actions = self.rules.actions(hand, 1).iter();
                    let best = actions
                        .map(|action| search.worth(hand, action, 1))
                        .fold(f64::MIN, f64::max);
                    best - search.ended_by_peek(hand)
                };
                net += self.shoe().chance(upcard) * chance * worth;
            }
        }
        -net
    }

    /// Each first two cards, with their chance against this upcard.
    fn deals(&self, upcard: Value) -> impl Iterator<Item = (Holding, f64)> {
        let shoe = self.shoe().without(Counts::default() + upcard);
        Value::all().flat_map(move |first| {
            let left = shoe.without(Counts::default() + first);
            Value::all().skip(first.index()).map(move |second| {
                let orders = if first == second { 1.0 } else { 2.0 };
                (
                    Holding::of([first, second]),
                    orders * shoe.chance(first) * left.chance(second),
                )
            })
        })
    }
}
