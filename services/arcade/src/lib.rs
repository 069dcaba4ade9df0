//! The arcade service: grid games and the reflex duel over gRPC, on any number of replicas.
//!
//! The rules are in `croupier-grid` and `croupier-reflex`, the seats and rematches in
//! `croupier-game`, and the running of rooms in `croupier-rooms`. This crate converts between those
//! and the wire, and brings players together.

pub mod catalog;
mod directory;
mod error;
mod host;
mod maintenance;
mod match_index;
mod matchmaking;
mod player_matches;
mod profiles;
#[cfg(test)]
mod properties;
mod room;
mod rpc;
mod seat_number;
mod service;
mod ticket;
mod wire;

use std::path::PathBuf;
use std::sync::Arc;

use croupier_api::arcade::v1::arcade_service_server::ArcadeServiceServer;
use croupier_hosting::lobby::Lobby;
use croupier_hosting::{Attendance, Controls, TurnRelay};
use croupier_rooms::{Environment, Rooms, Store};
use croupier_server::fair::FairPool;
use croupier_server::rate::{Rate, RateLimiter};
use croupier_server::{InternalChannel, Server};

use catalog::Catalog;
use host::ArcadeHost;
use maintenance::Maintenance;
use match_index::MatchIndex;
use profiles::Profiles;
use service::Arcade;

pub use service::NAME;

/// What is played, and how much players may ask for.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Arcade", about = None, long_about = None)]
pub struct ArcadeArgs {
    /// A TOML file of arcade games, in place of the built-in ones
    #[arg(long, env = "CROUPIER_GAMES_FILE", value_name = "FILE")]
    pub games_file: Option<PathBuf>,

    /// Matches opened by one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_NEW_MATCH_RATE",
        value_name = "RATE",
        default_value = "300/h"
    )]
    pub new_match_rate: Rate,

    /// Of those, matches between computers alone
    #[arg(
        long,
        env = "CROUPIER_EXHIBITION_RATE",
        value_name = "RATE",
        default_value = "10/h"
    )]
    pub exhibition_rate: Rate,

    /// Arcade hints for one player: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_ARCADE_HINT_RATE",
        value_name = "RATE",
        default_value = "120/m"
    )]
    pub arcade_hint_rate: Rate,
}

/// Reads the games file, serves `ArcadeService`, and runs its timers until the server stops.
///
/// This arcade hears nothing of bans, renames, maintenance or switches. [`mount_with_accounts`] does.
pub fn mount(
    server: &mut Server,
    args: &ArcadeArgs,
    store: Arc<dyn Store>,
    environment: Environment,
) -> anyhow::Result<()> {
    let arcade = serve(server, args, store, environment, None)?;
    server.lifecycle().spawn(Arc::clone(&arcade.rooms).run());
    Ok(())
}

/// As [`mount`], and follows the bans, renames, maintenance and switches that `accounts` tells of.
pub async fn mount_with_accounts(
    server: &mut Server,
    args: &ArcadeArgs,
    store: Arc<dyn Store>,
    environment: Environment,
    accounts: InternalChannel,
) -> anyhow::Result<()> {
    let controls = Controls::new(accounts.clone());
    // Bouts go on while the accounts service is down, so a replica starts without it too.
    let _or_left_to_the_poll = controls.refresh().await;
    let arcade = serve(
        server,
        args,
        store,
        environment,
        Some((accounts, controls.clone())),
    )?;
    // Before the first timer, which must know of any maintenance.
    arcade.follow(controls, server.lifecycle());
    server.lifecycle().spawn(Arc::clone(&arcade.rooms).run());
    Ok(())
}

fn serve(
    server: &mut Server,
    args: &ArcadeArgs,
    store: Arc<dyn Store>,
    environment: Environment,
    accounts: Option<(InternalChannel, Controls)>,
) -> anyhow::Result<Arc<Arcade>> {
    let catalog = Catalog::load(args.games_file.as_deref())?;
    let queues = catalog
        .games()
        .map(|game| (game.id.clone(), FairPool::exclusive()));
    let maintenance = Maintenance::default();
    let turns =
        (accounts.clone()).map(|(accounts, controls)| TurnRelay::new(NAME, accounts, controls));
    if let Some(turns) = turns.clone() {
        server.lifecycle().spawn(turns.run());
    }
    let (accounts, controls) = accounts.unzip();
    let host = ArcadeHost::new(Arc::clone(&store), maintenance.clone(), turns);
    let lobby = Lobby::new(Arc::clone(&store));
    let rooms = Rooms::new(host, store, environment);
    let arcade = Arc::new(Arcade {
        index: MatchIndex::new(Arc::clone(&rooms)),
        rooms,
        lobby,
        maintenance,
        controls,
        profiles: Profiles::new(accounts),
        queues: queues.collect(),
        catalog,
        openings: RateLimiter::new("new matches", args.new_match_rate),
        exhibitions: RateLimiter::new("matches between computers", args.exhibition_rate),
        hints: RateLimiter::new("hints", args.arcade_hint_rate),
        attendance: Attendance::until(server.lifecycle().draining()),
    });
    server.mount_public(ArcadeServiceServer::from_arc(Arc::clone(&arcade)), &[]);
    Ok(arcade)
}
