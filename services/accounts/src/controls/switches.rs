//! The upgrade switch, and this service's copy of the maintenance switch.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use croupier_api::accounts::v1::MaintenanceNotice;
use croupier_server::sql::{Database, Transaction};
use croupier_server::{clock, error};
use sqlx::AnyConnection;

use crate::error::Result;

/// The upgrade switch. It never goes off, so once it has been seen on it is not read again.
#[derive(Clone)]
pub struct UpgradeSwitch {
    db: Database,
    was_on: Arc<AtomicBool>,
}

impl UpgradeSwitch {
    pub fn new(db: Database) -> Self {
        let was_on = Arc::default();
        Self { db, was_on }
    }

    /// It takes a connection of its own, so ask before a transaction begins.
    pub async fn is_on(&self) -> sqlx::Result<bool> {
        if !self.was_on.load(Relaxed) {
            let switches = read(&mut *self.db.pool().acquire().await?).await?;
            self.was_on.fetch_or(switches.upgrade_finished, Relaxed);
        }
        Ok(self.was_on.load(Relaxed))
    }

    pub async fn require(&self) -> Result<()> {
        match self.is_on().await? {
            true => Ok(()),
            false => Err(error::upgrade_not_finished().into()),
        }
    }
}

pub struct Switches {
    pub upgrade_finished: bool,
    pub maintenance: Option<MaintenanceNotice>,
}

pub async fn read(connection: &mut AnyConnection) -> sqlx::Result<Switches> {
    let sql = "SELECT upgrade_finished, maintenance_message, maintenance_ends_at FROM controls";
    let (upgrade_finished, message, ends_at): (i64, Option<String>, Option<i64>) =
        sqlx::query_as(sql).fetch_one(connection).await?;
    let end_time = ends_at.map(clock::from_sql).map(clock::to_proto);
    Ok(Switches {
        upgrade_finished: upgrade_finished != 0,
        maintenance: message.map(|message| MaintenanceNotice { message, end_time }),
    })
}

/// Turns the upgrade switch on, and says whether it was off.
pub async fn finish_upgrade(tx: &mut Transaction) -> sqlx::Result<bool> {
    let turn_on =
        sqlx::query("UPDATE controls SET upgrade_finished = 1 WHERE upgrade_finished = 0");
    Ok(turn_on.execute(&mut **tx).await?.rows_affected() > 0)
}

pub async fn set_maintenance(db: &Database, notice: Option<MaintenanceNotice>) -> sqlx::Result<()> {
    let end_time = notice.as_ref().and_then(|notice| notice.end_time);
    let mut tx = db.write().await?;
    sqlx::query("UPDATE controls SET maintenance_message = $1, maintenance_ends_at = $2")
        .bind(notice.map(|notice| notice.message))
        .bind(end_time.map(clock::from_proto).map(clock::to_sql))
        .execute(&mut *tx)
        .await?;
    tx.commit().await
}
