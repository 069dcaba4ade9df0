//! Everything that can go wrong, and the one place where it becomes a gRPC status.

use croupier_server::sql::{self, MigrateError};
use croupier_server::text::TextError;
use croupier_server::{Failure, error};
use tonic::{Code, Status};

use crate::identity::oidc::TokenError;
use crate::identity::password::{MAX_CHARS, MIN_CHARS};
use crate::ledger::Refusal;
use crate::people::blocks::MAX_BLOCKS;
use crate::people::reports::MAX_OPEN_REPORTS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the service could not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The schema could not be brought up to date.
    #[error(transparent)]
    Migrate(#[from] MigrateError),
    /// The signing keys could not be read or made.
    #[error("cannot set up the signing keys: {0}")]
    Keys(String),
    /// An issuer's settings cannot work.
    #[error("--oidc: {0}")]
    Issuer(String),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the name {0}")]
    NameInvalid(TextError),
    #[error("that name is taken")]
    NameTaken,
    #[error("a password is {MIN_CHARS} to {MAX_CHARS} characters")]
    PasswordInvalid,
    #[error("this account has no password")]
    PasswordNotSet,
    #[error("the name or the password is wrong")]
    CredentialsWrong,
    #[error("this account is already registered")]
    AlreadyRegistered,
    #[error("this player is a guest, and has no name to log in with")]
    NotRegistered,
    #[error("this account is banned")]
    AccountBanned,
    #[error("this account has been deleted")]
    AccountDeleted,
    #[error("no player has that id or registered name")]
    PlayerNotFound,
    #[error("the refresh token is malformed, or not one of this server's")]
    RefreshTokenInvalid,
    #[error("the refresh token was already used, so the session has been ended")]
    RefreshTokenReused,
    #[error("the session has ended; log in again")]
    SessionEnded,
    #[error("the reset code is wrong, used or expired")]
    ResetCodeInvalid,
    #[error("the identity token {0}")]
    IdentityToken(#[from] TokenError),
    #[error("the issuer's keys cannot be fetched; try again")]
    IssuerUnavailable,
    #[error(
        "this identity belongs to another player, or this player has another from the same issuer"
    )]
    IdentityAlreadyLinked,
    #[error("this request_id was already used for something else, or too long ago")]
    RequestIdReused,
    #[error("the transfer id {0} was already used with other contents")]
    TransferIdReused(String),
    #[error("{0}")]
    Refused(Refusal),
    #[error("you can block at most {MAX_BLOCKS} players")]
    TooManyBlocks,
    #[error("you already have {MAX_OPEN_REPORTS} reports waiting for an operator")]
    TooManyReports,
    #[error("there is no such report")]
    ReportNotFound,
    #[error("you may not chat for now")]
    Muted,
    #[error("chat is switched off")]
    ChatDisabled,
    #[error("a balance would overflow")]
    Overflow,
    #[error("the leaderboard is catching up with the ledger; try again")]
    LeaderboardStale,
    #[error("--accounts-secret is not the secret that this database was set up with")]
    WrongSecret,
    #[error("{0}")]
    Internal(String),
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    /// Refused by code that every service shares.
    #[error("{}", .0.message())]
    Status(#[from] Status),
}

impl Error {
    /// Whether another transaction took a unique key first, or PostgreSQL broke a deadlock.
    pub fn lost_race(&self) -> bool {
        matches!(self, Self::Sql(sqlx::Error::Database(refusal))
            if refusal.is_unique_violation() || refusal.code().as_deref() == Some("40P01"))
    }
}

impl From<Error> for Status {
    fn from(failure: Error) -> Self {
        use Code::*;
        let (code, reason) = match &failure {
            Error::NameInvalid(_) => (InvalidArgument, "NAME_INVALID"),
            Error::NameTaken => (AlreadyExists, "NAME_TAKEN"),
            Error::PasswordInvalid => (InvalidArgument, "PASSWORD_INVALID"),
            Error::PasswordNotSet => (FailedPrecondition, "PASSWORD_NOT_SET"),
            Error::CredentialsWrong => (Unauthenticated, "CREDENTIALS_WRONG"),
            Error::AlreadyRegistered => (FailedPrecondition, "ALREADY_REGISTERED"),
            Error::NotRegistered => (FailedPrecondition, "NOT_REGISTERED"),
            Error::AccountBanned => (PermissionDenied, "ACCOUNT_BANNED"),
            Error::AccountDeleted => (FailedPrecondition, "ACCOUNT_DELETED"),
            Error::PlayerNotFound => (NotFound, "PLAYER_NOT_FOUND"),
            Error::RefreshTokenInvalid => (Unauthenticated, "REFRESH_TOKEN_INVALID"),
            Error::RefreshTokenReused => (Unauthenticated, "REFRESH_TOKEN_REUSED"),
            Error::SessionEnded => (Unauthenticated, "SESSION_ENDED"),
            Error::ResetCodeInvalid => (Unauthenticated, "RESET_CODE_INVALID"),
            Error::IdentityToken(_) => (Unauthenticated, "IDENTITY_TOKEN_INVALID"),
            Error::IdentityAlreadyLinked => (AlreadyExists, "IDENTITY_ALREADY_LINKED"),
            Error::RequestIdReused => (InvalidArgument, "REQUEST_ID_REUSED"),
            Error::Refused(refusal) => (FailedPrecondition, refusal.reason()),
            Error::TooManyBlocks => (FailedPrecondition, "TOO_MANY_BLOCKS"),
            Error::TooManyReports => (FailedPrecondition, "TOO_MANY_REPORTS"),
            Error::ReportNotFound => (NotFound, "REPORT_NOT_FOUND"),
            Error::Muted => (PermissionDenied, "MUTED"),
            Error::ChatDisabled => (PermissionDenied, "CHAT_DISABLED"),
            Error::Overflow => (FailedPrecondition, "BALANCE_LIMIT_EXCEEDED"),
            Error::TransferIdReused(id) => {
                return Failure::new(AlreadyExists, "TRANSFER_ID_REUSED", &failure)
                    .with("transfer_id", id)
                    .into();
            }
            Error::IssuerUnavailable => return error::unavailable("ISSUER_UNAVAILABLE", failure),
            Error::LeaderboardStale => return error::unavailable("LEADERBOARD_STALE", failure),
            Error::WrongSecret | Error::Internal(_) => return error::internal(failure),
            Error::Sql(_) if failure.lost_race() => return error::overloaded(),
            Error::Sql(cause) => return sql::status(cause),
            Error::Status(status) => return status.clone(),
        };
        error::status(code, reason, failure)
    }
}
