//! The taken seats. Every change goes through here, and is told to whoever can see it.

use std::collections::{BTreeMap, btree_map};
use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    Event, LeaveReason, Leaving, Refusal, RefusalOf, Rules, Seat, SeatNumber, SeatStatus, Step,
};

/// The taken seats, by number. No player has two.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
pub struct Seats<R: Rules>(BTreeMap<SeatNumber, Seat<R>>);

impl<R: Rules> FromIterator<(SeatNumber, Seat<R>)> for Seats<R> {
    fn from_iter<I: IntoIterator<Item = (SeatNumber, Seat<R>)>>(seats: I) -> Self {
        Self(seats.into_iter().collect())
    }
}

impl<R: Rules> IntoIterator for Seats<R> {
    type Item = (SeatNumber, Seat<R>);
    type IntoIter = btree_map::IntoIter<SeatNumber, Seat<R>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<R: Rules> Seats<R> {
    /// The seat with this number, if it is taken.
    pub fn get(&self, number: SeatNumber) -> Option<&Seat<R>> {
        self.0.get(&number)
    }

    /// Every taken seat, in order.
    pub fn iter(&self) -> impl Iterator<Item = (SeatNumber, &Seat<R>)> {
        self.0.iter().map(|(number, seat)| (*number, seat))
    }

    /// The seats that have chips and want to play.
    pub fn ready(&self) -> impl Iterator<Item = (SeatNumber, &Seat<R>)> {
        self.iter().filter(|(_, seat)| seat.is_ready())
    }

    /// The numbers of the seats that pass `test`.
    pub fn numbers(&self, test: impl Fn(&Seat<R>) -> bool) -> Vec<SeatNumber> {
        let matching = self.iter().filter(|(_, seat)| test(seat));
        matching.map(|(number, _)| number).collect()
    }

    /// Where `player` sits.
    pub fn of(&self, player: PlayerId) -> Option<(SeatNumber, &Seat<R>)> {
        self.iter().find(|(_, seat)| seat.player == player)
    }

    /// How many people are seated.
    pub fn people(&self) -> usize {
        self.0.len() - self.bots()
    }

    /// How many bots are seated.
    pub fn bots(&self) -> usize {
        self.0.values().filter(|seat| seat.player.is_bot()).count()
    }

    pub(crate) fn has_person_ready(&self) -> bool {
        self.ready().any(|(_, seat)| !seat.player.is_bot())
    }

    pub(crate) fn empty(&self, seat_count: u8) -> impl Iterator<Item = SeatNumber> {
        let numbers = (1..=seat_count).map(SeatNumber);
        numbers.filter(|number| !self.0.contains_key(number))
    }

    pub(crate) fn take(&mut self, number: SeatNumber, seat: Seat<R>, step: &mut Step<'_, R>) {
        step.announce(Event::SeatTaken(seat.view(number)));
        if !seat.player.is_bot() {
            step.whisper(seat.player, Event::ChoicesChanged(seat.choices));
        }
        self.0.insert(number, seat);
    }

    /// Changes a seat, and tells whoever can see the difference.
    pub(crate) fn edit(
        &mut self,
        number: SeatNumber,
        step: &mut Step<'_, R>,
        edit: impl FnOnce(&mut Seat<R>),
    ) {
        let Some(seat) = self.0.get_mut(&number) else {
            return;
        };
        let (before, choices) = (seat.view(number), seat.choices);
        edit(seat);
        if seat.is_idle() {
            seat.idle_since.get_or_insert(step.now);
        }
        let after = seat.view(number);
        if after != before {
            step.announce(Event::SeatChanged(after));
        }
        if seat.choices != choices {
            step.whisper(seat.player, Event::ChoicesChanged(seat.choices));
        }
    }

    /// For a change that nobody can see, or that the rules' own events have told of.
    pub(crate) fn get_mut(&mut self, number: SeatNumber) -> Option<&mut Seat<R>> {
        self.0.get_mut(&number)
    }

    pub(crate) fn sit_in(
        &mut self,
        number: SeatNumber,
        step: &mut Step<'_, R>,
    ) -> Result<(), RefusalOf<R>> {
        let seat = self.get(number).ok_or(Refusal::NotSeated)?;
        if seat.leaving.is_some() {
            return Err(Refusal::Leaving);
        } else if seat.status() == SeatStatus::Busted {
            return Err(Refusal::NoChips);
        }
        self.edit(number, step, |seat| (seat.rest, seat.timeouts) = (None, 0));
        Ok(())
    }

    /// Marks a seat to be given up as soon as it can be. The first reason stands.
    pub(crate) fn dismiss(
        &mut self,
        number: SeatNumber,
        reason: LeaveReason,
        fold: bool,
        step: &mut Step<'_, R>,
    ) {
        self.edit(number, step, |seat| {
            seat.leaving.get_or_insert(Leaving { reason, fold }).fold |= fold
        });
    }

    /// Empties a seat, and leaves the books to the caller.
    pub(crate) fn vacate(&mut self, seat: SeatNumber, reason: LeaveReason, step: &mut Step<'_, R>) {
        if let Some(left) = self.0.remove(&seat) {
            step.announce(Event::SeatLeft {
                seat,
                player: left.player,
                cashed_out: match reason {
                    LeaveReason::Recovery => Chips::ZERO,
                    _ => left.chips_behind(),
                },
                reason,
                next_table: None,
            });
        }
    }

    /// Empties a seat, and leaves it to the caller to say so.
    pub(crate) fn remove(&mut self, seat: SeatNumber) {
        self.0.remove(&seat);
    }

    /// When a lease next lapses or, with a `max_absence`, an absence next ends a sitting.
    pub(crate) fn next_deadline(&self, max_absence: Option<Duration>) -> Option<Timestamp> {
        let deadlines = |seat: &Seat<R>| {
            let dismissal = max_absence.and_then(|most| seat.dismissal_time(most));
            [seat.presence.lapses_at(), dismissal]
        };
        self.0.values().flat_map(deadlines).flatten().min()
    }

    /// Does what [`Self::next_deadline`] has made due.
    pub(crate) fn notice_absences(
        &mut self,
        max_absence: Option<Duration>,
        step: &mut Step<'_, R>,
    ) {
        let now = step.now;
        let is_due = |at: Option<Timestamp>| at.is_some_and(|at| at <= now);
        for number in self.numbers(|seat| is_due(seat.presence.lapses_at())) {
            self.edit(number, step, |seat| seat.presence.lose(now));
        }
        let is_gone =
            |seat: &Seat<R>| is_due(max_absence.and_then(|most| seat.dismissal_time(most)));
        for number in self.numbers(is_gone) {
            self.dismiss(number, LeaveReason::Absent, false, step);
        }
    }

    /// Moves every clock's start into the past, but for the leases of open streams.
    pub(crate) fn rewind(&mut self, by: Duration) {
        for seat in self.0.values_mut() {
            seat.idle_since = seat.idle_since.map(|since| since - by);
            seat.presence.rewind(by);
            seat.chat.rewind(by);
        }
    }
}
