//! What Hold'em is told of a tournament.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::rotation::{Candidate, Lineup};
use super::{Owed, Rotation, SeatNumber};
use crate::hand::Setup;

/// Which of a tournament's tables this is, and the level of its blinds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentTable {
    /// The tournament's id.
    pub tournament: String,
    /// Counted from 1.
    pub number: u32,
    /// Counted from 1.
    pub level: u32,
}

/// A hand that a tournament's director has a table deal, in place of its own button and blinds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Assignment {
    /// The button and the blinds.
    pub rotation: Rotation,
    /// Who is dealt in, starting left of the button.
    pub seats: Vec<SeatNumber>,
    /// Their stacks and forced bets.
    pub setup: Setup,
    /// Present where bots sit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outlook: Option<Outlook>,
}

/// What is still to be won in a tournament, for its bots. The lobby shows as much.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outlook {
    /// Best first: the worst of some places that win the same, and what each of them wins.
    pub prizes: Vec<(u32, Chips)>,
    /// How many have chips.
    pub players_left: u32,
    /// What they have between them.
    pub chips: Chips,
}

impl Assignment {
    pub(super) fn line_up(&self) -> (Lineup, Setup) {
        let candidate = |&seat| Candidate {
            seat,
            owes: Owed::Nothing,
            will_post: false,
        };
        let lineup = Lineup {
            rotation: self.rotation,
            players: self.seats.iter().map(candidate).collect(),
        };
        (lineup, self.setup.clone())
    }
}
