//! Which seats bots hold. What they do with their cards is not the table's business.

use croupier_game::PlayerId;
use rand::RngExt;

use super::{Event, LeaveReason, Refusal, Seat, SeatNumber, Step, Table};

/// More names than seats, so that one is always free.
const NAMES: [&str; 16] = [
    "Badger", "Crane", "Dingo", "Falcon", "Gecko", "Heron", "Ibex", "Jackal", "Koala", "Lynx",
    "Marten", "Newt", "Otter", "Puffin", "Raven", "Stoat",
];

impl Table {
    fn staying_bots(&self) -> usize {
        self.seats
            .values()
            .filter(|seat| seat.player.is_bot() && seat.leaving.is_none())
            .count()
    }

    pub(super) fn seat_bots(&mut self, step: &mut Step<'_>) {
        while !self.closed
            && self.staying_bots() < self.settings.bot_count.into()
            && let Some(number) = self.empty_seat()
        {
            self.seat_bot(number, step);
        }
    }

    pub(super) fn seat_bot(&mut self, number: SeatNumber, step: &mut Step<'_>) {
        let names = NAMES
            .iter()
            .cycle()
            .skip(step.rng.random_range(0..NAMES.len()));
        let mut free = names.filter(|name| self.seats.values().all(|seat| seat.name != **name));
        let name = free.next().copied().unwrap_or_default().to_owned();
        let mut seat = Seat::new(PlayerId::bot(step.rng.random()), name, &self.settings);
        seat.stack = self.settings.usual_buy_in();
        step.announce(Event::SeatTaken(seat.view(number)));
        self.seats.insert(number, seat);
    }

    fn check_host(&self, player: PlayerId) -> Result<(), Refusal> {
        let allowed = self.settings.invite_only && self.host == Some(player);
        allowed.then_some(()).ok_or(Refusal::NotHost)
    }

    fn recount_bots(&mut self, step: &mut Step<'_>) {
        self.settings.bot_count = self.staying_bots() as u8;
        step.announce(Event::SettingsChanged(Box::new(self.settings.clone())));
    }

    pub(super) fn add_bot(
        &mut self,
        host: PlayerId,
        step: &mut Step<'_>,
    ) -> Result<SeatNumber, Refusal> {
        self.check_host(host)?;
        if self.closed {
            return Err(Refusal::Closed);
        }
        let leaves_a_seat = self.staying_bots() + 1 < self.settings.seat_count.into();
        let number = self
            .empty_seat()
            .filter(|_| leaves_a_seat)
            .ok_or(Refusal::Full)?;
        self.seat_bot(number, step);
        self.recount_bots(step);
        Ok(number)
    }

    pub(super) fn remove_bot(
        &mut self,
        host: PlayerId,
        number: SeatNumber,
        step: &mut Step<'_>,
    ) -> Result<(), Refusal> {
        self.check_host(host)?;
        if !self
            .seats
            .get(&number)
            .is_some_and(|seat| seat.player.is_bot())
        {
            return Err(Refusal::NotABot(number));
        }
        self.dismiss(number, LeaveReason::Removed, false, step);
        self.recount_bots(step);
        Ok(())
    }
}
