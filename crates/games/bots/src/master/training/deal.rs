//! The cards of one hand of self-play, and who wins what with them.

use std::cell::OnceCell;

use arrayvec::ArrayVec;
use croupier_cards::{Card, Holding, Strength, evaluate_seven};
use croupier_holdem::hand::{MAX_PLAYERS, Position, Street};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::felt::Felt;
use crate::master::ladder::{CardInputs, Ladder};

/// An all-in before the river is settled over this many boards, which takes out most of its luck.
const RUNOUTS: usize = 12;
const SEEN: [usize; 4] = [0, 3, 4, 5];

type Strengths = ArrayVec<Strength, MAX_PLAYERS>;

/// Five community cards. Ranking them is slow, so they serve many deals.
pub struct Board {
    deck: [Card; 52],
    ladders: [Ladder; 4],
}

impl Board {
    pub fn new(rng: &mut impl Rng) -> Self {
        let mut deck = Card::ALL;
        deck.shuffle(rng);
        Self {
            ladders: SEEN.map(|count| Ladder::of(&deck[..count])),
            deck,
        }
    }
}

pub struct Deal<'a> {
    board: &'a Board,
    /// The board, each player's two cards, then the rest.
    deck: [Card; 52],
    pub holes: ArrayVec<Holding, MAX_PLAYERS>,
    inputs: [[OnceCell<CardInputs>; 4]; MAX_PLAYERS],
    /// By the street on which the betting ends.
    showdowns: [OnceCell<Vec<Strengths>>; 4],
}

impl<'a> Deal<'a> {
    pub fn new(board: &'a Board, players: usize, rng: &mut impl Rng) -> Self {
        let mut deck = board.deck;
        deck[5..].shuffle(rng);
        let pairs = deck[5..].as_chunks().0.iter().take(players);
        Self {
            board,
            holes: pairs.filter_map(|&[a, b]| Holding::new(a, b)).collect(),
            deck,
            inputs: Default::default(),
            showdowns: Default::default(),
        }
    }

    pub fn board(&self) -> &[Card] {
        &self.deck[..5]
    }

    pub fn inputs(&self, position: Position, street: Street) -> &CardInputs {
        let ladder = &self.board.ladders[street as usize];
        self.inputs[position][street as usize].get_or_init(|| ladder.inputs(self.holes[position]))
    }

    /// What a player takes from the pot once the betting is over, less all that they put in.
    pub fn result(&self, felt: &Felt, position: Position) -> f64 {
        let own = felt.stakes[position];
        if own.folded {
            return -own.invested;
        }
        if felt.opponents(position).next().is_none() {
            return felt.antes + slice(felt, 0.0, f64::MAX) - own.invested;
        }
        let showdowns =
            self.showdowns[felt.street as usize].get_or_init(|| self.run_out(felt.street));
        let won = showdowns.iter().map(|all| winnings(felt, position, all));
        won.sum::<f64>() / showdowns.len() as f64 - own.invested
    }

    fn run_out(&self, street: Street) -> Vec<Strengths> {
        let (seen, spare) = (
            SEEN[street as usize],
            &self.deck[5 + 2 * self.holes.len()..],
        );
        let mut spare = spare.iter().cycle();
        let mut cards: [Card; 7] = std::array::from_fn(|at| self.deck[at]);
        let showdown = |_| {
            let strength = |hole: &Holding| {
                cards[5..].copy_from_slice(&hole.cards());
                evaluate_seven(&cards)
            };
            let strengths = self.holes.iter().map(strength).collect();
            for (card, fresh) in cards[seen..5].iter_mut().zip(&mut spare) {
                *card = *fresh;
            }
            strengths
        };
        (0..if seen == 5 { 1 } else { RUNOUTS })
            .map(showdown)
            .collect()
    }
}

/// The chips that everyone has put in between two levels.
fn slice(felt: &Felt, low: f64, high: f64) -> f64 {
    let stakes = felt.stakes.iter();
    stakes
        .map(|stake| stake.invested.clamp(low, high) - low)
        .sum()
}

/// Goes through the main pot and each side pot.
fn winnings(felt: &Felt, position: Position, strengths: &[Strength]) -> f64 {
    let (own, mut low, mut won) = (felt.stakes[position].invested, 0.0, 0.0);
    while low < own {
        let (mut high, mut sharers, mut is_beaten) = (own, 1.0, false);
        for (other, stake) in felt
            .opponents(position)
            .filter(|(_, stake)| stake.invested > low)
        {
            high = high.min(stake.invested);
            sharers += f64::from(strengths[other] == strengths[position]);
            is_beaten |= strengths[other] > strengths[position];
        }
        if !is_beaten {
            won += (slice(felt, low, high) + if low == 0.0 { felt.antes } else { 0.0 }) / sharers;
        }
        low = high;
    }
    won
}
