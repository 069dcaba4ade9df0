//! The arcade over gRPC, on two replicas.

mod catalog;
mod duel;
mod grid;
mod hall;
mod matchmaking;
mod operators;
