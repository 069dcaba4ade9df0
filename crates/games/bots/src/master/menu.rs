//! The actions that the master chooses among.

use croupier_holdem::hand::Street;

use super::network::Scores;
use crate::felt::Spot;

/// A fold, a check or call, three sizes of bet or raise, and the largest one.
pub const SLOTS: usize = 6;
pub const FOLD: usize = 0;
pub const CALL: usize = 1;
pub const FIRST_RAISE: usize = 2;

/// In pots.
const PREFLOP_SIZES: [f64; 3] = [0.55, 0.9, 1.35];
const LATER_SIZES: [f64; 3] = [0.35, 0.7, 1.25];
/// A raise that takes more than this share of the chips at stake takes them all.
const PREFLOP_COMMITTING: f64 = 0.33;
const LATER_COMMITTING: f64 = 0.6;

/// A probability for each slot.
pub type Chances = [f32; SLOTS];

/// What each slot means in one spot. Several may mean the same raise.
#[derive(Clone, Copy)]
pub struct Menu {
    may_fold: bool,
    raises: Option<[f64; SLOTS - FIRST_RAISE]>,
}

impl Menu {
    /// `limits` are the least and the most that the player may raise to, in big blinds.
    pub fn new(spot: &Spot, limits: Option<(f64, f64)>) -> Self {
        let own_bet = spot.bet - spot.to_call;
        let all_in = own_bet + spot.depth;
        let (sizes, committing) = match spot.street {
            Street::Preflop => (PREFLOP_SIZES, PREFLOP_COMMITTING),
            _ => (LATER_SIZES, LATER_COMMITTING),
        };
        let raises = limits.filter(|_| spot.depth > spot.to_call + 1e-9);
        Self {
            may_fold: spot.to_call > 0.0,
            raises: raises.map(|(least, most)| {
                let [small, middle, large] = sizes.map(|pots| spot.raise_of(pots).max(least));
                [small, middle, large, all_in].map(|to| {
                    let commits = to - own_bet > committing * spot.depth && all_in <= most + 1e-9;
                    if commits { all_in } else { to }.min(most).max(least)
                })
            }),
        }
    }

    pub fn offers(&self, slot: usize) -> bool {
        match slot {
            FOLD => self.may_fold,
            CALL => true,
            _ => self.raises.is_some(),
        }
    }

    /// The whole bet, if the slot is a raise.
    pub fn raise(&self, slot: usize) -> Option<f64> {
        Some(self.raises?[slot.checked_sub(FIRST_RAISE)?])
    }

    /// The first slot that means the same as this one.
    pub fn first_like(&self, slot: usize) -> usize {
        let same = |&other: &usize| self.raise(other) == self.raise(slot);
        (FIRST_RAISE..slot).find(same).unwrap_or(slot)
    }

    /// The softmax of the scores, over the slots on offer.
    pub fn chances(&self, scores: &Scores) -> Chances {
        let offered = (0..SLOTS).filter(|&slot| self.offers(slot));
        let best = offered.map(|slot| scores[slot]).fold(f32::MIN, f32::max);
        normalised(std::array::from_fn(|slot| match self.offers(slot) {
            true => (scores[slot] - best).max(-30.0).exp(),
            false => 0.0,
        }))
    }
}

pub fn normalised<const N: usize>(weights: [f32; N]) -> [f32; N] {
    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}
