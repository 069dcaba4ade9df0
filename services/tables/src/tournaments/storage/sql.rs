//! Tournaments in the service's database.

use croupier_game::{PlayerId, Timestamp};
use croupier_holdem::table::HandRecord;
use croupier_rooms::RoomId;
use croupier_server::clock;
use croupier_server::sql::{Database, MigrateError, Transaction, batch};
use sqlx::{AssertSqlSafe, Row, query, query_as, query_scalar};
use tonic::Status;

use super::sql_rows::{self as rows, HEAD_COLUMNS, HeadRow, failed};
use super::{Found, List, Lock, Lookup, Position, Storage};
use crate::archive::hand_archive;
use crate::tournaments::error::archive_failed;
use crate::tournaments::{Head, Payment, Update};

const MIGRATIONS: &[&str] = &[include_str!("../../../migrations/0001_tournaments.sql")];

/// [`Storage`] on PostgreSQL or SQLite.
pub struct SqlStorage(Database);

impl SqlStorage {
    /// Makes the SQL tables if they are not there.
    pub async fn open(database: Database) -> Result<Self, MigrateError> {
        database.migrate("tournaments", MIGRATIONS).await?;
        Ok(Self(database))
    }

    /// For reading a database that the service has already opened.
    pub fn as_it_is(database: Database) -> Self {
        Self(database)
    }

    async fn ids(&self, sql: &'static str, parameter: i64) -> Result<Vec<RoomId>, Status> {
        let found = query_scalar(sql).bind(parameter).fetch_all(self.0.pool());
        found
            .await
            .map_err(failed)?
            .into_iter()
            .map(rows::id)
            .collect()
    }

    async fn execute(
        &self,
        statement: sqlx::query::Query<'_, sqlx::Any, sqlx::any::AnyArguments>,
    ) -> Result<(), Status> {
        let mut transaction = self.0.write().await.map_err(failed)?;
        statement.execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed)
    }
}

struct Locked(Transaction, Database);

#[tonic::async_trait]
impl Lock for Locked {
    async fn commit(
        self: Box<Self>,
        head: &Head,
        update: &Update,
        hands: &[(RoomId, HandRecord)],
        next: Option<Head>,
    ) -> Result<(), Status> {
        let Self(mut transaction, database) = *self;
        rows::write(&mut transaction, head, update).await?;
        let hands: Vec<_> = hands.iter().map(|(table, hand)| (table, hand)).collect();
        let archive = hand_archive(database);
        (archive.store_in(&mut transaction, &hands, false).await).map_err(archive_failed)?;
        if let Some(next) = next {
            rows::insert(&mut transaction, &next, None).await?;
        }
        transaction.commit().await.map_err(failed)
    }
}

#[tonic::async_trait]
impl Storage for SqlStorage {
    async fn create(&self, head: &Head, origin: Option<&str>) -> Result<bool, Status> {
        let mut transaction = self.0.write().await.map_err(failed)?;
        let is_new = rows::insert(&mut transaction, head, origin).await?;
        transaction.commit().await.map_err(failed)?;
        Ok(is_new)
    }

    async fn find(&self, lookup: Lookup<'_>) -> Result<Option<RoomId>, Status> {
        let (sql, value) = match lookup {
            Lookup::Origin(it) => ("SELECT id FROM tournaments WHERE origin = $1", it),
            Lookup::InviteCode(it) => ("SELECT id FROM tournaments WHERE invite_code = $1", it),
        };
        let found = query_scalar(sql).bind(value).fetch_optional(self.0.pool());
        found.await.map_err(failed)?.map(rows::id).transpose()
    }

    async fn read(&self, id: &RoomId, known: Option<u64>) -> Result<Option<Found>, Status> {
        let version = query_scalar("SELECT version FROM tournaments WHERE id = $1");
        let version = version.bind(id.as_str()).fetch_optional(self.0.pool());
        match version.await.map_err(failed)?.map(i64::cast_unsigned) {
            None => return Ok(None),
            version if version == known => return Ok(Some(Found::Same)),
            Some(_) => {}
        }
        let mut transaction = self.0.snapshot().await.map_err(failed)?;
        let sql = "SELECT format, status FROM tournaments WHERE id = $1";
        rows::read(&mut transaction, AssertSqlSafe(sql.to_owned()), id, known).await
    }

