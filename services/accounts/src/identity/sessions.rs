//! Sessions and their rotating refresh tokens.
//!
//! A refresh token is `session.rotation.tag`. As the next one follows from the last, a repeat of a
//! refresh can be given the same answer without any token being stored.

use std::time::Duration;

use croupier_api::accounts::v1::{Revocation, Session};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::sql::Transaction;
use croupier_server::{Caller, clock, random};
use sqlx::AnyConnection;

use super::players::{self, Account};
use super::{Identity, SignedIn, revocations};
use crate::error::{Error, Result};

const MAX_SESSIONS: usize = 32;
/// How long a request id goes on returning the session that it opened.
const REPLAY_WINDOW: Duration = Duration::from_mins(10);
/// How long a registered player's previous refresh token still works. A guest, who could not log
/// in again, has until the next one is used.
const REFRESH_GRACE: Duration = Duration::from_mins(1);

pub struct Stored {
    id: String,
    pub player: PlayerId,
    rotation: i64,
    created_at: Timestamp,
    refreshed_at: Timestamp,
}

impl Stored {
    /// Whether the request that opened this session may still be waiting for its answer.
    pub fn awaits_retry(&self) -> bool {
        self.rotation == 0 && clock::now().since(self.created_at) < REPLAY_WINDOW
    }
}

macro_rules! find_by {
    ($column:literal, $value:expr, $connection:expr) => {{
        let sql = concat!(
            "SELECT id, player_id, rotation, created_at, refreshed_at FROM sessions WHERE ",
            $column,
            " = $1"
        );
        let row = sqlx::query_as(sql)
            .bind($value)
            .fetch_optional($connection)
            .await?;
        Ok(
            row.map(|(id, player, rotation, created_at, refreshed_at)| Stored {
                id,
                player: PlayerId::from_i64(player),
                rotation,
                created_at: clock::from_sql(created_at),
                refreshed_at: clock::from_sql(refreshed_at),
            }),
        )
    }};
}

async fn get(connection: &mut AnyConnection, id: &str) -> Result<Stored> {
    let found: Result<_> = find_by!("id", id, connection);
    found?.ok_or(Error::SessionEnded)
}

/// The session that a request opened, if it came with an id.
pub async fn opened_by(
    connection: &mut AnyConnection,
    request_key: Option<&str>,
) -> Result<Option<Stored>> {
    let Some(request_key) = request_key else {
        return Ok(None);
    };
    find_by!("request_key", request_key, connection)
}

/// Locks the caller's account, if it is active and their session is still open.
pub async fn lock_caller(tx: &mut Transaction, caller: &Caller) -> Result<(Account, Stored)> {
    let account = players::lock(tx, caller.player).await?.active()?;
    Ok((account, get(tx, &caller.session).await?))
}

/// Ends those of a locked player's sessions that `doomed` picks, given each one's id and how many
/// have been used more recently.
pub async fn end(
    tx: &mut Transaction,
    player: PlayerId,
    doomed: impl Fn(&str, usize) -> bool,
) -> Result<Vec<Revocation>> {
    let ids: Vec<String> = sqlx::query_scalar(
        "SELECT id FROM sessions WHERE player_id = $1 ORDER BY refreshed_at DESC",
    )
    .bind(player.to_i64())
    .fetch_all(&mut **tx)
    .await?;
    let mut revoked = Vec::new();
    for (newer, id) in ids.into_iter().enumerate() {
        if doomed(&id, newer) {
            sqlx::query("DELETE FROM sessions WHERE id = $1")
                .bind(&id)
                .execute(&mut **tx)
                .await?;
            revoked.push(revocations::insert(tx, player, Some(id), None).await?);
        }
    }
    Ok(revoked)
}

impl Identity {
    /// What a request is known by when it is repeated. `subject` keeps callers' ids apart.
    pub(super) fn request_key(&self, request_id: Option<&str>, subject: &str) -> Option<String> {
        request_id.map(|id| self.tag(&["request", id, subject]))
    }

