//! Poker bots. A bot sees what a person in its seat would, and sends the same command.
//!
//! A [`Story`] is the public course of a hand. Adding one player's cards and their legal actions
//! makes a [`Situation`], which is all that a [`Player`] is given to decide on.

pub mod arena;
mod chart;
mod dealer;
pub mod exploit;
mod felt;
mod forecast;
mod habits;
mod hint;
mod landscape;
mod master;
mod norm;
mod push_fold;
mod reading;
mod review;
mod situation;
mod story;
mod strategy;
mod table;
mod team;
pub mod tournament;

pub use habits::Habits;
pub use hint::Hint;
pub use master::{Advice, Choice, Reason, prepare_master, training};
pub use review::{ReviewError, ReviewedTurn, review};
pub use situation::Situation;
pub use story::Story;
pub use strategy::{Player, Strategy};
pub use table::BotTable;
