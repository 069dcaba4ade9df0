//! Why a table turns a command down.

use std::time::Duration;

use croupier_game::Chips;

use crate::{Rules, SeatNumber};

/// The refusals of a table that plays by `R`.
pub type RefusalOf<R> = Refusal<<R as Rules>::Refusal>;

/// Why a [`Command`](crate::Command) was turned down, in words for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal<G> {
    #[error("there is no such table")]
    NotInvited,
    #[error("the host has removed you from this table")]
    RemovedByHost,
    #[error("the table is closing")]
    Closed,
    #[error("the tables are closed for maintenance")]
    Maintenance,
    /// See [`Table::set_disabled`](crate::Table::set_disabled).
    #[error("the operator has switched this game off")]
    Disabled,
    #[error("the table is checking its books; try again in a moment")]
    Recovering,
    #[error("the table is full")]
    Full,
    #[error("a bot will give up its seat as soon as it is out of this hand; try again in a moment")]
    BotsInHand,
    #[error("seat {0} is taken")]
    SeatTaken(SeatNumber),
    #[error("the seats are numbered from 1 to {0}")]
    NoSuchSeat(u8),
    #[error("you already sit in seat {0}")]
    AlreadySeated(SeatNumber),
    #[error("you do not sit at this table")]
    NotSeated,
    #[error("you are leaving this table")]
    Leaving,
    #[error("you can bring from {min} to {max} chips")]
    BuyIn { min: Chips, max: Chips },
    #[error("you already have the table's largest buy-in of {0} chips")]
    StackFull(Chips),
    #[error("your last buy-in is still on its way; try again in a moment")]
    BuyInPending,
    #[error("you have no chips; top up first")]
    NoChips,
    #[error("the table has a free seat, so join it")]
    NotFull,
    #[error("{0} people are waiting already")]
    WaitingListFull(usize),
    #[error("you are not on this table's waiting list")]
    NotWaiting,
    #[error("you are chatting too fast")]
    ChatTooFast { retry_after: Duration },
    #[error("only the host of an invite-only table may do that")]
    NotHost,
    #[error("that is not another person who sits or waits at this table")]
    NotAGuest,
    #[error("this is a tournament's table: only the tournament gives out its seats and chips")]
    TournamentTable,
    /// See [`Table::restricted`](crate::Table::restricted).
    #[error("the table cannot store that until the upgrade is finished")]
    Restricted,
    /// The rules refused.
    #[error(transparent)]
    Game(#[from] G),
}
