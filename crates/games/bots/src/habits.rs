//! How a player departs from the [`Norm`], learnt from what the whole table saw.

use croupier_cards::evaluate;
use croupier_holdem::hand::{Deed, Position, Street};
use serde::{Deserialize, Serialize};

use crate::Story;
use crate::felt::Spot;
use crate::norm::Norm;

/// A stranger is taken to have followed the norm this many times.
const PRIOR_CHANCES: f64 = 10.0;
/// After this many chances, a departure counts for half of what was seen.
const DOUBTED_CHANCES: f32 = 25.0;
/// Past this many chances the older ones fade, so that a change of style is noticed.
const MEMORY: u16 = 200;
/// Counts are kept in fractions of this size.
const UNIT: u16 = 64;

/// A bet of more pots than this is oversized, which a sound player's seldom are.
const OVERSIZED: f64 = 2.5;
const USUALLY_OVERSIZED: f64 = 0.03;
/// The share of a sound player's called river bets that are bluffs.
const USUALLY_CAUGHT: f64 = 0.25;

/// The chances to do something, how many were taken, and how many a sound player would have taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Tally(u16, u16, u16);

impl Tally {
    const NONE: Self = Self(0, 0, 0);

    fn count(&mut self, taken: bool, usual: f64) {
        let Self(chances, times, expected) = self;
        if *chances >= MEMORY * UNIT {
            for count in [&mut *chances, times, expected] {
                *count -= *count / 8;
            }
        }
        *chances += UNIT;
        *times += UNIT * u16::from(taken);
        *expected += (usual * f64::from(UNIT)).round() as u16;
    }

    fn departure(&self) -> f32 {
        let [chances, times, expected] = [self.0, self.1, self.2].map(f32::from);
        3.0 * (times - expected) / (chances + DOUBTED_CHANCES * f32::from(UNIT))
    }

    /// How often this player would do what a sound one does `usual` of the time: they move the same
    /// part of the way to always, or to never, as they have so far.
    fn adjust(self, usual: f64) -> f64 {
        let [chances, times, expected] =
            [self.0, self.1, self.2].map(|n| f64::from(n) / f64::from(UNIT));
        if times > expected {
            usual + (1.0 - usual) * (times - expected) / (chances - expected + PRIOR_CHANCES)
        } else {
            usual * (1.0 - (expected - times) / (expected + PRIOR_CHANCES / 2.0))
        }
    }
}

/// How much more often than a sound player someone does each thing that is counted. All are zero
/// for a stranger, and grow with the evidence.
pub(crate) type Departures = [f32; 2 * KINDS + 3];

/// One player's record at a table. It holds nothing that a spectator could not have counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Habits {
    /// By [`kind`] of spot.
    folds: [Tally; KINDS],
    /// The same, among the times that they did not fold.
    raises: [Tally; KINDS],
    /// Before the flop and after.
    oversized: [Tally; 2],
    bluffs: Tally,
}

const KINDS: usize = 7;

fn kind(spot: &Spot) -> usize {
    match (spot.street, spot.raises) {
        (Street::Preflop, 0) => 0,
        (Street::Preflop, _) => 1 + usize::from(spot.entered),
        (_, 0) => 3,
        (Street::Flop, 1) => 4,
        (_, 1) => 5,
        _ => 6,
    }
}

fn phase(spot: &Spot) -> usize {
    usize::from(spot.street != Street::Preflop)
}

/// What a player is expected to do in a spot, by their hand's place in their range: 0 for the
/// weakest, 1 for the strongest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    /// They fold below this place.
    pub fold: f64,
    /// From this place up, they raise for value.
    pub value: f64,
    /// How often they raise with a hand above that, and with one below it.
    pub value_rate: f64,
    pub bluff_rate: f64,
}

impl Default for Habits {
    fn default() -> Self {
        Self::STRANGER
    }
}

impl Habits {
    pub(crate) const STRANGER: Self = Self {
        folds: [Tally::NONE; KINDS],
        raises: [Tally::NONE; KINDS],
        oversized: [Tally::NONE; 2],
        bluffs: Tally::NONE,
    };

    /// Adds what the player at `position` did in a finished hand.
    pub fn learn(&mut self, story: &Story, position: Position) {
        for turn in story.moves.iter().filter(|turn| turn.position == position) {
            let (spot, folded) = (&turn.spot, turn.deed == Deed::Fold);
            let norm = Norm::of(spot);
            if spot.to_call > 0.0 {
                self.folds[kind(spot)].count(folded, norm.fold);
            }
            if turn.could_raise && !folded {
                self.raises[kind(spot)].count(turn.is_raise(), norm.raise / norm.play());
            }
            if turn.is_raise() {
                self.oversized[phase(spot)].count(turn.size > OVERSIZED, USUALLY_OVERSIZED);
            }
        }

        let last_raise = story.moves.iter().rfind(|turn| turn.is_raise());
        if last_raise
            .is_some_and(|turn| turn.position == position && turn.spot.street == Street::River)
            && let Some(&(_, hole)) = story.shown.iter().find(|(shower, _)| *shower == position)
        {
            let board = story.board_on(Street::River);
            let nothing = evaluate(board | hole.into()).category() == evaluate(board).category();
            self.bluffs.count(nothing, USUALLY_CAUGHT);
        }
    }

    pub(crate) fn departures(&self) -> Departures {
        let mut tallies = self.folds.iter().chain(&self.raises).chain(&self.oversized);
        std::array::from_fn(|_| tallies.next().unwrap_or(&self.bluffs).departure())
    }

    /// How often the player folds and raises in this spot.
    pub(crate) fn norm(&self, spot: &Spot) -> Norm {
        let usual = Norm::of(spot);
        let fold = if spot.to_call > 0.0 {
            self.folds[kind(spot)].adjust(usual.fold)
        } else {
            0.0
        };
        let raise = (1.0 - fold) * self.raises[kind(spot)].adjust(usual.raise / usual.play());
        Norm { fold, raise }
    }

    /// The share of their raises that are at least `size` pots.
    pub(crate) fn share_as_large(&self, spot: &Spot, size: f64) -> f64 {
        let usual_size = if spot.street == Street::Preflop {
            OVERSIZED
        } else {
            0.75
        };
        let share = (usual_size / size.max(usual_size)).powf(0.6);
        let habit = self.oversized[phase(spot)].adjust(USUALLY_OVERSIZED);
        share + (1.0 - share) * (habit - USUALLY_OVERSIZED).max(0.0) / (1.0 - USUALLY_OVERSIZED)
    }

    /// Their policy, where only raises of at least `size` pots count as raises.
    pub(crate) fn policy(&self, spot: &Spot, size: f64) -> Policy {
        let Norm { fold, raise } = self.norm(spot);
        let usual_bluffs = match (spot.street, spot.raises) {
            (Street::Preflop, _) => 0.08,
            (_, 0) => 0.35,
            _ => 0.2,
        };
        // A player who seldom raises has no room for bluffs.
        let boldness = (raise / Norm::of(spot).raise).min(1.0);
        let bluffs = self.bluffs.adjust(usual_bluffs) * boldness;
        let raise = raise * self.share_as_large(spot, size);
        let value_rate = 0.85 + 0.15 * raise;
        let for_value = (raise * (1.0 - bluffs) / value_rate).min(0.999);
        Policy {
            fold,
            value: 1.0 - for_value,
            value_rate,
            bluff_rate: ((raise - for_value * value_rate) / (1.0 - for_value)).clamp(0.0, 1.0),
        }
    }
}
