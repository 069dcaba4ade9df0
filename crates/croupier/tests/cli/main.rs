//! The `croupier` command, run as a user runs it.

mod access;
mod admin;
mod admin_tables;
mod arena_grid;
mod casino;
mod command;
mod equity;
mod fuzz;
mod hands;
mod house_games;
mod output;
mod people;
mod play;
mod poker_bots;
mod programs;
mod reaching;
mod rpc;
mod sandbox;
mod slots;
mod stored;
mod upgrade;
