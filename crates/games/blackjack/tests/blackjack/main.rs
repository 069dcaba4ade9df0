//! Rounds by the rules, and odds against published figures.

#![allow(clippy::unwrap_used)]

mod odds;
mod rounds;
#[path = "../../../table/tests/support/mod.rs"]
mod support;
mod table;
