//! Rounds by the rules, and odds against published figures.

#![allow(clippy::unwrap_used)]

mod odds;
mod rounds;
