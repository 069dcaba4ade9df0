//! What every Croupier service shares.
//!
//! A process binds one [`Server`], lets each of its services mount itself on the public or the
//! internal listener, and runs it. Tracing, authentication and limits are tower layers around
//! everything mounted, so a handler only asks for its [`Caller`]. [`Process`] does all of that
//! for a `main`.

mod args;
pub mod auth;
mod channel;
pub mod clock;
mod connection;
mod console;
mod dispatch;
pub mod error;
pub mod fair;
mod framing;
mod guard;
mod health;
mod layers;
mod lifecycle;
mod listener;
pub mod paging;
mod process;
pub mod random;
pub mod rate;
pub mod reload;
pub mod retention;
mod secret;
mod server;
mod socket;
pub mod sql;
mod telemetry;
pub mod text;
mod throttle;
mod tls;
mod trouble;
mod wait;

pub use args::{AccountsArgs, Defaults, ServerArgs, TrustArgs};
pub use auth::{Caller, Operator, OperatorStreamGuard, Verifier};
pub use channel::{Fallback, InternalChannel, Upstream};
pub use error::{Failure, Reason};
pub use guard::{GuardedStream, StreamGuard};
pub use health::Need;
pub use layers::ClientAddress;
pub use layers::deadline::call_timeout;
pub use lifecycle::{Lifecycle, termination};
pub use process::{Process, Start};
pub use secret::Secret;
pub use server::{MAX_PUBLIC_REQUEST_BYTES, Mountable, ServeError, Server};
pub use telemetry::{ExportError, LogArgs};
pub use tls::{Pem, crypto_provider};
pub use trouble::Trouble;
pub use wait::wait_for;