    async fn lock(
        &self,
        id: &RoomId,
        known: Option<u64>,
    ) -> Result<Option<(Found, Box<dyn Lock>)>, Status> {
        let mut transaction = self.0.write().await.map_err(failed)?;
        let sql = "SELECT format, status FROM tournaments WHERE id = $1 {lock}";
        let sql = batch::with_lock(self.0.dialect(), sql);
        let found = rows::read(&mut transaction, sql, id, known).await?;
        let lock = Box::new(Locked(transaction, self.0.clone()));
        Ok(found.map(|found| (found, lock as _)))
    }

    async fn list(
        &self,
        list: List,
        after: Option<Position>,
        limit: usize,
    ) -> Result<Vec<(Position, Head)>, Status> {
        let (key, filter, parameter) = match list {
            List::Lobby { ended } => (
                "sort_key",
                "ended = $4 AND invite_code IS NULL",
                ended.into(),
            ),
            List::All { ended: true } => ("sort_key", "ended = $4 AND wake_at IS NULL", 1),
            List::All { ended: false } => ("sort_key", "(ended = $4 OR wake_at IS NOT NULL)", 0),
            List::OpenInSeries => ("sort_key", "ended = $4 AND open_series IS NOT NULL", 0),
            List::HostedBy(host) => ("sort_key", "ended = 0 AND host_id = $4", host.to_i64()),
            List::Of { player, .. } => {
                let own = "id IN (SELECT id FROM tournaments WHERE host_id = $4 UNION
                    SELECT tournament_id FROM tournament_payments WHERE player_id = $4 AND entered = 1)";
                ("-created_at", own, player.to_i64())
            }
        };
        let live = match list {
            List::Of {
                live_only: true, ..
            } => "AND ended = 0",
            _ => "",
        };
        let (number, id) = after.unwrap_or((i64::MIN, String::new()));
        let found = query_as(AssertSqlSafe(format!(
            "SELECT {HEAD_COLUMNS} FROM tournaments WHERE {filter} {live} AND ({key}, id) > ($1, $2)
             ORDER BY {key}, id LIMIT $3"
        )))
        .bind(number)
        .bind(id.replace('\0', ""))
        .bind(limit as i64)
        .bind(parameter)
        .fetch_all(self.0.pool())
        .await;
        let place = |row: HeadRow| {
            let head = rows::head(row)?;
            let number = match list {
                List::Of { .. } => -clock::to_sql(head.created_at),
                _ => head.sort_key(),
            };
            Ok(((number, head.id.to_string()), head))
        };
        found.map_err(failed)?.into_iter().map(place).collect()
    }

    async fn due(&self, time: Option<Timestamp>) -> Result<Vec<RoomId>, Status> {
        let sql = match time {
            Some(_) => "SELECT id FROM tournaments WHERE wake_at <= $1 ORDER BY wake_at",
            None => "SELECT id FROM tournaments WHERE ended = $1",
        };
        self.ids(sql, time.map_or(0, clock::to_sql)).await
    }

    async fn open_for(&self, player: PlayerId) -> Result<Vec<RoomId>, Status> {
        let sql = "SELECT DISTINCT tournament_id FROM tournament_payments WHERE player_id = $1 AND closed = 0";
        self.ids(sql, player.to_i64()).await
    }

    async fn payments_of(
        &self,
        player: PlayerId,
        tournaments: &[RoomId],
    ) -> Result<Vec<(RoomId, Payment)>, Status> {
        let ids: Vec<_> = tournaments.iter().map(|id| [id.as_str()]).collect();
        let sql = "SELECT tournament_id, state, name FROM tournament_payments
                   WHERE player_id = $2 AND closed IN (0, 1) AND entered = 1
                   AND tournament_id IN (SELECT id FROM {rows})";
        let found = batch::query(self.0.dialect(), "id TEXT", &ids, sql).bind(player.to_i64());
        let read = |row: sqlx::any::AnyRow| {
            let text = |index: usize| row.try_get::<String, _>(index).map_err(failed);
            Ok((rows::id(text(0)?)?, rows::payment((text(1)?, text(2)?))?))
        };
        let found = found.fetch_all(self.0.pool()).await.map_err(failed)?;
        found.into_iter().map(read).collect()
    }

    async fn rename(&self, player: PlayerId, name: &str) -> Result<(), Status> {
        let sql = "UPDATE tournament_payments SET name = $2 WHERE player_id = $1 AND closed = 1 AND name <> $2";
        self.execute(query(sql).bind(player.to_i64()).bind(name))
            .await
    }

    async fn prune(&self, cutoff: Timestamp) -> Result<(), Status> {
        let sql = "DELETE FROM tournaments WHERE ended = 2 AND sort_key > $1";
        self.execute(query(sql).bind(-clock::to_sql(cutoff))).await
    }
}
