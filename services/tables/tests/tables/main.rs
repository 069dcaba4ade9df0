//! The tables service, as its clients see it.

mod bots;
mod casino;
mod errors;
mod hidden_cards;
mod history;
mod lobby;
mod operators;
mod properties;
mod recovery;
mod streams;
mod wiretap;
