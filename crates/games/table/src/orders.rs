//! What passes between a tournament's table and its director.

use croupier_game::{Chips, PlayerId};
use serde::{Deserialize, Serialize};

use crate::{Appearance, LeaveReason, RoundId, Rules, SeatNumber};

/// Names one round that a director has permitted, so that it counts at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    /// How often the table had been rebuilt.
    pub epoch: u32,
    /// Counts the table's permits.
    pub number: u64,
}

/// A table as its director has it at one moment. Orders may be lost, repeated or late: each holds
/// all that the table needs, and older ones are passed over.
#[derive(Clone)]
pub struct Orders<R: Rules> {
    /// Grows with each change to the tournament.
    pub version: u64,
    /// False once the table is to close.
    pub is_open: bool,
    /// The settings for the next round. `None` keeps those in force.
    pub settings: Option<R::Settings>,
    /// Who sits there.
    pub seats: Vec<Placed<R>>,
    /// Why others no longer do. Anyone else at a table that closes has seen the tournament end.
    pub leavers: Vec<Leaver>,
    /// The round to play, and the order that tells the rules how.
    pub permit: Option<(Ticket, R::Order)>,
    /// The table's latest round that counted.
    pub last_round: Option<RoundId>,
}

/// One player of some [`Orders`].
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Placed<R: Rules> {
    pub number: SeatNumber,
    pub player: PlayerId,
    pub appearance: Appearance,
    /// As of the last round that counted.
    pub stack: Chips,
    /// Whether they arrive sitting out.
    pub is_absent: bool,
    pub standing: R::Standing,
}

/// Someone whom the director has taken from a table.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Leaver {
    pub player: PlayerId,
    pub reason: LeaveReason,
    /// The id of the table that they have been moved to.
    pub next_table: Option<String>,
}

/// What a table tells its director. It is safe to repeat, and the answer is its [`Orders`].
#[derive(Clone, Debug)]
pub struct Report {
    /// The permit that the table is done with, if any.
    pub ticket: Option<Ticket>,
    /// The round that was played under it. Without one, the permit is void.
    pub round: Option<RoundId>,
    /// Each player, their stack, and whether they sit out.
    pub players: Vec<(PlayerId, Chips, bool)>,
}
