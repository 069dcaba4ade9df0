//! What a table does unasked, after every command and on every wake.

use std::time::Duration;

use croupier_game::Chips;

use super::Table;
use crate::waiting::WaitingList;
use crate::{Entry, Event, LeaveReason, Phase, Rules, SeatNumber, Step};

const RETRY_WHILE_DISABLED: Duration = Duration::from_secs(2);

impl<R: Rules> Table<R> {
    /// Does everything that is due, given the state and the time.
    pub(super) fn advance(&mut self, step: &mut Step<'_, R>) {
        self.seats.notice_absences(self.max_absence(), step);
        let (rules, mut context) = self.lend(step);
        rules.advance(&mut context);
        self.adopt_new_settings(step);
        self.release_leavers(step);
        self.close_if_abandoned(step);
        self.hold_seats(step);
        R::seat_bots(&mut self.lend(step).1);
        self.top_up_automatically(step);
        self.start_when_ready(step);
    }

    pub(super) fn max_absence(&self) -> Option<Duration> {
        (self.bank.habits().removes_absent).then(|| self.terms().max_absence)
    }

    fn adopt_new_settings(&mut self, step: &mut Step<'_, R>) {
        if self.phase != Phase::Playing
            && let Some(settings) = self.new_settings.take()
        {
            let before = std::mem::replace(&mut self.settings, (*settings).clone());
            step.announce(Event::SettingsChanged(settings));
            let seat_count = self.terms().seat_count;
            let taken = self.seats.numbers(|_| true).into_iter();
            for number in taken.filter(|number| number.0 > seat_count) {
                (self.seats).dismiss(number, LeaveReason::TableClosed, false, step);
            }
            R::reconfigured(&before, &mut self.lend(step).1);
        }
    }

    fn release_leavers(&mut self, step: &mut Step<'_, R>) {
        for number in self.seats.numbers(|seat| seat.leaving.is_some()) {
            self.release(number, step);
        }
    }

    /// Cashes out a leaver, unless a round or a buy-in has yet to settle what they have.
    pub(super) fn release(&mut self, number: SeatNumber, step: &mut Step<'_, R>) -> Option<Chips> {
        let seat = self.seats.get(number)?;
        if seat.funding().is_some() || seat.behind.is_some() {
            return None;
        }
        let (reason, chips) = (seat.leaving?.reason, seat.stack);
        if let Some(stake) = &seat.stake {
            self.books.push(Entry::CashOut(stake.id()));
            let window = R::terms(&self.settings).return_window;
            self.departures.record(seat.player, chips, step.now, window);
        }
        self.seats.vacate(number, reason, step);
        Some(chips)
    }

    pub(super) fn close(&mut self, step: &mut Step<'_, R>) {
        self.door.set_closed(true);
        self.edit_waiting_list(step, |list| *list = WaitingList::default());
        for number in self.seats.numbers(|_| true) {
            (self.seats).dismiss(number, LeaveReason::TableClosed, false, step);
        }
    }

    fn close_if_abandoned(&mut self, step: &mut Step<'_, R>) {
        self.door.count_people(self.seats.people(), step.now);
        if self.door.closing_time().is_some_and(|at| at <= step.now) {
            self.close(step);
            self.release_leavers(step);
        }
    }

    /// Changes the waiting list, and tells everyone if that made a difference.
    pub(super) fn edit_waiting_list<T>(
        &mut self,
        step: &mut Step<'_, R>,
        edit: impl FnOnce(&mut WaitingList) -> T,
    ) -> T {
        let before = self.waiting.clone();
        let result = edit(&mut self.waiting);
        if self.waiting != before {
            step.announce(Event::WaitingListChanged(self.waiting.waiters().to_vec()));
        }
        result
    }

    /// Nobody can sit down while the table is out of service, so no hold may run out then.
    fn hold_seats(&mut self, step: &mut Step<'_, R>) {
        let (now, seats) = match self.check_in_service() {
            Err(_) => (step.now, 0),
            Ok(()) => (step.now, self.room_for_people()),
        };
        self.edit_waiting_list(step, |list| list.hold(seats, now));
    }

    fn can_start(&self, step: &Step<'_, R>) -> bool {
        let has_audience = self.spectators.watched_until() > step.now
            || (!self.rules.needs_spectator() && self.seats.has_person_ready());
        let has_players = self.seats.ready().count() >= self.terms().min_players.into();
        // A tournament's permit says who plays, whether or not anyone is there.
        (!self.bank.is_cash() || (has_players && has_audience))
            && self.bank.allows_round(&self.books)
            && self.check_in_service().is_ok()
    }

    fn start_when_ready(&mut self, step: &mut Step<'_, R>) {
        match self.phase {
            Phase::Idle if self.can_start(step) => {
                let is_slowed =
                    self.bank.habits().slows_bots_alone && !self.seats.has_person_ready();
                let pause = match R::STARTS_AT_ONCE {
                    true => Duration::ZERO,
                    false => self.terms().round_pause,
                };
                self.phase = Phase::pause(step.now, pause, is_slowed);
            }
            // Nothing tells a table that the game is on again, and a tournament's may have no visitor.
            Phase::Idle
                if self.is_disabled
                    && !self.bank.is_cash()
                    && self.bank.allows_round(&self.books) =>
            {
                self.phase = Phase::Paused(step.now + RETRY_WHILE_DISABLED);
            }
            Phase::Paused(until) if until <= step.now => {
                let can_start = self.can_start(step);
                self.phase = Phase::Playing;
                let (rules, mut context) = self.lend(step);
                rules.clear(&mut context);
                if !(can_start && rules.start(&mut context)) {
                    self.phase = Phase::Idle;
                }
                self.advance(step);
            }
            _ => {}
        }
    }

    /// Moves every clock's start into the past, but for the leases of open streams.
    pub(crate) fn rewind(&mut self, by: Duration) {
        if let Phase::Paused(until) = &mut self.phase {
            *until = *until - by;
        }
        self.rules.rewind(by);
        self.door.rewind(by);
        self.seats.rewind(by);
        self.waiting.rewind(by);
        self.departures.rewind(by);
    }

    pub(crate) fn announce_clocks(&mut self, step: &mut Step<'_, R>) {
        if !self.waiting.is_empty() {
            step.announce(Event::WaitingListChanged(self.waiting.waiters().to_vec()));
        }
        let (rules, mut context) = self.lend(step);
        rules.announce_clocks(&mut context);
    }
}
