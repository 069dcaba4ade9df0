//! Moves a hand along: asks for decisions, enforces the clock, deals on, and reports the result.

use croupier_game::{ClockState, TurnClock};
use croupier_table::{Outcome, PlayerResult, Rest};
use rand::RngExt;

use super::deal::Deal;
use super::{AdvanceAction, Context, HandEvent, HandId, Move, RuleViolation, SeatNumber, Turn};
use crate::hand::{Action, Hole, Input, Legal, Next, Position, Street};

pub(super) fn drop_advance_actions(table: &mut Context<'_, '_>) {
    for seat in (table.seats()).numbers(|seat| seat.choices.game.advance_action.is_some()) {
        table.edit_choices(seat, |choices| choices.advance_action = None);
    }
}

impl Deal {
    /// Deals and shows down until a player must decide, a pause is due or the hand is over.
    pub fn play_on(&mut self, table: &mut Context<'_, '_>) {
        loop {
            let input = match self.hand.next() {
                Next::Action { position, legal } => match self.ask(position, legal, table) {
                    Some(action) => Input::Act { position, action },
                    None => return,
                },
                Next::Board { count, .. } => {
                    if self.is_run_out() {
                        let (now, pause) = (table.now(), table.settings().pacing.run_out_pause);
                        self.resume_at.get_or_insert(now + pause);
                        if self.resume_at.take_if(|at| *at <= now).is_none() {
                            return;
                        }
                    }
                    drop_advance_actions(table);
                    let fresh = self.board.into_iter().skip(self.hand.board().len());
                    let cards = fresh.take(count).collect();
                    Input::Board { cards }
                }
                Next::Showdown {
                    position,
                    may_muck: true,
                } if self.mucks(position) => Input::Muck { position },
                Next::Showdown { position, .. } => Input::Show {
                    position,
                    cards: Hole::UNKNOWN,
                },
                Next::Hole { .. } | Next::Over => return,
            };
            if self.play(input, false, table).is_err() {
                return;
            }
        }
    }

    /// Gives the live hand its next input.
    fn play(
        &mut self,
        input: Input,
        timed_out: bool,
        table: &mut Context<'_, '_>,
    ) -> Result<(), RuleViolation> {
        table.tell(|step| self.apply(input, timed_out, &mut step.events))?;
        self.report(table);
        Ok(())
    }

    /// Tells the table the stacks, as the hand's events have told viewers, and any result.
    pub fn report(&self, table: &mut Context<'_, '_>) {
        let record = &self.record;
        for (dealt, player) in record.players.iter().zip(self.hand.players()) {
            table.set_behind(dealt.seat, player.stack());
        }
        if self.hand.is_over() {
            drop_advance_actions(table);
            let result = |position: Position| PlayerResult {
                player: record.players[position].player,
                net: record.net(position),
                staked: record.staked(&self.hand, position),
            };
            table.finish(Outcome {
                results: (0..record.players.len()).map(result).collect(),
                house: self.hand.raked(),
                record: record.clone(),
            });
        }
    }

    /// The call or raise that takes all of a position's chips, legal or not.
    fn all_in(&self, position: Position, legal: Legal) -> Action {
        let player = self.hand.players()[position];
        match legal.call {
            Some(call) if call == player.stack() => Action::Call,
            _ => Action::RaiseTo(player.bet() + player.stack()),
        }
    }

    /// Gives the action that the player has left the table to take, or else starts their clock.
    fn ask(
        &mut self,
        position: Position,
        legal: Legal,
        table: &mut Context<'_, '_>,
    ) -> Option<Action> {
        let number = self.record.players[position].seat;
        let seat = table.seats().get(number)?;
        let (chosen, time_bank) = (seat.choices.game.advance_action, seat.time_bank);
        // Only a tournament deals to the absent. Sitting out counts from the next hand on.
        let is_absent = self.record.tournament.is_some()
            && match seat.rest {
                Some(Rest::SittingOut) => seat.idle_since <= Some(self.record.started_at),
                rest => rest.is_some(),
            };
        let automatic = match chosen {
            _ if is_absent || seat.leaving.is_some_and(|leaving| leaving.fold) => {
                Some(Action::Fold)
            }
            Some(AdvanceAction::CheckOrFold) => Some(legal.check_or_fold()),
            Some(AdvanceAction::CallUpTo(most)) => {
                (legal.call.is_none_or(|call| call <= most)).then(|| legal.check_or_call())
            }
            None => (seat.rest == Some(Rest::TimedOut)).then(|| legal.check_or_fold()),
        };
        if chosen.is_some() {
            table.edit_choices(number, |choices| choices.advance_action = None);
        }
        match (automatic, self.turn) {
            (Some(_), Some(turn)) => table.answered(number, turn.clock.overtime(table.step())),
            (None, None) => {
                let timeout = table.settings().pacing.turn_timeout;
                let turn = Turn {
                    id: table.rng().random_range(1..=i32::MAX.unsigned_abs()),
                    seat: number,
                    legal,
                    may_go_all_in: legal.allows(self.all_in(position, legal)),
                    may_open: !self.hand.current_bet().is_positive(),
                    clock: TurnClock::start(table.now(), timeout, time_bank),
                };
                table.announce(HandEvent::TurnStarted(*self.turn.insert(turn)));
            }
            _ => {}
        }
        automatic
    }

