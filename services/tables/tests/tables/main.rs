//! The tables service, as its clients see it.

mod admin_log;
mod bots;
mod casino;
mod entrant;
mod errors;
mod hidden_cards;
mod history;
mod house;
mod ledger_facts;
mod lobby;
mod master;
mod operators;
mod properties;
mod quick_join;
mod rake;
mod recovery;
mod streams;
mod stuck;
mod switches;
mod table_life;
mod tap;
mod tournament_accounts;
mod tournament_entry;
mod tournament_interruptions;
mod tournament_play;
mod wiretap;
