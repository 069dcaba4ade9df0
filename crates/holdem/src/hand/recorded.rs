//! The other ways in which histories write down a legal hand.

use arrayvec::ArrayVec;
use croupier_cards::Card;

use super::{Action, Event, Hand, Input, Phase, Position, Refusal, Street};

impl Hand {
    /// Like [`apply`](Self::apply), but also takes what a record of a legal hand may say and a live
    /// table never offers. Nothing is inserted or skipped.
    ///
    /// - `Check` and `Call` both mean whichever is due.
    /// - The part of a legal raise that nobody can match does not count, so it may be a call.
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
        let check_or_call = || {
            if self.to_call(position).is_positive() {
                Action::Call
            } else {
                Action::Check
            }
        };
        match action {
            Action::Fold => action,
            Action::Check | Action::Call => check_or_call(),
            Action::RaiseTo(to) => {
                let cover = self.cover(position);
                let is_legal = || {
                    let range = self.nominal_range(position);
                    range.is_ok_and(|range| (range.min..=range.max).contains(&to))
                };
                if to <= cover || !is_legal() {
                    action
                } else if cover <= self.round.bet {
                    check_or_call()
                } else if self.structure.is_fixed() {
                    Action::RaiseTo(cover)
                } else {
                    action
                }
            }
        }
    }

    /// Whether the round has just ended without a turn for a player who had chips.
    fn was_spared(&self, position: Position) -> bool {
        matches!(self.phase, Phase::Showdown(_))
            && self.players.iter().all(|player| !player.shown)
            && (self.players.get(position)).is_some_and(|p| p.can_bet() && !p.acted)
    }
}
