//! The casino's maintenance switch. It is kept in this service's SQL, where replicas of the first
//! release read and set it too, and is relayed through accounts to every other game.

use std::time::Duration;

use croupier_api::accounts::v1::MaintenanceNotice;
use croupier_holdem::table::Maintenance;
use croupier_hosting::Controls;
use croupier_server::sql::Database;
use croupier_server::{clock, sql};
use croupier_table_host::MaintenanceSwitch;
use sqlx::{query, query_as};
use tokio::time::timeout;
use tonic::Status;

use crate::metrics::METRICS;

/// Poker must be able to stop while the accounts service is down.
const RELAY_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Switch {
    database: Database,
    controls: Controls,
}

impl Switch {
    pub fn new(database: Database, controls: Controls) -> Self {
        Self { database, controls }
    }

    pub async fn set(&self, switch: Option<Maintenance>) -> Result<(), Status> {
        let statement = match switch {
            None => query("DELETE FROM table_maintenance"),
            Some(Maintenance { message, ends_at }) => query(
                "INSERT INTO table_maintenance VALUES (1, $1, $2)
                 ON CONFLICT (id) DO UPDATE SET message = $1, ends_at = $2",
            )
            .bind(message)
            .bind(ends_at.map(clock::to_sql)),
        };
        let write = async {
            let mut transaction = self.database.write().await?;
            statement.execute(&mut *transaction).await?;
            transaction.commit().await
        };
        write.await.map_err(|failure| sql::status(&failure))
    }

    async fn relay(&self, switch: Option<&Maintenance>) -> Result<(), Status> {
        let notice = switch.map(|switch| MaintenanceNotice {
            message: switch.message.clone(),
            end_time: switch.ends_at.map(clock::to_proto),
        });
        self.controls.refresh().await?;
        match self.controls.maintenance() == notice {
            true => Ok(()),
            false => self.controls.relay_maintenance(notice).await,
        }
    }
}

#[tonic::async_trait]
impl MaintenanceSwitch for Switch {
    /// Every replica reads it every few seconds, which also mends a relay that failed or came late.
    async fn read(&self) -> Result<Option<Maintenance>, Status> {
        loop {
            let switch = self.stored().await?;
            METRICS.maintenance.set(switch.is_some().into());
            let _or_at_the_next_read = timeout(RELAY_PATIENCE, self.relay(switch.as_ref())).await;
            // The relay takes time, and the caller must not be given a position that has passed.
            if self.stored().await? == switch {
                return Ok(switch);
            }
        }
    }
}

impl Switch {
    async fn stored(&self) -> Result<Option<Maintenance>, Status> {
        let row = query_as("SELECT message, ends_at FROM table_maintenance")
            .fetch_optional(self.database.pool())
            .await
            .map_err(|failure| sql::status(&failure))?;
        Ok(row.map(|(message, ends_at): (_, Option<i64>)| Maintenance {
            message,
            ends_at: ends_at.map(clock::from_sql),
        }))
    }
}
