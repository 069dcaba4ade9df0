//! The slots service over real sockets and the real ledger. Every test runs on SQLite and on PostgreSQL.

#![allow(clippy::unwrap_used)]

mod casino;
mod fairness;
mod machines;
mod maintenance;
mod outages;
mod restores;
mod retention;
mod spinning;
