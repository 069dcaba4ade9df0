//! The `croupier` command, run as a user runs it.

mod casino;
mod command;
mod hands;
mod play;
