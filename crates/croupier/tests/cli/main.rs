//! The `croupier` command, run as a user runs it.

mod hands;
