//! What every Croupier service shares.
//!
//! A process binds one [`Server`], lets each of its services mount itself on the public or the
//! internal listener, and runs it. Tracing, authentication and limits are tower layers around
//! everything mounted, so a handler only asks for its [`Caller`].

mod args;
pub mod auth;
mod channel;
pub mod clock;
pub mod error;
pub mod fair;
mod guard;
mod layers;
mod lifecycle;
mod listener;
pub mod paging;
pub mod random;
pub mod rate;
pub mod reload;
pub mod retention;
mod secret;
mod server;
pub mod sql;
mod telemetry;
pub mod text;
mod tls;
mod trouble;

pub use args::{AccountsArgs, Defaults, ServerArgs, TrustArgs};
pub use auth::{Caller, Verifier};
pub use channel::InternalChannel;
pub use error::{Failure, Reason};
pub use guard::{GuardedStream, StreamGuard};
pub use layers::ClientAddress;
pub use lifecycle::{Lifecycle, termination};
pub use secret::Secret;
pub use server::{MAX_PUBLIC_REQUEST_BYTES, Mountable, ServeError, Server};
pub use telemetry::{ExportError, LogArgs};
pub use tls::Pem;
pub use trouble::Trouble;
