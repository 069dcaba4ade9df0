//! What a table reports. `proto/croupier/tables/v1/event.proto` says how each changes a view.

use croupier_game::{Chips, PlayerId, Timestamp};

use crate::{
    Choices, LeaveReason, Maintenance, RoundId, Rules, SeatNumber, SeatView, Utterance, Waiter,
};

/// The events of a table that plays by `R`.
pub type EventOf<R> = Event<
    <R as Rules>::Settings,
    <R as Rules>::Standing,
    <R as Rules>::Choices,
    <R as Rules>::Event,
>;

/// Something that happened at a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Event<Settings, Standing, Chosen, Game> {
    SeatTaken(SeatView<Standing>),
    SeatChanged(SeatView<Standing>),
    SeatLeft {
        seat: SeatNumber,
        player: PlayerId,
        cashed_out: Chips,
        reason: LeaveReason,
        next_table: Option<String>,
    },
    ChoicesChanged(Choices<Chosen>),
    SettingsChanged(Box<Settings>),
    MaintenanceChanged(Option<Box<Maintenance>>),
    WaitingListChanged(Vec<Waiter>),
    /// A failure took away the round on the table, and undid these.
    RoundsVoided {
        rounds: Vec<RoundId>,
        at: Timestamp,
    },
    Chat {
        seat: SeatNumber,
        player: PlayerId,
        name: String,
        said: Utterance,
        hidden_from: Vec<PlayerId>,
    },
    /// Something happened in a round.
    Game(Game),
}
