//! Starting again from the ledger, which is the truth between hands.

use croupier_game::Chips;

use super::{Chain, Entry, Event, HandId, LeaveReason, Seat, SeatStatus, StakeId, Step, Table};

/// An open stake, as the ledger has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct LedgerStake {
    pub id: StakeId,
    pub balance: Chips,
    pub funded: Chips,
}

impl Table {
    fn void(&mut self, hands: Vec<HandId>, step: &mut Step<'_>) {
        let at = *self.restored_at.insert(step.now);
        step.announce(Event::HandsVoided { hands, at });
    }

    /// Stops play at once, and throws the hand away: a rollback may have shown its cards.
    pub(super) fn diverged(&mut self, epoch: i64, step: &mut Step<'_>) {
        if self.books.recovering || epoch != self.books.head.epoch {
            return;
        }
        self.books.recovering = true;
        self.pause_until = None;
        let chips: Vec<_> = self
            .seats
            .iter()
            .map(|(number, seat)| (*number, self.settled_chips(seat)))
            .collect();
        let live = self.deal.take().filter(|deal| !deal.hand.is_over());
        self.void(live.iter().map(|deal| deal.record.id()).collect(), step);
        for (number, chips) in chips {
            self.edit_seat(number, step, |seat| {
                (seat.stack, seat.pending_chips) = (chips, Chips::ZERO)
            });
        }
        self.tidy_seats(step);
    }

    pub(super) fn restore(
        &mut self,
        epoch: i64,
        head: Chain,
        stakes: &[LedgerStake],
        step: &mut Step<'_>,
    ) {
        if !self.books.recovering || epoch != self.books.head.epoch {
            return;
        }
        let voided = self
            .books
            .entries
            .drain(..)
            .filter_map(|entry| match entry {
                Entry::Hand { id, .. } => Some(id),
                Entry::CashOut(_) => None,
            });
        let voided: Vec<_> = voided.collect();
        self.books.hands.retain(|hand| !voided.contains(&hand.id()));
        if !voided.is_empty() {
            self.void(voided, step);
        }

        let id = |seat: &Seat| seat.stake.as_ref().map(|stake| stake.id);
        for number in self.seats_where(|_, seat| seat.stake.is_some()) {
            let seat = &self.seats[&number];
            let found = stakes.iter().find(|stake| Some(stake.id) == id(seat));
            if found.is_none() && seat.status() != SeatStatus::Reserved {
                self.vacate(number, LeaveReason::Recovery, step);
            }
            self.edit_seat(number, step, |seat| {
                let Some(stake) = &mut seat.stake else { return };
                if let Some(found) = found {
                    (seat.stack, stake.funded) = (found.balance, found.funded);
                }
                if let Some(funding) = &mut stake.pending {
                    funding.epoch = head.epoch;
                }
            });
        }
        for stake in stakes {
            if !self.seats.values().any(|seat| id(seat) == Some(stake.id)) {
                self.books.cash_out(stake.id);
            }
        }
        self.books.head = head;
        self.books.recovering = false;
        self.tidy_seats(step);
        // Writes that were lost may have dealt the next deck too.
        self.seal_next_deck(step);
        step.announce(Event::DeckSealed(self.next_deck.commitment));
    }
}
