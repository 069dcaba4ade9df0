//! What a director is asked, and why it may say no.

use croupier_game::{Chips, PlayerId};

use crate::{Pause, TableId, Ticket};

/// One step of a tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Command {
    /// Registers, enters late or re-enters a player who has paid.
    Enter(PlayerId),
    /// Takes an entry back before the start.
    Withdraw(PlayerId),
    /// An absent player is still dealt in and pays the blinds, and the table folds for them.
    SetAbsent { player: PlayerId, absent: bool },
    /// A hand is over. `stacks` are in the order of the permit's players.
    Record { ticket: Ticket, stacks: Vec<Chips> },
    /// A hand was thrown away or could not be dealt. The stacks and the button stay as they were.
    Void(Ticket),
    /// The table of this epoch is lost. Its hand is void, and it goes on in the next epoch.
    Rebuild { table: TableId, epoch: u32 },
    /// Stops the clock. Hands in progress are played out, and no more start.
    Pause(Pause),
    /// Lifts one reason to pause.
    Resume(Pause),
    /// Ends the tournament now. Hands in progress are void.
    Cancel,
    /// Does what is due. Waking early or twice is harmless.
    Wake,
}

/// Why a [`Command`] was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("the tournament is over")]
    Over,
    #[error("the tournament is full, with {0} entries")]
    Full(u32),
    #[error("the time to enter has passed")]
    EntryClosed,
    #[error("the player is already in the tournament")]
    AlreadyEntered,
    #[error("the player has no re-entry left: the tournament allows {0}")]
    NoReentryLeft(u32),
    #[error("the player is not in the tournament")]
    NotEntered,
    #[error("play has started, so an entry can no longer be withdrawn")]
    Started,
    #[error("table {0} is not open")]
    NoSuchTable(TableId),
    #[error("the table is in epoch {current}, and not in {given}")]
    WrongEpoch { given: u32, current: u32 },
    /// A repeated report gets this.
    #[error("the table does not hold permit {0}: that hand is recorded, void or yet to come")]
    NoSuchPermit(u64),
    #[error("the hand must end with {players} stacks, none negative, that add up to {chips}")]
    WrongStacks { players: usize, chips: Chips },
}
