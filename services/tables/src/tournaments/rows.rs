//! A tournament as it is stored.

use std::sync::Arc;
use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use croupier_holdem::table::HandId;
use croupier_rooms::RoomId;
use croupier_server::clock;
use croupier_tournament::{Entry, HEARTBEAT, Header, Pause, Stage, TableRow};
use serde::{Deserialize, Serialize};

use super::{Payment, Plan};

/// A sit-and-go that has not filled this long after its first entry is cancelled. A player's counts
/// from when it was made.
const LONGEST_WAIT: Duration = Duration::from_hours(24);
const SWEEP_IN_OUTAGE: Duration = Duration::from_secs(1);
/// For one that is paused with no entries and no start in sight. The end of maintenance also wakes it.
const SWEEP_WHEN_EMPTY: Duration = Duration::from_secs(60);

/// A tournament's own row. Its size does not depend on the field.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Head {
    pub id: RoomId,
    pub created_at: Timestamp,
    pub plan: Arc<Plan>,
    pub status: Status,
}

/// The part of a [`Head`] that changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// Grows with every change to any of the tournament's rows.
    pub version: u64,
    pub(super) header: Header,
    pub(super) entries: u32,
    pub(super) bots: u32,
    pub(super) players_left: u32,
    /// Since when the field has not been empty.
    pub(super) first_entry_at: Option<Timestamp>,
    pub(super) started_at: Option<Timestamp>,
    pub(super) ended_at: Option<Timestamp>,
    /// The last time that a hand ended, or that none was meant to be played.
    pub(super) active_at: Timestamp,
    pub(super) outage_since: Option<Timestamp>,
    /// When a replica last looked for lost tables and unfinished payments.
    pub(super) swept_at: Timestamp,
    pub(super) payments: u32,
    /// The payments that wait for the ledger, and since when the oldest has.
    pub(super) waiting_payments: u32,
    pub(super) waiting_since: Option<Timestamp>,
    /// Set when it was taken back before anyone entered, so that its origin may make another.
    pub(super) is_replaced: bool,
}

/// One table's row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableState {
    /// The director's part.
    pub row: TableRow,
    pub(super) notes: TableNotes,
}

/// What a table's orders need besides the director's rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TableNotes {
    /// Tells a table whether the hand that it reported counted.
    pub last_hand: Option<HandId>,
    /// Those who have left since, and whom the table may not have been told of.
    pub leavers: Vec<PlayerId>,
}

/// A status with all of its tournament's rows, or with those that changed. Rows are in order of id.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Update {
    pub status: Status,
    pub entries: Vec<Entry>,
    pub tables: Vec<TableState>,
    pub payments: Vec<Payment>,
}

impl Head {
    pub(super) fn new(id: RoomId, plan: Plan, now: Timestamp) -> Self {
        Self {
            id,
            created_at: now,
            plan: Arc::new(plan),
            status: Status::default(),
        }
    }

    /// Whether play has ended, or never will begin.
    pub fn is_over(&self) -> bool {
        self.status.ended_at.is_some()
    }

    pub(super) fn stage(&self) -> Stage {
        self.status.header.stage
    }

    pub(super) fn is_paused(&self) -> bool {
        !self.status.header.pauses.is_empty() && !self.is_over()
    }

    /// Its series, while it takes entries before the start.
    pub fn open_series(&self) -> Option<&str> {
        let series = self.plan.series.as_ref()?;
        (self.stage() == Stage::Registering).then_some(&series.id)
    }

    /// Whether it was one of a series, and has ended with nobody ever having asked to enter.
    pub fn is_unused(&self) -> bool {
        self.is_over() && self.plan.series.is_some() && self.status.payments == 0
    }

    /// Orders the lobby by start, and those that have ended with the latest first.
    pub fn sort_key(&self) -> i64 {
        let start = self.plan.start_time().unwrap_or(self.created_at);
        match self.status.ended_at {
            // Its row must outlast its start, or its series would make it again.
            Some(end) if self.is_unused() => -clock::to_sql(end.max(start)),
            Some(end) => -clock::to_sql(end),
            None => clock::to_sql(start),
        }
    }

    /// Since when a sit-and-go has been waiting for more entries, if it is.
    fn waiting_since(&self) -> Option<Timestamp> {
        let is_waiting = self.stage() == Stage::Registering && self.plan.start_time().is_none();
        self.status.first_entry_at.filter(|_| is_waiting)
    }

    /// When bots fill a sit-and-go.
    pub(super) fn fill_time(&self) -> Option<Timestamp> {
        Some(self.waiting_since()? + self.plan.bot_wait?)
    }

    /// When a sit-and-go is given up.
    pub(super) fn expiry(&self) -> Option<Timestamp> {
        let is_waiting = self.stage() == Stage::Registering && self.plan.start_time().is_none();
        match self.plan.host {
            Some(_) => is_waiting.then(|| self.created_at + LONGEST_WAIT),
            None => Some(self.waiting_since()? + LONGEST_WAIT),
        }
    }

    /// When a replica must next look at it, if ever.
    pub fn wake_at(&self) -> Option<Timestamp> {
        let (status, header) = (&self.status, &self.status.header);
        let sweep = if header.pauses.contains(&Pause::Outage) && !self.is_over() {
            Some(SWEEP_IN_OUTAGE)
        } else if self.stage() == Stage::Running || status.waiting_payments > 0 {
            Some(HEARTBEAT)
        } else {
            let start = self.plan.start_time();
            let is_near = start.is_some_and(|at| at <= status.swept_at + SWEEP_WHEN_EMPTY);
            self.is_paused()
                .then_some(match status.entries > 0 || is_near {
                    true => HEARTBEAT,
                    false => SWEEP_WHEN_EMPTY,
                })
        };
        let sweep = sweep.map(|interval| status.swept_at + interval);
        let due = match self.stage() {
            _ if self.is_paused() => None,
            Stage::Registering => (self.plan.start_time().or(self.fill_time())).or(self.expiry()),
            Stage::Running => header.clock.map(|clock| clock.next_wake()),
            _ => None,
        };
        sweep.into_iter().chain(due).min()
    }
}

impl Status {
    /// Whether the request or the start that made it may make another.
    pub fn gives_up_origin(&self) -> bool {
        self.is_replaced
    }
}
