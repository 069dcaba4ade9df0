//! What an operator can set.

use std::time::Duration;

use clap::{Args, value_parser};
use croupier_api::features;
use croupier_game::Chips;
use croupier_server::rate::Rate;

use crate::identity::MAX_TOKEN_TTL;
use crate::{EconomySettings, IssuerSettings};

const MAX_AMOUNT: i64 = Chips::MAX_AMOUNT.0;

/// The flags of the accounts service.
#[derive(Args, Clone, Debug)]
#[group(id = "accounts")]
#[command(next_help_heading = "Accounts", about = None, long_about = None)]
pub struct Settings {
    /// Chips that the house gives each new player
    #[arg(
        long,
        env = "CROUPIER_STARTING_GRANT",
        value_name = "CHIPS",
        default_value_t = 10_000
    )]
    #[arg(value_parser = value_parser!(i64).range(0..=MAX_AMOUNT))]
    pub starting_grant: i64,

    /// The lowest that a wallet may go, such as 0 or -50000 [default: no floor]
    #[arg(
        long,
        env = "CROUPIER_WALLET_FLOOR",
        value_name = "CHIPS",
        allow_negative_numbers = true
    )]
    #[arg(value_parser = value_parser!(i64).range(-MAX_AMOUNT..=MAX_AMOUNT))]
    pub wallet_floor: Option<i64>,

    /// The most that a buy-in or a top-up may bring one stake to
    #[arg(
        long,
        env = "CROUPIER_MAX_STAKE",
        value_name = "CHIPS",
        default_value_t = 1_000_000
    )]
    #[arg(value_parser = value_parser!(i64).range(1..=MAX_AMOUNT))]
    pub max_stake: i64,

    /// How long an access token lasts, from 1s to 1h
    #[arg(
        long,
        env = "CROUPIER_ACCESS_TOKEN_TTL",
        value_name = "TIME",
        default_value = "15m"
    )]
    #[arg(value_parser = token_ttl)]
    pub access_token_ttl: Duration,

    /// How long a registered player's session lasts unused; for guests, see --guest-retention
    #[arg(
        long,
        env = "CROUPIER_SESSION_TTL",
        value_name = "TIME",
        default_value = "90days"
    )]
    #[arg(value_parser = humantime::parse_duration)]
    pub session_ttl: Duration,

    /// How long a guest may stay away before being deleted, such as 180days [default: for ever]
    #[arg(long, env = "CROUPIER_GUEST_RETENTION", value_name = "TIME")]
    #[arg(value_parser = croupier_server::retention::parse)]
    pub guest_retention: Option<Duration>,

    /// How long a signing key signs before it is replaced
    #[arg(
        long,
        env = "CROUPIER_SIGNING_KEY_TTL",
        value_name = "TIME",
        default_value = "30days"
    )]
    #[arg(value_parser = humantime::parse_duration)]
    pub signing_key_ttl: Duration,

    /// An OpenID Connect issuer to accept, as issuer=URL,audience=ID[,jwks=URL or FILE][,ca=FILE];
    /// repeat the flag or separate with ";"
    #[arg(
        long = "oidc",
        env = "CROUPIER_OIDC",
        value_name = "ISSUER",
        value_delimiter = ';'
    )]
    pub issuers: Vec<IssuerSettings>,

    /// New guests from one address
    #[arg(
        long,
        env = "CROUPIER_GUEST_RATE",
        value_name = "RATE",
        default_value = "120/m"
    )]
    pub guest_rate: Rate,

    /// Registrations from one address
    #[arg(
        long,
        env = "CROUPIER_REGISTER_RATE",
        value_name = "RATE",
        default_value = "30/m"
    )]
    pub register_rate: Rate,

    /// Log-ins, identity exchanges and password resets from one address
    #[arg(
        long,
        env = "CROUPIER_LOGIN_RATE",
        value_name = "RATE",
        default_value = "60/m"
    )]
    pub login_rate: Rate,

    /// Tries at one account's password from one address; all addresses together get 20 times as many
    #[arg(
        long,
        env = "CROUPIER_PASSWORD_RATE",
        value_name = "RATE",
        default_value = "10/m"
    )]
    pub password_rate: Rate,

    /// Friend requests by one player, and likewise invitations
    #[arg(
        long,
        env = "CROUPIER_FRIEND_RATE",
        value_name = "RATE",
        default_value = "60/h"
    )]
    pub friend_rate: Rate,

    /// How long a player must wait between changes of name
    #[arg(
        long,
        env = "CROUPIER_RENAME_INTERVAL",
        value_name = "TIME",
        default_value = "7days"
    )]
    #[arg(value_parser = rename_interval)]
    pub rename_interval: Duration,

    /// Turns the event feed on, and keeps events this long, such as 7days [default: no feed]
    #[arg(long, env = "CROUPIER_EVENT_RETENTION", value_name = "TIME")]
    #[arg(value_parser = croupier_server::retention::parse)]
    pub event_retention: Option<Duration>,

    /// What to refuse, from guests, password-sign-up, renaming, player-tables, player-table-bots,
    /// listed-player-tables, holdem, tournament, blackjack, roulette, slots and arcade
    #[arg(
        long = "disable",
        env = "CROUPIER_DISABLE",
        value_name = "NAMES",
        value_delimiter = ','
    )]
    #[arg(value_parser = feature)]
    pub disabled: Vec<String>,

    /// What clients are told is on offer; only --disable stops a game
    #[arg(
        long,
        env = "CROUPIER_FEATURES",
        value_name = "NAMES",
        value_delimiter = ','
    )]
    #[arg(default_value = "holdem,tournament,blackjack,roulette,slots,arcade,evaluator")]
    pub features: Vec<String>,

    /// The oldest version of your app that should still run, for it to compare with its own
    #[arg(long, env = "CROUPIER_MIN_CLIENT_VERSION", value_name = "VERSION")]
    pub min_client_version: Option<String>,

    /// What keeps chips from being farmed, and what is given away.
    #[command(flatten)]
    pub economy: EconomySettings,
}

