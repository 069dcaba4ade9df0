//! Runs any [`Game`](croupier_game::Game) on any number of replicas, with no owner and no leader.
//!
//! The authority is a [`Store`]. A replica applies a command to its cached copy of a room and
//! commits the result only if the store still holds the version that it started from. On a
//! conflict it reloads and applies again, so a replica that dies leaves nothing to fail over.

mod batch;
mod commit;
mod environment;
mod error;
mod feed;
mod host;
mod id;
mod metrics;
mod receipt;
mod record;
mod runtime;
mod schedule;
mod slot;
mod state;
pub mod store;
mod sweep;
mod timers;
mod trace;
mod turn;
mod update;
mod version;
mod watch;

pub use environment::Environment;
pub use error::{ApplyError, Error};
pub use host::{Host, WorkError};
pub use id::{InvalidRoomId, RoomId};
pub use receipt::Request;
pub use runtime::{Applied, Rooms};
pub use state::Room;
pub use store::Store;
pub use update::Update;
pub use version::{InvalidCursor, Version};
pub use watch::Seen;
