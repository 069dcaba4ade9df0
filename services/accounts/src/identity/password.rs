//! Passwords, and where their hashes are kept.

use croupier_game::PlayerId;
use croupier_server::fair::Claimant;
use sqlx::AnyConnection;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

pub const MIN_CHARS: usize = 8;
pub const MAX_CHARS: usize = 256;

/// A password in normal form KC, so that it matches from any keyboard. It has no `Debug`.
#[derive(Clone)]
pub struct Password {
    text: String,
    sender: Claimant,
}

impl Password {
    /// A password that someone wants to set.
    pub fn chosen(text: &str, sender: Claimant) -> Result<Self> {
        let password = Self::offered(text, sender);
        let allowed = (MIN_CHARS..=MAX_CHARS).contains(&password.text.chars().count());
        allowed.then_some(password).ok_or(Error::PasswordInvalid)
    }

    /// A password to check. One that is too long is cut to a length that still matches none.
    pub fn offered(text: &str, sender: Claimant) -> Self {
        let text = text.nfkc().take(MAX_CHARS + 1).collect();
        Self { text, sender }
    }

    /// Whose turn it takes to hash it.
    pub(super) fn sender(&self) -> Claimant {
        self.sender
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

pub async fn stored(
    connection: &mut AnyConnection,
    player: PlayerId,
) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar("SELECT hash FROM passwords WHERE player_id = $1")
        .bind(player.to_i64())
        .fetch_optional(connection)
        .await
}

/// Sets a password, and cancels any reset code.
pub async fn store(
    connection: &mut AnyConnection,
    player: PlayerId,
    hash: &str,
) -> sqlx::Result<()> {
    sqlx::query("INSERT INTO passwords VALUES ($1, $2) ON CONFLICT (player_id) DO UPDATE SET hash = excluded.hash")
        .bind(player.to_i64())
        .bind(hash)
        .execute(&mut *connection)
        .await?;
    sqlx::query("DELETE FROM password_resets WHERE player_id = $1")
        .bind(player.to_i64())
        .execute(connection)
        .await
        .map(drop)
}
