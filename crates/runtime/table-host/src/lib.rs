//! What a service needs around a [`Table`](croupier_table::Table), for any staked game.
//!
//! A game implements [`Hosted`], and its service makes one [`TableHost`]. That is a set of parts,
//! each with one job:
//!
//! | Part | Job |
//! |---|---|
//! | [`TableRooms`] | Finds, reads and changes tables, and ships their outboxes |
//! | [`Cashier`] | Moves chips between a wallet and a seat |
//! | [`Opener`] | Opens players' tables |
//! | [`QuickJoin`] | Seats a player at the best table for the game that they want |
//! | [`House`] | Keeps the operator's tables in line with their file |
//! | [`Maintainer`] | Brings every table into line with the maintenance switch |
//! | [`Reconciler`] | Finds chips whose room is lost or behind the ledger |
//! | [`Admin`] | What operators do to tables |
//! | [`People`] | Names, profiles, mutes and blocks |
//! | [`Archive`] | Finished rounds |
//!
//! Every replica does all of it, and doing any of it twice is harmless.

mod admin;
mod archive;
pub mod audit;
mod cashier;
mod director;
pub mod directory;
pub mod error;
mod game;
mod host;
mod house;
pub mod house_file;
mod house_version;
mod ledger;
mod maintenance;
mod moderation;
mod opener;
mod oversight;
mod patrol;
mod people;
mod quick_join;
mod reconciler;
mod rooms;
pub mod sandbox;
mod service;
mod settlement;
mod shipper;
mod storage;
pub mod wire;

pub use admin::{Admin, AdminOrder};
pub use archive::{Archive, Archived, Place};
pub use cashier::{Cashier, Seated};
pub use director::Director;
pub use game::{Hosted, RecordOf, SettingsOf, TableOf};
pub use host::RoomHost;
pub use house::{House, HouseFile, HouseTable, HouseTables};
pub use maintenance::{Maintainer, MaintenanceSwitch};
pub use opener::Opener;
pub use people::People;
pub use quick_join::{QuickJoin, Wish};
pub use reconciler::Reconciler;
pub use rooms::TableRooms;
pub use service::{Backends, TableHost};
pub use storage::{HouseVersion, Rank, SqlStorage, Storage};
