//! One table: who sits where, and where the blinds go next.

use arrayvec::ArrayVec;
use croupier_holdem::table::{Rotation, SeatNumber};

use crate::structure::MAX_SEATS;
use crate::{Deal, EntryId, TableRow, Ticket};

pub(crate) type SeatNumbers = ArrayVec<SeatNumber, MAX_SEATS>;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub row: TableRow,
    seats: ArrayVec<Option<EntryId>, MAX_SEATS>,
}

impl Table {
    pub fn new(row: TableRow, seats: u8) -> Self {
        let seats = (0..seats).map(|_| None).collect();
        Self { row, seats }
    }

    pub fn size(&self) -> usize {
        self.seats.iter().flatten().count()
    }

    pub fn at(&self, seat: SeatNumber) -> Option<EntryId> {
        *self.seats.get(usize::from(seat.0).checked_sub(1)?)?
    }

    /// Fills or empties one of the table's seats.
    pub fn set(&mut self, seat: SeatNumber, entry: Option<EntryId>) {
        self.seats[usize::from(seat.0) - 1] = entry;
    }

    pub fn players(&self) -> impl Iterator<Item = (SeatNumber, EntryId)> {
        let numbered = self.seats.iter().zip(1..);
        numbered.filter_map(|(entry, number)| Some((SeatNumber(number), (*entry)?)))
    }

    pub fn free_seats(&self) -> SeatNumbers {
        let all = (1..=self.seats.len() as u8).map(SeatNumber);
        all.filter(|&seat| self.at(seat).is_none()).collect()
    }

    /// The permit that the table holds.
    pub fn ticket(&self) -> Option<Ticket> {
        self.row.deal.as_ref().map(|_| Ticket {
            table: self.row.id,
            epoch: self.row.epoch,
            number: self.row.permits,
        })
    }

    /// Orders seats by how soon the big blind reaches them. The next small blind comes last.
    fn wait_for_big_blind(&self, seat: SeatNumber) -> u8 {
        let dealing = self.row.deal.as_ref().map(|deal| deal.rotation);
        let big = dealing.or(self.row.last).map_or(self.row.draw, |it| it.big);
        big.steps_to(seat).wrapping_sub(1)
    }

    pub fn due_big_blind(&self) -> Option<(SeatNumber, EntryId)> {
        self.players()
            .min_by_key(|&(seat, _)| self.wait_for_big_blind(seat))
    }

    /// The free seat that pays the big blind soonest. Of two or more, it is never the small blind.
    pub fn worst_free_seat(&self) -> Option<SeatNumber> {
        (self.free_seats().into_iter()).min_by_key(|&seat| self.wait_for_big_blind(seat))
    }

    /// The next hand, if two can play it.
    pub fn next_deal(&self, level: u32) -> Option<Deal> {
        let last = self.row.last;
        let all: SeatNumbers = self.players().map(|(seat, _)| seat).collect();
        // The last hand's blinds become the button and the small blind. Only a newcomer can sit
        // between them, and waits a hand, unless that would leave a game of two.
        let waits = |seat: SeatNumber| last.is_some_and(|it| seat.is_between(it.small, it.big));
        let ready: SeatNumbers = all.iter().copied().filter(|&seat| !waits(seat)).collect();
        let dealt = if ready.len() > 2 { ready } else { all };
        let (rotation, seats) = Rotation::next(last, self.row.draw, &dealt)?;
        Some(Deal {
            level,
            rotation,
            seats,
        })
    }
}
