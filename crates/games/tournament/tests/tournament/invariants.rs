//! Follows a tournament by its changes alone, as a service would, and checks each step.

use std::collections::BTreeMap;

use croupier_game::Chips;
use croupier_tournament::{
    Changes, Command, Entry, EntryId, EntryState, Finish, Period, Permit, Rows, Seat, Stage,
    Structure, TableId,
};

#[derive(Default)]
pub struct Observer {
    /// What a database would hold.
    pub rows: Rows,
    /// The hands in progress.
    pub permits: BTreeMap<TableId, Permit>,
    /// Where the moves have put everyone.
    seats: BTreeMap<EntryId, Seat>,
    finishes: Vec<Finish>,
    /// Entries paid for, less refunds.
    entries: u32,
}

fn store<T: Clone>(rows: &mut Vec<T>, index: u32, row: &T) {
    match rows.get_mut(index as usize) {
        Some(stored) => *stored = row.clone(),
        None => rows.insert(index as usize, row.clone()),
    }
}

impl Observer {
    pub fn see(&mut self, command: &Command, changes: &Changes, structure: &Structure) {
        assert_eq!(changes.rows.header.version, self.rows.header.version + 1);
        self.rows.header = changes.rows.header.clone();
        for entry in &changes.rows.entries {
            store(&mut self.rows.entries, entry.id.0, entry);
        }
        for table in &changes.rows.tables {
            store(&mut self.rows.tables, table.id.0, table);
        }
        self.entries += u32::from(matches!(command, Command::Enter(_)));
        self.entries -= changes.refunds.len() as u32;
        self.finishes.extend(&changes.finishes);

        let recorded = match command {
            Command::Record { ticket, .. } => Some(ticket),
            _ => None,
        };
        for ticket in changes.voided.iter().chain(recorded) {
            assert_eq!(self.permits.remove(&ticket.table).unwrap().ticket, *ticket);
        }
        for entry in &changes.knockouts {
            self.seats.remove(entry).unwrap();
        }
        for step in &changes.moves {
            assert_eq!(self.seats.insert(step.entry, step.to), step.from);
            assert!(
                step.from
                    .is_none_or(|it| !self.permits.contains_key(&it.table))
            );
        }
        if self.rows.header.stage == Stage::Running {
            self.check_chips_and_seats(structure);
            self.check_tables(&changes.permits, structure);
        }
    }

    fn check_chips_and_seats(&self, structure: &Structure) {
        let (mut chips, mut seats, mut players) = (Chips::ZERO, Vec::new(), Vec::new());
        for entry in &self.rows.entries {
            assert_ne!(entry.state, EntryState::Registered);
            if let EntryState::Seated { seat, stack } = entry.state {
                assert!(stack.is_positive() && self.rows.tables[seat.table.0 as usize].open);
                assert_eq!(self.seats[&entry.id], seat);
                chips += stack;
                seats.push((seat.table, seat.number));
                players.push(entry.player);
            }
        }
        assert_eq!(chips, structure.stack * self.entries.into());
        seats.sort_unstable();
        seats.dedup();
        players.sort_unstable();
        players.dedup();
        assert_eq!([seats.len(), players.len()], [self.seats.len(); 2]);
    }

    fn check_tables(&mut self, granted: &[Permit], structure: &Structure) {
        let (header, mut sizes) = (&self.rows.header, vec![0; self.rows.tables.len()]);
        for seat in self.seats.values() {
            sizes[seat.table.0 as usize] += 1;
        }
        let open = self.rows.tables.iter().filter(|table| table.open);
        let open: Vec<usize> = open.map(|table| sizes[table.id.0 as usize]).collect();
        let (least, most) = (*open.iter().min().unwrap(), *open.iter().max().unwrap());
        let needed = self.seats.len().div_ceil(structure.seats.into());
        if self.permits.is_empty() {
            assert!(most - least <= 1 && open.len() == needed, "{open:?}");
        } else {
            assert!(header.clock.unwrap().period() != Period::Break);
            assert!(open.len() == needed || needed == 1 || header.hand_for_hand);
        }
        let on_the_bubble = self.seats.len() as u32 == structure.prizes(self.entries).paid() + 1;
        let may_deal = header.pauses.is_empty() && header.clock.unwrap().period() == Period::Level;
        if !granted.is_empty() {
            assert!(may_deal);
            assert_eq!(header.hand_for_hand, on_the_bubble && open.len() > 1);
            assert!(!header.hand_for_hand || self.permits.is_empty());
        }
        for permit in granted {
            let table = &self.rows.tables[permit.ticket.table.0 as usize];
            let size = sizes[table.id.0 as usize];
            assert!(size + 2 >= most, "{open:?}");
            assert!(size <= least + 1 || size <= self.seats.len() / open.len());
            assert!(
                table
                    .last
                    .is_none_or(|last| last.big != permit.rotation.big)
            );
            assert!(
                permit
                    .players
                    .iter()
                    .any(|it| it.seat == permit.rotation.big)
            );
            for dealt in &permit.players {
                let (seat, stack) = (self.seats[&dealt.entry], dealt.stack);
                assert_eq!((seat.table, seat.number), (table.id, dealt.seat));
                let state = self.rows.entries[dealt.entry.0 as usize].state;
                assert_eq!(state, EntryState::Seated { seat, stack });
            }
            assert!(self.permits.insert(table.id, permit.clone()).is_none());
        }
        assert!(!may_deal || !self.permits.is_empty(), "nobody is dealing");
    }

    /// Every entry has one result, the places leave no gap, and the prizes are the pool.
    pub fn check_end(mut self, structure: &Structure) -> Vec<Finish> {
        assert!(self.permits.is_empty() && self.rows.tables.iter().all(|it| !it.open));
        assert_eq!(self.finishes.len(), self.entries as usize);
        let played = |entry: &&Entry| entry.state != EntryState::Refunded;
        assert_eq!(
            self.rows.entries.iter().filter(played).count(),
            self.finishes.len()
        );
        self.finishes.sort_by_key(|it| (it.place, it.entry));
        assert!(
            self.finishes
                .windows(2)
                .all(|it| it[0].entry != it[1].entry)
        );

        let (prizes, mut place) = (structure.prizes(self.entries), 1);
        for tied in self.finishes.chunk_by(|a, b| a.place == b.place) {
            let next = place + tied.len() as u32;
            let won: Chips = tied.iter().map(|it| it.prize).sum();
            assert!(
                self.rows.header.stage != Stage::Finished || won == prizes.total(place, next - 1)
            );
            for &Finish { entry, prize, .. } in tied {
                let state = self.rows.entries[entry.0 as usize].state;
                assert_eq!(state, EntryState::Finished { place, prize });
                assert!((prize - tied[0].prize).0.abs() <= 1);
            }
            place = next;
        }
        let pool = (structure.buy_in * self.entries.into()).max(structure.guarantee);
        let paid: Chips = self.finishes.iter().map(|it| it.prize).sum();
        assert!(self.entries == 0 || paid == pool);
        self.finishes
    }
}
