//! What the services that run rooms share: the layer between `croupier-rooms` and gRPC.

mod admin_log;
mod attendance;
mod call;
mod controls;
pub mod directory;
pub mod error;
pub mod invite;
pub mod lobby;
pub mod settings_file;
pub mod stream;
mod turn_relay;

pub use admin_log::{AdminEntry, AdminLog};
pub use attendance::Attendance;
pub use call::{Call, Mutation, new_room_id};
pub use controls::{Controls, PlayerChange};
pub use turn_relay::{TurnRelay, WaitingTurn};
