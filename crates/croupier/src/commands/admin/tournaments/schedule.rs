//! The flags of `croupier admin tournaments schedule`. The server checks their ranges.

use std::time::SystemTime;

use croupier_api::tables::v1::{BotLevel, Pacing};
use croupier_api::tournaments::v1::{Level, PayoutTier, ScheduleTournamentRequest, Settings};
use prost_types::{Duration, Timestamp};

use crate::commands::admin::report::constant;
use crate::tournament::{chips, length};

#[derive(Clone, clap::Args)]
pub struct Args {
    /// What players see it called
    #[arg(long)]
    name: Option<String>,
    /// When it starts, within a year: YYYY-MM-DDThh:mm:ssZ, or a time from now, such as 15m [default: when it is full]
    #[arg(long, value_name = "TIME", value_parser = start)]
    start: Option<Timestamp>,
    /// Open another like it when it starts; with --start, give the time between starts, such as 1day
    #[arg(long, value_name = "TIME", num_args = 0..=1, value_parser = length)]
    repeat: Option<Option<Duration>>,
    /// What each entry adds to the prize pool
    #[arg(long, value_name = "CHIPS", default_value_t = 0, value_parser = chips)]
    buy_in: i64,
    /// What each entry also pays to the house
    #[arg(long, value_name = "CHIPS", default_value_t = 0, value_parser = chips)]
    fee: i64,
    /// The house makes the pool up to this
    #[arg(long, value_name = "CHIPS", default_value_t = 0, value_parser = chips)]
    guarantee: i64,
    /// Each place's percent of the pool, such as 50,30,20 [default: by the size of the field]
    #[arg(long, value_name = "PERCENTS", value_delimiter = ',', value_parser = share)]
    payouts: Vec<i32>,
    /// With fewer at the start, everyone is refunded [default: 2, or the places in --payouts]
    #[arg(long, value_name = "N")]
    min_entries: Option<i32>,
    /// The largest field [default: one table, or 1,000 with --start]
    #[arg(long, value_name = "N")]
    max_entries: Option<i32>,
    /// The seats at each table [default: 9]
    #[arg(long, value_name = "N")]
    seats: Option<i32>,
    /// Each entry's tournament chips [default: 10,000]
    #[arg(long, value_name = "CHIPS", value_parser = chips)]
    stack: Option<i64>,
    /// Blinds and antes, with any breaks, such as "50/100, 100/200/200, break 5m, 200/400/400" [default: the standard ones]
    #[arg(long, value_parser = levels)]
    levels: Option<Levels>,
    /// How long each level lasts [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = length)]
    level_duration: Option<Duration>,
    /// Have each player pay the ante, and not the big blind for all
    #[arg(long)]
    everyone_antes: bool,
    /// Take entries until this level is over
    #[arg(long, value_name = "N", default_value_t = 0)]
    late_entry_levels: i32,
    /// How often in that time a player who is out may enter again
    #[arg(long, value_name = "N", default_value_t = 0)]
    reentries: i32,
    /// Make the field up to --min-entries with beginner, regular, expert or master bots
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = "regular")]
    #[arg(value_parser = bot_level)]
    bots: Option<BotLevel>,
    /// With no --start, how long after the first entry the bots come [default: at once]
    #[arg(long, value_name = "TIME", value_parser = length)]
    bot_wait: Option<Duration>,
    /// Leave it out of the lobby, and make an invite code
    #[arg(long)]
    invite_only: bool,
    /// The time for each turn [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = length)]
    turn_timeout: Option<Duration>,
    /// Extra time at each table [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = length)]
    time_bank: Option<Duration>,
    /// How long a bot appears to think [default: 800ms]
    #[arg(long, value_name = "TIME", value_parser = length)]
    bot_delay: Option<Duration>,
    /// The pause before each street of an all-in [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = length)]
    run_out_pause: Option<Duration>,
    /// The pause between hands [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = length)]
    hand_pause: Option<Duration>,
}

