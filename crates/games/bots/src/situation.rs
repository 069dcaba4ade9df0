//! All that a bot is given to decide on.

use croupier_cards::{CardSet, Holding};
use croupier_game::Chips;
use croupier_holdem::hand::{Action, Legal, Position};

use crate::felt::Spot;
use crate::{Habits, Story};

/// A turn as its player sees it: public facts, and the only two hole cards that the type can hold.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// The hand so far.
    pub story: &'a Story,
    /// Whose turn it is.
    pub position: Position,
    /// Their cards.
    pub hole: Holding,
    /// What they may do.
    pub legal: Legal,
    /// How each player has bet in earlier hands, by position. Those missing are strangers.
    pub habits: &'a [Habits],
}

impl Situation<'_> {
    pub(crate) fn spot(&self) -> Spot {
        let spot = self.story.felt.spot(self.position);
        let to_call = self.story.blinds(self.legal.call.unwrap_or_default());
        Spot { to_call, ..spot }
    }

    pub(crate) fn board(&self) -> CardSet {
        self.story.board.iter().collect()
    }

    pub(crate) fn habits_of(&self, position: Position) -> &Habits {
        self.habits.get(position).unwrap_or(&Habits::STRANGER)
    }

    /// The legal raise nearest to this many big blinds, or a check or call if there is none.
    pub(crate) fn raise_to(&self, blinds: f64) -> Action {
        let chips = Chips((blinds * self.story.big_blind()).round() as i64);
        match self.legal.raise {
            Some(range) => Action::RaiseTo(chips.clamp(range.min, range.max)),
            None => self.legal.check_or_call(),
        }
    }

    /// The same, but all-in where so little would be left that the rest must follow.
    pub(crate) fn raise_or_commit(&self, blinds: f64) -> Action {
        let spot = self.spot();
        let own = self.story.felt.stakes[self.position];
        let most = self.legal.raise.map(|range| self.story.blinds(range.max));
        let may_commit = most.is_some_and(|most| most + 1e-9 >= own.bet + spot.depth);
        if may_commit
            && spot.depth - (blinds - own.bet) < 0.3 * (spot.pot + 2.0 * (blinds - own.bet))
        {
            return self.raise_to(own.bet + spot.depth);
        }
        self.raise_to(blinds)
    }
}
