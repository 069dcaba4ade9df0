//! The table around any game that is played for chips.
//!
//! A [`Table`] has the seats, buy-ins, waiting list, presence, chat, the outbox to the ledger and
//! recovery. The game itself is a [`Rules`], which plays one round at a time and never touches a
//! stake. A [`Bank`] says who keeps the chips between rounds: the ledger, or a tournament.
//!
//! Like every game here it is a pure state machine. `croupier-table-host` runs it in a service.

mod bank;
mod betting;
mod books;
mod chat;
mod command;
mod context;
mod departures;
mod door;
mod event;
mod orders;
mod phase;
mod presence;
mod refusal;
mod rules;
mod seat;
mod seats;
mod stake;
mod table;
mod waiting;
mod wrapper;

pub use bank::{Bank, Directed};
pub use betting::{BetRefusal, Betting, BettingState, BettingTerms};
pub use books::{Books, Chain, Entry, MAX_OUTBOX, Shipment};
pub use chat::{Appearance, ChatAllowance, Line, Utterance};
pub use command::{Command, Join, Reply, Request};
pub use context::Context;
pub use door::{Door, EMPTY_TABLE_LIFETIME, Maintenance};
pub use event::{Event, EventOf};
pub use orders::{Leaver, Orders, Placed, Report, Ticket};
pub use phase::Phase;
pub use presence::{Presence, RENEW_PRESENCE_EVERY, Spectators};
pub use refusal::{Refusal, RefusalOf};
pub use rules::{Hold, Outcome, PlayerResult, RoundId, RoundRecord, Rules, Stored, Terms};
pub use seat::{
    AutoTopUp, Choices, LeaveReason, Leaving, Rest, Seat, SeatNumber, SeatStatus, SeatView,
};
pub use seats::Seats;
pub use stake::{Funding, Holding, LedgerStake, Stake, StakeId};
pub use table::{Parts, Table, View};
pub use waiting::{SEAT_HOLD, Waiter};
pub use wrapper::{AtTable, fast_forward};

type Step<'a, R> = croupier_game::Step<'a, EventOf<R>>;