    fn open_turn(&self) -> Option<(Position, Turn)> {
        match self.hand.next() {
            Next::Action { position, .. } => Some((position, self.turn?)),
            _ => None,
        }
    }

    pub fn act(
        &mut self,
        seat: SeatNumber,
        (id, action): (u32, Move),
        table: &mut Context<'_, '_>,
    ) -> Result<(), RuleViolation> {
        let open = self.open_turn().filter(|(_, turn)| turn.id == id);
        let (position, turn) = open.ok_or(RuleViolation::TurnPassed)?;
        if turn.seat != seat {
            return Err(RuleViolation::NotYourTurn(turn.seat));
        }
        let action = match action {
            Move::Plain(action) => action,
            Move::AllIn => self.all_in(position, turn.legal),
        };
        self.play(Input::Act { position, action }, false, table)?;
        table.answered(seat, turn.clock.overtime(table.step()));
        Ok(())
    }

    /// Where whoever sits in `seat` was dealt in.
    fn position_at(&self, seat: SeatNumber, table: &Context<'_, '_>) -> Option<Position> {
        self.record.position_of(table.seats().get(seat)?.player)
    }

    pub fn act_in_advance(
        &self,
        seat: SeatNumber,
        (hand, street): (HandId, Street),
        action: Option<AdvanceAction>,
        table: &mut Context<'_, '_>,
    ) -> Result<(), RuleViolation> {
        if self.hand.is_over() || self.record.id() != hand || self.hand.street() != street {
            return Err(RuleViolation::TurnPassed);
        }
        let position = self.position_at(seat, table);
        if !position.is_some_and(|position| self.hand.contenders().contains(position)) {
            return Err(RuleViolation::NotInHand);
        }
        table.edit_choices(seat, |choices| choices.advance_action = action);
        table.answered(seat, Default::default());
        Ok(())
    }

    pub fn show(
        &mut self,
        seat: SeatNumber,
        hand: HandId,
        table: &mut Context<'_, '_>,
    ) -> Result<(), RuleViolation> {
        if self.record.id() != hand || !self.hand.is_over() {
            return Err(RuleViolation::CannotShowNow);
        }
        let show = Input::Show {
            position: (self.position_at(seat, table)).ok_or(RuleViolation::NotInHand)?,
            cards: Hole::UNKNOWN,
        };
        table.tell(|step| self.apply(show, false, &mut step.events))?;
        table.amend(self.record.clone());
        Ok(())
    }

    pub fn enforce_clock(&mut self, table: &mut Context<'_, '_>) {
        let Some((position, turn)) = self.open_turn() else {
            return;
        };
        match turn.clock.check(table.step()) {
            ClockState::Running => {}
            ClockState::Restarted(clock) => {
                let turn = *self.turn.insert(Turn { clock, ..turn });
                table.announce(HandEvent::TurnStarted(turn));
            }
            ClockState::Expired => {
                let action = turn.legal.check_or_fold();
                if (self.play(Input::Act { position, action }, true, table)).is_ok() {
                    table.timed_out(turn.seat);
                }
            }
        }
    }

    /// Makes the script's move, once it is due. A seat whose move is refused plays on unscripted.
    pub fn follow_script(&mut self, table: &mut Context<'_, '_>) {
        let scripted = self.scripted_move(table.settings());
        if let Some((action, _)) = scripted.filter(|(_, at)| *at <= table.now())
            && let Some(turn) = self.turn
            && self.act(turn.seat, (turn.id, action), table).is_err()
            && let Some(script) = &mut self.script
        {
            script.forget_moves(turn.seat);
        }
    }
}
