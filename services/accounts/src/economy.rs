//! What an operator can set about where chips come from.

use std::time::Duration;

use clap::{Args, value_parser};
use croupier_api::accounts::v1::PlayerTableLimits;
use croupier_game::Chips;

use crate::settings::duration_up_to;

const MAX_AMOUNT: i64 = Chips::MAX_AMOUNT.0;

/// The accounts service's flags for the economy. Every one is off by default.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Economy", about = None, long_about = None)]
pub struct EconomySettings {
    /// How far a guest's wallet may go below zero [default: to --wallet-floor]
    #[arg(long, env = "CROUPIER_GUEST_CREDIT", value_name = "CHIPS")]
    #[arg(value_parser = value_parser!(i64).range(0..=MAX_AMOUNT))]
    pub guest_credit: Option<i64>,

    /// A player who wins this much from bots in a day (UTC) leaves their tables until the next
    /// [default: no limit]
    #[arg(long, env = "CROUPIER_DAILY_BOT_WINNINGS", value_name = "CHIPS")]
    #[arg(value_parser = value_parser!(i64).range(1..=MAX_AMOUNT))]
    pub daily_bot_winnings: Option<i64>,

    /// Take a net loss at players' tables off a player's ranked winnings, down to zero, so that
    /// chips cannot be won at a house table and handed back over and over
    #[arg(long, env = "CROUPIER_RANKED_OFFSETS_LOSSES")]
    pub ranked_offsets_losses: bool,

    /// Chips that any player may claim once a day
    #[arg(
        long,
        env = "CROUPIER_DAILY_BONUS",
        value_name = "CHIPS",
        default_value_t = 0
    )]
    #[arg(value_parser = value_parser!(i64).range(0..=MAX_AMOUNT))]
    pub daily_bonus: i64,

    /// Chips that a player who has fewer than this may claim once a day
    #[arg(
        long,
        env = "CROUPIER_RESCUE_CHIPS",
        value_name = "CHIPS",
        default_value_t = 0
    )]
    #[arg(value_parser = value_parser!(i64).range(0..=MAX_AMOUNT))]
    pub rescue_chips: i64,

    /// The largest big blind at a table that a player makes [default: 1000000]
    #[arg(
        long,
        env = "CROUPIER_PLAYER_TABLE_MAX_BIG_BLIND",
        value_name = "CHIPS"
    )]
    #[arg(value_parser = value_parser!(i64).range(2..=1_000_000))]
    pub player_table_max_big_blind: Option<i64>,

    /// The shortest pause between hands at such a table, up to 1m [default: 0s]
    #[arg(
        long,
        env = "CROUPIER_PLAYER_TABLE_MIN_HAND_PAUSE",
        value_name = "TIME"
    )]
    #[arg(value_parser = |text: &str| duration_up_to(text, Duration::from_mins(1), "1m"))]
    pub player_table_min_hand_pause: Option<Duration>,

    /// The shortest thinking time of the bots at such a table, up to 10s [default: 0s]
    #[arg(long, env = "CROUPIER_PLAYER_TABLE_MIN_BOT_DELAY", value_name = "TIME")]
    #[arg(value_parser = |text: &str| duration_up_to(text, Duration::from_secs(10), "10s"))]
    pub player_table_min_bot_delay: Option<Duration>,
}

impl EconomySettings {
    pub(crate) fn player_tables(&self) -> PlayerTableLimits {
        let wire = |time: Option<Duration>| time.and_then(|time| time.try_into().ok());
        PlayerTableLimits {
            max_big_blind: self.player_table_max_big_blind.unwrap_or(0),
            min_hand_pause: wire(self.player_table_min_hand_pause),
            min_bot_delay: wire(self.player_table_min_bot_delay),
        }
    }
}
