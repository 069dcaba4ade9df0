//! Where finished hands are kept, those of tournaments too.

use croupier_holdem::table::HandRecord;
use croupier_server::sql::Database;
use croupier_table_host::Archive;

/// The finished hands, in the SQL tables of the service's migrations.
pub(crate) fn hand_archive(database: Database) -> Archive<HandRecord> {
    Archive::in_tables(database, "hands", "hand_players")
}
