//! The tournament's stored rows, and what must hold of them at every commit.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use croupier_table::RoundId;
use croupier_tables::tournaments::{Found, Head, Payment, TableState, Update};
use croupier_tournament::{
    Entry, EntryId, EntryState, Header, OUTAGE, Pause, Period, Seat, Stage, TableId,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::operator::STACK;
use crate::timeline::Moment;
use crate::world::World;

/// The director's limit, with the most that two replicas' clocks differ and a commit is late.
const LONG_SILENCE: Duration = OUTAGE.saturating_add(Duration::from_millis(2_500));

/// Rows by id, each with the version in which it last changed.
type Versioned<Id, Row> = BTreeMap<Id, (u64, Row)>;

pub struct Rows {
    pub head: Head,
    pub origin: Option<String>,
    entries: Versioned<EntryId, Entry>,
    tables: Versioned<TableId, TableState>,
    payments: Versioned<i64, Payment>,
    committed_at: Instant,
}

/// Reads a row in its stored form, as the service keeps some fields to itself.
fn as_stored<T: DeserializeOwned>(row: &impl Serialize) -> T {
    rmp_serde::from_slice(&rmp_serde::to_vec_named(row).expect("a row")).expect("its fields")
}

fn header_of(head: &Head) -> Header {
    #[derive(Deserialize)]
    struct Status {
        header: Header,
    }
    as_stored::<Status>(&head.status).header
}

fn last_hand(table: &TableState) -> Option<RoundId> {
    #[derive(Deserialize)]
    struct Table {
        notes: Notes,
    }
    #[derive(Deserialize)]
    struct Notes {
        last_hand: Option<RoundId>,
    }
    as_stored::<Table>(table).notes.last_hand
}

fn seat_of(entry: &Entry) -> Option<(Seat, i64)> {
    match entry.state {
        EntryState::Seated { seat, stack } => Some((seat, stack.0)),
        _ => None,
    }
}

fn changed<Id, Row: Clone>(rows: &Versioned<Id, Row>, known: u64) -> Vec<Row> {
    let newer = rows.values().filter(|(version, _)| *version > known);
    newer.map(|(_, row)| row.clone()).collect()
}

impl Rows {
    pub fn new(head: Head, origin: Option<String>) -> Self {
        Self {
            head,
            origin,
            entries: BTreeMap::new(),
            tables: BTreeMap::new(),
            payments: BTreeMap::new(),
            committed_at: Instant::now(),
        }
    }

    pub fn since(&self, known: Option<u64>) -> Found {
        let update = |known| Update {
            status: self.head.status.clone(),
            entries: changed(&self.entries, known),
            tables: changed(&self.tables, known),
            payments: changed(&self.payments, known),
        };
        match known {
            Some(known) if known == self.head.status.version => Found::Same,
            Some(known) => Found::Changed(update(known)),
            None => Found::Whole(Box::new(self.head.clone()), update(0)),
        }
    }

    /// Stores a step, and checks the result. Gives whether anyone moved to another table.
    pub fn commit(&mut self, world: &World, head: &Head, update: &Update) -> bool {
        let count = |what, holds: bool| world.database.count(what, holds.into());
        let require = |holds, what: &str| {
            world
                .history()
                .require(holds, || format!("{what}: {update:?}"))
        };
        let (before, after, version) = (
            header_of(&self.head),
            header_of(head),
            update.status.version,
        );
        require(version > self.head.status.version, "a step was overtaken");
        require(
            before.stage == after.stage || !self.head.is_over(),
            "it ended twice",
        );
        self.head = head.clone();

        let mut has_moves = false;
        for entry in &update.entries {
            let old = self
                .entries
                .insert(entry.id, (version, *entry))
                .map(|it| it.1);
            let is_final = |it: &Entry| matches!(it.state, EntryState::Finished { .. });
            require(
                old.filter(is_final).is_none_or(|it| it == *entry),
                "a result changed",
            );
            let seats = old.as_ref().and_then(seat_of).zip(seat_of(entry));
            let is_move = seats.is_some_and(|(from, to)| from.0.table != to.0.table);
            has_moves |= is_move;
            count("moves", is_move);
            count(
                "late entries",
                old.is_none() && before.stage == Stage::Running,
            );
            count("re-entries", old.is_none() && entry.reentry > 0);
        }
        for table in &update.tables {
            let old = self.tables.insert(table.row.id, (version, table.clone()));
            let old = old.as_ref().map(|it| &it.1);
            count(
                "tables rebuilt",
                old.is_some_and(|it| it.row.epoch != table.row.epoch),
            );
            let has_closed = old.is_some_and(|it| it.row.open) && !table.row.open;
            count("tables closed in play", has_closed && !head.is_over());
            if let Some(hand) = last_hand(table).filter(|it| Some(*it) != old.and_then(last_hand)) {
                let stacks = self
                    .seated()
                    .map(|(it, _, stack)| (it.player.to_string(), stack));
                let (hand, stacks) = (hand.to_string(), stacks.collect());
                world.history().note(Moment::Counted { hand, stacks });
            }
        }
        let payments = update.payments.iter();
        (self.payments).extend(payments.map(|it| (it.id, (version, it.clone()))));

        let silence = std::mem::replace(&mut self.committed_at, Instant::now()).elapsed();
        let clock = check_clock(world, &before, &after, silence);
        if let Err(problem) = self.check_seats(after.stage).and(clock) {
            require(false, problem);
        }
        count("bubbles", after.hand_for_hand && !before.hand_for_hand);
        for (what, pause) in [
            ("pauses by an operator", Pause::Operator),
            ("pauses for maintenance", Pause::Maintenance),
            ("pauses for an outage", Pause::Outage),
        ] {
            count(
                what,
                after.pauses.contains(&pause) && !before.pauses.contains(&pause),
            );
        }
        has_moves
    }

    fn seated(&self) -> impl Iterator<Item = (&Entry, Seat, i64)> {
        (self.entries.values())
            .filter_map(|(_, it)| seat_of(it).map(|(seat, stack)| (it, seat, stack)))
    }

    fn check_seats(&self, stage: Stage) -> Result<(), &'static str> {
        let entries = self.entries.values().map(|it| &it.1);
        let field = entries
            .filter(|it| it.state != EntryState::Refunded)
            .count() as i64;
        let chips: i64 = self.seated().map(|it| it.2).sum();
        let (mut players, mut seats) = (BTreeSet::new(), BTreeSet::new());
        for (entry, seat, _) in self.seated() {
            if !players.insert(entry.player) || !seats.insert((seat.table, seat.number.0)) {
                return Err("a player has two seats, or a seat two players");
            } else if !self.tables.get(&seat.table).is_some_and(|it| it.1.row.open) {
                return Err("a player sits at no open table");
            }
        }
        match chips == field * STACK * i64::from(stage == Stage::Running) {
            true => Ok(()),
            false => Err("tournament chips were made or lost"),
        }
    }
}

/// The clock stands still during a pause, and while nothing can be committed for long.
fn check_clock(
    world: &World,
    before: &Header,
    after: &Header,
    silence: Duration,
) -> Result<(), &'static str> {
    let Some((old, new)) = before
        .clock
        .zip(after.clock)
        .filter(|_| after.stage == Stage::Running)
    else {
        return Ok(());
    };
    let is_silence = silence > LONG_SILENCE;
    let is_break = old.period() != Period::Break && new.period() == Period::Break;
    world.database.count("long silences", is_silence.into());
    world.database.count("breaks", is_break.into());
    // A break that was due starts when the last hand ends, even during a pause.
    let has_moved = old.level() != new.level() || (old.time_left() != new.time_left() && !is_break);
    let was_paused = !before.pauses.is_empty() && !after.pauses.is_empty();
    match has_moved && (was_paused || is_silence) {
        true => Err("the clock ran during a pause or an outage"),
        false => Ok(()),
    }
}
