//! The reflex duel: squares appear at random, and the first to hit each one scores.
//!
//! This is a [`Contest`]. Joining, readiness, disconnection and rematches come from the
//! [`Match`](croupier_game::matches::Match) around it.

mod duel;
mod settings;

pub use duel::{Countdown, Duel, Event, Hit, MAX_UNHIT_IN_A_ROW, Miss, Square, View};
pub use settings::Settings;

#[cfg(doc)]
use croupier_game::matches::Contest;