    /// Opens a session for a locked player, and commits.
    pub(super) async fn insert_session(
        &self,
        mut tx: Transaction,
        account: &Account,
        request_key: Option<String>,
    ) -> Result<SignedIn> {
        end(&mut tx, account.id, |_, newer| newer + 1 >= MAX_SESSIONS).await?;
        let now = clock::now();
        let session = Stored {
            id: random::id(),
            player: account.id,
            rotation: 0,
            created_at: now,
            refreshed_at: now,
        };
        sqlx::query("INSERT INTO sessions VALUES ($1, $2, 0, $3, $4, $4)")
            .bind(&session.id)
            .bind(account.id.to_i64())
            .bind(request_key)
            .bind(clock::to_sql(now))
            .execute(&mut *tx)
            .await?;
        self.issue(tx, account, &session).await
    }

    /// Commits, and gives the session's current tokens.
    pub(super) async fn issue(
        &self,
        mut tx: Transaction,
        account: &Account,
        session: &Stored,
    ) -> Result<SignedIn> {
        let key = self.keys.signer(&mut tx).await?;
        tx.commit().await?;
        let ttl = self.settings.access_token_ttl;
        let expires_at =
            Timestamp::from_millis((clock::now() + ttl).as_millis().next_multiple_of(1000));
        let access_token = key.sign(&Caller {
            player: account.id,
            name: account.name.as_str().into(),
            guest: account.guest,
            session: session.id.as_str().into(),
            generation: account.generation,
            expires_at,
        });
        let (id, rotation) = (&session.id, session.rotation.to_string());
        let session = Session {
            access_token,
            refresh_token: format!("{id}.{rotation}.{}", self.tag(&["refresh", id, &rotation])),
            expire_time: Some(clock::to_proto(expires_at)),
            expires_in_seconds: ttl.as_secs() as i32,
        };
        Ok(SignedIn {
            player: Some(account.to_proto()),
            session: Some(session),
        })
    }

    /// Commits, and has this replica refuse the revoked tokens without waiting for the feed.
    pub async fn commit(&self, tx: Transaction, revoked: Vec<Revocation>) -> Result<()> {
        tx.commit().await?;
        self.verifier.revoke(revoked);
        Ok(())
    }

    pub async fn refresh(&self, token: &str) -> Result<SignedIn> {
        let (id, rotation) = self
            .read_refresh_token(token)
            .ok_or(Error::RefreshTokenInvalid)?;
        let mut tx = self.db.write().await?;
        let player = get(&mut tx, id).await?.player;
        let account = players::lock(&mut tx, player).await?.active()?;
        let mut session = get(&mut tx, id).await?;
        let now = clock::now();
        let idle = now.since(session.refreshed_at);

        if !account.guest && idle > self.settings.session_ttl {
            return Err(Error::SessionEnded);
        }
        // A token can be ahead of the database, if that has been restored from a backup.
        if rotation >= session.rotation {
            session.rotation = rotation + 1;
            sqlx::query("UPDATE sessions SET rotation = $1, refreshed_at = $2 WHERE id = $3")
                .bind(session.rotation)
                .bind(clock::to_sql(now))
                .bind(id)
                .execute(&mut *tx)
                .await?;
        } else if rotation + 1 < session.rotation || (!account.guest && idle > REFRESH_GRACE) {
            let revoked = end(&mut tx, player, |other, _| other == id).await?;
            self.commit(tx, revoked).await?;
            return Err(Error::RefreshTokenReused);
        }
        self.issue(tx, &account, &session).await
    }

    pub async fn log_out(&self, caller: &Caller, everywhere: bool) -> Result<()> {
        let mut tx = self.db.write().await?;
        players::lock(&mut tx, caller.player).await?;
        let revoked = end(&mut tx, caller.player, |id, _| {
            everywhere || id == &*caller.session
        })
        .await?;
        self.commit(tx, revoked).await
    }

    fn read_refresh_token<'a>(&self, token: &'a str) -> Option<(&'a str, i64)> {
        let (id, rest) = token.trim().split_once('.')?;
        let (rotation, tag) = rest.split_once('.')?;
        self.is_tag(tag, &["refresh", id, rotation])
            .then_some((id, rotation.parse().ok()?))
    }
}
