//! Finished hands, in SQL.

use croupier_game::PlayerId;
use croupier_holdem::table::{HandId, HandRecord};
use croupier_rooms::{RoomId, WorkError};
use croupier_server::sql::{self, Database, MigrateError, batch};
use croupier_server::{Reason, clock, error, retention};
use sqlx::{query, query_as, query_scalar};
use tonic::Status;

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_archive.sql"),
    include_str!("../migrations/0002_operations.sql"),
];
/// A `HandRecord` as MessagePack with named fields.
const FORMAT: i64 = 1;

/// Only the simulation has no database.
pub(crate) struct Archive(Option<Database>);

pub(crate) struct Archived {
    pub table_id: String,
    pub record: HandRecord,
}

/// Where a hand sorts in a player's history: its start time, then its id.
pub(crate) type Place = (i64, String);

type Row = (String, i64, Vec<u8>);

impl Archived {
    pub fn place(&self) -> Place {
        (
            clock::to_sql(self.record.started_at),
            self.record.id().to_string(),
        )
    }

    fn decode((table_id, format, bytes): Row) -> Result<Self, Status> {
        if format > FORMAT {
            let message = "a later release archived this hand; try again";
            return Err(error::status(Reason::NewerFormat, message));
        }
        let record = rmp_serde::from_slice(&bytes)
            .map_err(|_| error::internal("an archived hand is damaged"))?;
        Ok(Self { table_id, record })
    }
}

impl Archive {
    pub async fn open(database: Database) -> Result<Self, MigrateError> {
        database.migrate("tables", MIGRATIONS).await?;
        Ok(Self(Some(database)))
    }

    #[cfg(test)]
    pub fn discarding() -> Self {
        Self(None)
    }

    pub fn database(&self) -> Result<&Database, Status> {
        self.0
            .as_ref()
            .ok_or_else(|| error::internal("no hands are kept"))
    }

    /// Safe to repeat, and in any order: a hand is replaced only by a later revision.
    pub async fn store(&self, table: &RoomId, hands: &[HandRecord]) -> Result<(), WorkError> {
        let (Some(database), [_, ..]) = (&self.0, hands) else {
            return Ok(());
        };
        let (mut transaction, mut places) = (database.write().await?, Vec::new());
        for hand in hands {
            let id = hand.id().to_string();
            query(
                "INSERT INTO hands (id, table_id, revision, format, record, started_at)
                 VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT (id) DO UPDATE SET revision = $3, format = $4, record = $5
                 WHERE hands.revision < $3",
            )
            .bind(&id)
            .bind(table.as_str())
            .bind(i64::try_from(hand.revision())?)
            .bind(FORMAT)
            .bind(rmp_serde::to_vec_named(hand)?)
            .bind(clock::to_sql(hand.started_at))
            .execute(&mut *transaction)
            .await?;
            let people = hand.players.iter().filter(|dealt| !dealt.player.is_bot());
            places.extend(people.map(|dealt| {
                (
                    dealt.player.to_i64(),
                    clock::to_sql(hand.started_at),
                    id.clone(),
                )
            }));
        }
        let columns = "player_id BIGINT, started_at BIGINT, hand_id TEXT";
        let sql = "INSERT INTO hand_players (player_id, started_at, hand_id)
                   SELECT * FROM {rows} WHERE TRUE ON CONFLICT DO NOTHING";
        batch::execute(&mut transaction, columns, &places, sql).await?;
        Ok(transaction.commit().await?)
    }

    /// Deletes a batch of the hands that began before `cutoff`, and says how many.
    pub async fn prune(&self, cutoff: i64) -> Result<u64, WorkError> {
        let mut transaction = self.database()?.write().await?;
        // The batch ends at a time, so that both statements mean the same hands.
        let last: Option<i64> = query_scalar(
            "SELECT MAX(started_at) FROM (
                 SELECT started_at FROM hands WHERE started_at < $1 ORDER BY started_at LIMIT $2) AS batch",
        )
        .bind(cutoff)
        .bind(retention::BATCH)
        .fetch_one(&mut *transaction)
        .await?;
        let Some(last) = last else { return Ok(0) };
        let mut deleted = 0;
        for statement in [
            "DELETE FROM hand_players WHERE hand_id IN (SELECT id FROM hands WHERE started_at <= $1)",
            "DELETE FROM hands WHERE started_at <= $1",
        ] {
            deleted = query(statement)
                .bind(last)
                .execute(&mut *transaction)
                .await?
                .rows_affected();
        }
        transaction.commit().await?;
        Ok(deleted)
    }

    pub async fn get(&self, id: HandId) -> Result<Option<Archived>, Status> {
        let row = query_as("SELECT table_id, format, record FROM hands WHERE id = $1")
            .bind(id.to_string())
            .fetch_optional(self.database()?.pool())
            .await;
        row.map_err(|failure| sql::status(&failure))?
            .map(Archived::decode)
            .transpose()
    }

    /// Up to `limit` of a player's hands from before `place`, newest first.
    pub async fn of_player(
        &self,
        player: PlayerId,
        place: Option<Place>,
        limit: usize,
    ) -> Result<Vec<Archived>, Status> {
        let (started_at, hand_id) = place.unwrap_or((i64::MAX, String::new()));
        let rows = query_as(
            "SELECT table_id, format, record FROM hand_players JOIN hands ON id = hand_id
             WHERE player_id = $1 AND (hand_players.started_at, hand_id) < ($2, $3)
             ORDER BY hand_players.started_at DESC, hand_id DESC LIMIT $4",
        )
        .bind(player.to_i64())
        .bind(started_at)
        .bind(hand_id.replace('\0', ""))
        .bind(limit as i64)
        .fetch_all(self.database()?.pool())
        .await;
        let rows = rows.map_err(|failure| sql::status(&failure))?;
        rows.into_iter().map(Archived::decode).collect()
    }
}
