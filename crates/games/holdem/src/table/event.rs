//! What a table reports. `proto/croupier/tables/v1/event.proto` says how each changes a view.

use arrayvec::ArrayVec;
use croupier_cards::Card;
use croupier_fair::Digest;
use croupier_game::{Chips, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use super::{
    Choices, HandId, HandView, Maintenance, PotView, SeatNumber, SeatView, Settings, Turn,
};
use crate::hand::{BlindKind, Deed, MadeHand, Street};

/// Something that happened at a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Event {
    SeatTaken(SeatView),
    SeatChanged(SeatView),
    SeatLeft {
        seat: SeatNumber,
        player: PlayerId,
        cashed_out: Chips,
        reason: LeaveReason,
    },
    ChoicesChanged(Choices),
    SettingsChanged(Box<Settings>),
    MaintenanceChanged(Option<Box<Maintenance>>),
    DeckSealed(Digest),
    HandStarted(Box<HandView>),
    Acted {
        seat: SeatNumber,
        wager: Wager,
        amount: Chips,
        bet: Chips,
        stack: Chips,
        total_pot: Chips,
        timed_out: bool,
    },
    CardsDealt {
        seat: SeatNumber,
        cards: [Card; 2],
    },
    BestHandChanged {
        seat: SeatNumber,
        hand: MadeHand,
    },
    TurnStarted(Turn),
    BetReturned {
        seat: SeatNumber,
        amount: Chips,
        bet: Chips,
        stack: Chips,
        total_pot: Chips,
    },
    BetsCollected(Vec<PotView>),
    PotsChanged(Vec<PotView>),
    BoardDealt {
        street: Street,
        cards: ArrayVec<Card, 3>,
    },
    CardsShown {
        seat: SeatNumber,
        cards: [Card; 2],
        hand: MadeHand,
    },
    CardsMucked {
        seat: SeatNumber,
    },
    PotAwarded {
        seat: SeatNumber,
        pot: usize,
        amount: Chips,
        stack: Chips,
        hand: Option<MadeHand>,
    },
    HandEnded(HandId),
    HandCleared,
    HandsVoided {
        hands: Vec<HandId>,
        at: Timestamp,
    },
    Chat {
        seat: SeatNumber,
        player: PlayerId,
        name: String,
        text: String,
        hidden_from: Vec<PlayerId>,
    },
}

/// A way of putting chips in, or of declining to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Wager {
    Ante,
    Blind(BlindKind),
    Chosen(Deed),
}

/// Why a seat was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum LeaveReason {
    Requested,
    Absent,
    BuyInRefused,
    Removed,
    GaveWay,
    TableClosed,
    Recovery,
}
