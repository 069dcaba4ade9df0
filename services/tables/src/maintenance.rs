//! The maintenance switch. It is kept in SQL, and every replica brings the rooms into line with it.

use std::time::Duration;

use croupier_api::tables::v1 as pb;
use croupier_holdem::table::{Command, Maintenance};
use croupier_rooms::{ApplyError, Error, RoomId};
use croupier_server::{clock, sql};
use futures::{StreamExt, TryStreamExt, stream};
use sqlx::{query, query_as};
use tokio::time::Instant;
use tonic::Status;

use crate::error::{room_status, store_status};
use crate::metrics::METRICS;
use crate::{Tables, directory, wire};

const ROUND_INTERVAL: Duration = Duration::from_secs(5);
/// A round lists every table, so while the switch stays off a large casino makes fewer.
const REST_PER_TABLE: Duration = Duration::from_millis(1);
const CONCURRENT_ROOMS: usize = 32;

impl Tables {
    pub(crate) async fn read_switch(&self) -> Result<Option<Maintenance>, Status> {
        let row = query_as("SELECT message, ends_at FROM table_maintenance")
            .fetch_optional(self.rooms.host().archive.database()?.pool())
            .await
            .map_err(|failure| sql::status(&failure))?;
        let switch = row.map(|(message, ends_at): (_, Option<i64>)| Maintenance {
            message,
            ends_at: ends_at.map(clock::from_sql),
        });
        METRICS.maintenance.set(switch.is_some().into());
        self.maintenance.send_replace(switch.clone());
        Ok(switch)
    }

    pub(crate) async fn set_switch(&self, switch: Option<Maintenance>) -> Result<(), Status> {
        let statement = match switch {
            None => query("DELETE FROM table_maintenance"),
            Some(Maintenance { message, ends_at }) => query(
                "INSERT INTO table_maintenance VALUES (1, $1, $2)
                 ON CONFLICT (id) DO UPDATE SET message = $1, ends_at = $2",
            )
            .bind(message)
            .bind(ends_at.map(clock::to_sql)),
        };
        let database = self.rooms.host().archive.database()?;
        let write = async {
            let mut transaction = database.write().await?;
            statement.execute(&mut *transaction).await?;
            transaction.commit().await
        };
        write.await.map_err(|failure| sql::status(&failure))?;
        self.make_round().await.map(drop)
    }

    /// Finishes what a switch that was cut short began, and catches tables opened since.
    pub(crate) async fn make_rounds(self) {
        let mut rest_until = Instant::now();
        loop {
            if Instant::now() >= rest_until || !matches!(self.read_switch().await, Ok(None)) {
                // An outage of Redis or of the database is logged where it is found.
                rest_until = Instant::now() + self.make_round().await.unwrap_or_default();
            }
            tokio::time::sleep(ROUND_INTERVAL).await;
        }
    }

    /// Counts the tables, and tells those that differ from the switch. Gives how long the next
    /// round can wait.
    async fn make_round(&self) -> Result<Duration, Status> {
        // The tables are listed first: then any that a newer switch has reached agrees with it.
        let (mut tables, listed) = directory::reachable(self.rooms.store()).await;
        if listed.is_ok() {
            METRICS.count(&tables);
        }
        let switch = self.read_switch().await?;
        let rest = match switch {
            None => REST_PER_TABLE * tables.len() as u32,
            Some(_) => Duration::ZERO,
        };
        let wanted = switch.as_ref().map(wire::maintenance);
        tables.retain(|table| table.maintenance != wanted);

        let command = &Command::Maintain(switch.map(Box::new));
        let told = stream::iter(ids(tables)).map(|id| async move {
            match self.rooms.apply(&id, None, command.clone()).await {
                Err(ApplyError::Failed(Error::Store(error))) => return Err(store_status(error)),
                Ok(_) | Err(ApplyError::Failed(Error::NotFound)) => {}
                Err(error) => tracing::warn!(table = %id, %error, "cannot switch maintenance"),
            }
            Ok(())
        });
        let outcomes: Vec<_> = told.buffer_unordered(CONCURRENT_ROOMS).collect().await;
        outcomes.into_iter().collect::<Result<(), _>>()?;
        listed.map_err(store_status)?;
        Ok(rest)
    }

    /// How many tables may yet deal, or have a hand or chips in flight.
    pub(crate) async fn busy_tables(&self) -> Result<i32, Status> {
        let busy = stream::iter(ids(self.all_tables().await?)).map(|id| async move {
            match self.rooms.read(&id).await {
                Ok(room) => {
                    let table = &room.game.table;
                    Ok(table.maintenance().is_none() || !table.is_still())
                }
                Err(Error::NotFound) => Ok(false),
                Err(failure) => Err(room_status(failure)),
            }
        });
        busy.buffer_unordered(CONCURRENT_ROOMS)
            .try_fold(0, |count, busy| {
                std::future::ready(Ok(count + i32::from(busy)))
            })
            .await
    }

    async fn all_tables(&self) -> Result<Vec<pb::TableSummary>, Status> {
        directory::all(self.rooms.store())
            .await
            .map_err(store_status)
    }
}

fn ids(tables: Vec<pb::TableSummary>) -> Vec<RoomId> {
    let ids = tables
        .iter()
        .filter_map(|table| table.table_id.parse().ok());
    ids.collect()
}
