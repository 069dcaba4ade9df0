//! What the services that run rooms share: the layer between `croupier-rooms` and gRPC.

mod attendance;
mod call;
mod controls;
pub mod directory;
pub mod error;
pub mod invite;
pub mod lobby;
pub mod settings_file;
pub mod stream;

pub use attendance::Attendance;
pub use call::{Call, Mutation, new_room_id};
pub use controls::{Controls, PlayerChange};
