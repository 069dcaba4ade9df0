//! The keys of a studio's servers and staff.

use std::time::Duration;

use croupier_api::accounts::v1::{Key, Scope};
use croupier_server::auth::key_hash;
use croupier_server::clock;
use croupier_server::error::{invalid_field, out_of_bounds};
use croupier_server::sql::Database;
use tonic::Status;

use super::Admin;
use super::log::{self, Action};
use crate::error::{Error, Result};

const MAX_NAME_BYTES: usize = 40;
/// How long a retry of CreateKey is told the secret again.
const RETRY_WINDOW: Duration = Duration::from_hours(1);

type Row = (String, i64, i64, Option<i64>);

macro_rules! select_where {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT name, scopes, created_at, revoked_at FROM named_keys WHERE ",
            $rest
        ))
    };
}

fn key((name, scopes, created_at, revoked_at): Row) -> Key {
    let time = |millis| clock::to_proto(clock::from_sql(millis));
    Key {
        name,
        scopes: (0..63).filter(|bit| scopes >> bit & 1 == 1).collect(),
        create_time: Some(time(created_at)),
        revoke_time: revoked_at.map(time),
    }
}

/// A key's name in its plain form.
pub fn parse_name(text: &str) -> Result<String, Status> {
    let name = text.trim().to_ascii_lowercase();
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.@".contains(&byte);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(is_plain) {
        return Ok(name);
    }
    let problem = format_args!("must be 1 to {MAX_NAME_BYTES} of a-z, 0-9, `-`, `_`, `.` and `@`");
    Err(out_of_bounds("name", (1, MAX_NAME_BYTES), problem))
}

/// Scopes as they are stored.
pub fn parse_scopes(scopes: &[i32]) -> Result<i64, Status> {
    if scopes.is_empty() {
        return Err(invalid_field("scopes", "must have at least one"));
    }
    (scopes.iter()).try_fold(0, |bits, &number| match Scope::try_from(number) {
        Ok(Scope::Unspecified) | Err(_) => Err(invalid_field(
            "scopes",
            format_args!("{number} is not a scope"),
        )),
        Ok(_) => Ok(bits | 1 << number),
    })
}

/// The key that has this hash, unless it is revoked.
pub async fn look_up(db: &Database, hash: Vec<u8>) -> Result<Option<Key>> {
    let select = select_where!("hash = $1 AND revoked_at IS NULL").bind(hash);
    Ok(select.fetch_optional(db.pool()).await?.map(key))
}

pub async fn require_live(db: &Database, name: &str) -> Result<()> {
    let select = select_where!("name = $1 AND revoked_at IS NULL").bind(name);
    let found: Option<Row> = select.fetch_optional(db.pool()).await?;
    found.map(drop).ok_or(Error::KeyRevoked)
}

pub async fn list(db: &Database, after: &str, limit: usize) -> Result<Vec<Key>> {
    let select = select_where!("name > $1 ORDER BY name LIMIT $2").bind(after);
    let rows = select.bind(limit as i64).fetch_all(db.pool()).await?;
    Ok(rows.into_iter().map(key).collect())
}

impl Admin {
    /// Makes the key that the action's subject names, and gives it with its secret.
    pub async fn create_key(&self, action: &Action, scopes: i64) -> Result<(Key, String)> {
        let mut tx = self.db.write().await?;
        let recorded = log::record(&mut tx, action, None).await?;
        let secret = self.identity.key_secret(action, recorded.at);
        let hash = key_hash(&secret);
        if !recorded.repeat {
            let insert = sqlx::query(
                "INSERT INTO named_keys VALUES ($1, $2, $3, $4, NULL) ON CONFLICT (name) DO NOTHING",
            );
            let insert = insert.bind(&action.subject).bind(&hash).bind(scopes);
            let inserted = insert.bind(clock::to_sql(recorded.at)).execute(&mut *tx);
            if inserted.await?.rows_affected() == 0 {
                return Err(Error::KeyNameTaken);
            }
        }
        let select = select_where!("hash = $1 AND scopes = $2").bind(&hash);
        let made = select.bind(scopes).fetch_optional(&mut *tx).await?;
        let made = made.filter(|_| clock::now() < recorded.at + RETRY_WINDOW);
        tx.commit().await?;
        Ok((key(made.ok_or(Error::RequestIdReused)?), secret))
    }

    /// Revokes the key that the action's subject names.
    pub async fn revoke_key(&self, action: &Action) -> Result<Key> {
        let mut tx = self.db.write().await?;
        let recorded = log::record(&mut tx, action, None).await?;
        let revoked = sqlx::query_as(
            "UPDATE named_keys SET revoked_at = COALESCE(revoked_at, $1) WHERE name = $2
             RETURNING name, scopes, created_at, revoked_at",
        )
        .bind(clock::to_sql(recorded.at))
        .bind(&action.subject)
        .fetch_optional(&mut *tx)
        .await?;
        let revoked = key(revoked.ok_or(Error::KeyNotFound)?);
        tx.commit().await?;
        Ok(revoked)
    }
}
