//! The Rust client. It retries with the same request id, refreshes tokens and resumes streams.
//!
//! ```no_run
//! use croupier_api::tables::v1::QuickJoinRequest;
//! use croupier_client::{Client, Options};
//!
//! # async fn play() -> Result<(), Box<dyn std::error::Error>> {
//! let client = Client::guest(Options::new("http://127.0.0.1:7777")?, "").await?;
//! let table = client.quick_join(QuickJoinRequest::default()).await?.table.unwrap_or_default();
//! let mut watcher = client.watch_table(&table.table_id);
//! loop {
//!     watcher.next().await?;
//!     println!("{:?}", watcher.table(&table.table_id));
//! }
//! # }
//! ```

pub mod arcade;
mod calls;
mod client;
mod evaluator;
mod feed;
mod friends;
pub mod house;
mod options;
mod proof;
mod reconnect;
#[cfg(test)]
mod recordings;
mod retry;
mod state;
pub mod tournaments;
mod watcher;

pub use client::{Authorized, Bearer, Client};
pub use evaluator::Evaluator;
pub use friends::FriendsWatcher;
pub use options::{InvalidUrl, Options};
pub use proof::{Unverified, streamed_proof, verify_hand};
pub use state::apply_event;
pub use watcher::Watcher;
