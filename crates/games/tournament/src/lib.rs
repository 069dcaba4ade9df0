//! Poker tournaments, as a pure state machine.
//!
//! A [`Draft`] is checked once and becomes a [`Structure`]. A [`Director`] runs one tournament by
//! it: it knows entries, seats, levels and places, and no cards.
//!
//! # Driving a director
//!
//! 1. Give [`Director::apply`] each [`Command`], and a [`Command::Wake`] at the time that
//!    [`Director::next_wake`] names. A refusal changes nothing. A long silence is taken for an
//!    outage, so a driver that never wakes the director has a clock that hardly moves.
//! 2. Store the step's [`Changes::rows`] in one transaction, provided that the stored
//!    [`Header::version`] is one less than theirs. Record its finishes and refunds in the same
//!    transaction, as each is reported once. If the transaction fails, throw the director away.
//! 3. Only then tell the tables and the players. A table deals one hand for each [`Permit`], exactly
//!    as [`Permit::setup`] has it, and answers with [`Command::Record`] or [`Command::Void`]. Until
//!    it does, breaks and hand-for-hand play wait for it. [`Director::permit`] repeats a permit
//!    that went missing.
//! 4. When a table may have lost its state, send [`Command::Rebuild`], and seat it again from
//!    [`Director::seated_at`]. Whatever the old table still reports is refused.
//!
//! [`Director::restore`] rebuilds a director from all its rows, and [`Director::catch_up`] brings an
//! old copy up to date from the rows that changed since. A hand changes the rows of one table, and
//! of those that it sends players to.
//!
//! ```
//! use croupier_game::{Chips, PlayerId, Timestamp};
//! use croupier_tournament::{Command, Director, Draft};
//! use rand::SeedableRng;
//!
//! let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
//! let now = Timestamp::from_millis(0);
//! let mut director = Director::new(Draft::sit_and_go(2).check()?);
//! director.apply(Command::Enter(PlayerId::person(1)), now, rng)?;
//! let started = director.apply(Command::Enter(PlayerId::person(2)), now, rng)?;
//!
//! let ticket = started.permits[0].ticket;
//! let stacks = vec![Chips(20_000), Chips::ZERO];
//! let ended = director.apply(Command::Record { ticket, stacks }, now, rng)?;
//! let results: Vec<_> = ended.finishes.iter().map(|it| (it.place, it.prize)).collect();
//! assert_eq!(results, [(2, Chips::ZERO), (1, Chips(2_000))]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod clock;
mod command;
mod director;
mod field;
mod floor;
mod icm;
mod level;
mod payouts;
mod permit;
mod prizes;
mod rows;
mod seating;
mod structure;
mod table;

pub use changes::{Changes, Finish, Move, Refund};
pub use clock::{Clock, HEARTBEAT, OUTAGE, Period};
pub use command::{Command, Refusal};
pub use director::Director;
pub use icm::{IcmError, MAX_EXACT_STACKS, MAX_STACKS, Prospects, icm};
pub use level::Level;
pub use payouts::{Payouts, Tier};
pub use permit::{Dealt, Permit, Ticket};
pub use prizes::{Band, Prizes};
pub use rows::{
    Damaged, Deal, Entry, EntryId, EntryState, Header, Pause, Rows, Seat, Stage, TableId, TableRow,
};
pub use structure::{Draft, MAX_ENTRIES, Start, Structure, StructureError};
