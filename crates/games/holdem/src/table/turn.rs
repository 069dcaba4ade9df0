//! A decision that the table is waiting for.

use croupier_game::{Timestamp, TurnClock};
use serde::{Deserialize, Serialize};

use super::SeatNumber;
use crate::hand::Legal;

/// A decision that the table is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredTurn", into = "StoredTurn")]
pub struct Turn {
    /// Random rather than counted, so that it is not reused after a room is rolled back or lost.
    pub id: u32,
    /// Who decides.
    pub seat: SeatNumber,
    /// What they may do.
    pub legal: Legal,
    /// Whether [`Move::AllIn`](super::Move::AllIn) is among that.
    pub may_go_all_in: bool,
    /// Whether a raise would be the round's first bet.
    pub may_open: bool,
    /// Their time.
    pub clock: TurnClock,
}

/// The clock's fields are stored beside the others.
#[derive(Serialize, Deserialize)]
struct StoredTurn {
    id: u32,
    seat: SeatNumber,
    legal: Legal,
    may_go_all_in: bool,
    may_open: bool,
    started_at: Timestamp,
    deadline: Timestamp,
    time_bank_deadline: Timestamp,
    restarts: u8,
}

impl From<StoredTurn> for Turn {
    fn from(stored: StoredTurn) -> Self {
        Self {
            id: stored.id,
            seat: stored.seat,
            legal: stored.legal,
            may_go_all_in: stored.may_go_all_in,
            may_open: stored.may_open,
            clock: TurnClock {
                started_at: stored.started_at,
                deadline: stored.deadline,
                time_bank_deadline: stored.time_bank_deadline,
                restarts: stored.restarts,
            },
        }
    }
}

impl From<Turn> for StoredTurn {
    fn from(turn: Turn) -> Self {
        Self {
            id: turn.id,
            seat: turn.seat,
            legal: turn.legal,
            may_go_all_in: turn.may_go_all_in,
            may_open: turn.may_open,
            started_at: turn.clock.started_at,
            deadline: turn.clock.deadline,
            time_bank_deadline: turn.clock.time_bank_deadline,
            restarts: turn.clock.restarts,
        }
    }
}
