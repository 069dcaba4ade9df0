//! What an opponent's actions say of their cards.

use croupier_cards::{CardSet, Holding, Range};
use croupier_holdem::hand::{Position, Street};

use crate::Situation;
use crate::habits::{Habits, Policy};
use crate::landscape::{GRADES, Landscape};
use crate::story::Move;

/// No action rules a hand out altogether.
const DOUBT: f32 = 0.015;

/// How likely an opponent is to hold each holding, by Bayes' rule over their actions.
pub struct Reading {
    pub position: Position,
    pub weights: [f32; Holding::COUNT],
}

/// A reading of each opponent who is still in, and the landscape of the board as it stands.
pub fn read_opponents(situation: &Situation) -> (Vec<Reading>, Landscape) {
    let story = situation.story;
    let opponents = story.felt.opponents(situation.position);
    let mut readings: Vec<_> = opponents
        .map(|(position, _)| Reading {
            position,
            weights: [1.0; Holding::COUNT],
        })
        .collect();
    let mut landscape = Landscape::of(CardSet::EMPTY);
    let streets = [Street::Preflop, Street::Flop, Street::Turn, Street::River];
    for street in streets
        .into_iter()
        .filter(|&street| street <= story.felt.street)
    {
        let board = story.board_on(street);
        landscape = Landscape::of(board);
        for reading in &mut readings {
            let position = reading.position;
            let moves = story
                .moves
                .iter()
                .filter(|m| m.position == position && m.spot.street == street);
            reading.rule_out(board);
            reading.update(&landscape, situation.habits_of(position), moves);
        }
    }
    // Only now, as the opponents chose without knowing these cards.
    for reading in &mut readings {
        reading.rule_out(situation.hole.into());
    }
    (readings, landscape)
}

impl Reading {
    fn rule_out(&mut self, cards: CardSet) {
        for card in cards {
            for holding in croupier_cards::Card::ALL
                .into_iter()
                .filter_map(|other| Holding::new(card, other))
            {
                self.weights[holding.index()] = 0.0;
            }
        }
    }

    /// The weight in each grade.
    pub fn masses(&self, landscape: &Landscape) -> [f32; GRADES] {
        let mut masses = [0.0; GRADES];
        for (grade, weight) in landscape.grades().zip(self.weights) {
            masses[grade] += weight;
        }
        masses
    }

    /// Works on grades, so that a long raising war costs little.
    fn update<'a>(
        &mut self,
        landscape: &Landscape,
        habits: &Habits,
        moves: impl Iterator<Item = &'a Move>,
    ) {
        let mut moves = moves.peekable();
        if moves.peek().is_none() {
            return;
        }
        let masses = self.masses(landscape);
        let mut factors = [1.0; GRADES];
        for turn in moves {
            let policy = habits.policy(&turn.spot, turn.size);
            let total: f32 = masses
                .iter()
                .zip(&factors)
                .map(|(mass, factor)| mass * factor)
                .sum();
            let (mut weaker, mut largest) = (0.0, f32::MIN_POSITIVE);
            for (mass, factor) in masses.iter().zip(&mut factors) {
                let share = mass * *factor / total;
                *factor *= DOUBT + likelihood(turn, &policy, weaker + share / 2.0);
                weaker += share;
                largest = largest.max(if *mass > 0.0 { *factor } else { 0.0 });
            }
            factors = factors.map(|factor| (factor / largest).clamp(1e-6, 1.0));
        }
        for (grade, weight) in landscape.grades().zip(&mut self.weights) {
            *weight *= factors[grade];
        }
    }

    /// The reading as a range, with the likeliest holding at full weight.
    pub fn range(&self) -> Range {
        let largest = self.weights.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        Range::from_fn(|holding| (self.weights[holding.index()] / largest).into())
    }
}

/// The chance of this move from a hand at `place` in the player's range.
fn likelihood(turn: &Move, policy: &Policy, place: f32) -> f32 {
    // Nobody's thresholds are sharp, though those near the ends of a range are sharper.
    let above = |threshold: f64| {
        let blur = 0.005 + 0.9 * (threshold * (1.0 - threshold)) as f32;
        (0.5 + (place - threshold as f32) / blur).clamp(0.0, 1.0)
    };
    let strong = above(policy.value);
    let raises = strong * policy.value_rate as f32 + (1.0 - strong) * policy.bluff_rate as f32;
    match (turn.is_raise(), turn.could_raise) {
        (true, _) => raises,
        (false, true) => above(policy.fold) * (1.0 - raises),
        (false, false) => above(policy.fold),
    }
}
