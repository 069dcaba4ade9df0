//! All the tables, indexed so that no hand has to look through them.

use std::collections::BTreeSet;

use croupier_holdem::table::SeatNumber;
use rand::{Rng, RngExt};

use crate::table::Table;
use crate::{Damaged, EntryId, Refusal, Seat, TableId, TableRow, Ticket};

/// A table's number of players, and the table.
pub(crate) type Occupancy = (usize, TableId);

#[derive(Clone, Debug)]
pub(crate) struct Floor {
    seats: u8,
    tables: Vec<Table>,
    open: BTreeSet<Occupancy>,
    /// The open tables that hold no permit.
    idle: BTreeSet<Occupancy>,
    players: usize,
    changed: BTreeSet<TableId>,
}

impl Floor {
    pub fn new(seats: u8) -> Self {
        Self {
            seats,
            tables: Vec::new(),
            open: BTreeSet::new(),
            idle: BTreeSet::new(),
            players: 0,
            changed: BTreeSet::new(),
        }
    }

    pub fn get(&self, id: TableId) -> Option<&Table> {
        self.tables.get(id.0 as usize)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &TableRow> {
        self.tables.iter().map(|table| &table.row)
    }

    pub fn open(&self) -> &BTreeSet<Occupancy> {
        &self.open
    }

    pub fn idle(&self) -> &BTreeSet<Occupancy> {
        &self.idle
    }

    pub fn players(&self) -> usize {
        self.players
    }

    /// How many tables it takes to seat so many.
    pub fn tables_for(&self, players: usize) -> usize {
        players.div_ceil(self.seats.into())
    }

    /// Whether no hand is in progress.
    pub fn is_still(&self) -> bool {
        self.idle.len() == self.open.len()
    }

    /// The table, if it is open and in this epoch.
    pub fn in_epoch(&self, id: TableId, given: u32) -> Result<&Table, Refusal> {
        let table = self.get(id).filter(|table| table.row.open);
        let table = table.ok_or(Refusal::NoSuchTable(id))?;
        match table.row.epoch {
            current if current == given => Ok(table),
            current => Err(Refusal::WrongEpoch { given, current }),
        }
    }

    pub fn check_ticket(&self, ticket: Ticket) -> Result<(), Refusal> {
        let holds = self.in_epoch(ticket.table, ticket.epoch)?.ticket() == Some(ticket);
        (holds.then_some(())).ok_or(Refusal::NoSuchPermit(ticket.number))
    }

    /// Every change of a table passes through here, which keeps the indexes true.
    fn edit(&mut self, id: TableId, change: impl FnOnce(&mut Table)) {
        let table = &mut self.tables[id.0 as usize];
        let keys = |table: &Table| {
            let open = table.row.open.then(|| (table.size(), id));
            [open, open.filter(|_| table.row.deal.is_none())]
        };
        let (before, size) = (keys(table), table.size());
        change(table);
        self.players = self.players + table.size() - size;
        let indexes = [&mut self.open, &mut self.idle];
        for ((index, old), new) in indexes.into_iter().zip(before).zip(keys(table)) {
            if old != new {
                old.map(|key| index.remove(&key));
                index.extend(new);
            }
        }
    }

    pub fn edit_row(&mut self, id: TableId, change: impl FnOnce(&mut TableRow)) {
        self.edit(id, |table| change(&mut table.row));
        self.changed.insert(id);
    }

    pub fn set(&mut self, seat: Seat, entry: Option<EntryId>) {
        self.edit(seat.table, |table| table.set(seat.number, entry));
    }

    fn push(&mut self, row: TableRow) {
        let closed = TableRow {
            open: false,
            ..row.clone()
        };
        self.tables.push(Table::new(closed, self.seats));
        self.edit(row.id, |table| table.row = row);
    }

    pub fn open_table(&mut self, rng: &mut dyn Rng) {
        let id = TableId(self.tables.len() as u32);
        self.push(TableRow {
            id,
            open: true,
            epoch: 0,
            permits: 0,
            draw: SeatNumber(rng.random_range(1..=self.seats)),
            last: None,
            deal: None,
        });
        self.changed.insert(id);
    }

    /// Closes a table, and gives those who sat there.
    pub fn close_table(&mut self, id: TableId) -> Vec<(EntryId, Seat)> {
        let players = self.tables[id.0 as usize].players();
        let players = players.map(|(number, entry)| (entry, Seat { table: id, number }));
        let players: Vec<_> = players.collect();
        players.iter().for_each(|&(_, seat)| self.set(seat, None));
        self.edit_row(id, |row| (row.open, row.deal) = (false, None));
        players
    }

    pub fn close_all(&mut self) -> Vec<(EntryId, Seat)> {
        let open = self.open.clone().into_iter();
        open.flat_map(|(_, id)| self.close_table(id)).collect()
    }

    pub fn take_changed(&mut self) -> Vec<TableRow> {
        let changed = std::mem::take(&mut self.changed).into_iter();
        (changed.map(|id| self.tables[id.0 as usize].row.clone())).collect()
    }

    pub fn load(&mut self, row: TableRow) -> Result<(), Damaged> {
        match row.id.0 as usize {
            index if index < self.tables.len() => self.edit(row.id, |table| table.row = row),
            index if index == self.tables.len() => self.push(row),
            _ => return Err(Damaged("a table is missing")),
        }
        Ok(())
    }

    pub fn load_player(&mut self, seat: Seat, entry: EntryId) -> Result<(), Damaged> {
        let is_free = |table: &Table| table.row.open && table.free_seats().contains(&seat.number);
        if !self.get(seat.table).is_some_and(is_free) {
            return Err(Damaged("a player's seat is taken or does not exist"));
        }
        self.set(seat, Some(entry));
        Ok(())
    }
}
