//! Runs one tournament.

use croupier_game::{Chips, PlayerId, Timestamp};
use rand::Rng;

use crate::field::Field;
use crate::floor::Floor;
use crate::seating::{Seating, ready_tables};
use crate::{
    Changes, Clock, Command, Damaged, Dealt, Entry, EntryId, EntryState, Header, Period, Permit,
    Prizes, Refund, Refusal, Rows, Seat, Stage, Start, Structure, TableId, TableRow, Ticket,
};

/// One tournament's state. The [crate's documentation](crate) says how to drive it.
#[derive(Clone, Debug)]
pub struct Director {
    structure: Structure,
    header: Header,
    field: Field,
    floor: Floor,
    prizes: Prizes,
}

/// What can be read. Only `rows`, `standings` and `open_tables` take longer in a larger field.
impl Director {
    /// The settings.
    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// The stage and the clock.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The prizes for the field so far.
    pub fn prizes(&self) -> &Prizes {
        &self.prizes
    }

    /// The size of the field, re-entries included.
    pub fn entries(&self) -> u32 {
        self.field.size()
    }

    /// How many are seated.
    pub fn players_left(&self) -> u32 {
        self.floor.players() as u32
    }

    /// All the tournament chips.
    pub fn chips(&self) -> Chips {
        self.structure.stack * self.entries().into()
    }

    /// One entry.
    pub fn entry(&self, id: EntryId) -> Option<&Entry> {
        self.field.get(id)
    }

    /// A player's latest entry.
    pub fn entry_of(&self, player: PlayerId) -> Option<&Entry> {
        self.field.latest(player)
    }

    /// One table, open or not.
    pub fn table(&self, id: TableId) -> Option<&TableRow> {
        self.floor.get(id).map(|table| &table.row)
    }

    /// The tables that are open.
    pub fn open_tables(&self) -> impl Iterator<Item = &TableRow> {
        (self.floor.open().iter()).filter_map(|&(_, id)| self.table(id))
    }

    /// Everyone at a table, in order of seat, whether or not they are dealt in.
    pub fn seated_at(&self, id: TableId) -> impl Iterator<Item = &Entry> {
        let players = self.floor.get(id).into_iter().flat_map(|it| it.players());
        players.filter_map(|(_, entry)| self.field.get(entry))
    }

    /// The permit that a table holds.
    pub fn permit(&self, id: TableId) -> Option<Permit> {
        let table = self.floor.get(id)?;
        let deal = table.row.deal.as_ref()?;
        let dealt = |&seat| {
            let entry = self.field.get(table.at(seat)?)?;
            Some(Dealt {
                entry: entry.id,
                player: entry.player,
                seat,
                stack: self.field.stack(entry.id)?,
                absent: entry.absent,
            })
        };
        Some(Permit {
            ticket: table.ticket()?,
            level: self.structure.level(deal.level),
            big_blind_ante: self.structure.big_blind_ante,
            rotation: deal.rotation,
            players: deal.seats.iter().map(dealt).collect::<Option<_>>()?,
        })
    }

    /// Every entry that was not refunded, best first.
    pub fn standings(&self) -> Vec<Entry> {
        self.field.standings()
    }

    /// The whole state.
    pub fn rows(&self) -> Rows {
        Rows {
            header: self.header.clone(),
            entries: self.field.rows().to_vec(),
            tables: self.floor.rows().cloned().collect(),
        }
    }

    /// When to send [`Command::Wake`], if ever.
    pub fn next_wake(&self) -> Option<Timestamp> {
        match (self.header.stage, self.structure.start) {
            _ if self.is_paused() => None,
            (Stage::Registering, Start::At(time)) => Some(time),
            (Stage::Running, _) => self.header.clock.map(|clock| clock.next_wake()),
            _ => None,
        }
    }

    /// Whether play has ended, or never will begin.
    pub fn is_over(&self) -> bool {
        !matches!(self.header.stage, Stage::Registering | Stage::Running)
    }

