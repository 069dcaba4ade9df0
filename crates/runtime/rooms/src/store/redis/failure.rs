//! What an error of Redis means for the caller.

use std::error::Error;
use std::io;
use std::sync::Arc;

use redis::{ErrorKind, RedisError};

/// Redis can never be used as it is set up.
pub(super) fn unusable(cause: &'static str) -> RedisError {
    (ErrorKind::InvalidClientConfig, cause).into()
}

/// Redis cannot be used yet. It counts as a failure of the connection.
pub(super) fn not_ready(cause: &'static str) -> RedisError {
    (ErrorKind::Io, cause).into()
}

fn has_code(error: &RedisError, codes: &[&str]) -> bool {
    error.code().is_some_and(|code| codes.contains(&code))
}

/// Whether the server did not run the command, and another may be the one to ask.
pub(super) fn is_misrouted(error: &RedisError) -> bool {
    has_code(error, &["MOVED", "CLUSTERDOWN", "READONLY"])
}

/// Whether the server did not run the command, and this may soon change. The keys of a moving slot
/// are split between two nodes, so ASK is waited out like the rest.
pub(super) fn is_deferred(error: &RedisError) -> bool {
    is_misrouted(error) || has_code(error, &["ASK", "TRYAGAIN", "LOADING"])
}

/// Whether the connection missed its deadline or broke, and must be closed.
pub(super) fn is_fatal(error: &RedisError) -> bool {
    error.is_io_error() || error.is_unrecoverable_error()
}

/// Whether Redis is not reachable or not ready yet, as opposed to wrongly set up.
pub(super) fn is_temporary(error: &RedisError) -> bool {
    let is_full = (error.detail()).is_some_and(|text| text.contains("max number of clients"));
    (error.is_io_error() && !is_tls_refusal(error))
        || is_deferred(error)
        || has_code(error, &["BUSY", "MASTERDOWN"])
        || is_full
}

/// The client library reports a refused certificate as a failure of I/O.
fn is_tls_refusal(error: &RedisError) -> bool {
    let cause = || {
        let shared: &Arc<dyn Error + Send + Sync> = error.source()?.downcast_ref()?;
        shared.downcast_ref::<io::Error>()?.get_ref()
    };
    cause().is_some_and(|cause| cause.is::<rustls::Error>())
}
