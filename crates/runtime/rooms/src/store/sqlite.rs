//! The embedded store: one SQLite file, used by one process.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use async_trait::async_trait;
use bytes::Bytes;
use croupier_game::Timestamp;
use futures::stream::BoxStream;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{Connection, SqliteConnection, query, query_as, query_scalar};
use tokio::sync::Mutex;

use super::listeners::Listeners;
use super::{Commit, LOG_LENGTH, Listings, Store, StoreError, Stored, Topic};
use crate::{RoomId, Version};

const SCHEMA_VERSION: i64 = 1;

/// Rooms in SQLite, with pub/sub inside the process.
pub struct SqliteStore {
    connection: Mutex<SqliteConnection>,
    listeners: Arc<Listeners>,
    /// Raised, under the connection's lock, before each change of the directory.
    directory_changes: AtomicU64,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self(error.into())
    }
}

fn signed(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn parse_version(text: &str) -> Result<Version, StoreError> {
    text.parse()
        .map_err(|_| StoreError("a stored version is damaged".into()))
}

async fn head(
    connection: &mut SqliteConnection,
    id: &RoomId,
) -> Result<Option<Version>, StoreError> {
    let select = query_scalar::<_, String>("SELECT version FROM rooms WHERE id = $1");
    let text = select.bind(id.as_str()).fetch_optional(connection).await?;
    text.as_deref().map(parse_version).transpose()
}

impl SqliteStore {
    /// Opens the file, creating it if need be.
    pub async fn open(path: &Path) -> Result<Self, StoreError> {
        // A commit that a power cut undid could deal cards that were already seen.
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full);
        Self::connect(&options).await
    }

    /// Opens a file that another process may be writing. Every write fails.
    pub async fn open_read_only(path: &Path) -> Result<Self, StoreError> {
        Self::connect(&SqliteConnectOptions::new().filename(path).read_only(true)).await
    }

    /// A store that ends with the process.
    pub async fn in_memory() -> Result<Self, StoreError> {
        Self::connect(&SqliteConnectOptions::new().in_memory(true)).await
    }

    async fn connect(options: &SqliteConnectOptions) -> Result<Self, StoreError> {
        let mut connection = SqliteConnection::connect_with(options).await?;
        let found: i64 = query_scalar("PRAGMA user_version")
            .fetch_one(&mut connection)
            .await?;
        if found > SCHEMA_VERSION {
            let cause = format!("its schema {found} is from a later release");
            return Err(StoreError(cause.into()));
        }
        if found == 0 {
            let mut transaction = connection.begin().await?;
            sqlx::raw_sql(include_str!("schema.sql"))
                .execute(&mut *transaction)
                .await?;
            transaction.commit().await?;
        }
        Ok(Self {
            connection: Mutex::new(connection),
            listeners: Arc::default(),
            directory_changes: AtomicU64::default(),
        })
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn head(&self, id: &RoomId) -> Result<Option<Version>, StoreError> {
        head(&mut *self.connection.lock().await, id).await
    }

    async fn load(&self, id: &RoomId) -> Result<Option<Stored>, StoreError> {
        let row: Option<(String, Vec<u8>)> =
            query_as("SELECT version, state FROM rooms WHERE id = $1")
                .bind(id.as_str())
                .fetch_optional(&mut *self.connection.lock().await)
                .await?;
        let Some((version, state)) = row else {
            return Ok(None);
        };
        Ok(Some(Stored {
            version: parse_version(&version)?,
            state: state.into(),
            interrupted: false,
        }))
    }

    async fn commit(&self, id: &RoomId, commit: &Commit) -> Result<bool, StoreError> {
        let mut connection = self.connection.lock().await;
        let mut transaction = connection.begin().await?;
        let row: Option<(String, Vec<u8>)> =
            query_as("SELECT version, listing FROM rooms WHERE id = $1")
                .bind(id.as_str())
                .fetch_optional(&mut *transaction)
                .await?;
        let (found, listing) = row.unzip();
        let found = found.as_deref().map(parse_version).transpose()?;
        if found != commit.expected {
            return Ok(found == Some(commit.version));
        }
        if listing.as_ref() != Some(&commit.listing) {
            self.directory_changes.fetch_add(1, Ordering::Relaxed);
        }
        query(
            "INSERT INTO rooms (id, version, wake_at, listing, state) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (id) DO UPDATE SET version = $2, wake_at = $3, listing = $4, state = $5;
             INSERT INTO room_log (room_id, sequence, record) VALUES ($1, $6, $7);
             DELETE FROM room_log WHERE room_id = $1 AND sequence <= $6 - $8",
        )
        .bind(id.as_str())
        .bind(commit.version.to_string())
        .bind(commit.wake_at.map(|at| signed(at.as_millis())))
        .bind(&commit.listing[..])
        .bind(&commit.state[..])
        .bind(signed(commit.version.sequence))
        .bind(&commit.record[..])
        .bind(signed(LOG_LENGTH))
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        // Still under the lock, so that commits are published in order.
        self.listeners
            .deliver(&Topic::Room(id.clone()).local_name(), &commit.record);
        Ok(true)
    }

    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Result<bool, StoreError> {
        let mut connection = self.connection.lock().await;
        if head(&mut connection, id).await? != expected {
            return Ok(false);
        }
        self.directory_changes.fetch_add(1, Ordering::Relaxed);
        let delete = query("DELETE FROM rooms WHERE id = $1").bind(id.as_str());
        delete.execute(&mut *connection).await?;
        self.listeners
            .deliver(&Topic::Room(id.clone()).local_name(), &Bytes::new());
        Ok(true)
    }

    async fn log(&self, id: &RoomId, from: u64) -> Result<Vec<Bytes>, StoreError> {
        let records: Vec<Vec<u8>> = query_scalar(
            "SELECT record FROM room_log WHERE room_id = $1 AND sequence >= $2 ORDER BY sequence",
        )
        .bind(id.as_str())
        .bind(signed(from))
        .fetch_all(&mut *self.connection.lock().await)
        .await?;
        Ok(records.into_iter().map(Bytes::from).collect())
    }

    async fn claim_due(
        &self,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<RoomId>, StoreError> {
        let ids: Vec<String> = query_scalar(
            "UPDATE rooms SET wake_at = $2
             WHERE id IN (SELECT id FROM rooms WHERE wake_at <= $1 ORDER BY wake_at LIMIT $3)
             RETURNING id",
        )
        .bind(signed(due.as_millis()))
        .bind(signed(until.as_millis()))
        .bind(signed(limit))
        .fetch_all(&mut *self.connection.lock().await)
        .await?;
        Ok(ids.iter().filter_map(|id| id.parse().ok()).collect())
    }

    async fn list(&self, after: &[u8], limit: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        let select =
            query_scalar("SELECT listing FROM rooms WHERE listing > $1 ORDER BY listing LIMIT $2");
        let select = select.bind(after).bind(signed(limit));
        Ok(select.fetch_all(&mut *self.connection.lock().await).await?)
    }

    async fn list_shard(
        &self,
        _shard: u32,
        prefix: &str,
        limit: usize,
        known: Option<u64>,
    ) -> Result<Option<Listings>, StoreError> {
        let connection = &mut *self.connection.lock().await;
        // This changes when another process writes.
        let data_version: i64 = query_scalar("PRAGMA data_version")
            .fetch_one(&mut *connection)
            .await?;
        let changes = self.directory_changes.load(Ordering::Relaxed);
        let revision = Some(changes.wrapping_add_signed(data_version));
        if revision == known {
            return Ok(None);
        }
        let entries = query_scalar(
            "SELECT listing FROM rooms WHERE listing > $1 AND ($2 IS NULL OR listing < $2)
             ORDER BY listing LIMIT $3",
        )
        .bind(prefix.as_bytes())
        .bind(super::prefix_end(prefix))
        .bind(signed(limit))
        .fetch_all(connection)
        .await?;
        Ok(Some(Listings { entries, revision }))
    }

    async fn publish(&self, topic: &Topic, message: Bytes) -> Result<(), StoreError> {
        self.listeners.deliver(&topic.local_name(), &message);
        Ok(())
    }

    async fn subscribe(&self, topic: &Topic) -> Result<BoxStream<'static, Bytes>, StoreError> {
        Ok(self.listeners.add(topic.local_name(), || ()))
    }
}
