//! The service's flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use croupier_server::rate::Rate;

use crate::rake::RakeArgs;

/// What is played, and how many tables and tournaments players may open.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Tables", about = None, long_about = None)]
pub struct TablesArgs {
    /// A TOML file of house tables, which is watched for changes [default: the built-in tables]
    #[arg(long, env = "CROUPIER_TABLES_FILE", value_name = "FILE")]
    pub tables_file: Option<PathBuf>,

    /// A TOML file of the house's tournaments, which is watched for changes [default: the built-in ones]
    #[arg(long, env = "CROUPIER_TOURNAMENTS_FILE", value_name = "FILE")]
    pub tournaments_file: Option<PathBuf>,

    /// A TOML file that changes the bots' names, styles and thinking time
    #[arg(long, env = "CROUPIER_BOTS_FILE", value_name = "FILE")]
    pub bots_file: Option<PathBuf>,

    /// Tables opened by one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_NEW_TABLE_RATE",
        value_name = "RATE",
        default_value = "30/h"
    )]
    pub new_table_rate: Rate,

    /// Tournaments made by one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_NEW_TOURNAMENT_RATE",
        value_name = "RATE",
        default_value = "30/h"
    )]
    pub new_tournament_rate: Rate,

    /// Entries in tournaments by one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_TOURNAMENT_ENTRY_RATE",
        value_name = "RATE",
        default_value = "120/h"
    )]
    pub tournament_entry_rate: Rate,

    /// Calls of JoinWaitingList by one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_WAITING_LIST_RATE",
        value_name = "RATE",
        default_value = "60/h"
    )]
    pub waiting_list_rate: Rate,

    /// Hints and reviews of hands for one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_TABLE_HINT_RATE",
        value_name = "RATE",
        default_value = "60/m"
    )]
    pub table_hint_rate: Rate,

    /// How long finished hands are kept, such as 90days [default: for ever]
    #[arg(long, env = "CROUPIER_HAND_RETENTION", value_name = "TIME")]
    #[arg(value_parser = croupier_server::retention::parse)]
    pub hand_retention: Option<Duration>,

    /// The rake of every table, unless the tables file gives one its own.
    #[command(flatten)]
    pub rake: RakeArgs,

    /// Set when no other replica can be running, so that the tables file is in force at once.
    #[arg(skip)]
    pub is_only_replica: bool,
}