#[derive(Clone)]
struct Levels(Vec<Level>);

fn start(text: &str) -> Result<Timestamp, &'static str> {
    let from_now = length(text).ok().and_then(|wait| wait.try_into().ok());
    let from_now = from_now.map(|wait: std::time::Duration| (SystemTime::now() + wait).into());
    let time = from_now.or_else(|| text.trim().to_uppercase().parse().ok());
    time.ok_or("expected a time as YYYY-MM-DDThh:mm:ssZ, or one from now, such as 15m")
}

/// A percent, in hundredths.
fn share(text: &str) -> Result<i32, &'static str> {
    let percent = text.trim().trim_end_matches('%').parse::<f64>().ok();
    let share = percent.map(|percent| percent * 100.0);
    let share = share.filter(|it| (1.0..=10_000.0).contains(it) && (it - it.round()).abs() < 1e-6);
    (share.map(|it| it.round() as i32)).ok_or("expected a percent with up to two decimals")
}

fn bot_level(text: &str) -> Result<BotLevel, &'static str> {
    let level = BotLevel::from_str_name(&constant(text, "BOT_LEVEL_"));
    (level.filter(|it| *it != BotLevel::Unspecified))
        .ok_or("expected beginner, regular, expert or master")
}

fn levels(text: &str) -> Result<Levels, String> {
    let mut levels: Vec<Level> = Vec::new();
    for item in text.to_lowercase().split(',').map(str::trim) {
        if let Some(time) = item.strip_prefix("break") {
            let last = levels.last_mut().ok_or("a break must follow a level")?;
            last.break_duration = Some(length(time)?);
            continue;
        }
        let amounts = item.split('/').map(chips).collect::<Result<Vec<_>, _>>();
        let (small_blind, big_blind, ante) = match amounts.as_deref() {
            Ok(&[small, big]) => (small, big, 0),
            Ok(&[small, big, ante]) => (small, big, ante),
            _ => {
                return Err(format!(
                    "{item:?} is not like 50/100, 50/100/100 or break 5m"
                ));
            }
        };
        levels.push(Level {
            small_blind,
            big_blind,
            ante,
            ..Level::default()
        });
    }
    Ok(Levels(levels))
}

impl Args {
    pub fn request(self, operator: String, request_id: String) -> ScheduleTournamentRequest {
        let fewest = (self.payouts.len() as i32).max(2);
        let tier = (!self.payouts.is_empty()).then_some(PayoutTier {
            from_entries: fewest,
            shares: self.payouts,
        });
        let settings = Settings {
            name: self.name.unwrap_or_default(),
            buy_in: self.buy_in,
            fee: self.fee,
            guarantee: self.guarantee,
            start_time: self.start,
            min_entries: (self.min_entries.or(self.start.map(|_| fewest))).unwrap_or_default(),
            max_entries: self.max_entries.unwrap_or_default(),
            seat_count: self.seats.unwrap_or_default(),
            starting_stack: self.stack.unwrap_or_default(),
            levels: self.levels.map(|levels| levels.0).unwrap_or_default(),
            level_duration: self.level_duration,
            everyone_antes: self.everyone_antes,
            late_entry_levels: self.late_entry_levels,
            reentries: self.reentries,
            payout_tiers: tier.into_iter().collect(),
            fill_with_bots: self.bots.is_some(),
            bot_wait: self.bot_wait,
            bot_level: self.bots.unwrap_or_default().into(),
            pacing: Some(Pacing {
                turn_timeout: self.turn_timeout,
                time_bank: self.time_bank,
                bot_delay: self.bot_delay,
                run_out_pause: self.run_out_pause,
                hand_pause: self.hand_pause,
                max_absence: None,
            }),
            invite_only: self.invite_only,
        };
        ScheduleTournamentRequest {
            settings: Some(settings),
            repeat: self.repeat.is_some(),
            repeat_interval: self.repeat.flatten(),
            operator,
            request_id,
        }
    }
}
