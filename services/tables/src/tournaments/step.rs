//! What can be done to a tournament while its row is locked, and what then has to be stored and told.

use std::collections::{BTreeMap, BTreeSet};

use croupier_game::{PlayerId, Timestamp};
use croupier_holdem::table::HandRecord;
use croupier_rooms::RoomId;
use croupier_tournament::{
    Changes, Command, Entry, EntryId, Pause, Period, Refusal, Stage, TableId,
};
use rand_chacha::ChaCha20Rng;

use super::live::Live;
use super::{Outcome, Payment, TableState, Update, bots};

/// More than can leave a table between two of its hands, unless it stands idle for long.
const MAX_LEAVERS: usize = 32;

/// A tournament, for the length of one transaction.
pub(super) struct Step<'a> {
    pub live: &'a mut Live,
    pub now: Timestamp,
    pub news: News,
    rng: ChaCha20Rng,
    entries: BTreeMap<EntryId, Entry>,
    tables: BTreeSet<TableId>,
    payments: BTreeSet<i64>,
}

/// What to do once the transaction has committed.
#[derive(Default)]
pub(super) struct News {
    /// The tables that need new orders, and whether anyone is arriving there.
    pub tables: BTreeMap<TableId, bool>,
    /// The people whose entry has changed.
    pub players: BTreeSet<PlayerId>,
    /// The payments that have got their outcome.
    pub owed: Vec<Payment>,
    /// The hands to archive.
    pub hands: Vec<(RoomId, HandRecord)>,
    /// Set when an operator has cancelled it, so that its series opens no other.
    pub ends_series: bool,
}

impl<'a> Step<'a> {
    pub fn new(live: &'a mut Live, now: Timestamp, rng: ChaCha20Rng) -> Self {
        Self {
            live,
            now,
            news: News::default(),
            rng,
            entries: BTreeMap::new(),
            tables: BTreeSet::new(),
            payments: BTreeSet::new(),
        }
    }

