//! What a host keeps in SQL, where it outlasts the rooms.

use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::{RoomId, WorkError};
use croupier_server::sql::{self, Database, MigrateError};
use croupier_server::{clock, error};
use croupier_table::RoundRecord;
use sqlx::{query, query_scalar};
use tonic::Status;

use crate::archive::Archive;

const MIGRATIONS: &[&str] = &[include_str!("../migrations/0001_table_host.sql")];
/// As long as a room remembers a request.
const PIN_LIFETIME: Duration = Duration::from_secs(600);
/// Outlasts two missed renewals.
const VERSION_LEASE: Duration = Duration::from_secs(30);
const VERSION_RETENTION: Duration = Duration::from_hours(90 * 24);

/// One replica's version of the house tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HouseVersion {
    /// Tells it from other versions.
    pub digest: String,
    /// When its file was written. This counts only the first time that any replica has it.
    pub written_at: Timestamp,
    /// The digest of the version that the replica saw it replace, which it must then outrank.
    pub replaces: Option<String>,
}

/// How a version of the house tables stands among the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rank {
    /// No replica has ever had a newer one.
    Newest,
    /// No replica holds a newer one now. This is the digest of the newest that one did.
    Successor(String),
    /// A replica holds a newer one.
    Outranked,
}

/// What a host keeps outside its rooms. Services use [`SqlStorage`], and the simulation a stand-in.
#[tonic::async_trait]
pub trait Storage<Record>: Send + Sync {
    /// Archives rounds. It is safe to repeat in any order: only a later revision replaces a record.
    /// With `is_restricted`, it writes only what the first release can read.
    async fn archive(
        &self,
        rounds: &[(&RoomId, &Record)],
        is_restricted: bool,
    ) -> Result<(), WorkError>;

    /// The table that a player's request id is pinned to, if any.
    async fn pinned(&self, key: (PlayerId, &str), now: Timestamp)
    -> Result<Option<RoomId>, Status>;

    /// Pins a request id to `table`, unless it is pinned to another table than `refused`. Gives the
    /// table that it is then pinned to.
    async fn pin(
        &self,
        key: (PlayerId, &str),
        table: &RoomId,
        refused: Option<&RoomId>,
        now: Timestamp,
    ) -> Result<RoomId, Status>;

    /// Says that a replica still holds `version`, and gives its rank.
    async fn hold(&self, version: &HouseVersion, now: Timestamp) -> Result<Rank, WorkError>;
}

/// [`Storage`] in a service's database.
pub struct SqlStorage<Record> {
    game: &'static str,
    database: Database,
    archive: Archive<Record>,
}

impl<Record: RoundRecord> SqlStorage<Record> {
    /// Migrates the tables that all games share, beside the game's `archive`.
    pub async fn open(game: &'static str, archive: Archive<Record>) -> Result<Self, MigrateError> {
        let database = archive.database().clone();
        database.migrate("table-host", MIGRATIONS).await?;
        Ok(Self {
            game,
            database,
            archive,
        })
    }
}

fn room_id(stored: String) -> Result<RoomId, Status> {
    stored.parse().map_err(error::internal)
}

#[tonic::async_trait]
impl<Record: RoundRecord> Storage<Record> for SqlStorage<Record> {
    async fn archive(
        &self,
        rounds: &[(&RoomId, &Record)],
        is_restricted: bool,
    ) -> Result<(), WorkError> {
        self.archive.store(rounds, is_restricted).await
    }

    async fn pinned(
        &self,
        (player, request_id): (PlayerId, &str),
        now: Timestamp,
    ) -> Result<Option<RoomId>, Status> {
        let found = query_scalar(
            "SELECT table_id FROM quick_joins
             WHERE game = $1 AND player_id = $2 AND request_id = $3 AND expires_at > $4",
        )
        .bind(self.game)
        .bind(player.to_i64())
        .bind(hex::encode(request_id))
        .bind(clock::to_sql(now))
        .fetch_optional(self.database.pool())
        .await;
        let found = found.map_err(|failure| sql::status(&failure))?;
        found.map(room_id).transpose()
    }

    async fn pin(
        &self,
        (player, request_id): (PlayerId, &str),
        table: &RoomId,
        refused: Option<&RoomId>,
        now: Timestamp,
    ) -> Result<RoomId, Status> {
        let write = async {
            let mut transaction = self.database.write().await?;
            let pinned = query_scalar(
                "INSERT INTO quick_joins VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT (game, player_id, request_id) DO UPDATE SET expires_at = $5, table_id =
                     CASE WHEN quick_joins.table_id = $6 OR quick_joins.expires_at <= $7 THEN $4
                     ELSE quick_joins.table_id END
                 RETURNING table_id",
            )
            .bind(self.game)
            .bind(player.to_i64())
            .bind(hex::encode(request_id))
            .bind(table.as_str())
            .bind(clock::to_sql(now + PIN_LIFETIME))
            .bind(refused.map_or("", RoomId::as_str))
            .bind(clock::to_sql(now))
            .fetch_one(&mut *transaction)
            .await?;
            transaction.commit().await.map(|()| pinned)
        };
        room_id(write.await.map_err(|failure| sql::status(&failure))?)
    }

    async fn hold(&self, version: &HouseVersion, now: Timestamp) -> Result<Rank, WorkError> {
        let mut transaction = self.database.write().await?;
        query(
            "INSERT INTO house_versions VALUES ($1, $2, $3, $4)
             ON CONFLICT (game, digest) DO UPDATE SET held_until = $4",
        )
        .bind(self.game)
        .bind(&version.digest)
        .bind(clock::to_sql(version.written_at.min(now)))
        .bind(clock::to_sql(now + VERSION_LEASE))
        .execute(&mut *transaction)
        .await?;
        if let Some(replaced) = &version.replaces {
            query(
                "UPDATE house_versions SET written_at = before.written_at + 1
                 FROM (SELECT written_at FROM house_versions WHERE game = $1 AND digest = $3) AS before
                 WHERE game = $1 AND digest = $2 AND house_versions.written_at <= before.written_at",
            )
            .bind(self.game)
            .bind(&version.digest)
            .bind(replaced)
            .execute(&mut *transaction)
            .await?;
        }
        let newest_held_after = |time: i64| {
            query_scalar(
                "SELECT digest FROM house_versions WHERE game = $1 AND held_until > $2
                 ORDER BY written_at DESC, digest LIMIT 1",
            )
            .bind(self.game)
            .bind(time)
        };
        let held = newest_held_after(clock::to_sql(now));
        let held: String = held.fetch_one(&mut *transaction).await?;
        let rank = match newest_held_after(0).fetch_one(&mut *transaction).await? {
            _ if held != version.digest => Rank::Outranked,
            ever if ever == held => Rank::Newest,
            ever => Rank::Successor(ever),
        };
        // Every replica comes here every few seconds, which is all the pruning that these need.
        for (statement, cutoff) in [
            ("DELETE FROM quick_joins WHERE expires_at < $1", now),
            (
                "DELETE FROM house_versions WHERE held_until < $1",
                now - VERSION_RETENTION,
            ),
        ] {
            let prune = query(statement).bind(clock::to_sql(cutoff));
            prune.execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(rank)
    }
}
