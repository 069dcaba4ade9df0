//! The service's flags.

use std::path::PathBuf;

use clap::Args;
use croupier_server::rate::Rate;

/// What is played, and how many tables players may open.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Tables", about = None, long_about = None)]
pub struct TablesArgs {
    /// A TOML file of house tables, in place of the built-in ones
    #[arg(long, env = "CROUPIER_TABLES_FILE", value_name = "FILE")]
    pub tables_file: Option<PathBuf>,

    /// Tables opened by one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_NEW_TABLE_RATE",
        value_name = "RATE",
        default_value = "30/h"
    )]
    pub new_table_rate: Rate,
}
