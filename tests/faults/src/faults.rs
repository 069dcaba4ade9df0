//! Real processes on loopback, and what can go wrong with them.
//!
//! `croupier-rig` starts and harms the processes, and each module here holds scenarios. A failed
//! scenario leaves the processes' logs behind, and says where.
#![allow(clippy::unwrap_used)]

mod arcade;
mod clocks;
mod house_games;
mod lobby;
mod measurements;
mod postgres;
mod process;
mod redis_checks;
mod redis_failures;
mod redis_proxy;
mod redis_settings;
mod routing;
mod service;
mod slots;
mod soak;
mod tables;
mod tournaments;
mod wheel;
