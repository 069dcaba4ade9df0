//! A player's turn: the clock, the time bank, and actions chosen in advance.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{AdvanceAction, Event, HandId, Move, Refusal, SeatNumber, SeatStatus, Step, Table};
use crate::hand::{Action, Input, Legal, Next, Position, Street};

/// Turns in a row that a player may let run out before being sat out.
const MAX_TIMEOUTS: u8 = 2;
/// A wake this late means that the servers were down, which is not the player's fault.
const OUTAGE: Duration = Duration::from_secs(2);
/// Stops a replica with a fast clock from keeping a turn alive for ever.
const MAX_RESTARTS: u8 = 3;

/// A decision that the table is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// Random rather than counted, so that it is not reused after a room is rolled back or lost.
    pub id: u32,
    /// Who decides.
    pub seat: SeatNumber,
    /// What they may do.
    pub legal: Legal,
    /// Whether [`Move::AllIn`] is among that.
    pub may_go_all_in: bool,
    /// Whether a raise would be the round's first bet.
    pub may_open: bool,
    /// When the clock started.
    pub started_at: Timestamp,
    /// When the time bank starts to drain.
    pub deadline: Timestamp,
    /// When it is empty.
    pub time_bank_deadline: Timestamp,
    restarts: u8,
}

impl Turn {
    /// Moves the clock into the past. That may be before the server started, which is no outage.
    pub(super) fn rewind(&mut self, by: Duration) {
        for time in [
            &mut self.started_at,
            &mut self.deadline,
            &mut self.time_bank_deadline,
        ] {
            *time = *time - by;
        }
        self.restarts = MAX_RESTARTS;
    }

    fn spans_outage(&self, step: &Step<'_>) -> bool {
        step.serving_since > self.started_at
    }
}

impl Table {
    /// The turn being waited for, and whose it is.
    pub fn turn(&self) -> Option<(PlayerId, Turn)> {
        let turn = self.deal.as_ref()?.turn?;
        Some((self.seats.get(&turn.seat)?.player, turn))
    }

    /// The call or raise that takes all of a position's chips, legal or not.
    fn all_in(&self, position: Position, legal: Legal) -> Option<Action> {
        let player = self.deal.as_ref()?.hand.players()[position];
        Some(match legal.call {
            Some(call) if call == player.stack() => Action::Call,
            _ => Action::RaiseTo(player.bet() + player.stack()),
        })
    }

    /// Gives the action that the player has left the table to take, or else starts their clock.
    pub(super) fn ask(
        &mut self,
        position: Position,
        legal: Legal,
        step: &mut Step<'_>,
    ) -> Option<Action> {
        let deal = self.deal.as_ref()?;
        let (number, started) = (deal.record.players[position].seat, deal.turn);
        let may_open = !deal.hand.current_bet().is_positive();
        let seat = self.seats.get(&number)?;
        let automatic = match seat.choices.advance_action {
            _ if seat.leaving.is_some_and(|leaving| leaving.fold) => Some(Action::Fold),
            Some(AdvanceAction::CheckOrFold) => Some(legal.check_or_fold()),
            Some(AdvanceAction::CallUpTo(most)) => legal
                .call
                .is_none_or(|call| call <= most)
                .then(|| legal.check_or_call()),
            None => (seat.status() == SeatStatus::TimedOut).then(|| legal.check_or_fold()),
        };
        if seat.choices.advance_action.is_some() {
            self.edit_seat(number, step, |seat| seat.choices.advance_action = None);
        }
        if let (Some(_), Some(turn)) = (automatic, started) {
            self.stop_clock(turn, step);
        } else if automatic.is_none() && started.is_none() {
            let turn = Turn {
                id: step.rng.random_range(1..=i32::MAX.unsigned_abs()),
                seat: number,
                legal,
                may_go_all_in: legal.allows(self.all_in(position, legal)?),
                may_open,
                started_at: step.now,
                deadline: step.now,
                time_bank_deadline: step.now,
                restarts: 0,
            };
            self.start_clock(turn, step);
        }
        automatic
    }

