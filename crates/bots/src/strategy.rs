//! A plain strategy: weigh the cards against random hands, and the price against the pot.

use croupier_cards::{Card, CardSet, evaluate};
use croupier_game::Chips;
use croupier_holdem::hand::{Action, Legal};
use croupier_holdem::table::View;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

const TRIALS: u32 = 100;

/// What the player to act knows.
#[derive(Clone, Debug)]
pub struct Situation {
    /// Their cards.
    pub hole: [Card; 2],
    /// The community cards.
    pub board: CardSet,
    /// How many others are still in.
    pub opponents: usize,
    /// The pots and all bets.
    pub pot: Chips,
    /// Their own bet in this round.
    pub bet: Chips,
    /// What they may do.
    pub legal: Legal,
}

impl Situation {
    /// `None` unless `view` is that of the player to act.
    pub fn of(view: &View) -> Option<Self> {
        let hand = view.hand.as_ref()?;
        let turn = hand.turn?;
        let own = hand
            .players
            .iter()
            .find(|player| player.seat == turn.seat)?;
        Some(Self {
            hole: own.cards?,
            board: hand.board.iter().collect(),
            opponents: hand.players.iter().filter(|player| !player.folded).count() - 1,
            pot: hand.total_pot,
            bet: own.bet,
            legal: turn.legal,
        })
    }

    /// The chance of beating one random hand.
    fn strength(&self, rng: &mut (impl Rng + ?Sized)) -> f64 {
        let hole: CardSet = self.hole.iter().collect();
        let mut deck: Vec<_> = CardSet::DECK
            .iter()
            .filter(|card| !(hole | self.board).contains(*card))
            .collect();
        let mut half_points = 0;
        for _ in 0..TRIALS {
            let (drawn, _) = deck.partial_shuffle(rng, 7 - self.board.len());
            let (theirs, run_out) = drawn.split_at(2);
            let board = self.board | run_out.iter().collect();
            let outcome = evaluate(board | hole).cmp(&evaluate(board | theirs.iter().collect()));
            half_points += 1 + outcome as i32;
        }
        f64::from(half_points) / f64::from(2 * TRIALS)
    }
}

/// Chooses a legal action.
pub fn decide(situation: &Situation, rng: &mut (impl Rng + ?Sized)) -> Action {
    let Situation {
        legal, pot, bet, ..
    } = *situation;
    let call = legal.call.unwrap_or_default();
    let price = call.0 as f64 / (pot + call).0 as f64;
    // A crowd, or someone who has bet, holds better than one random hand.
    let doubt = 0.02 * situation.opponents.saturating_sub(1) as f64;
    let strength = situation.strength(rng) - doubt;

    let bluffs = legal.call.is_none() && rng.random_bool(0.1);
    match legal.raise {
        Some(range) if strength > 0.6 + 0.4 * price || bluffs => {
            let size = bet + call + (pot + call) * 2 / 3;
            Action::RaiseTo(size.clamp(range.min, range.max))
        }
        _ if strength > 0.25 + 0.6 * price => legal.check_or_call(),
        _ => legal.check_or_fold(),
    }
}
