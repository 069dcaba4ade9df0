//! Poker bots. A bot sees the same view and sends the same command as a person in its seat.

mod strategy;
mod table;

pub use strategy::{Situation, decide};
pub use table::BotTable;