impl Settings {
    /// These settings with no rate limits, for tests and benchmarks.
    pub fn unlimited(self) -> Self {
        let off = Rate::OFF;
        Self {
            guest_rate: off,
            register_rate: off,
            login_rate: off,
            password_rate: off,
            friend_rate: off,
            ..self
        }
    }

    /// What is switched off, each once.
    pub(crate) fn disabled(&self) -> Vec<String> {
        let mut names = features::ALL.map(str::to_owned).to_vec();
        names.retain(|name| self.disabled.contains(name));
        names
    }

    /// What clients are told is on offer.
    pub(crate) fn offered(&self) -> Vec<String> {
        let names = self.features.iter().map(|name| name.trim().to_lowercase());
        (names.filter(|name| !name.is_empty() && !self.is_stopped(name))).collect()
    }

    /// Tournaments are Hold'em, so they stop with it.
    fn is_stopped(&self, feature: &str) -> bool {
        let stops =
            |name: &String| name == feature || (name == "holdem" && feature == "tournament");
        self.disabled.iter().any(stops)
    }

    pub(crate) fn warn_of_hidden_games(&self) {
        let offered = self.offered();
        for game in [
            "holdem",
            "tournament",
            "blackjack",
            "roulette",
            "slots",
            "arcade",
        ] {
            if !offered.iter().any(|name| name == game) && !self.is_stopped(game) {
                tracing::warn!("--features hides {game}, but only `--disable {game}` stops it");
            }
        }
    }

    /// The least that a guest's wallet may hold.
    pub(crate) fn guest_floor(&self) -> Option<i64> {
        let own = self.economy.guest_credit.map(|credit| -credit);
        own.max(self.wallet_floor)
    }
}

impl Default for Settings {
    fn default() -> Self {
        croupier_server::Defaults::defaults()
    }
}

fn token_ttl(text: &str) -> Result<Duration, String> {
    let ttl = humantime::parse_duration(text).map_err(|problem| problem.to_string())?;
    let allowed = Duration::from_secs(1)..=MAX_TOKEN_TTL;
    allowed
        .contains(&ttl)
        .then_some(ttl)
        .ok_or_else(|| "must be from 1s to 1h".to_owned())
}

fn rename_interval(text: &str) -> Result<Duration, String> {
    duration_up_to(text, Duration::from_hours(100 * 366 * 24), "100 years")
}

pub(crate) fn duration_up_to(
    text: &str,
    most: Duration,
    in_words: &str,
) -> Result<Duration, String> {
    match humantime::parse_duration(text.trim()) {
        Ok(time) if time <= most => Ok(time),
        Ok(_) => Err(format!("must be at most {in_words}")),
        Err(problem) => Err(problem.to_string()),
    }
}

/// An empty name is let through, as a variable that is set to nothing gives one.
fn feature(text: &str) -> Result<String, String> {
    let name = text.trim().to_lowercase().replace(['_', ' '], "-");
    match name.is_empty() || features::ALL.contains(&&*name) {
        true => Ok(name),
        false => Err(format!("expected one of {}", features::ALL.join(", "))),
    }
}