    /// Gives the director a command, after any start that is due. A refusal changes nothing more.
    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        let head = &self.live.head;
        let start = head.plan.start_time().filter(|at| *at <= self.now);
        let mut pauses = head.status.header.pauses.iter();
        if let Some(start) = start.filter(|_| head.stage() == Stage::Registering)
            && !matches!(command, Command::Pause(_) | Command::Cancel)
            && pauses.all(|pause| command == Command::Resume(*pause))
        {
            // Nobody would see one of a series, or a player's, that bots had to themselves.
            let plan = &head.plan;
            if head.status.entries > 0 || (plan.series.is_none() && plan.host.is_none()) {
                self.fill(start - std::time::Duration::from_millis(1));
            }
            self.direct(Command::Wake, self.now)?;
        }
        self.direct(command, self.now)
    }

    /// Starts or ends a pause, unless that is how it stands.
    pub fn set_pause(&mut self, reason: Pause, is_on: bool) -> Result<(), Refusal> {
        match (self.live.director.header().pauses.contains(&reason), is_on) {
            _ if self.live.head.is_over() => Err(Refusal::Over),
            (false, true) => self.apply(Command::Pause(reason)),
            (true, false) => self.apply(Command::Resume(reason)),
            _ => Ok(()),
        }
    }

    /// Has bots fill a sit-and-go that has waited long enough for people.
    pub fn fill_if_due(&mut self) {
        let head = &self.live.head;
        if !head.is_paused() && head.fill_time().is_some_and(|at| at <= self.now) {
            self.fill(self.now);
        }
    }

    fn fill(&mut self, at: Timestamp) {
        let plan = &self.live.head.plan;
        let wanted = plan.bot_wait.map_or(0, |_| plan.structure.min_entries);
        while self.live.director.entries() < wanted {
            let bot = bots::bot(self.live.head.status.bots + 1);
            if self.direct(Command::Enter(bot), at).is_err() {
                break;
            }
            self.live.head.status.bots += 1;
        }
    }

    fn direct(&mut self, command: Command, at: Timestamp) -> Result<(), Refusal> {
        let hands = self.live.director.header().hands;
        let changes = self.live.director.apply(command, at, &mut self.rng)?;
        let (director, now) = (&self.live.director, self.now);
        let (status, header) = (&mut self.live.head.status, director.header());
        status.version += 1;
        status.header.clone_from(header);
        (status.entries, status.players_left) = (director.entries(), director.players_left());
        let since = |time: Option<Timestamp>, holds: bool| holds.then(|| time.unwrap_or(now));
        status.first_entry_at = since(status.first_entry_at, status.entries > 0);
        status.started_at = since(status.started_at, header.clock.is_some());
        status.ended_at = since(status.ended_at, director.is_over());
        status.outage_since = since(status.outage_since, header.pauses.contains(&Pause::Outage));
        let is_on_break = header.clock.is_none_or(|it| it.period() == Period::Break);
        let has_just_started = status.started_at == Some(now);
        if header.hands > hands || is_on_break || has_just_started || !header.pauses.is_empty() {
            status.active_at = now;
        }
        self.note(changes);
        Ok(())
    }

    fn note(&mut self, changes: Changes) {
        for table in &changes.rows.tables {
            self.touch_table(table.id);
        }
        for step in &changes.moves {
            self.news.tables.insert(step.to.table, true);
            if let Some(from) = step.from {
                self.note_leaver(from.table, step.entry);
            }
        }
        let moved = changes.moves.iter().map(|step| step.entry);
        for entry in moved.chain(changes.knockouts) {
            let player = self.live.director.entry(entry).map(|entry| entry.player);
            self.news.players.extend(player.filter(|it| !it.is_bot()));
        }
        for finish in changes.finishes {
            let (place, prize) = (finish.place, finish.prize);
            self.owe_entry(finish.entry, Outcome::Result { place, prize });
        }
        for refund in changes.refunds {
            self.owe_entry(refund.entry, Outcome::Refund);
        }
        let entries = changes.rows.entries.into_iter();
        self.entries.extend(entries.map(|entry| (entry.id, entry)));
    }

    /// Has a table's row stored, and the table told.
    pub fn touch_table(&mut self, table: TableId) {
        self.tables.insert(table);
        self.news.tables.entry(table).or_default();
    }

    pub fn note_leaver(&mut self, table: TableId, entry: EntryId) {
        let player = self.live.director.entry(entry).map(|entry| entry.player);
        let leavers = &mut self.live.notes.entry(table).or_default().leavers;
        leavers.extend(player);
        leavers.drain(..leavers.len().saturating_sub(MAX_LEAVERS));
        self.touch_table(table);
    }

    fn owe_entry(&mut self, entry: EntryId, outcome: Outcome) {
        if let Some(payment) = self.live.payments.of_entry(entry) {
            self.owe(payment.clone(), outcome);
        }
    }

    /// Gives a payment its outcome, which the ledger is then told.
    pub fn owe(&mut self, mut payment: Payment, outcome: Outcome) {
        (payment.outcome, payment.asked_at) = (Some(outcome), self.now);
        self.news.owed.push(payment.clone());
        self.news.players.insert(payment.player);
        self.put_payment(payment);
    }

    pub fn put_payment(&mut self, payment: Payment) {
        self.payments.insert(payment.id);
        self.live.payments.put(payment);
        let (status, payments) = (&mut self.live.head.status, &self.live.payments);
        status.version += 1;
        (status.payments, status.waiting_payments) = (payments.count(), payments.waiting_count());
        status.waiting_since = payments.waiting().next().map(|payment| payment.asked_at);
    }

    /// Changes a payment, if there is one with this id and that makes a difference.
    pub fn edit_payment(&mut self, id: i64, edit: impl FnOnce(&mut Payment)) {
        let before = self.live.payments.get(id);
        if let Some(mut payment) = before.cloned() {
            edit(&mut payment);
            if Some(&payment) != before {
                self.put_payment(payment);
            }
        }
    }

    /// The rows to store, and the news.
    pub fn finish(self) -> (Update, News) {
        let live = &*self.live;
        let table = |id| {
            Some(TableState {
                row: live.director.table(id)?.clone(),
                notes: live.notes.get(&id).cloned().unwrap_or_default(),
            })
        };
        let payments = self.payments.into_iter();
        let update = Update {
            status: live.head.status.clone(),
            entries: self.entries.into_values().collect(),
            tables: self.tables.into_iter().filter_map(table).collect(),
            payments: (payments.filter_map(|id| live.payments.get(id).cloned())).collect(),
        };
        (update, self.news)
    }
}