    /// Whether [`Command::Enter`] would be accepted. Ask before taking the player's chips.
    pub fn may_enter(&self, player: PlayerId) -> Result<(), Refusal> {
        let (most, reentries) = (self.structure.max_entries, self.structure.reentries);
        let lost = (self.field.latest(player)).filter(|it| it.state != EntryState::Refunded);
        match lost {
            _ if self.is_over() => Err(Refusal::Over),
            _ if self.live_entry(player).is_ok() => Err(Refusal::AlreadyEntered),
            _ if self.entries() >= most => Err(Refusal::Full(most)),
            _ if self.header.entry_closed => Err(Refusal::EntryClosed),
            Some(entry) if entry.reentry >= reentries => Err(Refusal::NoReentryLeft(reentries)),
            _ => Ok(()),
        }
    }

    fn is_paused(&self) -> bool {
        !self.header.pauses.is_empty()
    }

    fn live_entry(&self, player: PlayerId) -> Result<EntryId, Refusal> {
        match self.field.latest(player).map(|it| (it.id, it.state)) {
            Some((id, EntryState::Registered | EntryState::Seated { .. })) => Ok(id),
            _ => Err(Refusal::NotEntered),
        }
    }
}

/// How one is made.
impl Director {
    /// A tournament that nobody has entered. Its rows are [`Rows::default`].
    pub fn new(structure: Structure) -> Self {
        Self {
            header: Header::default(),
            field: Field::default(),
            floor: Floor::new(structure.seats),
            prizes: structure.prizes(0),
            structure,
        }
    }

    /// A tournament as it was stored.
    pub fn restore(structure: Structure, rows: Rows) -> Result<Self, Damaged> {
        Self::new(structure).catch_up(rows)
    }

    /// Takes in the latest header, and every row that changed after this director's version.
    pub fn catch_up(mut self, rows: Rows) -> Result<Self, Damaged> {
        let seat_of = |entry: &Entry| match entry.state {
            EntryState::Seated { seat, .. } => Some(seat),
            _ => None,
        };
        if !rows.entries.is_sorted_by(|a, b| a.id < b.id) {
            return Err(Damaged("the entries are out of order"));
        }
        let mut touched: Vec<_> = rows.tables.iter().map(|table| table.id).collect();
        for entry in &rows.entries {
            if let Some(seat) = self.field.get(entry.id).and_then(seat_of) {
                self.floor.set(seat, None);
                touched.push(seat.table);
            }
        }
        (rows.tables.into_iter()).try_for_each(|table| self.floor.load(table))?;
        for entry in rows.entries {
            self.field.load(entry)?;
            if let Some(seat) = seat_of(&entry) {
                self.floor.load_player(seat, entry.id)?;
            }
        }
        self.header = rows.header;
        self.prizes = self.structure.prizes(self.entries());
        self.check_loaded(&touched)?;
        Ok(self)
    }

    fn check_loaded(&self, tables: &[TableId]) -> Result<(), Damaged> {
        let is_running = self.header.stage == Stage::Running;
        let is_short = |&id: &TableId| {
            self.table(id).is_some_and(|row| row.deal.is_some()) && self.permit(id).is_none()
        };
        if self.row_counts() != (self.header.entry_rows, self.header.table_rows) {
            Err(Damaged("their number is not the header's"))
        } else if self.entries() > self.structure.max_entries {
            Err(Damaged("there are more entries than the structure allows"))
        } else if self.field.chips() != i128::from(self.chips().0) * i128::from(is_running) {
            Err(Damaged("the stacks do not add up to the chips in play"))
        } else if is_running && self.header.clock.is_none() {
            Err(Damaged("play has started with no clock"))
        } else if tables.iter().any(is_short) {
            Err(Damaged("a permit names an empty seat"))
        } else {
            Ok(())
        }
    }

    fn row_counts(&self) -> (u32, u32) {
        let (entries, tables) = (self.field.rows().len(), self.floor.rows().len());
        (entries as u32, tables as u32)
    }
}

