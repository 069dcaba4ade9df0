//! The store contract, and the runtime on top of it.
#![allow(clippy::unwrap_used)]

mod contract;
mod counter;
mod formats;
mod outages;
mod runtime;
mod sharing;
