//! Who plays a match, and how far they have come.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::turns::Level;
use crate::{Leases, PlayerId, Timestamp};

/// How long a match waits for its first bout, with nobody joining or getting ready.
pub const WAITING_LIFETIME: Duration = Duration::from_secs(3_600);
/// How long a bout with no clock waits for a move.
pub const SAVED_LIFETIME: Duration = Duration::from_secs(7 * 24 * 3_600);
/// How long a result waits for a rematch.
pub const ENDED_LIFETIME: Duration = Duration::from_secs(600);
/// How long a closed match can still be seen.
pub const CLOSED_LIFETIME: Duration = Duration::from_secs(60);

/// What is settled when a match is opened.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The seats for people, which come first.
    pub people: usize,
    /// The computers in the remaining seats, with their names.
    pub computers: Vec<(Level, String)>,
    /// The seat that moves first; drawn if `None`.
    pub first: Option<usize>,
    /// For an invite-only match, its host and its code.
    pub invitation: Option<(PlayerId, String)>,
    /// How long a disconnected player has to come back, where that matters.
    pub grace: Duration,
}

/// The stages of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// For the first bout.
    Waiting,
    /// A bout is on.
    Playing,
    /// A rematch may follow.
    Ended,
    /// Nothing more will happen.
    Closed,
}

/// A person or a computer in a match, as everyone sees them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    /// From 0.
    pub index: usize,
    /// Who.
    pub player: PlayerId,
    /// Their name.
    pub name: String,
    /// A computer's level.
    pub computer: Option<Level>,
    /// Whether this person has agreed to the next bout.
    pub ready: bool,
    /// While they are disconnected, when their grace ends.
    pub reconnect_by: Option<Timestamp>,
    /// Whether they have resigned or forfeited this bout.
    pub out: bool,
    /// Whether they have left for good.
    pub left: bool,
    /// The bouts that they have won.
    pub wins: u32,
}

/// Why a bout ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EndReason {
    /// By the rules, with a winner.
    Won,
    /// By the rules, with none.
    Drawn,
    /// The last opponent gave up.
    Resigned,
    /// The last opponent ran out of time.
    TimedOut,
    /// The last opponent did not come back.
    Disconnected,
    /// Nobody was playing.
    Idle,
}

/// How a bout ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Why.
    pub reason: EndReason,
    /// The seat that won.
    pub winner: Option<usize>,
}

/// An outcome, as one player's news.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They won.
    Won,
    /// Another won, or they gave up.
    Lost,
    /// It is a draw.
    Drew,
    /// The bout was stopped with no winner.
    Stopped,
}

impl Outcome {
    pub(super) fn verdict(self, seat: &Seat) -> Verdict {
        if self.winner == Some(seat.index) {
            Verdict::Won
        } else if self.winner.is_none() && self.reason == EndReason::Disconnected {
            Verdict::Stopped
        } else if self.winner.is_some() || seat.out {
            Verdict::Lost
        } else if self.reason == EndReason::Drawn {
            Verdict::Drew
        } else {
            Verdict::Stopped
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Place {
    pub seat: Seat,
    pub leases: Leases,
}

impl Place {
    pub fn new(index: usize, player: PlayerId, name: String, computer: Option<Level>) -> Self {
        let seat = Seat {
            index,
            player,
            name,
            computer,
            ready: false,
            reconnect_by: None,
            out: false,
            left: false,
            wins: 0,
        };
        let leases = Leases::default();
        Self { seat, leases }
    }
}

/// The part of a match that is the same in every game.
#[derive(Clone, Serialize, Deserialize)]
pub struct Party {
    pub(super) places: Vec<Option<Place>>,
    pub(super) phase: Phase,
    pub(super) bout: u32,
    pub(super) first: Option<usize>,
    pub(super) outcome: Option<Outcome>,
    pub(super) grace: Duration,
    /// When a player last did something, or the phase changed.
    pub(super) touched_at: Timestamp,
    pub(super) is_over: bool,
    invitation: Option<(PlayerId, String)>,
    opened_at: Timestamp,
}

impl Party {
    pub(super) fn new(setup: Setup, now: Timestamp) -> Self {
        let mut places = vec![None; setup.people];
        for (level, name) in setup.computers {
            let (index, player) = (places.len(), PlayerId::bot(places.len() as u64 + 1));
            places.push(Some(Place::new(index, player, name, Some(level))));
        }
        if places.is_empty() {
            places.push(None);
        }
        Self {
            first: setup.first.map(|first| first % places.len()),
            places,
            phase: Phase::Waiting,
            bout: 0,
            outcome: None,
            grace: setup.grace,
            touched_at: now,
            is_over: false,
            invitation: setup.invitation,
            opened_at: now,
        }
    }

    /// How far the match has come.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// When it was opened.
    pub fn opened_at(&self) -> Timestamp {
        self.opened_at
    }

    /// Whether it has been closed for long enough to delete.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The seats that are taken, in order.
    pub fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.places.iter().flatten().map(|place| &place.seat)
    }

    /// The people who have not left.
    pub fn people(&self) -> impl Iterator<Item = &Seat> {
        (self.seats()).filter(|seat| seat.computer.is_none() && !seat.left)
    }

    /// The seat of a player who has not left.
    pub fn seat_of(&self, player: PlayerId) -> Option<&Seat> {
        (self.seats()).find(|seat| seat.player == player && !seat.left)
    }

    /// How many more may join.
    pub fn free_seats(&self) -> usize {
        match self.phase {
            Phase::Waiting => self.places.len() - self.seats().count(),
            _ => 0,
        }
    }

    /// The code of an invite-only match.
    pub fn invite_code(&self) -> Option<&str> {
        self.invitation.as_ref().map(|(_, code)| code.as_str())
    }

    /// Whether `player`, who gave `code`, may see the match and join it.
    pub fn admits(&self, player: PlayerId, code: Option<&str>) -> bool {
        self.invitation.as_ref().is_none_or(|(host, expected)| {
            *host == player
                || code == Some(expected)
                || self.seats().any(|seat| seat.player == player)
        })
    }

    pub(super) fn expires_at(&self) -> Timestamp {
        self.touched_at
            + match self.phase {
                Phase::Waiting => WAITING_LIFETIME,
                Phase::Playing => SAVED_LIFETIME,
                Phase::Ended => ENDED_LIFETIME,
                Phase::Closed => CLOSED_LIFETIME,
            }
    }
}
