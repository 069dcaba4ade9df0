//! Tournaments, through the crate's public interface.
#![allow(clippy::unwrap_used)]

mod clock;
mod entering;
mod icm;
mod invariants;
mod places;
mod prizes;
mod properties;
mod recovery;
mod room;
mod seats;
mod structure;
