//! What goes into a match, and what comes out.

use super::{Contest, Outcome, Seat, Verdict};
use crate::PlayerId;

/// What a person or a computer asks of a match.
#[derive(Clone, Debug)]
pub enum Command<A> {
    /// Something that is the same in every game.
    Party(PlayerId, Request),
    /// An action in the contest.
    Act(PlayerId, A),
}

/// A request that is the same in every game.
#[derive(Clone, Debug)]
pub enum Request {
    /// Takes the first free seat.
    Join {
        /// The player's name, already clean.
        name: String,
        /// Needed for an invite-only match by all but its host.
        invite_code: Option<String>,
    },
    /// Takes no seat. It starts a match of computers alone.
    Spectate,
    /// Gives up the seat for good, and any bout that is on.
    Leave,
    /// Says whether the first bout may start.
    SetReady(bool),
    /// Gives up a bout.
    Resign {
        /// Which.
        bout: u32,
    },
    /// Asks for another bout. The only person in a match may ask in mid-bout.
    Rematch {
        /// The one that it is to follow.
        bout: u32,
    },
    /// A stream of the player's is open. See [`RENEW_PRESENCE_EVERY`](super::RENEW_PRESENCE_EVERY).
    Attend {
        /// Tells it from their other streams.
        stream: u32,
    },
    /// That stream has closed.
    Depart {
        /// Which.
        stream: u32,
    },
}

/// Something that happened in a match.
pub enum Event<C: Contest> {
    /// Someone joined.
    SeatTaken(Seat),
    /// A seat as it is now.
    SeatChanged(Seat),
    /// Someone left before the first bout.
    SeatFreed(usize),
    /// The bout with this number began.
    Started(u32),
    /// Something happened in the bout.
    Contest(C::Event),
    /// The bout ended like this, in this state.
    Ended(Outcome, C::View),
    /// How it went for the one player who is told.
    Verdict(Verdict),
    /// Nothing more will happen.
    Closed,
}

/// Why a command was turned down. `R` is the contest's own refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal<R> {
    /// Worded so as not to give away that an invite-only match exists.
    #[error("there is no such match")]
    NotInvited,
    /// Everyone left, or nobody played for too long.
    #[error("the match has closed")]
    Closed,
    /// No seat is free.
    #[error("the match is full")]
    Full,
    /// The player has this seat.
    #[error("you already have a seat in this match")]
    AlreadySeated(usize),
    /// The player has no seat.
    #[error("you have no seat in this match")]
    NotSeated,
    /// It is too late to change readiness.
    #[error("the match has already started")]
    AlreadyStarted,
    /// No bout is on, or the player is out of it.
    #[error("you are not playing a bout just now")]
    NotPlaying,
    /// It is too early for a rematch.
    #[error("the bout has not ended")]
    NotEnded,
    /// The request names another bout than this, the current one.
    #[error("the match is at bout {0}")]
    BoutPassed(u32),
    /// There can be no rematch.
    #[error("another player has left the match")]
    OpponentLeft,
    /// The contest refused.
    #[error("{0}")]
    Contest(R),
}

impl<R> Refusal<R> {
    /// Converts the contest's own refusal.
    pub fn map<S>(self, convert: impl FnOnce(R) -> S) -> Refusal<S> {
        match self {
            Self::NotInvited => Refusal::NotInvited,
            Self::Closed => Refusal::Closed,
            Self::Full => Refusal::Full,
            Self::AlreadySeated(seat) => Refusal::AlreadySeated(seat),
            Self::NotSeated => Refusal::NotSeated,
            Self::AlreadyStarted => Refusal::AlreadyStarted,
            Self::NotPlaying => Refusal::NotPlaying,
            Self::NotEnded => Refusal::NotEnded,
            Self::BoutPassed(bout) => Refusal::BoutPassed(bout),
            Self::OpponentLeft => Refusal::OpponentLeft,
            Self::Contest(refusal) => Refusal::Contest(convert(refusal)),
        }
    }
}
