//! Notices that the database is a restored copy, in which a seed that was since revealed looks secret.
//!
//! The database stores its *origin*: something about the live copy that no backup carries along.
//! When the two differ the epoch rises, and no seed of an earlier epoch is spun again.

use std::io;
use std::path::{Path, PathBuf};

use croupier_server::random;
use croupier_server::sql::{Database, Dialect, Transaction};

/// A restored dump is in new files, and often in a new cluster. Recovery to a point in time and a
/// failover start a new timeline, which the last checkpoint does not show at first.
const CLUSTER: &str = "SELECT epoch, origin, concat_ws('/', pg_relation_filenode(tableoid), system_identifier,
                                                      GREATEST(timeline_id, min_recovery_end_timeline))
                       FROM slot_epoch, pg_control_system(), pg_control_checkpoint(), pg_control_recovery()";
const FILES_ONLY: &str =
    "SELECT epoch, origin, CAST(pg_relation_filenode(tableoid) AS TEXT) FROM slot_epoch";
const AS_STORED: &str = "SELECT epoch, origin, origin FROM slot_epoch";

pub struct Epoch {
    /// Gives the epoch, the stored origin and the present one.
    query: &'static str,
    /// SQLite has no origin to ask for. This file beside it is rewritten whenever a seed is
    /// retired, and its text and the time of that change stand in for one.
    witness: Option<PathBuf>,
}

impl Epoch {
    /// The first origin that a database is seen in is taken on trust.
    pub async fn open(db: &Database) -> sqlx::Result<Self> {
        let epoch = match db.dialect() {
            Dialect::Postgres => Self {
                query: postgres_query(db).await?,
                witness: None,
            },
            Dialect::Sqlite => {
                let sql = "SELECT CAST(file AS TEXT) FROM pragma_database_list WHERE name = 'main'";
                let file: String = sqlx::query_scalar(sql).fetch_one(db.pool()).await?;
                Self {
                    query: AS_STORED,
                    witness: (!file.is_empty()).then(|| format!("{file}-witness").into()),
                }
            }
        };
        let mut tx = db.write().await?;
        // SQLite can be replaced only while nothing has it open, so this one look is enough.
        if let Some(witness) = &epoch.witness {
            let origin = read_witness(witness).unwrap_or_else(|_| "lost".to_owned());
            move_to(&mut tx, &origin).await?;
            epoch.seed_retired(&mut tx).await?;
        }
        epoch.current(&mut tx).await?;
        tx.commit().await?;
        Ok(epoch)
    }

    /// Read in every transaction that uses a seed, as a failover needs no restart of ours.
    pub async fn current(&self, tx: &mut Transaction) -> sqlx::Result<i64> {
        let (epoch, stored, present): (i64, String, String) =
            sqlx::query_as(self.query).fetch_one(&mut **tx).await?;
        if stored == present {
            return Ok(epoch);
        }
        move_to(tx, &present).await?;
        let sql = "SELECT epoch FROM slot_epoch";
        sqlx::query_scalar(sql).fetch_one(&mut **tx).await
    }

    /// Sets apart every backup from before `tx`. If `tx` fails, seeds are at worst replaced for nothing.
    pub async fn seed_retired(&self, tx: &mut Transaction) -> sqlx::Result<()> {
        if let Some(witness) = &self.witness {
            std::fs::write(witness, random::id())?;
            let sql = "UPDATE slot_epoch SET origin = $1";
            let update = sqlx::query(sql).bind(read_witness(witness)?);
            update.execute(&mut **tx).await?;
        }
        Ok(())
    }
}

async fn postgres_query(db: &Database) -> sqlx::Result<&'static str> {
    // Not permitted, not supported and not defined: a hosted PostgreSQL may hide its control file.
    let is_hidden = |code: &str| ["42501", "0A000", "42883"].contains(&code);
    match sqlx::query(CLUSTER).execute(db.pool()).await {
        Err(sqlx::Error::Database(cause)) if cause.code().is_some_and(|code| is_hidden(&code)) => {
            tracing::warn!(%cause, "a failover or a recovery will not replace slot seeds by itself");
            Ok(FILES_ONLY)
        }
        other => other.map(|_| CLUSTER),
    }
}

/// Starts a new epoch, unless another transaction has just done so or the origin is the first.
async fn move_to(tx: &mut Transaction, origin: &str) -> sqlx::Result<()> {
    let sql =
        "UPDATE slot_epoch SET epoch = epoch + CASE origin WHEN '' THEN 0 ELSE 1 END, origin = $1
               WHERE origin <> $1 RETURNING epoch";
    let moved = sqlx::query_scalar(sql).bind(origin);
    if let Some(epoch @ 1_i64..) = moved.fetch_optional(&mut **tx).await? {
        tracing::warn!(
            epoch,
            "the database was restored, moved or failed over; slot seeds will be replaced"
        );
    }
    Ok(())
}

/// A copy of a file can keep its text and the time it was modified, but not this time.
fn read_witness(path: &Path) -> io::Result<String> {
    let metadata = path.metadata()?;
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = metadata.created()?;
    Ok(format!("{} {changed:?}", std::fs::read_to_string(path)?))
}
