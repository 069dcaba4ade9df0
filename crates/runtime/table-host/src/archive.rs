//! Finished rounds, in SQL.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use croupier_game::PlayerId;
use croupier_rooms::{RoomId, WorkError};
use croupier_server::sql::{self, Database, MigrateError, Transaction, batch};
use croupier_server::{Reason, clock, error, paging, retention};
use croupier_table::{RoundId, RoundRecord};
use sqlx::{AssertSqlSafe, query, query_as, query_scalar};
use tonic::Status;

const MIGRATION: &str = include_str!("../migrations/0001_archive.sql");
/// The format of a record as MessagePack with named fields.
const PLAIN: i64 = 1;
/// The format of the same as an LZ4 block, after its length in four little-endian bytes.
const COMPRESSED: i64 = 2;

/// One game's finished rounds, and who played in each.
#[derive(Clone)]
pub struct Archive<Record> {
    database: Database,
    /// The names of the two SQL tables. They come from the program, and never from input.
    rounds: String,
    players: String,
    record: PhantomData<Record>,
}

/// A finished round.
pub struct Archived<Record> {
    /// Where it was played.
    pub table_id: String,
    /// All of it, secrets included.
    pub record: Record,
}

/// Where a round sorts in a player's history: its start time, then its id.
pub type Place = (i64, String);

type Row = (String, i64, Vec<u8>);

impl<Record: RoundRecord> Archived<Record> {
    /// Where it sorts.
    pub fn place(&self) -> Place {
        let started_at = clock::to_sql(self.record.started_at());
        (started_at, self.record.id().to_string())
    }

    fn decode((table_id, format, bytes): Row) -> Result<Self, Status> {
        if format > COMPRESSED {
            let message = "a later release archived this hand; try again";
            return Err(error::status(Reason::NewerFormat, message));
        }
        let bytes = match format {
            COMPRESSED => lz4_flex::block::decompress_size_prepended(&bytes).ok(),
            _ => Some(bytes),
        };
        let record = bytes.and_then(|bytes| rmp_serde::from_read(&mut &bytes[..]).ok());
        let record = record.ok_or_else(|| error::internal("an archived hand is damaged"))?;
        Ok(Self { table_id, record })
    }
}

impl<Record: RoundRecord> Archive<Record> {
    /// The archive of a game, which is made if it is not there.
    pub async fn open(database: Database, game: &'static str) -> Result<Self, MigrateError> {
        let names = [format!("{game}_rounds"), format!("{game}_round_players")];
        let archive = Self::in_tables(database, &names[0], &names[1]);
        let script = archive.sql(MIGRATION).0;
        archive.database.migrate(game, &[&script]).await?;
        Ok(archive)
    }

    /// The archive in two SQL tables that the service has made itself, with the same columns.
    pub fn in_tables(database: Database, rounds: &str, players: &str) -> Self {
        Self {
            database,
            rounds: rounds.to_owned(),
            players: players.to_owned(),
            record: PhantomData,
        }
    }

    pub(crate) fn database(&self) -> &Database {
        &self.database
    }

    fn sql(&self, template: &str) -> AssertSqlSafe<String> {
        AssertSqlSafe(
            (template.replace("{rounds}", &self.rounds)).replace("{players}", &self.players),
        )
    }

    pub(crate) async fn store(
        &self,
        rounds: &[(&RoomId, &Record)],
        is_restricted: bool,
    ) -> Result<(), WorkError> {
        if rounds.is_empty() {
            return Ok(());
        }
        let mut transaction = self.database.write().await?;
        (self.store_in(&mut transaction, rounds, is_restricted)).await?;
        Ok(transaction.commit().await?)
    }

