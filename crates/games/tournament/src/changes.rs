//! What one step of the director did.

use croupier_game::{Chips, PlayerId};

use crate::{EntryId, Permit, Rows, Seat, Ticket};

/// What to store, and whom to tell. A new level, a break or the end shows in the header.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// The header, and each row that changed.
    pub rows: Rows,
    /// Hands that no longer count, if they were dealt at all.
    pub voided: Vec<Ticket>,
    /// Entries that lost their last chip. Their finishes may come in a later step.
    pub knockouts: Vec<EntryId>,
    /// New seats, in the order in which they were given.
    pub moves: Vec<Move>,
    /// Hands to deal.
    pub permits: Vec<Permit>,
    /// Results that became final, worst first.
    pub finishes: Vec<Finish>,
    /// Entries to pay back.
    pub refunds: Vec<Refund>,
}

/// A player takes a seat. Nobody leaves a table that holds a permit, but one may be joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Move {
    pub entry: EntryId,
    /// `None` for their first seat.
    pub from: Option<Seat>,
    pub to: Seat,
}

/// An entry's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Finish {
    pub entry: EntryId,
    pub player: PlayerId,
    /// Tied players share the better place.
    pub place: u32,
    pub prize: Chips,
}

/// An entry that never played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Refund {
    pub entry: EntryId,
    pub player: PlayerId,
    /// The buy-in and the fee.
    pub amount: Chips,
}
