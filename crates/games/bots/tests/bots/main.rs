//! The bots, through the crate's public interface.

mod decisions;
mod legality;
mod matches;
mod random_states;
mod table;
mod tournament;