/// What changes it.
impl Director {
    /// Carries out a command, and then whatever is due. `rng` draws seats and buttons.
    pub fn apply(
        &mut self,
        command: Command,
        now: Timestamp,
        rng: &mut dyn Rng,
    ) -> Result<Changes, Refusal> {
        let (mut changes, was_paused) = (Changes::default(), self.is_paused());
        self.obey(command, &mut changes, rng)?;
        if self.header.stage == Stage::Registering && !self.is_paused() {
            self.start_if_due(now, &mut changes, rng);
        }
        if let (Stage::Running, Some(mut clock)) = (self.header.stage, self.header.clock) {
            clock.advance(now, was_paused, &self.structure);
            if self.floor.is_still() {
                clock.start_due_break(&self.structure);
            }
            self.header.clock = Some(clock);
            self.direct(clock, &mut changes, rng);
        }
        self.header.version += 1;
        (self.header.entry_rows, self.header.table_rows) = self.row_counts();
        changes.rows = Rows {
            header: self.header.clone(),
            entries: self.field.take_changed(),
            tables: self.floor.take_changed(),
        };
        Ok(changes)
    }

    /// Each case refuses before it changes anything.
    fn obey(
        &mut self,
        command: Command,
        changes: &mut Changes,
        rng: &mut dyn Rng,
    ) -> Result<(), Refusal> {
        let is_running = self.header.stage == Stage::Running;
        match command {
            Command::Wake => {}
            _ if self.is_over() => return Err(Refusal::Over),
            Command::Enter(player) => {
                self.may_enter(player)?;
                let entry = self.field.register(player);
                self.prizes = self.structure.prizes(self.entries());
                if is_running {
                    self.reseat(changes, rng, |seating| seating.admit(&[entry]));
                }
            }
            Command::Withdraw(player) => match self.live_entry(player)? {
                _ if is_running => return Err(Refusal::Started),
                entry => self.refund(&[entry], changes),
            },
            Command::SetAbsent { player, absent } => {
                let entry = self.live_entry(player)?;
                self.field.edit(entry, |entry| entry.absent = absent);
            }
            Command::Record { ticket, stacks } => self.record(ticket, &stacks, changes)?,
            Command::Void(ticket) => {
                self.floor.check_ticket(ticket)?;
                self.floor.edit_row(ticket.table, |row| row.deal = None);
                changes.voided.push(ticket);
            }
            Command::Rebuild { table, epoch } => {
                let ticket = self.floor.in_epoch(table, epoch)?.ticket();
                let next = epoch.wrapping_add(1);
                (self.floor).edit_row(table, |row| (row.epoch, row.deal) = (next, None));
                changes.voided.extend(ticket);
            }
            Command::Pause(reason) => _ = self.header.pauses.insert(reason),
            Command::Resume(reason) => _ = self.header.pauses.remove(&reason),
            Command::Cancel => self.end(Stage::Cancelled, changes),
        }
        Ok(())
    }

    fn record(
        &mut self,
        ticket: Ticket,
        stacks: &[Chips],
        changes: &mut Changes,
    ) -> Result<(), Refusal> {
        self.floor.check_ticket(ticket)?;
        let table = ticket.table;
        let permit = (self.permit(table)).ok_or(Refusal::NoSuchPermit(ticket.number))?;
        let players = permit.players.len();
        let chips = permit.players.iter().map(|dealt| dealt.stack).sum();
        if stacks.len() != players
            || stacks.iter().any(|it| !(Chips::ZERO..=chips).contains(it))
            || stacks.iter().copied().sum::<Chips>() != chips
        {
            return Err(Refusal::WrongStacks { players, chips });
        }
        for (dealt, &stack) in permit.players.iter().zip(stacks) {
            let (number, last_stack) = (dealt.seat, dealt.stack);
            let seat = Seat { table, number };
            let state = if stack.is_positive() {
                EntryState::Seated { seat, stack }
            } else {
                self.floor.set(seat, None);
                changes.knockouts.push(dealt.entry);
                EntryState::KnockedOut { table, last_stack }
            };
            self.field.edit(dealt.entry, |entry| entry.state = state);
        }
        let last = Some(permit.rotation);
        (self.floor).edit_row(table, |row| (row.last, row.deal) = (last, None));
        self.header.hands += 1;
        Ok(())
    }

