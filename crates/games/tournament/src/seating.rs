//! Who sits where: the draw, breaking tables, balancing and the final table.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::floor::Floor;
use crate::table::Table;
use crate::{EntryId, Move, Seat, TableId};

/// A table that is this many players short of the largest stops until it is filled.
const STOPS_WHEN_SHORT_BY: usize = 3;

/// Changes seats on a floor, and notes each move.
pub(crate) struct Seating<'a> {
    pub floor: &'a mut Floor,
    pub moves: &'a mut Vec<Move>,
    pub rng: &'a mut dyn Rng,
}

impl Seating<'_> {
    /// Draws seats for new entries, and opens as many tables as that takes.
    pub fn admit(&mut self, entries: &[EntryId]) {
        self.draw(entries.iter().map(|&entry| (entry, None)).collect());
    }

    /// Breaks and balances as far as the tables with no hand in progress allow.
    pub fn rearrange(&mut self) {
        if awaits_final_table(self.floor) {
            if self.floor.is_still() {
                let players = self.floor.close_all();
                self.redraw(players);
            }
            return;
        }
        while self.floor.open().len() > self.floor.tables_for(self.floor.players())
            && let Some(&(_, smallest)) = self.floor.idle().first()
        {
            let players = self.floor.close_table(smallest);
            self.redraw(players);
        }
        while let Some(step) = self.next_balancing_move() {
            self.make(step);
        }
    }

    fn redraw(&mut self, players: Vec<(EntryId, Seat)>) {
        let players = players.into_iter();
        self.draw(players.map(|(entry, seat)| (entry, Some(seat))).collect());
    }

    fn draw(&mut self, mut players: Vec<(EntryId, Option<Seat>)>) {
        let needed = self.floor.tables_for(self.floor.players() + players.len());
        for _ in self.floor.open().len()..needed {
            self.floor.open_table(self.rng);
        }
        players.shuffle(self.rng);
        for (entry, from) in players {
            let to = self.draw_seat().expect("enough tables are open");
            self.floor.set(to, Some(entry));
            self.moves.push(Move { entry, from, to });
        }
    }

    /// A free seat at one of the smallest tables.
    fn draw_seat(&mut self) -> Option<Seat> {
        let open = self.floor.open();
        let &(size, first) = open.first()?;
        let &(_, last) = open.range(..(size + 1, TableId(0))).next_back()?;
        let from = TableId(self.rng.random_range(first.0..=last.0));
        let &(_, table) = open.range((size, from)..).next()?;
        let number = *self.floor.get(table)?.free_seats().choose(self.rng)?;
        Some(Seat { table, number })
    }

    fn next_balancing_move(&self) -> Option<Move> {
        let floor = &*self.floor;
        let (&(size, giver), &(least, taker)) = (floor.idle().last()?, floor.open().first()?);
        // A table of no more than the average would have to be filled again by a larger one.
        if size < least + 2 || size <= floor.players() / floor.open().len() {
            return None;
        }
        let (number, entry) = floor.get(giver).and_then(Table::due_big_blind)?;
        let from = Some(Seat {
            table: giver,
            number,
        });
        let to = Seat {
            table: taker,
            number: floor.get(taker).and_then(Table::worst_free_seat)?,
        };
        Some(Move { entry, from, to })
    }

    fn make(&mut self, step: Move) {
        if let Some(from) = step.from {
            self.floor.set(from, None);
        }
        self.floor.set(step.to, Some(step.entry));
        self.moves.push(step);
    }
}

fn awaits_final_table(floor: &Floor) -> bool {
    floor.open().len() > 1 && floor.tables_for(floor.players()) == 1
}

/// The tables that hold no permit, and have the players to deal.
pub(crate) fn ready_tables(floor: &Floor) -> Vec<TableId> {
    if awaits_final_table(floor) {
        return Vec::new();
    }
    let largest = floor.open().last().map_or(0, |&(size, _)| size);
    let enough = (largest + 1).saturating_sub(STOPS_WHEN_SHORT_BY).max(2);
    let ready = floor.idle().range((enough, TableId(0))..);
    ready.map(|&(_, table)| table).collect()
}
