//! A hand's betting, cheap enough to copy for every action that is tried.

use croupier_holdem::hand::{Position, Street, Structure};

use crate::Story;
use crate::felt::{Felt, Spot};
use crate::master::line::Line;
use crate::master::menu::Menu;

/// In fixed-limit.
const MAX_RAISES: u8 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    Fold,
    Call,
    RaiseTo(f64),
}

/// Unlike the real rules, it counts in fractions, and lets a short all-in reopen the betting.
#[derive(Clone)]
pub struct Game {
    pub felt: Felt,
    pub line: Line,
    /// Whose turn it is, until the betting is over.
    pub turn: Option<Position>,
    structure: Structure,
    /// The least that a raise adds.
    step: f64,
}

impl Game {
    /// A hand whose blinds are posted, the last of them by `big_blind`.
    pub fn new(story: &Story, big_blind: Position) -> Self {
        let mut game = Self {
            felt: story.felt.clone(),
            line: Line::of(story),
            turn: None,
            structure: story.structure,
            step: 1.0,
        };
        game.pass_turn(big_blind + 1);
        game
    }

    /// The least and the most to raise to.
    pub fn limits(&self, position: Position, spot: &Spot) -> Option<(f64, f64)> {
        let (least, reach) = (spot.bet + self.step, self.felt.stakes[position].reach());
        let most = match self.structure {
            Structure::NoLimit { .. } => reach,
            Structure::PotLimit { .. } => spot.raise_of(1.0).max(least),
            Structure::FixedLimit { .. } if spot.raises < MAX_RAISES => least,
            Structure::FixedLimit { .. } => return None,
        };
        Some((least.min(reach), most.min(reach)))
    }

    pub fn menu(&self, position: Position, spot: &Spot) -> Menu {
        Menu::new(spot, self.limits(position, spot))
    }

    pub fn play(&mut self, position: Position, spot: &Spot, play: Play) {
        match play {
            Play::Fold => self.felt.stakes[position].folded = true,
            Play::Call => {
                self.line.note(position, spot, None);
                self.felt.check_or_call(position);
            }
            Play::RaiseTo(to) => {
                let added = to - self.felt.stakes[position].bet;
                self.line.note(position, spot, Some(spot.size_of(added)));
                self.step = self.step.max(to - self.felt.bet);
                self.felt.raise(position, to, 1.0);
            }
        }
        let stack = &mut self.felt.stakes[position].stack;
        if *stack < 1e-6 {
            *stack = 0.0;
        }
        self.pass_turn(position + 1);
    }

    fn pass_turn(&mut self, from: Position) {
        let stakes = &self.felt.stakes;
        let able = stakes.iter().filter(|stake| stake.can_act()).count();
        let is_contested = stakes.iter().filter(|stake| !stake.folded).count() > 1;
        self.turn = (from..stakes.len()).chain(0..from).find(|&at| {
            let stake = &stakes[at];
            let has_choice = able > 1 || stake.bet < self.felt.bet;
            is_contested && stake.can_act() && !stake.answered && has_choice
        });
        if self.turn.is_none() && able > 1 {
            let street = match self.felt.street {
                Street::Preflop => Street::Flop,
                Street::Flop => Street::Turn,
                Street::Turn => Street::River,
                Street::River => return,
            };
            let size = |street| self.structure.bet_size(street).0 as f64;
            self.step = size(street) / size(Street::Preflop);
            self.felt.open_round(street);
            self.pass_turn(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use croupier_game::Chips;
    use croupier_holdem::hand::{Action, Hand, Hole, Input, Next};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::deal::{Board, Deal};
    use super::*;
    use crate::arena::{BIG_BLIND, blinds_of};

    #[test]
    fn turns_and_payouts_are_those_of_the_real_rules() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let mut side_pots = 0;
        for seats in (2..=9).cycle().take(400) {
            let mut setup = blinds_of(seats, Structure::NoLimit { min_bet: BIG_BLIND }, BIG_BLIND);
            for entrant in &mut setup.entrants {
                (entrant.stack, entrant.ante) = (BIG_BLIND * rng.random_range(3..40), Chips(25));
            }
            let board = Board::new(rng);
            let (deal, mut story) = (Deal::new(&board, seats, rng), Story::new(&setup));
            let mut hand = Hand::new(&setup, &mut |event| story.see(&event)).unwrap();
            let mut game = Game::new(&story, usize::from(seats > 2));
            loop {
                let input = match hand.next() {
                    Next::Hole { position } => Input::Hole {
                        position,
                        cards: deal.holes[position].cards().into(),
                    },
                    Next::Board { count, .. } => Input::Board {
                        cards: deal.board()[hand.board().len()..][..count]
                            .iter()
                            .copied()
                            .collect(),
                    },
                    Next::Action { position, legal } => {
                        assert_eq!(game.turn, Some(position));
                        let (action, play) = match (rng.random_range(0..6), legal.raise) {
                            (0, _) if legal.call.is_some() => (Action::Fold, Play::Fold),
                            (1, Some(to)) => {
                                (Action::RaiseTo(to.min), Play::RaiseTo(story.blinds(to.min)))
                            }
                            _ => (legal.check_or_call(), Play::Call),
                        };
                        game.play(position, &game.felt.spot(position), play);
                        Input::Act { position, action }
                    }
                    Next::Showdown { position, .. } => {
                        side_pots += hand.pots().len() - 1;
                        Input::Show {
                            position,
                            cards: Hole::UNKNOWN,
                        }
                    }
                    Next::Over => break,
                };
                hand.apply(&input, &mut drop).unwrap();
            }
            assert_eq!(game.turn, None);
            game.felt.street = Street::River;
            for (position, stack) in hand.stacks().into_iter().enumerate() {
                let real = story.blinds(stack - setup.entrants[position].stack) + 0.25;
                assert!((deal.result(&game.felt, position) - real).abs() < 0.05);
            }
        }
        assert!(side_pots > 100, "{side_pots}");
    }
}
