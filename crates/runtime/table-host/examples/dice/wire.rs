//! Dice on the wire. A real game would generate these two messages from its proto.

use std::collections::BTreeMap;

use croupier_api::tables::v1 as pb;
use croupier_server::{Reason, error};
use croupier_table::Table;
use croupier_table_host::Hosted;
use prost::Message;
use tonic::Status;

use super::rules::{Dice, Mistake, Round};

/// A round, or with no id that there is none.
#[derive(Clone, PartialEq, Message)]
pub struct RoundMessage {
    #[prost(string, tag = "1")]
    pub id: String,
    /// Each bettor's face.
    #[prost(btree_map = "string, uint32", tag = "2")]
    pub faces: BTreeMap<String, u32>,
    #[prost(uint32, tag = "3")]
    pub roll: u32,
}

/// The one field that dice adds to the common `Table`, and to the common `Event`.
#[derive(Clone, PartialEq, Message)]
pub struct OwnFields {
    #[prost(message, optional, tag = "100")]
    pub round: Option<RoundMessage>,
}

pub struct HostedDice;

impl Hosted for HostedDice {
    type Rules = Dice;
    type Game = Table<Dice>;

    const NAME: &'static str = "dice";

    fn encode_event(round: Option<Round>) -> Vec<u8> {
        let round = round.map_or_else(RoundMessage::default, |round| RoundMessage {
            id: round.id.to_string(),
            faces: (round.bets.iter())
                .map(|(player, bet)| (player.to_string(), bet.face.into()))
                .collect(),
            roll: round.roll.unwrap_or_default().into(),
        });
        OwnFields { round: Some(round) }.encode_to_vec()
    }

    /// Protobuf merges messages that are joined end to end.
    fn encode_table(common: pb::Table, round: Option<Round>) -> Vec<u8> {
        [common.encode_to_vec(), Self::encode_event(round)].concat()
    }

    fn refusal_status(mistake: Mistake) -> Status {
        match mistake {
            Mistake::NotNow => error::status(Reason::TurnPassed, mistake),
            Mistake::BadBet => error::invalid_field("bet", mistake),
        }
    }
}
