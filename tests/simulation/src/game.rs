//! What a staked game tells the simulation.

use std::fmt::Debug;
use std::sync::Arc;

use croupier_server::InternalChannel;
use croupier_table_host::{Hosted, HouseTables, SettingsOf, TableHost};

use crate::history::Milestone;
use crate::line::Line;
use crate::person::Person;

/// One replica's handlers, and how a player uses them.
pub trait Simulated: Clone + Send + Sync + 'static {
    type Game: Hosted;
    /// A table as a client keeps it.
    type Mirror: Clone + Debug + PartialEq + Send;

    /// How many people play. The first four live at the two house tables, two at each.
    const PEOPLE: u64;
    /// Whether any of its tables takes a rake.
    const IS_RAKED: bool = false;

    /// Two tables, each of which plays rounds while its two people are there.
    fn house_tables() -> HouseTables<SettingsOf<Self::Game>>;

    /// Most games need only the `host`.
    fn serve(host: Arc<TableHost<Self::Game>>, line: &Line, accounts: InternalChannel) -> Self;

    fn read_snapshot(encoded: &[u8]) -> Self::Mirror;

    fn apply_event(mirror: &mut Self::Mirror, viewer: &str, encoded: &[u8]);

    /// Whether an event starts or ends a round.
    fn milestone(encoded: &[u8]) -> Option<Milestone>;

    /// Does one thing, or nothing. Once the storm is over a person must play at home, and when the
    /// casino closes they must leave every table.
    fn take_a_step(
        person: &Person<Self>,
        request_id: String,
    ) -> impl Future<Output = Option<()>> + Send;

    /// The names of the calls that must each succeed in some run.
    fn mutations() -> Vec<String>;
}