    fn start_clock(&mut self, mut turn: Turn, step: &mut Step<'_>) {
        let time_bank = self.seats.get(&turn.seat).map(|seat| seat.time_bank);
        turn.started_at = step.now;
        turn.deadline = step.now + self.settings.pacing.turn_timeout;
        turn.time_bank_deadline = turn.deadline + time_bank.unwrap_or_default();
        if let Some(deal) = &mut self.deal {
            deal.turn = Some(turn);
            step.announce(Event::TurnStarted(turn));
        }
    }

    fn open_turn(&self) -> Option<(Position, Turn)> {
        let deal = self.deal.as_ref()?;
        match deal.hand.next() {
            Next::Action { position, .. } => Some((position, deal.turn?)),
            _ => None,
        }
    }

    pub(super) fn act(
        &mut self,
        seat: SeatNumber,
        id: u32,
        action: Move,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        let open = self.open_turn().filter(|(_, turn)| turn.id == id);
        let (position, turn) = open.ok_or(Refusal::TurnPassed)?;
        if turn.seat != seat {
            return Err(Refusal::NotYourTurn(turn.seat));
        }
        let action = match action {
            Move::Plain(action) => action,
            Move::AllIn => self
                .all_in(position, turn.legal)
                .ok_or(Refusal::TurnPassed)?,
        };
        self.play(Input::Act { position, action }, false, step)?;
        self.stop_clock(turn, step);
        Ok(())
    }

    /// Charges an answered turn's overtime to the time bank.
    fn stop_clock(&mut self, turn: Turn, step: &mut Step<'_>) {
        let overtime = if turn.spans_outage(step) {
            Duration::ZERO
        } else {
            step.now.since(turn.deadline)
        };
        self.edit_seat(turn.seat, step, |seat| {
            seat.time_bank = seat.time_bank.saturating_sub(overtime);
            seat.timeouts = 0;
        });
    }

    pub(super) fn act_in_advance(
        &mut self,
        player: PlayerId,
        hand: HandId,
        street: Street,
        action: Option<AdvanceAction>,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        let current = self
            .live_deal()
            .filter(|deal| deal.record.id() == hand && deal.hand.street() == street);
        let deal = current.ok_or(Refusal::TurnPassed)?;
        let position = deal
            .record
            .position_of(player)
            .filter(|p| deal.hand.contenders().contains(*p));
        let seat = deal.record.players[position.ok_or(Refusal::NotInHand)?].seat;
        self.edit_seat(seat, step, |seat| {
            seat.choices.advance_action = action;
            seat.timeouts = 0;
        });
        Ok(())
    }

    pub(super) fn enforce_clock(&mut self, step: &mut Step<'_>) {
        let now = step.now;
        let Some((position, turn)) = self
            .open_turn()
            .filter(|(_, turn)| turn.time_bank_deadline <= now)
        else {
            return;
        };
        let was_down = now.since(turn.time_bank_deadline) >= OUTAGE || turn.spans_outage(step);
        if was_down && turn.restarts < MAX_RESTARTS {
            let restarts = turn.restarts + 1;
            return self.start_clock(Turn { restarts, ..turn }, step);
        }
        let action = turn.legal.check_or_fold();
        if self
            .play(Input::Act { position, action }, true, step)
            .is_ok()
        {
            self.edit_seat(turn.seat, step, |seat| {
                seat.time_bank = Duration::ZERO;
                seat.timeouts = seat.timeouts.saturating_add(1);
                if seat.timeouts >= MAX_TIMEOUTS
                    && !seat.player.is_bot()
                    && seat.status() != SeatStatus::Busted
                {
                    seat.rest = Some((SeatStatus::TimedOut, now));
                }
            });
        }
    }
}
