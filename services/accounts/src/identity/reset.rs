//! One-time codes with which a player sets a new password.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::Transaction;
use sqlx::AnyConnection;

use super::password::{self, Password};
use super::{Identity, SignedIn, players, sessions};
use crate::error::{Error, Result};

const CODE_TTL: Duration = Duration::from_hours(1);

impl Identity {
    /// The code that an admin action issues, of 96 bits in groups of four digits, and its expiry.
    pub fn reset_code(
        &self,
        action_id: &str,
        player: PlayerId,
        issued_at: Timestamp,
    ) -> (String, Timestamp) {
        let tag = self.tag(&[
            "reset code",
            action_id,
            &player.to_string(),
            &issued_at.as_millis().to_string(),
        ]);
        let groups: Vec<_> = (0..24)
            .step_by(4)
            .map(|start| &tag[start..start + 4])
            .collect();
        (groups.join("-").to_uppercase(), issued_at + CODE_TTL)
    }

    pub async fn store_reset_code(
        &self,
        tx: &mut Transaction,
        player: PlayerId,
        code: &str,
        expires_at: Timestamp,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO password_resets VALUES ($1, $2, $3)
             ON CONFLICT (player_id) DO UPDATE SET code_hash = excluded.code_hash, expires_at = excluded.expires_at",
        )
        .bind(player.to_i64())
        .bind(self.code_hash(code))
        .bind(clock::to_sql(expires_at))
        .execute(&mut **tx)
        .await?;
        Ok(())
    }

    pub async fn reset_password(
        &self,
        code: &str,
        password: &Password,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        let code_hash = self.code_hash(code);
        let request_key = self.request_key(request_id, &code_hash);
        let player = holder(&mut *self.db.pool().acquire().await?, &code_hash).await?;
        if let Some(player) = player {
            let hash = self.hasher.hash(password).await?;
            let mut tx = self.db.write().await?;
            let account = players::lock(&mut tx, player).await?.active()?;
            if holder(&mut tx, &code_hash).await? == Some(player) {
                password::store(&mut tx, player, &hash).await?;
                let revoked = sessions::end(&mut tx, player, |_, _| true).await?;
                let signed_in = self.insert_session(tx, &account, request_key).await?;
                self.verifier.revoke(revoked);
                return Ok(signed_in);
            }
        }
        let opened = sessions::opened_by(
            &mut *self.db.pool().acquire().await?,
            request_key.as_deref(),
        )
        .await?;
        let session = opened
            .filter(sessions::Stored::awaits_retry)
            .ok_or(Error::ResetCodeInvalid)?;
        let (tx, account) = self
            .lock_with_password(session.player, password)
            .await?
            .ok_or(Error::ResetCodeInvalid)?;
        self.issue(tx, &account, &session).await
    }

    fn code_hash(&self, code: &str) -> String {
        let digits: String = code.chars().filter(char::is_ascii_alphanumeric).collect();
        self.tag(&["reset code hash", &digits.to_ascii_uppercase()])
    }
}

async fn holder(connection: &mut AnyConnection, code_hash: &str) -> Result<Option<PlayerId>> {
    let player = sqlx::query_scalar(
        "SELECT player_id FROM password_resets WHERE code_hash = $1 AND expires_at > $2",
    )
    .bind(code_hash)
    .bind(clock::to_sql(clock::now()))
    .fetch_optional(connection)
    .await?;
    Ok(player.map(PlayerId::from_i64))
}
