//! Argon2id, kept off the async threads and within bounds.

use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use croupier_game::PlayerId;
use croupier_server::{error, random};
use sqlx::AnyConnection;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

pub const MIN_CHARS: usize = 8;
pub const MAX_CHARS: usize = 256;
/// Hashes running or waiting; past this, calls are shed.
const MAX_QUEUED: usize = 128;

/// A password in normal form KC, so that it matches from any keyboard. It has no `Debug`.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    /// A password that someone wants to set.
    pub fn chosen(text: &str) -> Result<Self> {
        let password = Self::offered(text);
        let allowed = (MIN_CHARS..=MAX_CHARS).contains(&password.0.chars().count());
        allowed.then_some(password).ok_or(Error::PasswordInvalid)
    }

    /// A password to check. One that is too long is cut to a length that still matches none.
    pub fn offered(text: &str) -> Self {
        Self(text.nfkc().take(MAX_CHARS + 1).collect())
    }
}

pub struct Hasher {
    queued: Semaphore,
    running: Arc<Semaphore>,
}

impl Default for Hasher {
    /// Uses at most half the cores, so that a rush of log-ins leaves room for play.
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            queued: Semaphore::new(MAX_QUEUED),
            running: Arc::new(Semaphore::new(cores.div_ceil(2))),
        }
    }
}

impl Hasher {
    /// The PHC string of `password`, with a new salt.
    pub async fn hash(&self, password: &Password) -> Result<String> {
        let password = password.clone();
        self.run(move || {
            let hash = Argon2::default()
                .hash_password_with_salt(password.0.as_bytes(), &random::bytes::<16>());
            hash.map(|hash| hash.to_string())
        })
        .await?
        .map_err(|cause| Error::Internal(format!("cannot hash a password: {cause}")))
    }

    /// Whether `password` has this hash. With no hash it takes as long, and is false.
    pub async fn verify(&self, password: &Password, hash: Option<&str>) -> Result<bool> {
        let Some(hash) = hash.map(str::to_owned) else {
            return self.hash(password).await.map(|_| false);
        };
        let password = password.clone();
        self.run(move || {
            Argon2::default()
                .verify_password(password.0.as_bytes(), hash.as_str())
                .is_ok()
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let _queued = self.queued.try_acquire().map_err(|_| error::overloaded())?;
        let running = Arc::clone(&self.running).acquire_owned().await;
        let work = move || {
            // The thread keeps the permit, as it goes on even if the caller hangs up.
            let _running = running;
            work()
        };
        tokio::task::spawn_blocking(work)
            .await
            .map_err(|cause| Error::Internal(cause.to_string()))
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
