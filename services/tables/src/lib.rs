//! The tables service: Texas Hold'em tables and tournaments over gRPC, on any number of replicas.
//!
//! The rules are in `croupier-holdem`, and all that any staked game needs around them is in
//! `croupier-table-host`. This crate converts between those and the wire.

mod archive;
mod args;
pub mod audit;
mod house_file;
mod maintenance;
mod metrics;
mod poker;
mod rake;
mod roster;
mod rpc;
mod sandbox;
mod service;
pub mod tournaments;
pub mod wire;

pub use args::TablesArgs;
pub use house_file::{HouseTables, load_house_tables};
pub use poker::Poker;
pub use rake::{RakeArgs, RakeCap, RakePercent};
pub use roster::{load_roster, parse_style};
pub use service::{Backends, Tables};

/// Keeps this service's rooms apart from those of others.
pub const NAME: &str = "tables";