    fn start_if_due(&mut self, now: Timestamp, changes: &mut Changes, rng: &mut dyn Rng) {
        let is_due = match self.structure.start {
            Start::WhenFull => self.entries() == self.structure.max_entries,
            Start::At(time) => time <= now,
        };
        if is_due && self.entries() < self.structure.min_entries {
            self.end(Stage::TooFewEntries, changes);
        } else if is_due {
            self.header.stage = Stage::Running;
            self.header.clock = Some(Clock::start(&self.structure, now));
            let entries = self.field.registered();
            self.reseat(changes, rng, |seating| seating.admit(&entries));
        }
    }

    /// Places those who are out, moves players, and lets the tables that can deal do so.
    fn direct(&mut self, clock: Clock, changes: &mut Changes, rng: &mut dyn Rng) {
        let (left, paid) = (self.players_left(), self.prizes.paid());
        if left == 1 {
            return self.end(Stage::Finished, changes);
        }
        let is_mid_round = self.header.hand_for_hand && !self.floor.is_still();
        if !is_mid_round {
            self.field.rank_knockouts(left);
        }
        // A prize that is won needs a final pool.
        self.header.entry_closed |= clock.level() > self.structure.late_entry_levels
            || self.entries() == self.structure.max_entries
            || left + self.field.unranked() < paid;
        if self.header.entry_closed {
            self.field.settle(&self.prizes, &mut changes.finishes);
        }
        if is_mid_round {
            return;
        }
        self.reseat(changes, rng, |seating| seating.rearrange());
        // The hands that are in progress when the bubble is reached are its first round.
        self.header.hand_for_hand = left == paid + 1 && self.floor.open().len() > 1;
        let must_wait = self.header.hand_for_hand && !self.floor.is_still();
        if !must_wait && !self.is_paused() && clock.period() == Period::Level {
            for id in ready_tables(&self.floor) {
                self.grant(id, clock.level(), changes);
            }
        }
    }

    fn grant(&mut self, id: TableId, level: u32, changes: &mut Changes) {
        let deal = self.floor.get(id).and_then(|it| it.next_deal(level));
        (self.floor).edit_row(id, |row| (row.permits, row.deal) = (row.permits + 1, deal));
        changes.permits.extend(self.permit(id));
    }

    /// Changes seats on the floor, and writes the new ones into the entries.
    fn reseat(
        &mut self,
        changes: &mut Changes,
        rng: &mut dyn Rng,
        change: impl FnOnce(&mut Seating<'_>),
    ) {
        let (floor, moves) = (&mut self.floor, &mut changes.moves);
        let earlier = moves.len();
        change(&mut Seating { floor, moves, rng });
        for step in &changes.moves[earlier..] {
            let state = EntryState::Seated {
                seat: step.to,
                stack: self.field.stack(step.entry).unwrap_or(self.structure.stack),
            };
            self.field.edit(step.entry, |entry| entry.state = state);
        }
    }

    fn refund(&mut self, entries: &[EntryId], changes: &mut Changes) {
        for &id in entries {
            let entry = self.field.edit(id, |it| it.state = EntryState::Refunded);
            changes.refunds.push(Refund {
                entry: id,
                player: entry.player,
                amount: self.structure.buy_in + self.structure.fee,
            });
        }
        self.prizes = self.structure.prizes(self.entries());
    }

    fn end(&mut self, stage: Stage, changes: &mut Changes) {
        if self.header.stage == Stage::Registering {
            self.refund(&self.field.registered(), changes);
        } else {
            self.field.rank_knockouts(self.players_left());
            self.field.settle(&self.prizes, &mut changes.finishes);
            (self.field).settle_survivors(&self.prizes, &mut changes.finishes);
            let tables = self.floor.open().iter();
            let dealing = tables.filter_map(|&(_, id)| self.floor.get(id)?.ticket());
            changes.voided.extend(dealing);
            self.floor.close_all();
        }
        self.header.stage = stage;
        (self.header.entry_closed, self.header.hand_for_hand) = (true, false);
    }
}
