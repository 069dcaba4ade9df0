//! Friends, their invitations, and who is online.
//!
//! Whatever changes how two players stand locks them both, and tells [their streams](watch).

pub mod invitations;
pub mod online;
pub mod relations;
pub mod view;
pub mod watch;
