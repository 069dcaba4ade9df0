//! The house-games service: blackjack and roulette over gRPC, on any number of replicas.
//!
//! The rules are in `croupier-blackjack` and `croupier-roulette`, and all that any staked game needs
//! around them is in `croupier-table-host`. This crate converts between those and the wire.

mod args;
pub mod audit;
mod games;
mod house_file;
mod metrics;
mod replay;
mod rpc;
mod sandbox;
mod service;
mod tables;

pub use args::HouseGamesArgs;
pub use games::{HostedBlackjack, HostedRoulette, HouseGame};
pub use house_file::{HouseGameTables, load_house_tables};
pub use replay::replay;
pub use service::{Backends, HouseGames};
pub use tables::GameTables;

/// The games. Each keeps its rooms in a store of its own, under its name.
pub const GAMES: [&str; 2] = [BLACKJACK, ROULETTE];
/// Blackjack's name.
pub const BLACKJACK: &str = <HostedBlackjack as croupier_table_host::Hosted>::NAME;
/// Roulette's name.
pub const ROULETTE: &str = <HostedRoulette as croupier_table_host::Hosted>::NAME;
