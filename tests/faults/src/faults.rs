//! Real processes on loopback, and what can go wrong with them.
//!
//! `rig` starts and harms the processes. Each other module holds scenarios. A failed scenario
//! leaves the processes' logs behind, and says where.
#![allow(clippy::unwrap_used)]

mod arcade;
mod crowd;
mod k8s;
mod measurements;
mod redis_settings;
mod rig;
mod slots;
mod tables;
