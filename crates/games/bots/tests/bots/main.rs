//! The bots, through the crate's public interface.

mod decisions;
mod exploit;
mod legality;
mod master;
mod matches;
mod random_states;
mod review;
mod script;
mod table;
mod tournament;
