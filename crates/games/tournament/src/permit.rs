//! Leave to deal one hand.

use croupier_game::{Chips, PlayerId};
use croupier_holdem::hand::{Blind, Entrant, Setup, Structure};
use croupier_holdem::table::{Rotation, SeatNumber};
use serde::{Deserialize, Serialize};

use crate::{EntryId, Level, TableId};

/// Names one permit, so that its hand counts at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket {
    /// Where the hand is dealt.
    pub table: TableId,
    /// How often that table had been rebuilt.
    pub epoch: u32,
    /// Counts the table's permits from 1, through all its epochs.
    pub number: u64,
}

/// Everything about a hand but its cards. The table needs no memory of earlier hands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Permit {
    /// What to report the hand under.
    pub ticket: Ticket,
    /// The blinds and the ante.
    pub level: Level,
    /// Whether the big blind pays the only ante.
    pub big_blind_ante: bool,
    /// The seats of the button and the blinds. The first two may be empty.
    pub rotation: Rotation,
    /// Who is dealt in, starting left of the button.
    pub players: Vec<Dealt>,
}

/// One player of a [`Permit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Dealt {
    pub entry: EntryId,
    pub player: PlayerId,
    pub seat: SeatNumber,
    pub stack: Chips,
    /// The table folds for them, unless they come back.
    pub absent: bool,
}

impl Permit {
    /// The hand of no-limit Hold'em to deal.
    pub fn setup(&self) -> Setup {
        let level = self.level;
        let entrant = |&Dealt { seat, stack, .. }: &Dealt| {
            let is_big = seat == self.rotation.big;
            let blind = match is_big {
                true => Some(Blind::big(level.big_blind)),
                false => (seat == self.rotation.small).then(|| Blind::small(level.small_blind)),
            };
            let ante = match (self.big_blind_ante, is_big) {
                // A stack too short for both pays the blind first.
                (true, true) => (stack - level.big_blind).min(level.ante).max(Chips::ZERO),
                (true, false) => Chips::ZERO,
                (false, _) => level.ante,
            };
            Entrant { stack, ante, blind }
        };
        Setup {
            structure: Structure::NoLimit {
                min_bet: level.big_blind,
            },
            entrants: self.players.iter().map(entrant).collect(),
            trim_antes: !self.big_blind_ante,
            rake: None,
        }
    }
}
