//! The other ways in which histories write down a legal hand.

use arrayvec::ArrayVec;
use croupier_cards::Card;

use super::{Action, Event, Hand, Input, Phase, Position, Refusal, Street};

impl Hand {
    /// Like [`apply`](Self::apply), but also takes what a record of a legal hand may say and a live
    /// table never offers. Nothing is inserted or skipped.
    ///
    /// - `Check` and `Call` both mean whichever is due.
    /// - A raise that nobody can call counts as a call.
    /// - A player who had no decision to make may still check.
    /// - Hole cards are dealt, and hands shown, in any order.
    /// - After an all-in, hands are shown or mucked before, during or after the run-out.
    /// - Cards may be shown twice, and the last player left may muck.
    pub fn apply_recorded(
        &mut self,
        input: &Input,
        sink: &mut impl FnMut(Event),
    ) -> Result<(), Refusal> {
        let player = |position: Position| self.players.get(position);
        let face_down = |position| player(position).is_some_and(|p| p.is_in() && !p.shown);
        match (self.phase, input) {
            (Phase::Dealing(_), &Input::Hole { position, cards })
                if player(position).is_some_and(|p| p.hole.is_none()) =>
            {
                self.deal_hole(position, cards, sink)
            }
            (_, Input::Board { cards }) => self.deal_recorded_board(cards, 0, sink),
            (Phase::Betting(due), &Input::Act { position, action }) if position == due => {
                self.act(position, self.interpret(position, action), sink)
            }
            (_, &Input::Act { position, action })
                if matches!(action, Action::Check | Action::Call) && self.was_spared(position) =>
            {
                self.players[position].acted = true;
                Ok(())
            }
            (_, &Input::Show { position, cards }) if player(position).is_some_and(|p| p.shown) => {
                self.identify(position, cards).map(drop)
            }
            (Phase::Showdown(_), &Input::Show { position, cards }) if face_down(position) => {
                self.show(position, cards, sink)
            }
            (Phase::Showdown(_), &Input::Muck { position }) if face_down(position) => {
                self.muck(position, sink);
                Ok(())
            }
            (Phase::Over, &Input::Muck { position }) if face_down(position) => Ok(()),
            _ => self.apply(input, sink),
        }
    }

    /// Deals a recorded street of `cards` and `unknown` more. Such a hand cannot be shown down.
    pub fn deal_recorded_board(
        &mut self,
        cards: &ArrayVec<Card, 3>,
        unknown: usize,
        sink: &mut impl FnMut(Event),
    ) -> Result<(), Refusal> {
        match self.phase {
            Phase::Board | Phase::Showdown(_) if self.street != Street::River => {
                self.deal_board(cards, unknown, sink)
            }
            _ => Err(self.out_of_turn()),
        }
    }

    fn interpret(&self, position: Position, action: Action) -> Action {
        let is_check_or_call = match action {
            Action::Fold => false,
            Action::Check | Action::Call => true,
            Action::RaiseTo(to) => {
                self.raise_range(position) == Err(Refusal::NobodyToRaise)
                    && self.round.bet < to
                    && to <= self.players[position].reach()
            }
        };
        if !is_check_or_call {
            action
        } else if self.to_call(position).is_positive() {
            Action::Call
        } else {
            Action::Check
        }
    }

    /// Whether the round has just ended without a turn for a player who had chips.
    fn was_spared(&self, position: Position) -> bool {
        matches!(self.phase, Phase::Showdown(_))
            && self.players.iter().all(|player| !player.shown)
            && (self.players.get(position)).is_some_and(|p| p.can_bet() && !p.acted)
    }
}
