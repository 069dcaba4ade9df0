//! Each game on the wire, and what the two have in common there.

pub(crate) mod blackjack;
pub(crate) mod odds;
pub(crate) mod roulette;

use croupier_api::house::v1 as house;
use croupier_api::{fair, tables};
use croupier_fair::RoundSeed;
use croupier_game::PlayerId;
use croupier_server::error::invalid_field;
use croupier_server::{Failure, Reason};
use croupier_table::{BetRefusal, BettingTerms, RoundId, Rules};
use croupier_table_host::{Hosted, RecordOf};
use prost::Message;
use tonic::Status;

pub use blackjack::HostedBlackjack;
pub use roulette::HostedRoulette;

use crate::metrics::Metrics;

/// What `HouseTableService` needs of a game, besides [`Hosted`].
pub trait HouseGame: Hosted {
    /// Its counters and gauges.
    fn metrics() -> &'static Metrics;

    /// The round of a snapshot.
    fn round(view: <Self::Rules as Rules>::View) -> Option<house::table::Round>;

    /// A finished round from the side of `player`, less its ids and its time; `None` if they had no bet.
    fn record(record: &RecordOf<Self>, player: PlayerId) -> Option<house::RoundRecord>;

    /// Adds what that player's decisions cost. It may take some milliseconds.
    fn review(_record: &RecordOf<Self>, _described: &mut house::RoundRecord) {}

    /// A snapshot.
    fn table(common: tables::v1::Table, view: <Self::Rules as Rules>::View) -> house::Table {
        house::Table {
            table_id: common.table_id,
            settings: common.settings,
            seats: common.seats,
            choices: common.choices,
            restore_time: common.restore_time,
            maintenance: common.maintenance,
            round: Self::round(view),
        }
    }

    /// What its tables' ids start with.
    fn prefix() -> String {
        format!("{}-", Self::NAME)
    }
}

pub(crate) fn round_id(text: &str) -> Result<RoundId, Status> {
    (text.parse()).map_err(|problem| invalid_field("round_id", problem))
}

/// With no `kind`, the event that there is no round.
fn encode_event(kind: Option<house::event::Kind>) -> Vec<u8> {
    let cleared = house::event::Kind::RoundCleared(house::RoundCleared {});
    let kind = Some(kind.unwrap_or(cleared));
    house::Event { kind }.encode_to_vec()
}

fn describe_terms(terms: &BettingTerms, described: &mut tables::v1::Settings) {
    described.name.clone_from(&terms.name);
    // The lobby is sorted by it.
    described.big_blind = terms.min_bet.0;
}

fn proof(seed: RoundSeed) -> fair::v1::RoundProof {
    let entropy = seed.entropy().contributions().iter();
    fair::v1::RoundProof {
        seed: seed.reveal().0.to_vec(),
        entropy: (entropy.map(|given| fair::v1::SeatEntropy {
            seat: given.seat.into(),
            value: given.bytes.clone(),
        }))
        .collect(),
    }
}

fn bet_status(refusal: BetRefusal) -> Status {
    match refusal {
        BetRefusal::Closed => Failure::new(Reason::BettingClosed, refusal).into(),
        BetRefusal::StackTooSmall(stack) => {
            (Failure::new(Reason::StackTooSmall, refusal).with("stack", stack)).into()
        }
        BetRefusal::Entropy(_) => invalid_field("entropy", "must be at most 32 bytes"),
    }
}
