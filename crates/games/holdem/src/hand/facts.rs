//! What each player did in a hand, for their statistics.

use croupier_game::Chips;

use super::{Deed, Event, Hand, History, MadeHand, Status};

/// One player's part in a finished hand. Everyone at the table saw all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlayerFacts {
    /// Whether they called or raised before the flop. Posting a blind is neither.
    pub entered_pot: bool,
    /// Whether they raised before the flop.
    pub raised_preflop: bool,
    /// Whether they and another player had not folded when the betting ended.
    pub saw_showdown: bool,
    /// What they were awarded, after any rake.
    pub pot_won: Chips,
    /// The hand that they showed down. Cards turned up after the payout do not count.
    pub shown_hand: Option<MadeHand>,
}

impl History {
    /// Each player's facts, by position. Gives `None` unless the hand plays to its end.
    pub fn facts(&self) -> Option<Vec<PlayerFacts>> {
        let mut facts = vec![PlayerFacts::default(); self.setup.entrants.len()];
        let mut is_preflop = true;
        let mut note = |event| match event {
            Event::BoardDealt { .. } => is_preflop = false,
            Event::Acted { position, deed, .. } if is_preflop => {
                let has_raised = matches!(deed, Deed::Bet | Deed::Raise);
                facts[position].entered_pot |= has_raised || deed == Deed::Call;
                facts[position].raised_preflop |= has_raised;
            }
            Event::Awarded {
                position, amount, ..
            } => facts[position].pot_won += amount,
            _ => {}
        };
        let mut hand = Hand::new(&self.setup, &mut note).ok()?;
        let mut inputs = self.inputs.iter();
        while !hand.is_over() {
            hand.apply(inputs.next()?, &mut note).ok()?;
        }

        let stayed = hand.positions_where(|player| player.status() != Status::Folded);
        for position in stayed.iter().filter(|_| stayed.len() > 1) {
            let shown = hand.players()[position].shown();
            facts[position].saw_showdown = true;
            facts[position].shown_hand = shown.and_then(|_| hand.best_hand(position));
        }
        Some(facts)
    }
}
