//! What every game follows: the casino's switches, and the accounts whose seats must change.

pub mod account_changes;
pub mod switches;

pub const MIGRATIONS: &[&str] = &[include_str!("../../migrations/controls/0001_controls.sql")];
