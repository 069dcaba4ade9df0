//! The arcade service: grid games and the reflex duel over gRPC, on any number of replicas.
//!
//! The rules are in `croupier-grid` and `croupier-reflex`, the seats and rematches in
//! `croupier-game`, and the running of rooms in `croupier-rooms`. This crate converts between those
//! and the wire, and brings players together.

pub mod catalog;
mod directory;
mod error;
mod host;
mod matchmaking;
#[cfg(test)]
mod properties;
mod room;
mod rpc;
mod shelf;
mod ticket;
mod wire;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use croupier_api::arcade::v1::arcade_service_server::ArcadeServiceServer;
use croupier_game::PlayerId;
use croupier_hosting::Attendance;
use croupier_rooms::{Environment, Rooms, Store};
use croupier_server::Server;
use croupier_server::fair::FairPool;
use croupier_server::rate::{Rate, RateLimiter};

use catalog::Catalog;
use host::ArcadeHost;

/// Keeps this service's rooms apart from those of others.
pub const NAME: &str = "arcade";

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

/// One replica of the service.
struct Arcade {
    rooms: Arc<Rooms<ArcadeHost>>,
    catalog: Catalog,
    /// By game. A replica's own quick matches take turns, rather than race for the same seat.
    queues: BTreeMap<String, FairPool>,
    openings: RateLimiter<PlayerId>,
    exhibitions: RateLimiter<PlayerId>,
    hints: RateLimiter<PlayerId>,
    attendance: Attendance,
}

/// Reads the games file, serves `ArcadeService`, and runs its timers until the server stops.
pub fn mount(
    server: &mut Server,
    args: &ArcadeArgs,
    store: Arc<dyn Store>,
    environment: Environment,
) -> anyhow::Result<()> {
    let catalog = Catalog::load(args.games_file.as_deref())?;
    let queues = catalog
        .games()
        .map(|game| (game.id.clone(), FairPool::exclusive()));
    let arcade = Arc::new(Arcade {
        rooms: Rooms::new(ArcadeHost::new(Arc::clone(&store)), store, environment),
        queues: queues.collect(),
        catalog,
        openings: RateLimiter::new("new matches", args.new_match_rate),
        exhibitions: RateLimiter::new("matches between computers", args.exhibition_rate),
        hints: RateLimiter::new("hints", args.arcade_hint_rate),
        attendance: Attendance::until(server.lifecycle().draining()),
    });
    server.mount_public(ArcadeServiceServer::from_arc(Arc::clone(&arcade)), &[]);
    server.lifecycle().spawn(Arc::clone(&arcade.rooms).run());
    Ok(())
}
