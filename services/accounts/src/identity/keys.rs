//! Signing keys. A new one is published before it signs, and an old one stays published until its
//! last token has expired, so rotation refuses nobody.

use std::time::Duration;

use croupier_api::accounts::v1::VerifyingKey;
use croupier_game::Timestamp;
use croupier_server::auth::SigningKey;
use croupier_server::sql::{Database, Transaction};
use croupier_server::{Secret, clock, random};
use sqlx::AnyConnection;

use super::TOKEN_HORIZON;
use crate::error::{Error, Result};

/// How long others may cache the JWKS.
pub const JWKS_MAX_AGE: Duration = Duration::from_mins(1);
/// How long a key is published before it signs.
const LEAD_TIME: Duration = JWKS_MAX_AGE.saturating_mul(2);

pub struct Keys {
    secret: Secret,
    ttl: Duration,
}

impl Keys {
    pub fn new(secret: Secret, ttl: Duration) -> Self {
        Self { secret, ttl }
    }

    /// The newest key that is active, or the only one if a slow clock says that none is.
    pub async fn signer(&self, connection: &mut AnyConnection) -> Result<SigningKey> {
        let sql = "SELECT id FROM signing_keys ORDER BY CASE WHEN active_at <= $1 THEN -active_at ELSE active_at END LIMIT 1";
        let id: String = sqlx::query_scalar(sql)
            .bind(clock::to_sql(clock::now()))
            .fetch_one(connection)
            .await?;
        Ok(self.derive(&id))
    }

    /// Makes the first key, replaces one that is old, and drops those that no token names.
    pub async fn maintain(&self, db: &Database) -> Result<()> {
        let mut tx = db.write().await?;
        lock(&mut tx).await?;
        if published(&mut tx)
            .await?
            .iter()
            .any(|key| self.derive(&key.key_id).verifying_key() != *key)
        {
            return Err(Error::WrongSecret);
        }
        let now = clock::now();
        match newest(&mut tx).await? {
            None => self.insert(&mut tx, now).await?,
            Some((_, active_at)) if active_at + self.ttl <= now => {
                self.insert(&mut tx, now + LEAD_TIME).await?
            }
            Some(_) => {}
        }
        sqlx::query("DELETE FROM signing_keys WHERE active_at < (SELECT MAX(active_at) FROM signing_keys WHERE active_at < $1)")
            .bind(clock::to_sql(now - TOKEN_HORIZON))
            .execute(&mut *tx)
            .await?;
        Ok(tx.commit().await?)
    }

    pub async fn rotate(&self, tx: &mut Transaction, withdraw_old_keys: bool) -> Result<()> {
        lock(tx).await?;
        if withdraw_old_keys {
            sqlx::query("DELETE FROM signing_keys")
                .execute(&mut **tx)
                .await?;
            self.insert(tx, clock::now()).await
        } else {
            self.insert(tx, clock::now() + LEAD_TIME).await
        }
    }

    async fn insert(&self, tx: &mut Transaction, active_at: Timestamp) -> Result<()> {
        let key = self.derive(&random::id()).verifying_key();
        sqlx::query("INSERT INTO signing_keys VALUES ($1, $2, $3)")
            .bind(key.key_id)
            .bind(key.public_key)
            .bind(clock::to_sql(active_at))
            .execute(&mut **tx)
            .await?;
        Ok(())
    }

    fn derive(&self, id: &str) -> SigningKey {
        SigningKey::new(id, &self.secret.derive(&format!("signing key {id}")))
    }
}

async fn lock(tx: &mut Transaction) -> sqlx::Result<()> {
    sqlx::query("UPDATE access_head SET sequence = sequence")
        .execute(&mut **tx)
        .await
        .map(drop)
}

/// The id of the last key to become active, and when it does.
pub async fn newest(connection: &mut AnyConnection) -> sqlx::Result<Option<(String, Timestamp)>> {
    let row =
        sqlx::query_as("SELECT id, active_at FROM signing_keys ORDER BY active_at DESC LIMIT 1")
            .fetch_optional(connection)
            .await?;
    Ok(row.map(|(id, active_at)| (id, clock::from_sql(active_at))))
}

pub async fn published(connection: &mut AnyConnection) -> sqlx::Result<Vec<VerifyingKey>> {
    let rows = sqlx::query_as("SELECT id, public_key FROM signing_keys ORDER BY active_at")
        .fetch_all(connection)
        .await?;
    Ok(rows
        .into_iter()
        .map(|(key_id, public_key)| VerifyingKey { key_id, public_key })
        .collect())
}
