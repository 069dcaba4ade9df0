//! Access tokens: EdDSA JWTs that the accounts service signs and every service verifies locally.

mod feed;
mod jwt;
mod operator;
mod operator_stream;
mod revocations;
mod token;
mod verifier;

use std::sync::Arc;

use croupier_game::{PlayerId, Timestamp};
use http::HeaderMap;
use http::header::AUTHORIZATION;
use tonic::{Request, Status};

pub use feed::POLL_INTERVAL;
pub use jwt::use_ring_for_jwts;
pub(crate) use operator::is_for_operators;
pub use operator::{KEY_PREFIX, Operator, SECRET_NAME, key_hash};
pub use operator_stream::OperatorStreamGuard;
pub(crate) use operator_stream::OperatorStreams;
pub(crate) use token::key_id;
pub use token::{AUDIENCE, SigningKey};
pub use verifier::Verifier;

use crate::{Reason, error};

/// The player behind a call, as their access token tells it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    /// Who.
    pub player: PlayerId,
    /// Their name when the token was issued; already clean.
    pub name: Arc<str>,
    /// Whether they had not registered.
    pub guest: bool,
    /// The session that the token belongs to.
    pub session: Arc<str>,
    /// Raised by a ban or a deletion, which so revokes every earlier token.
    pub generation: i64,
    /// When the token expires; a whole second.
    pub expires_at: Timestamp,
}

impl Caller {
    /// The caller of a public RPC, or `None` if it came with no token. A bad token is an error,
    /// so that a player is never taken for a stranger.
    pub fn optional<T>(request: &Request<T>) -> Result<Option<Self>, Status> {
        match request.extensions().get::<AuthError>() {
            None | Some(AuthError::Missing) => Ok(request.extensions().get().cloned()),
            Some(&refusal) => Err(refusal.into()),
        }
    }

    /// The caller of a request. Only a public RPC can be without one.
    pub fn of<T>(request: &Request<T>) -> Result<Self, Status> {
        request
            .extensions()
            .get()
            .cloned()
            .ok_or_else(|| AuthError::Missing.into())
    }
}

/// The credential in the `authorization` header.
pub(crate) fn bearer(headers: &HeaderMap) -> Result<&str, AuthError> {
    let header = headers.get(AUTHORIZATION).ok_or(AuthError::Missing)?;
    let header = header.to_str().map_err(|_| AuthError::Invalid)?.trim();
    match header.split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim_start()),
        _ => Err(AuthError::Missing),
    }
}

/// Why a caller was not let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AuthError {
    /// `TOKEN_MISSING`.
    #[error("this call needs the header `authorization: Bearer TOKEN`")]
    Missing,
    /// `TOKEN_EXPIRED`.
    #[error("the access token has expired; refresh the session")]
    Expired,
    /// `TOKEN_INVALID`.
    #[error("the token is malformed, or not one of this server's")]
    Invalid,
    /// `TOKEN_REVOKED`.
    #[error("the access token was revoked: its session has ended, or the account is closed")]
    Revoked,
    /// `KEYS_UNAVAILABLE`.
    #[error("the token cannot be checked until the accounts service answers")]
    KeysUnavailable,
}

impl From<AuthError> for Status {
    fn from(refusal: AuthError) -> Self {
        let reason = match refusal {
            AuthError::Missing => Reason::TokenMissing,
            AuthError::Expired => Reason::TokenExpired,
            AuthError::Invalid => Reason::TokenInvalid,
            AuthError::Revoked => Reason::TokenRevoked,
            AuthError::KeysUnavailable => return error::status(Reason::KeysUnavailable, refusal),
        };
        error::status(reason, refusal)
    }
}
