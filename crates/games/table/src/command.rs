//! What can be asked of a table.

use std::time::Duration;

use croupier_game::{Chips, PlayerId};
use serde::{Deserialize, Serialize};

use crate::{
    Appearance, AutoTopUp, Chain, Funding, LedgerStake, Line, Maintenance, Orders, Rules,
    SeatNumber, Shipment, Ticket,
};

/// What people, bots and the server ask of a table.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Command<R: Rules> {
    /// Reserves a seat. The reply is the buy-in to fetch from the ledger.
    Join(PlayerId, Join<R::Choices>),
    /// The same, except that a refusal becomes [`Reply::Done`]. The room then remembers it like
    /// any other answer, so that a late copy of a request that has moved on cannot take a seat.
    TryJoin(PlayerId, Join<R::Choices>),
    /// Joins the waiting list.
    Wait {
        player: PlayerId,
        name: String,
        invite_code: Option<String>,
    },
    /// Leaves the waiting list.
    StopWaiting(PlayerId),
    /// From someone seated.
    Seated(PlayerId, Request<R::Action>),
    /// For the rules, from someone who needs no seat.
    Order(R::Order),
    /// Cashes a guest out after the round, and keeps them out.
    RemoveGuest { host: PlayerId, guest: PlayerId },
    /// A stream is open. Repeat it every [`RENEW_PRESENCE_EVERY`](crate::RENEW_PRESENCE_EVERY).
    Attend { viewer: PlayerId, stream: u32 },
    /// That stream has closed.
    Depart { viewer: PlayerId, stream: u32 },
    /// Cashes out a player whose account is closed, or whom an operator removes. A tournament's
    /// table sits them out instead.
    Evict(PlayerId),
    /// A player's name or profile has changed.
    Rename(PlayerId, Appearance),
    /// Changes the settings, between rounds, and reopens the table if it was closing.
    Reconfigure(Box<R::Settings>),
    /// Changes who may see and join a house table.
    SetInviteCode(Option<String>),
    /// Cashes everyone out once the round is over.
    Close,
    /// From the sandbox: do what this much time would bring.
    FastForward(Duration),
    /// Starts or ends maintenance.
    Maintain(Option<Box<Maintenance>>),
    /// The ledger answered a [`Funding`]: with all that the stake has been given, or with a refusal.
    Funded { transfer: u64, total: Option<Chips> },
    /// The ledger and the archive have taken these.
    Shipped(Shipment),
    /// The room, as it was in this epoch, disagrees with the ledger or may have lost writes.
    Diverged { epoch: i64 },
    /// The room is recovering from `epoch`, but the ledger is in `ledger_epoch`. That is the one
    /// to end, as a room that was lost may still be writing under it.
    CatchUp { epoch: i64, ledger_epoch: i64 },
    /// The ledger's books, read after ending `epoch`.
    Restore {
        epoch: i64,
        head: Chain,
        stakes: Vec<LedgerStake>,
    },
    /// A tournament's director has something new for its table.
    Direct(Box<Orders<R>>),
    /// The director's answer to a [`Report`](crate::Report) of this ticket, and what the archive has
    /// taken with it.
    Reported(Option<Ticket>, Box<(Orders<R>, Shipment)>),
}

/// How someone wants to sit down.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Join<Chosen> {
    pub appearance: Appearance,
    pub seat: Option<SeatNumber>,
    pub buy_in: Option<Chips>,
    pub choices: Chosen,
    pub invite_code: Option<String>,
}

/// What a seated player may ask.
#[derive(Clone)]
pub enum Request<Action> {
    /// Something of the game's own.
    Play(Action),
    /// Gives up the seat, as soon as no round holds it.
    Leave {
        /// Whether to play the round out, rather than give it up.
        after_hand: bool,
    },
    /// Adds chips. The reply is the amount to fetch from the ledger.
    TopUp {
        /// As many as allowed if `None`.
        amount: Option<Chips>,
    },
    /// Turns automatic top-ups on or off. An amount of zero asks for its default.
    SetAutoTopUp(Option<AutoTopUp>),
    /// Skips rounds, from the next one on.
    SitOut,
    /// Comes back.
    SitIn,
    /// Says something.
    Chat(Line),
}

/// What an accepted command tells its sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// Nothing more.
    Done,
    /// These chips must now be fetched from the ledger.
    Fund(Funding),
    /// The player has left with these chips.
    CashedOut(Chips),
    /// The bot sits here.
    BotSeated(SeatNumber),
}
