//! The `croupier` command, run as a user runs it.

mod access;
mod admin;
mod admin_events;
mod admin_keys;
mod admin_support;
mod admin_tables;
mod arena_grid;
mod casino;
mod command;
mod equity;
mod friends;
mod fuzz;
mod hands;
mod mission;
mod output;
mod people;
mod play;
mod poker_bots;
mod programs;
mod python;
mod reaching;
mod rpc;
mod sandbox;
mod slots;
mod stored;
mod upgrade;
