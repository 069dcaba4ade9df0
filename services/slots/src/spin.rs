//! A spin as it is stored.

use croupier_api::accounts::v1::FundRefusal;
use croupier_api::slots::v1::SpinState;
use croupier_game::PlayerId;
use croupier_reels::{Machine, Outcome};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};

use crate::error::{Error, Result};

// Queries for pending spins have the state written into their SQL.
const _: () = assert!(SpinState::Pending as i32 == 1);

/// The columns of `slot_spins`, followed by the rest of a query.
macro_rules! select_spins {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, number, id, request_key, machine_id, version, commitment, counter, player_seed, symbols, scripted,
                    expected_bits, created_at, state, refusal, message, parameters, balance, session_net, session_ms FROM slot_spins ",
            $rest
        )
    };
}
pub(crate) use select_spins;

/// It has no `Debug`, as its symbols are secret until it is settled.
#[derive(Clone)]
pub struct Spin {
    pub player: PlayerId,
    pub number: i64,
    pub id: String,
    pub request_key: Option<String>,
    pub machine_id: String,
    pub version: String,
    pub commitment: Vec<u8>,
    pub counter: i64,
    pub player_seed: Vec<u8>,
    pub symbols: Vec<u8>,
    pub scripted: bool,
    /// What the ledger is told the odds were. It refuses a repeat that differs in one bit, so this
    /// is worked out once. The release before did not store it.
    pub expected_net: Option<f64>,
    pub created_at: i64,
    pub state: State,
}

#[derive(Clone, PartialEq)]
pub enum State {
    Pending,
    Settled {
        balance: i64,
        session_net: i64,
        session_ms: i64,
    },
    Refused(FundRefusal),
}

/// What a request is known by when it is repeated.
pub fn request_key(player: PlayerId, request_id: &str) -> String {
    format!("{player}/{request_id}")
}

impl Spin {
    pub fn key(&self) -> (i64, i64) {
        (self.player.to_i64(), self.number)
    }

    pub fn outcome<'a>(&self, machine: &'a Machine) -> Result<Outcome<'a>> {
        machine
            .showing(&self.symbols)
            .ok_or_else(|| Error::Internal(format!("spin {} does not fit its machine", self.id)))
    }
}

impl FromRow<'_, AnyRow> for Spin {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let bytes = |column| {
            hex::decode(row.try_get::<String, _>(column)?)
                .map_err(|cause| sqlx::Error::Decode(cause.into()))
        };
        let state = match SpinState::try_from(row.try_get::<i32, _>("state")?) {
            Ok(SpinState::Pending) => State::Pending,
            Ok(SpinState::Settled) => State::Settled {
                balance: row.try_get("balance")?,
                session_net: row.try_get("session_net")?,
                session_ms: row.try_get("session_ms")?,
            },
            Ok(SpinState::Refused) => State::Refused(FundRefusal {
                reason: row.try_get("refusal")?,
                message: row.try_get("message")?,
                parameters: serde_json::from_str(&row.try_get::<String, _>("parameters")?)
                    .map_err(|cause| sqlx::Error::Decode(cause.into()))?,
            }),
            _ => return Err(sqlx::Error::Decode("a spin has an unknown state".into())),
        };
        Ok(Self {
            player: PlayerId::from_i64(row.try_get("player_id")?),
            number: row.try_get("number")?,
            id: row.try_get("id")?,
            request_key: row.try_get("request_key")?,
            machine_id: row.try_get("machine_id")?,
            version: row.try_get("version")?,
            commitment: bytes("commitment")?,
            counter: row.try_get("counter")?,
            player_seed: bytes("player_seed")?,
            symbols: bytes("symbols")?,
            scripted: row.try_get::<i64, _>("scripted")? != 0,
            expected_net: row
                .try_get::<Option<i64>, _>("expected_bits")?
                .map(|bits| f64::from_bits(bits.cast_unsigned())),
            created_at: row.try_get("created_at")?,
            state,
        })
    }
}
