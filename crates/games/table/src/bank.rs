//! How a table's chips are kept between rounds.

use serde::{Deserialize, Serialize};

use crate::MAX_OUTBOX;

/// Who keeps the chips between rounds: the ledger, or a tournament.
///
/// Either way the table sends each round's results through its outbox, and takes the bank's word
/// after a failure.
pub trait Bank: Clone + Default + Send + Sync {
    /// What the table does unasked.
    const HABITS: Habits;

    /// Whether a round may start while the bank has yet to confirm this many entries.
    fn allows_round(&self, unconfirmed: usize) -> bool;
}

/// What a cash table does, and a tournament's table must not.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    /// A bot that runs short gets more of the house's chips.
    pub refills_bots: bool,
    /// A round between bots alone is neither settled nor archived.
    pub forgets_bots_alone: bool,
    /// A round starts only for a person or a spectator.
    pub needs_audience: bool,
    /// A player who is away for too long is cashed out.
    pub removes_absent: bool,
}

/// Each person's chips are a stake in the ledger, and play runs ahead of it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Cash;

impl Bank for Cash {
    const HABITS: Habits = Habits {
        refills_bots: true,
        forgets_bots_alone: true,
        needs_audience: true,
        removes_absent: true,
    };

    fn allows_round(&self, unconfirmed: usize) -> bool {
        unconfirmed < MAX_OUTBOX
    }
}
