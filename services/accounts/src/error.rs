//! Everything that can go wrong, and the one place where it becomes a gRPC status.

use croupier_api::accounts::v1::FundRefusal;
use croupier_game::Timestamp;
use croupier_server::sql::{self, MigrateError};
use croupier_server::text::TextError;
use croupier_server::{Failure, Reason, clock, error};
use tonic::Status;

use crate::friends::relations::MAX_FRIENDS;
use crate::identity::name;
use crate::identity::oidc::TokenError;
use crate::identity::password::{MAX_CHARS, MIN_CHARS};
use crate::ledger::MAX_WALLET;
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
    #[error("{}", .0.message)]
    Refused(FundRefusal),
    #[error("you can block at most {MAX_BLOCKS} players")]
    TooManyBlocks,
    #[error("you already have {MAX_OPEN_REPORTS} reports waiting for an operator")]
    TooManyReports,
    #[error("there is no such report")]
    ReportNotFound,
    /// With the end of an operator's mute.
    #[error("you may not chat for now")]
    Muted(Option<Timestamp>),
    #[error("chat is switched off")]
    ChatDisabled,
    #[error("you can have at most {MAX_FRIENDS} friends and requests sent")]
    TooManyFriends,
    #[error("that player has not asked to be your friend")]
    FriendRequestNotFound,
    #[error("that player is not your friend")]
    NotFriends,
    #[error("you have blocked that player")]
    PlayerBlocked,
    #[error("your name was changed lately, and can be again at {}", clock::to_proto(*.0))]
    RenameTooSoon(Timestamp),
    #[error("you have claimed that today, and can again at {}", clock::to_proto(*.0))]
    BonusClaimed(Timestamp),
    #[error("rescue chips are for a player who has fewer than {0}")]
    RescueNotNeeded(i64),
    #[error("another key has, or once had, that name")]
    KeyNameTaken,
    #[error("no key has that name")]
    KeyNotFound,
    #[error("the key has been revoked")]
    KeyRevoked,
    #[error("events after that cursor are no longer kept; start again with no cursor")]
    CursorExpired,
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
    fn from(cause: Error) -> Self {
        let failure = |reason| Failure::new(reason, &cause);
        match &cause {
            Error::NameInvalid(problem) => {
                failure(Reason::NameInvalid).with_all(problem.parameters(name::MAX_CHARS))
            }
            Error::NameTaken => failure(Reason::NameTaken),
            Error::PasswordInvalid => failure(Reason::PasswordInvalid)
                .with("min", MIN_CHARS)
                .with("max", MAX_CHARS),
            Error::PasswordNotSet => failure(Reason::PasswordNotSet),
            Error::CredentialsWrong => failure(Reason::CredentialsWrong),
            Error::AlreadyRegistered => failure(Reason::AlreadyRegistered),
            Error::NotRegistered => failure(Reason::NotRegistered),
            Error::AccountBanned => failure(Reason::AccountBanned),
            Error::AccountDeleted => failure(Reason::AccountDeleted),
            Error::PlayerNotFound => failure(Reason::PlayerNotFound),
            Error::RefreshTokenInvalid => failure(Reason::RefreshTokenInvalid),
            Error::RefreshTokenReused => failure(Reason::RefreshTokenReused),
            Error::SessionEnded => failure(Reason::SessionEnded),
            Error::ResetCodeInvalid => failure(Reason::ResetCodeInvalid),
            Error::IdentityToken(problem) => {
                failure(Reason::IdentityTokenInvalid).with("problem", token_problem(problem))
            }
            Error::IdentityAlreadyLinked => failure(Reason::IdentityAlreadyLinked),
            Error::RequestIdReused => failure(Reason::RequestIdReused),
            Error::Refused(refusal) => return error::refused(refusal.clone()),
            Error::TooManyBlocks => failure(Reason::TooManyBlocks).with("limit", MAX_BLOCKS),
            Error::TooManyReports => {
                failure(Reason::TooManyReports).with("limit", MAX_OPEN_REPORTS)
            }
            Error::ReportNotFound => failure(Reason::ReportNotFound),
            Error::Muted(None) => failure(Reason::Muted),
            Error::Muted(Some(end)) => {
                failure(Reason::Muted).with("end_time", clock::to_proto(*end))
            }
            Error::ChatDisabled => failure(Reason::ChatDisabled),
            Error::TooManyFriends => failure(Reason::TooManyFriends).with("limit", MAX_FRIENDS),
            Error::FriendRequestNotFound => failure(Reason::FriendRequestNotFound),
            Error::NotFriends => failure(Reason::NotFriends),
            Error::PlayerBlocked => failure(Reason::PlayerBlocked),
            Error::RenameTooSoon(next) => {
                failure(Reason::RenameTooSoon).with("next_time", clock::to_proto(*next))
            }
            Error::BonusClaimed(next) => {
                failure(Reason::BonusClaimed).with("next_time", clock::to_proto(*next))
            }
            Error::RescueNotNeeded(limit) => failure(Reason::RescueNotNeeded).with("limit", limit),
            Error::KeyNameTaken => failure(Reason::KeyNameTaken),
            Error::KeyNotFound => failure(Reason::KeyNotFound),
            Error::KeyRevoked => failure(Reason::TokenInvalid),
            Error::CursorExpired => failure(Reason::CursorExpired),
            Error::Overflow => failure(Reason::BalanceLimitExceeded).with("limit", MAX_WALLET),
            Error::TransferIdReused(id) => {
                failure(Reason::TransferIdReused).with("transfer_id", id)
            }
            Error::IssuerUnavailable => failure(Reason::IssuerUnavailable),
            Error::LeaderboardStale => failure(Reason::LeaderboardStale),
            Error::WrongSecret | Error::Internal(_) => return error::internal(&cause),
            Error::Sql(_) if cause.lost_race() => return error::overloaded(),
            Error::Sql(cause) => return sql::status(cause),
            Error::Status(status) => return status.clone(),
        }
        .into()
    }
}

fn token_problem(problem: &TokenError) -> &'static str {
    match problem {
        TokenError::Malformed => "malformed",
        TokenError::Issuer => "issuer",
        TokenError::Audience | TokenError::Party => "audience",
        TokenError::Expired => "expired",
        TokenError::Early => "early",
        TokenError::Signature => "signature",
    }
}
