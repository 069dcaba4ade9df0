//! The layers around every mounted service, one to a file.

pub mod address;
pub mod auth;
pub mod cors;
pub mod deadline;
pub mod gzip;
pub mod limits;
pub mod trace;

pub use address::ClientAddress;
pub use auth::Principal;
