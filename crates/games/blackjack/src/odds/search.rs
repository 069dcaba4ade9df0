//! What each action is worth against one upcard, by trying every card that can come.
//!
//! A worth here is for each chip first bet. Where the dealer peeks, it counts the rounds in which
//! the dealer has blackjack as zero. That lets the hole card be thought of as drawn last, and the
//! action with the greatest such worth is also the best once the peek has shown nothing.

use std::collections::HashMap;

use super::dealer::{Dealer, DealerOutcomes, blackjack_chance};
use crate::{Action, Counts, Holding, HouseRules, Value};

pub struct Search<'a> {
    rules: &'a HouseRules,
    dealer: &'a Dealer,
    upcard: Value,
    /// Less every face-up card but those of the hand being played.
    shoe: Counts,
    /// By what is left of the shoe, so that the search of each split shares them.
    outcomes: HashMap<Counts, DealerOutcomes>,
    playing: HashMap<Counts, f64>,
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a HouseRules, dealer: &'a Dealer, upcard: Value, shoe: Counts) -> Self {
        Self {
            rules,
            dealer,
            upcard,
            shoe,
            outcomes: HashMap::new(),
            playing: HashMap::new(),
        }
    }

    pub fn worth(&mut self, hand: Holding, action: Action, hand_count: usize) -> f64 {
        match (action, hand.pair()) {
            (Action::Stand, _) | (Action::Split, None) => self.stand(hand),
            (Action::Hit, _) => self.draw(hand, Self::play_on),
            (Action::Double, _) => 2.0 * self.draw(hand, Self::stand),
            (Action::Split, Some(pair)) => self.split(pair, hand_count),
            (Action::Surrender, _) => self.certain(hand, -0.5),
        }
    }

    /// The chance that the dealer has blackjack, and that the peek therefore ends the round.
    pub fn ended_by_peek(&self, hand: Holding) -> f64 {
        match self.rules.dealer_peeks {
            true => self.blackjack_chance(hand),
            false => 0.0,
        }
    }

    pub fn blackjack_chance(&self, hand: Holding) -> f64 {
        blackjack_chance(self.upcard, self.shoe.without(hand.cards))
    }

    /// The worth of a result that only the dealer's blackjack can change.
    fn certain(&self, hand: Holding, result: f64) -> f64 {
        let blackjack = self.blackjack_chance(hand);
        result * (1.0 - blackjack) - (blackjack - self.ended_by_peek(hand))
    }

    fn stand(&mut self, hand: Holding) -> f64 {
        let total = hand.total();
        if total > 21 {
            return self.certain(hand, -1.0);
        }
        let known = self.outcomes.entry(self.shoe.without(hand.cards));
        let dealer = *known.or_insert_with_key(|left| self.dealer.outcomes(self.upcard, *left));
        let against = |(theirs, chance): (u32, f64)| f64::from(total.cmp(&theirs) as i8) * chance;
        dealer.bust + (17..).zip(dealer.totals).map(against).sum::<f64>() + self.certain(hand, 0.0)
    }

    /// The mean of `then` over the next card.
    fn draw(&mut self, hand: Holding, mut then: impl FnMut(&mut Self, Holding) -> f64) -> f64 {
        let left = self.shoe.without(hand.cards);
        let values = Value::all().filter(|&value| left[value] > 0);
        values
            .map(|value| left.chance(value) * then(self, hand + value))
            .sum()
    }

    /// The better of hitting and standing.
    fn play_on(&mut self, hand: Holding) -> f64 {
        let total = hand.total();
        // Nobody gains by drawing to a hard 18, or by standing where no card can bust them.
        if total >= 21 || (total >= 18 && !hand.is_soft()) {
            return self.stand(hand);
        } else if let Some(&known) = self.playing.get(&hand.cards) {
            return known;
        }
        let hit = self.draw(hand, Self::play_on);
        let worth = if total < 12 {
            hit
        } else {
            hit.max(self.stand(hand))
        };
        self.playing.insert(hand.cards, worth);
        worth
    }

    /// Exact for two hands that are each played without regard to the other. Further hands are
    /// valued as those two are, though a card or two more of the pair's value has then left the shoe.
    fn split(&mut self, pair: Value, hand_count: usize) -> f64 {
        let start = Holding {
            cards: [pair].into_iter().collect(),
            split_from: Some(pair),
        };
        let mut half = Self::new(
            self.rules,
            self.dealer,
            self.upcard,
            self.shoe.without(start.cards),
        );
        half.outcomes = std::mem::take(&mut self.outcomes);
        let mut best = |hand: Holding| {
            let actions = self.rules.actions(hand, usize::MAX).iter();
            (actions.map(|action| half.worth(hand, action, usize::MAX))).fold(f64::MIN, f64::max)
        };
        let left = self.shoe.without([pair, pair].into_iter().collect());
        let mut hands = SplitHands::default();
        for value in Value::all().filter(|&value| left[value] > 0) {
            let share = left.chance(value) * best(start + value);
            hands.any += share;
            if value != pair {
                hands.unpaired += share / (1.0 - left.chance(pair));
            }
        }
        self.outcomes = half.outcomes;
        let may_resplit =
            |count: &usize| (self.rules.actions(start + pair, *count)).allows(Action::Split);
        let resplits = (hand_count + 1..).take_while(may_resplit).count();
        let resplitting = hands.worth(2, resplits, left[pair].into(), left.size().into());
        resplitting.max(2.0 * hands.any)
    }
}

/// The worth of one split hand, before its second card.
#[derive(Default)]
struct SplitHands {
    any: f64,
    /// If that card does not pair it again.
    unpaired: f64,
}

impl SplitHands {
    /// Of `waiting` hands, which are split again up to `resplits` times, with so many cards of their
    /// value among those left.
    fn worth(&self, waiting: u8, resplits: usize, pairing: f64, left: f64) -> f64 {
        if waiting == 0 || resplits == 0 || pairing < 1.0 {
            return f64::from(waiting) * self.any;
        }
        let paired = self.worth(waiting + 1, resplits - 1, pairing - 1.0, left - 1.0);
        let unpaired = self.unpaired + self.worth(waiting - 1, resplits, pairing, left - 1.0);
        (pairing * paired + (left - pairing) * unpaired) / left
    }
}
