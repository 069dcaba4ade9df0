//! These stand apart from the library, as a unit test would compile all the generated code again.

#![allow(clippy::unwrap_used)]

mod cards;
mod protos;
mod reasons;
