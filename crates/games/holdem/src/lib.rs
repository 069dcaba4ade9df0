//! Texas Hold'em as pure state machines.

pub mod hand;
pub mod table;
