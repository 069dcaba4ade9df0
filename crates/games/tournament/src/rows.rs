//! All of a director's state, in the form in which it is stored.

use std::collections::BTreeSet;
use std::fmt;

use croupier_game::{Chips, PlayerId};
use croupier_holdem::table::{Rotation, SeatNumber};
use serde::{Deserialize, Serialize};

use crate::Clock;

/// An entry, counted from 0 within its tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntryId(pub u32);

/// A table, counted from 0 within its tournament. A number is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TableId(pub u32);

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A header with all of its tournament's rows, or with those that changed. Rows are in order of id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Rows {
    pub header: Header,
    pub entries: Vec<Entry>,
    pub tables: Vec<TableRow>,
}

/// The rows do not describe a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tournament's rows are damaged: {0}")]
pub struct Damaged(pub(crate) &'static str);

/// What belongs to no entry and no table. Its size does not depend on the field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The number of steps so far.
    pub version: u64,
    /// How far the tournament has got.
    pub stage: Stage,
    /// The level and its time, from the start of play.
    pub clock: Option<Clock>,
    /// While there is any, nothing starts and the clock stands still.
    pub pauses: BTreeSet<Pause>,
    /// Whether the field is complete, so that places and prizes are final.
    pub entry_closed: bool,
    /// Whether all tables start each hand together.
    pub hand_for_hand: bool,
    /// The hands recorded at all tables.
    pub hands: u64,
    /// How many [`Entry`] rows there are.
    pub entry_rows: u32,
    /// How many [`TableRow`]s there are.
    pub table_rows: u32,
}

/// How far a tournament has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Play has yet to start.
    #[default]
    Registering,
    /// Play has started.
    Running,
    /// It has a winner.
    Finished,
    /// An operator ended it.
    Cancelled,
    /// It had too few entries at its time to start, and refunded them.
    TooFewEntries,
}

/// A reason to stand still. Each is lifted by itself, so the end of maintenance does not end an
/// operator's pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pause {
    /// An operator asked.
    Operator,
    /// The casino is in maintenance.
    Maintenance,
    /// The director runs, but the tables cannot.
    Outage,
}

/// One buy-in. A re-entry is a new row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The row's key.
    pub id: EntryId,
    /// Whose it is.
    pub player: PlayerId,
    /// How many entries the player has lost before this one.
    pub reentry: u32,
    /// Whether the table folds for them. It follows them from table to table.
    pub absent: bool,
    /// Where it stands.
    pub state: EntryState,
}

/// Where an entry stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum EntryState {
    /// Waiting for the start.
    Registered,
    /// Withdrawn or cancelled before the start. The row is used again if the player comes back.
    Refunded,
    /// In play. During a hand, `stack` is what they began it with.
    Seated { seat: Seat, stack: Chips },
    /// Out in a round of hand-for-hand play that other tables have yet to finish.
    KnockedOut { table: TableId, last_stack: Chips },
    /// Out after `outlasted` others, while late entries may still change the place.
    Out { outlasted: u32 },
    /// Final. Tied players share the better place.
    Finished { place: u32, prize: Chips },
}

/// A seat in the whole tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Seat {
    pub table: TableId,
    pub number: SeatNumber,
}

/// A table. Who sits there is in the entries' rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableRow {
    /// The row's key.
    pub id: TableId,
    /// False for good once its players have left.
    pub open: bool,
    /// How often it has been rebuilt.
    pub epoch: u32,
    /// How many permits it has had.
    pub permits: u64,
    /// The first hand's big blind follows this seat.
    pub draw: SeatNumber,
    /// The button and blinds of the last hand recorded.
    pub last: Option<Rotation>,
    /// The hand that it holds a permit for.
    pub deal: Option<Deal>,
}

/// The part of a permit that is not in the entries' rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deal {
    /// The level when it was granted.
    pub level: u32,
    /// The button and blinds.
    pub rotation: Rotation,
    /// The seats dealt in, starting left of the button.
    pub seats: Vec<SeatNumber>,
}
