//! What one viewer may see. `proto/croupier/tables/v1/table.proto` explains each field.
#![allow(missing_docs)]

use croupier_cards::Card;
use croupier_fair::{Digest, Entropy};
use croupier_game::{Chips, PlayerId};

use super::{HandId, SeatNumber, Turn, Wager};
use crate::hand::{MadeHand, Street};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HoldemView {
    pub hand: Option<HandView>,
    pub next_commitment: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandView {
    pub id: HandId,
    pub number: u64,
    pub commitment: Digest,
    pub entropy: Entropy,
    pub button: SeatNumber,
    pub players: Vec<PlayerView>,
    pub street: Street,
    pub board: Vec<Card>,
    pub pots: Vec<PotView>,
    pub total_pot: Chips,
    pub turn: Option<Turn>,
    pub ended: bool,
    pub scripted: bool,
    pub rake: Chips,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerView {
    pub seat: SeatNumber,
    pub player: PlayerId,
    pub bet: Chips,
    pub folded: bool,
    pub all_in: bool,
    pub last_wager: Option<Wager>,
    pub cards: Option<[Card; 2]>,
    pub shown: bool,
    pub best_hand: Option<MadeHand>,
    pub won: Chips,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PotView {
    pub amount: Chips,
    pub seats: Vec<SeatNumber>,
}
