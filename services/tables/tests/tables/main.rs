//! The tables service, as its clients see it.

mod bots;
mod casino;
mod errors;
mod hidden_cards;
mod history;
mod house;
mod lobby;
mod operators;
mod properties;
mod quick_join;
mod recovery;
mod streams;
mod table_life;
mod wiretap;
