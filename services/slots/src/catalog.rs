//! The machines on offer, and those that were.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use croupier_reels::{Machine, proof};
use croupier_server::reload;
use croupier_server::sql::Database;
use parking_lot::RwLock;
use quick_cache::sync::Cache;

use crate::error::{Error, Result};
use crate::machine_files::{self, Files, MachineFileError};

const CACHED_EDITIONS: usize = 2000;

/// One version of a machine.
pub struct Edition {
    pub id: String,
    pub version: String,
    pub definition: String,
    pub machine: Machine,
}

pub type Offers = BTreeMap<String, Arc<Edition>>;

pub struct Catalog {
    db: Database,
    offers: RwLock<Arc<Offers>>,
    stored: Cache<(String, String), Arc<Edition>>,
}

impl Catalog {
    pub fn new(db: Database) -> Self {
        Self {
            db,
            offers: RwLock::default(),
            stored: Cache::new(CACHED_EDITIONS),
        }
    }

    pub fn offers(&self) -> Arc<Offers> {
        Arc::clone(&self.offers.read())
    }

    /// Replaces what is on offer. Each machine is stored first, for replicas that lack its file.
    pub async fn offer(&self, machines: BTreeMap<String, Machine>) -> sqlx::Result<()> {
        let mut offers = Offers::new();
        let mut tx = self.db.write().await?;
        for (id, machine) in machines {
            let definition = machine.definition();
            let version = proof::version(&definition);
            sqlx::query("INSERT INTO slot_machines VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
                .bind(&id)
                .bind(&version)
                .bind(&definition)
                .execute(&mut *tx)
                .await?;
            offers.insert(
                id.clone(),
                Arc::new(Edition {
                    id,
                    version,
                    definition,
                    machine,
                }),
            );
        }
        tx.commit().await?;
        *self.offers.write() = Arc::new(offers);
        Ok(())
    }

    /// Any version that a replica has ever offered.
    pub async fn edition(&self, id: &str, version: &str) -> Result<Arc<Edition>> {
        if let Some(offer) = self
            .offers
            .read()
            .get(id)
            .filter(|offer| offer.version == version)
        {
            return Ok(Arc::clone(offer));
        }
        let load = async {
            let definition: String = sqlx::query_scalar(
                "SELECT definition FROM slot_machines WHERE id = $1 AND version = $2",
            )
            .bind(id)
            .bind(version)
            .fetch_optional(self.db.pool())
            .await?
            .ok_or(Error::MachineNotFound)?;
            let machine = Machine::parse(&definition).map_err(|cause| {
                Error::Internal(format!("the stored machine {version}: {cause}"))
            })?;
            Ok(Arc::new(Edition {
                id: id.to_owned(),
                version: version.to_owned(),
                definition,
                machine,
            }))
        };
        self.stored
            .get_or_insert_async(&(id.to_owned(), version.to_owned()), load)
            .await
    }

    /// Follows a directory whose `files` are on offer. While anything in it is wrong, they stay.
    pub async fn watch(&self, directory: PathBuf, files: Files) {
        let read = move || machine_files::read_all(&directory);
        reload::follow(Ok(files), read, |version| self.adopt(version)).await;
    }

    async fn adopt(&self, files: Result<Files, MachineFileError>) -> anyhow::Result<()> {
        match tokio::task::spawn_blocking(|| machine_files::parse_all(&files?)).await? {
            Err(error) => tracing::error!(%error, "keeping the slot machines as they were"),
            Ok(machines) => {
                self.offer(machines).await?;
                tracing::info!("the slot machines have changed");
            }
        }
        Ok(())
    }
}
