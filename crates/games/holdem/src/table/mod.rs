//! Hold'em at a table: the button, the blinds, turns and bots' seats, around one
//! [`Hand`](crate::hand::Hand) at a time.
//!
//! [`Holdem`] is the [`Rules`](croupier_table::Rules). Seats, buy-ins, presence, chat, the books and
//! recovery come from `croupier-table`, whose types are given here with Hold'em's filled in.

mod assignment;
mod blinds;
mod bots;
mod deal;
mod event;
mod format_1;
mod play;
mod record;
mod refusal;
mod request;
mod roster;
mod rotation;
mod rules;
mod script;
mod settings;
mod turn;
mod view;

pub use assignment::{Assignment, Outlook, TournamentTable};
pub use blinds::Owed;
pub use croupier_table::{
    Appearance, AutoTopUp, Chain, Door, EMPTY_TABLE_LIFETIME, Entry, Funding, Holding, LeaveReason,
    LedgerStake, Line, MAX_OUTBOX, Maintenance, RENEW_PRESENCE_EVERY, Reply, SeatNumber,
    SeatStatus, Shipment, StakeId, Utterance, fast_forward,
};
pub use event::{HandEvent, Wager};
pub use format_1::Format1;
pub use record::{Dealt, HandId, HandRecord};
pub use refusal::RuleViolation;
pub use request::{AdvanceAction, HandChoices, Move, Order, Play};
pub use roster::{Bot, BotLevel, BotStyle, Persona, Roster, Temper};
pub use rotation::Rotation;
pub use rules::{Holdem, Standing};
pub use script::{Direction, StackedCards};
pub use settings::{Bounds, Draft, Limit, Pacing, PacingDraft, Settings, SettingsError};
pub use turn::Turn;
pub use view::{HandView, HoldemView, PlayerView, PotView};

/// A cash table.
pub type Table = croupier_table::Table<Holdem>;
/// What can be asked of it.
pub type Command = croupier_table::Command<Holdem>;
/// What a seated player may ask.
pub type Request = croupier_table::Request<Play>;
/// How someone wants to sit down.
pub type Join = croupier_table::Join<HandChoices>;
/// Why a command was turned down.
pub type Refusal = croupier_table::Refusal<RuleViolation>;
/// Something that happened.
pub type Event = croupier_table::EventOf<Holdem>;
/// What one viewer may see.
pub type View = croupier_table::View<Holdem>;
/// A seat as everyone sees it.
pub type SeatView = croupier_table::SeatView<Standing>;
/// What a player has chosen.
pub type Choices = croupier_table::Choices<HandChoices>;
/// The outbox.
pub type Books = croupier_table::Books<HandRecord>;

type Context<'a, 's> = croupier_table::Context<'a, 's, Holdem>;
type Seat = croupier_table::Seat<Holdem>;
