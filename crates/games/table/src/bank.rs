//! Who keeps a table's chips between rounds.

use std::time::Duration;

use croupier_game::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Books, MAX_OUTBOX, RoundRecord, Ticket};

/// A tournament's table that may not deal asks its director this often, in case word was lost.
const ASK_EVERY: Duration = Duration::from_secs(5);

/// Who keeps the chips between rounds.
///
/// Either way the table sends each round's results through its outbox, and takes the bank's word
/// after a failure. Both kinds are one type, so that one set of rooms and calls serves them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Bank {
    /// Each person's chips are a stake in the ledger, and play runs ahead of it.
    #[default]
    Cash,
    /// A tournament's director gives out the seats and the stacks, and permits each round.
    Tournament(Box<Directed>),
}

/// What a table has had from its tournament's director.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Directed {
    /// Whether a player made the tournament.
    pub(crate) is_hosted: bool,
    /// That of the latest [`Orders`](crate::Orders) that the table has taken.
    pub(crate) version: u64,
    /// The round that it may play, is playing, or has yet to report.
    pub(crate) ticket: Option<Ticket>,
    pub(crate) heard_at: Timestamp,
}

/// What a cash table does unasked, and a tournament's table must not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Habits {
    /// A bot that runs short gets more of the house's chips.
    pub refills_bots: bool,
    /// A round between bots alone is neither settled nor archived.
    pub forgets_bots_alone: bool,
    /// Bots alone pause between rounds, however fast the table is set to go.
    pub slows_bots_alone: bool,
    /// A player who is away for too long is cashed out.
    pub removes_absent: bool,
}

impl Bank {
    /// Whether the chips are stakes in the ledger.
    pub fn is_cash(&self) -> bool {
        matches!(self, Self::Cash)
    }

    /// Whether the chips are those of a tournament that a player made.
    pub fn is_hosted_tournament(&self) -> bool {
        matches!(self, Self::Tournament(directed) if directed.is_hosted)
    }

    pub(crate) fn habits(&self) -> Habits {
        let is_cash = self.is_cash();
        Habits {
            refills_bots: is_cash,
            forgets_bots_alone: is_cash,
            slows_bots_alone: is_cash || self.is_hosted_tournament(),
            removes_absent: is_cash,
        }
    }

    pub(crate) fn allows_round(&self, books: &Books<impl RoundRecord>) -> bool {
        let is_permitted = match self {
            Self::Cash => true,
            Self::Tournament(directed) => directed.ticket.is_some() && books.entries().is_empty(),
        };
        is_permitted && !books.is_recovering() && books.backlog() < MAX_OUTBOX
    }

    /// When to ask the director for orders, if the table is waiting for some.
    pub(crate) fn next_question(&self) -> Option<Timestamp> {
        match self {
            Self::Tournament(directed) if directed.ticket.is_none() => {
                Some(directed.heard_at + ASK_EVERY)
            }
            _ => None,
        }
    }
}
