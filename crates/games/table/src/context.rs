//! What the rules may see and do at their table.

use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use rand::{CryptoRng, RngExt};

use crate::bank::Habits;
use crate::{
    Appearance, Books, Door, Entry, Event, LeaveReason, Outcome, Phase, RefusalOf, Rest,
    RoundRecord, Rules, Seat, SeatNumber, Seats, Step,
};

/// Turns in a row that a player may let run out before being sat out.
const MAX_TIMEOUTS: u8 = 2;

/// The table, for the length of one call to its [`Rules`]. Chips move only by [`Self::finish`].
pub struct Context<'a, 's, R: Rules> {
    pub(crate) settings: &'a mut R::Settings,
    pub(crate) seats: &'a mut Seats<R>,
    pub(crate) books: &'a mut Books<R::Record>,
    pub(crate) phase: &'a mut Phase,
    pub(crate) door: &'a Door,
    pub(crate) held_seats: usize,
    pub(crate) habits: Habits,
    pub(crate) is_restricted: bool,
    /// False if the table waits for the round to end: to stop, or to change its settings.
    pub(crate) is_in_service: bool,
    pub(crate) step: &'a mut Step<'s, R>,
}

impl<'s, R: Rules> Context<'_, 's, R> {
    /// The time of this step.
    pub fn now(&self) -> Timestamp {
        self.step.now
    }

    /// The only randomness that the rules may use.
    pub fn rng(&mut self) -> &mut dyn CryptoRng {
        self.step.rng
    }

    /// The step, for a [`TurnClock`](croupier_game::TurnClock) to read.
    pub fn step(&self) -> &Step<'s, R> {
        self.step
    }

    /// The settings in force.
    pub fn settings(&self) -> &R::Settings {
        self.settings
    }

    /// Who sits where.
    pub fn seats(&self) -> &Seats<R> {
        self.seats
    }

    /// Whose table it is, and whether it is open.
    pub fn door(&self) -> &Door {
        self.door
    }

    /// See [`Table::restricted`](crate::Table::restricted).
    pub fn is_restricted(&self) -> bool {
        self.is_restricted
    }

    /// Tells everyone.
    pub fn announce(&mut self, event: R::Event) {
        self.step.announce(Event::Game(event));
    }

    /// Lets a part of the rules, which knows only their own events, take part in this step.
    pub fn tell<T>(&mut self, part: impl FnOnce(&mut croupier_game::Step<'_, R::Event>) -> T) -> T {
        self.step.nested(Event::Game, part)
    }

    /// Changes the settings at once, and tells everyone.
    pub fn edit_settings(&mut self, edit: impl FnOnce(&mut R::Settings)) {
        edit(self.settings);
        let settings = Box::new(self.settings.clone());
        self.step.announce(Event::SettingsChanged(settings));
    }

    /// Changes what the game keeps about a seat.
    pub fn edit_standing(&mut self, seat: SeatNumber, edit: impl FnOnce(&mut R::Standing)) {
        (self.seats).edit(seat, self.step, |seat| edit(&mut seat.standing));
    }

    /// Changes what a player has chosen.
    pub fn edit_choices(&mut self, seat: SeatNumber, edit: impl FnOnce(&mut R::Choices)) {
        (self.seats).edit(seat, self.step, |seat| edit(&mut seat.choices.game));
    }

    /// Brings a player back from sitting out.
    pub fn sit_in(&mut self, seat: SeatNumber) -> Result<(), RefusalOf<R>> {
        self.seats.sit_in(seat, self.step)
    }

    /// Takes a seat into the round, with `bet` of its stack put up so far. From here until the
    /// round ends the player cannot cash out, and chips that they buy are kept aside.
    pub fn deal_in(&mut self, seat: SeatNumber, bet: Chips) {
        self.seats.edit(seat, self.step, |seat| {
            (seat.behind, seat.idle_since) = (Some(seat.stack - bet), None)
        });
    }

    /// Lets go of a player who has taken back all that they put up.
    pub fn deal_out(&mut self, seat: SeatNumber) {
        self.seats.edit(seat, self.step, |seat| {
            seat.behind = None;
            seat.stack += std::mem::take(&mut seat.pending_chips);
        });
    }

    /// Notes what a player in the round has behind, where the game's own events have said so.
    pub fn set_behind(&mut self, seat: SeatNumber, chips: Chips) {
        let behind = self
            .seats
            .get_mut(seat)
            .and_then(|seat| seat.behind.as_mut());
        if let Some(behind) = behind {
            *behind = chips;
        }
    }

    /// Notes that a player answered their turn, with this much taken from their time bank.
    pub fn answered(&mut self, seat: SeatNumber, overtime: Duration) {
        self.seats.edit(seat, self.step, |seat| {
            (seat.time_bank, seat.timeouts) = (seat.time_bank.saturating_sub(overtime), 0)
        });
    }

    /// Notes that a player let their turn run out. Twice running sits a person out.
    pub fn timed_out(&mut self, seat: SeatNumber) {
        self.seats.edit(seat, self.step, |seat| {
            seat.time_bank = Duration::ZERO;
            seat.timeouts = seat.timeouts.saturating_add(1);
            if seat.timeouts >= MAX_TIMEOUTS && !seat.player.is_bot() {
                seat.rest = Some(Rest::TimedOut);
            }
        });
    }

    /// Ends the round: pays everyone, and puts the results and the record in the outbox.
    pub fn finish(&mut self, outcome: Outcome<R::Record>) {
        let (mut results, mut staked, mut house) = (Vec::new(), Vec::new(), outcome.house);
        for result in &outcome.results {
            let seat = self.seats.of(result.player);
            match seat.and_then(|(_, seat)| seat.stake.as_ref()) {
                Some(stake) => {
                    results.push((stake.id(), result.net));
                    staked.push(result.staked);
                }
                None => house += result.net,
            }
        }
        if !(results.is_empty() && self.habits.forgets_bots_alone) {
            self.books.push(Entry::Hand {
                id: outcome.record.id(),
                results,
                house,
                staked,
            });
            self.books.archive(outcome.record);
        }
        self.end_round(|player| {
            let result = outcome
                .results
                .iter()
                .find(|result| result.player == player);
            result.map_or(Chips::ZERO, |result| result.net)
        });
        let pause = R::terms(self.settings).round_pause;
        let is_slowed = self.habits.slows_bots_alone && !self.seats.has_person_ready();
        *self.phase = Phase::pause(self.step.now, pause, is_slowed);
    }

    /// Ends a round in which nobody has put anything up. It leaves no record.
    pub fn call_off(&mut self) {
        self.end_round(|_| Chips::ZERO);
        *self.phase = Phase::Idle;
    }

    /// Replaces the record of the round that has just finished.
    pub fn amend(&mut self, record: R::Record) {
        self.books.archive(record);
    }

    /// A seat that a bot may take: one that is empty, and not held for the waiting list.
    pub fn seat_for_bot(&self) -> Option<SeatNumber> {
        let mut empty = self.seats.empty(R::terms(self.settings).seat_count);
        empty.nth(self.held_seats)
    }

    /// Seats a bot in an empty seat, with this many of the house's chips.
    pub fn seat_bot(&mut self, number: SeatNumber, name: String, stack: Chips, kind: R::Standing) {
        let appearance = Appearance {
            name,
            profile: Vec::new(),
        };
        let (bot, terms) = (PlayerId::bot(self.rng().random()), R::terms(self.settings));
        let seat = Seat {
            stack,
            standing: kind,
            ..Seat::new(bot, appearance, terms.time_bank)
        };
        self.seats.take(number, seat, self.step);
    }

    /// Has a player leave once the round is over.
    pub fn remove(&mut self, seat: SeatNumber) {
        (self.seats).dismiss(seat, LeaveReason::Removed, false, self.step);
    }

    /// Readies the seats for life between rounds, each player having won `net`.
    pub(crate) fn end_round(&mut self, net: impl Fn(PlayerId) -> Chips) {
        let (terms, refills) = (R::terms(self.settings), self.habits.refills_bots);
        for number in self.seats.numbers(|_| true) {
            self.seats.edit(number, self.step, |seat| {
                seat.behind = None;
                seat.stack += net(seat.player) + std::mem::take(&mut seat.pending_chips);
                if refills && seat.player.is_bot() && seat.stack < terms.min_bot_stack {
                    seat.stack = terms.usual_buy_in;
                }
            });
        }
    }
}
