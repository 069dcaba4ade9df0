//! What a staked game tells its host.

use croupier_api::accounts::v1::HandResult;
use croupier_api::tables::v1 as pb;
use croupier_hosting::WaitingTurn;
use croupier_table::{AtTable, EventOf, Rules, Stored, Table};
use prometheus::IntCounter;
use tonic::Status;

/// A hosted game's table.
pub type TableOf<G> = Table<<G as Hosted>::Rules>;
/// A hosted game's settings.
pub type SettingsOf<G> = <<G as Hosted>::Rules as Rules>::Settings;
/// What a hosted game archives.
pub type RecordOf<G> = <<G as Hosted>::Rules as Rules>::Record;

/// Names a staked game, and puts its own part of a table on the wire.
///
/// What every table has, such as seats and chat, is sent as `croupier.tables.v1` has it. So a
/// game's `Table` and `Event` messages keep those fields under the same numbers, and add their own.
pub trait Hosted: Send + Sync + 'static {
    /// What is played.
    type Rules: Rules;
    /// What a room holds: `Table<Self::Rules>`, or that with bots around it.
    type Game: AtTable<Rules = Self::Rules> + Stored;

    /// The game's name in the ledger and on the leaderboard, in lower-case letters.
    const NAME: &'static str;
    /// Whether the first release had this game. Its tables then have no prefix in the ledger, and
    /// stay [restricted](Table::restricted) until the upgrade switch is on.
    const IS_IN_FIRST_RELEASE: bool = false;
    /// The format number of a room that is not restricted.
    const FORMAT: u16 = 1;
    /// Whether the host of an invite-only table can seat bots.
    const HOST_SEATS_BOTS: bool = false;

    /// One of the rules' events, as an encoded `Event` message.
    fn encode_event(event: <Self::Rules as Rules>::Event) -> Vec<u8>;

    /// An encoded `Table` message, of what every table has and of the rules' view.
    fn encode_table(common: pb::Table, view: <Self::Rules as Rules>::View) -> Vec<u8>;

    /// The status for one of the rules' refusals.
    fn refusal_status(refusal: <Self::Rules as Rules>::Refusal) -> Status;

    /// Adds the game's own settings to a table's terms. The lobby is sorted by `big_blind`.
    fn describe_settings(_settings: &SettingsOf<Self>, _described: &mut pb::Settings) {}

    /// Adds what the game keeps about a seat.
    fn describe_seat(_standing: &<Self::Rules as Rules>::Standing, _seat: &mut pb::Seat) {}

    /// Adds the game's own choices.
    fn describe_choices(_chosen: <Self::Rules as Rules>::Choices, _choices: &mut pb::Choices) {}

    /// Whether a table with these settings seats bots.
    fn wants_bots(_settings: &SettingsOf<Self>) -> bool {
        false
    }

    /// Adds what the ledger is told of a round besides its results, such as the rake. The results
    /// are in the order of the round's `Outcome`, less the bots'.
    fn describe_round(_record: &RecordOf<Self>, _round: &mut HandResult) {}

    /// The turn that the table is waiting for, in a game that has turns. The event feed hears of it
    /// if its player is not connected.
    fn open_turn(_rules: &Self::Rules) -> Option<WaitingTurn> {
        None
    }

    /// A counter, and what to add to it once `event` is committed.
    fn tally(_event: &EventOf<Self::Rules>) -> Option<(&'static IntCounter, u64)> {
        None
    }

    /// Is shown every table now and then, for gauges.
    fn count(_tables: &[pb::TableSummary]) {}
}
