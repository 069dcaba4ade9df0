//! Machines: their odds, their files and the proof of their spins.

#![allow(clippy::unwrap_used)]

mod files;
mod odds;
mod proofs;
