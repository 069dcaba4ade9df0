//! What differs from one table to the next. Play and the odds both ask here what is allowed.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use crate::{Holding, Value};

/// A table's rules. The default is the usual six-deck game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HouseRules {
    /// From 1 to [`Self::MAX_DECKS`]; any other number counts as the nearest of those.
    pub decks: u8,
    /// Whether the dealer draws to a 17 that counts an ace as 11.
    pub dealer_hits_soft_17: bool,
    /// What a blackjack wins.
    pub blackjack_pays: Payout,
    /// Whether the dealer looks for blackjack before anyone plays. If not, one that shows at the
    /// end takes every bet, with those that were doubled, split or surrendered.
    pub dealer_peeks: bool,
    /// Which first two cards may be doubled.
    pub doubling: Doubling,
    /// Whether a split hand may be doubled.
    pub double_after_split: bool,
    /// The most hands that splitting can make; 1 forbids it.
    pub max_hands: u8,
    /// Whether split aces may be split again.
    pub resplit_aces: bool,
    /// Whether split aces are played on. If not, each gets one card.
    pub hit_split_aces: bool,
    /// Whether the first two cards may be given up for half the bet.
    pub surrender: bool,
}

/// What a blackjack wins. A part of a chip stays with the house.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Payout {
    ThreeToTwo,
    SixToFive,
}

/// The totals that may be doubled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Doubling {
    AnyTwo,
    NineToEleven,
    TenOrEleven,
}

/// What a player can do with a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Action {
    Stand,
    Hit,
    Double,
    Split,
    Surrender,
}

/// A set of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Actions([bool; 5]);

impl Action {
    /// Every action.
    pub const ALL: [Self; 5] = [
        Self::Stand,
        Self::Hit,
        Self::Double,
        Self::Split,
        Self::Surrender,
    ];

    /// Whether it takes another bet.
    pub fn adds_bet(self) -> bool {
        matches!(self, Self::Double | Self::Split)
    }
}

impl Actions {
    /// Whether `action` is one of them.
    pub fn allows(self, action: Action) -> bool {
        self.0[action as usize]
    }

    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = Action> {
        Action::ALL
            .into_iter()
            .filter(move |&action| self.allows(action))
    }

    pub(crate) fn filter(self, test: impl Fn(Action) -> bool) -> Self {
        Self(Action::ALL.map(|action| self.allows(action) && test(action)))
    }
}

impl Payout {
    /// What is won, for so much that was bet.
    pub fn ratio(self) -> (i64, i64) {
        match self {
            Self::ThreeToTwo => (3, 2),
            Self::SixToFive => (6, 5),
        }
    }

    pub(crate) fn on(self, bet: Chips) -> Chips {
        bet * self.ratio().0 / self.ratio().1
    }
}

impl Default for HouseRules {
    fn default() -> Self {
        Self {
            decks: 6,
            dealer_hits_soft_17: false,
            blackjack_pays: Payout::ThreeToTwo,
            dealer_peeks: true,
            doubling: Doubling::AnyTwo,
            double_after_split: true,
            max_hands: 4,
            resplit_aces: false,
            hit_split_aces: false,
            surrender: true,
        }
    }
}

impl HouseRules {
    /// The most decks in a shoe.
    pub const MAX_DECKS: u8 = 8;

    pub(crate) fn deck_count(&self) -> u8 {
        self.decks.clamp(1, Self::MAX_DECKS)
    }

    /// What may be done with `hand` by a player who has `hand_count` hands, and chips enough.
    pub fn actions(&self, hand: Holding, hand_count: usize) -> Actions {
        let (total, is_fresh) = (hand.total(), hand.cards.size() == 2);
        let is_split_ace = hand.split_from == Some(Value::ACE);
        let may_draw = total < 21 && (self.hit_split_aces || !is_split_ace);
        let doubles = match self.doubling {
            Doubling::AnyTwo => 0..=20,
            Doubling::NineToEleven => 9..=11,
            Doubling::TenOrEleven => 10..=11,
        };
        Actions(Action::ALL.map(|action| match action {
            Action::Stand => true,
            Action::Hit => may_draw,
            Action::Double => {
                may_draw
                    && is_fresh
                    && doubles.contains(&total)
                    && (self.double_after_split || hand.split_from.is_none())
            }
            Action::Split => {
                hand.pair().is_some()
                    && hand_count < self.max_hands.into()
                    && (self.resplit_aces || !is_split_ace)
            }
            Action::Surrender => {
                self.surrender && may_draw && is_fresh && hand.split_from.is_none()
            }
        }))
    }

    pub(crate) fn dealer_draws(&self, hand: Holding) -> bool {
        hand.total() < 17 || (hand.total() == 17 && hand.is_soft() && self.dealer_hits_soft_17)
    }
}
