//! The service's flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use croupier_server::rate::Rate;

/// Which blackjack and roulette tables there are.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Blackjack and roulette", about = None, long_about = None)]
pub struct HouseGamesArgs {
    /// A TOML file of blackjack and roulette tables, which is watched for changes [default: the built-in tables]
    #[arg(long, env = "CROUPIER_HOUSE_TABLES_FILE", value_name = "FILE")]
    pub house_tables_file: Option<PathBuf>,

    /// Hints and reviews of finished rounds for one player, in each game: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_HOUSE_HINT_RATE",
        value_name = "RATE",
        default_value = "120/m"
    )]
    pub house_hint_rate: Rate,

    /// How long finished rounds are kept, such as 90days [default: for ever]
    #[arg(long, env = "CROUPIER_ROUND_RETENTION", value_name = "TIME")]
    #[arg(value_parser = croupier_server::retention::parse)]
    pub round_retention: Option<Duration>,

    /// Set when no other replica can be running, so that the tables file is in force at once.
    #[arg(skip)]
    pub is_only_replica: bool,
}