    /// Archives rounds as part of a transaction on the same database. It is safe to repeat. With
    /// `is_restricted`, it writes only what the first release can read.
    pub async fn store_in(
        &self,
        transaction: &mut Transaction,
        rounds: &[(&RoomId, &Record)],
        is_restricted: bool,
    ) -> Result<(), WorkError> {
        if rounds.is_empty() {
            return Ok(());
        }
        // In order of id, so that two replicas with the same rounds cannot deadlock.
        let rounds: BTreeMap<_, _> = (rounds.iter())
            .map(|(table, record)| (record.id().to_string(), (table.as_str(), record)))
            .collect();
        let format = if is_restricted { PLAIN } else { COMPRESSED };
        let (mut rows, mut players, mut records) = (Vec::new(), Vec::new(), Vec::new());
        for (id, (table, record)) in &rounds {
            let mut bytes = rmp_serde::to_vec_named(record)?;
            if format == COMPRESSED {
                bytes = lz4_flex::block::compress_prepend_size(&bytes);
            }
            let (started_at, first) = (clock::to_sql(record.started_at()), records.len() + 1);
            rows.push((
                id,
                table,
                record.revision(),
                format,
                first,
                bytes.len(),
                started_at,
            ));
            records.extend(bytes);
            let people = record.players().into_iter().filter(|it| !it.is_bot());
            players.extend(people.map(|player| (player.to_i64(), started_at, id)));
        }

        // JSON has no bytes, so the records travel end to end in a second parameter.
        let columns = "id TEXT, table_id TEXT, revision BIGINT, format BIGINT, start INTEGER,
                       size INTEGER, started_at BIGINT";
        let insert = self.sql(
            "INSERT INTO {rounds} (id, table_id, revision, format, record, started_at)
             SELECT id, table_id, revision, format, substr($2, start, size), started_at FROM {rows} WHERE true
             ON CONFLICT (id) DO UPDATE
             SET revision = excluded.revision, format = excluded.format, record = excluded.record
             WHERE {rounds}.revision < excluded.revision",
        );
        let dialect = self.database.dialect();
        let insert = batch::query_built(dialect, columns, &rows, insert).bind(records);
        insert.execute(&mut **transaction).await?;
        let columns = "player_id BIGINT, started_at BIGINT, hand_id TEXT";
        let insert = self.sql(
            "INSERT INTO {players} (player_id, started_at, hand_id) SELECT * FROM {rows} WHERE true
             ON CONFLICT DO NOTHING",
        );
        let insert = batch::query_built(dialect, columns, &players, insert);
        insert.execute(&mut **transaction).await?;
        Ok(())
    }

    /// Deletes a batch of the rounds that began before `cutoff`, and says how many.
    pub async fn prune(&self, cutoff: i64) -> Result<u64, WorkError> {
        let mut transaction = self.database.write().await?;
        // The batch ends at a time, so that both statements mean the same rounds.
        let last: Option<i64> = query_scalar(self.sql(
            "SELECT MAX(started_at) FROM (
                 SELECT started_at FROM {rounds} WHERE started_at < $1 ORDER BY started_at LIMIT $2) AS batch",
        ))
        .bind(cutoff)
        .bind(retention::BATCH)
        .fetch_one(&mut *transaction)
        .await?;
        let Some(last) = last else { return Ok(0) };
        let mut deleted = 0;
        for statement in [
            "DELETE FROM {players} WHERE hand_id IN (SELECT id FROM {rounds} WHERE started_at <= $1)",
            "DELETE FROM {rounds} WHERE started_at <= $1",
        ] {
            let delete = query(self.sql(statement)).bind(last);
            deleted = delete.execute(&mut *transaction).await?.rows_affected();
        }
        transaction.commit().await?;
        Ok(deleted)
    }

    /// The round with this id, if it has been archived.
    pub async fn get(&self, id: RoundId) -> Result<Option<Archived<Record>>, Status> {
        let row = query_as(self.sql("SELECT table_id, format, record FROM {rounds} WHERE id = $1"))
            .bind(id.to_string())
            .fetch_optional(self.database.pool())
            .await;
        let row = row.map_err(|failure| sql::status(&failure))?;
        row.map(Archived::decode).transpose()
    }

    /// A page of a player's rounds, newest first, and the token for the next.
    pub async fn page(
        &self,
        player: PlayerId,
        size: i32,
        token: &str,
    ) -> Result<(Vec<Archived<Record>>, String), Status> {
        let size = paging::size(size, 50, 100)?;
        let place = paging::position(&self.rounds, token)?;
        let mut rounds = self.of_player(player, place, size + 1).await?;
        let next = paging::finish(&self.rounds, &mut rounds, size, Archived::place);
        Ok((rounds, next))
    }

    /// Up to `limit` of a player's rounds from before `place`, newest first.
    pub async fn of_player(
        &self,
        player: PlayerId,
        place: Option<Place>,
        limit: usize,
    ) -> Result<Vec<Archived<Record>>, Status> {
        let (started_at, round_id) = place.unwrap_or((i64::MAX, String::new()));
        let rows = query_as(self.sql(
            "SELECT table_id, format, record FROM {players} JOIN {rounds} ON id = hand_id
             WHERE player_id = $1 AND ({players}.started_at, hand_id) < ($2, $3)
             ORDER BY {players}.started_at DESC, hand_id DESC LIMIT $4",
        ))
        .bind(player.to_i64())
        .bind(started_at)
        .bind(round_id.replace('\0', ""))
        .bind(limit as i64)
        .fetch_all(self.database.pool())
        .await;
        let rows = rows.map_err(|failure| sql::status(&failure))?;
        rows.into_iter().map(Archived::decode).collect()
    }
}
