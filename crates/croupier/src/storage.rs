//! Where a casino keeps its data: a directory of its own, or PostgreSQL and Redis.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use croupier_accounts::DataDir;
use croupier_rooms::Store;
use croupier_rooms::store::{ConnectError, MemoryStore, RedisArgs, SqliteStore};
use croupier_server::sql::Database;
use croupier_server::wait_for;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Storage", about = None, long_about = None)]
pub struct StorageArgs {
    /// Holds the generated secrets, and all data unless the two URLs are given
    #[arg(
        long,
        env = "CROUPIER_DATA_DIR",
        value_name = "DIR",
        default_value = "croupier-data"
    )]
    pub data_dir: PathBuf,

    /// PostgreSQL, such as postgres://USER:PASSWORD@db/croupier; needs --redis-url
    #[arg(
        long,
        env = "CROUPIER_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    database_url: Option<String>,

    #[command(flatten)]
    redis: RedisArgs,
}

/// Whether stores are opened to serve from, which waits until they are up, or only to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Write,
    Read,
}

impl StorageArgs {
    /// Whether the data is in the directory.
    pub fn is_embedded(&self) -> anyhow::Result<bool> {
        ensure!(
            self.database_url.is_some() == self.redis.redis_url.is_some(),
            "give --database-url and --redis-url together or not at all: with only one, a table \
             would settle into a ledger that other servers do not share"
        );
        Ok(self.database_url.is_none())
    }

    pub fn files(&self) -> DataDir {
        DataDir::new(&self.data_dir)
    }

    /// Makes the directory. If it holds the data, no other server can use it until the result is dropped.
    pub fn claim(&self) -> anyhow::Result<Option<File>> {
        let (embedded, shown) = (self.is_embedded()?, self.data_dir.display());
        self.make_directory()?;
        if !embedded {
            return Ok(None);
        }
        let lock = File::create(self.data_dir.join("lock"))
            .with_context(|| format!("cannot write to {shown}"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => {
                bail!("another server is using {shown}; stop it, or choose another --data-dir")
            }
            Err(TryLockError::Error(cause)) => {
                Err(cause).with_context(|| format!("cannot lock {shown}"))
            }
        }
    }

    /// Marks a new directory as a sandbox's, and keeps the two kinds apart: rigged chips must never
    /// mix with others. Call it before [`Self::claim`].
    pub fn check_kind(&self, sandbox: bool) -> anyhow::Result<()> {
        let (mark, shown) = (self.data_dir.join("sandbox"), self.data_dir.display());
        ensure!(
            !sandbox || self.is_embedded()?,
            "--sandbox keeps its data in --data-dir, and takes no --database-url"
        );
        ensure!(
            sandbox || !mark.exists(),
            "{shown} is a sandbox's; add --sandbox, or choose another --data-dir"
        );
        if sandbox && !mark.exists() {
            ensure!(
                !self.data_dir.join("lock").exists(),
                "{shown} was made without --sandbox; choose another --data-dir"
            );
            self.make_directory()?;
            File::create(mark).with_context(|| format!("cannot write to {shown}"))?;
        }
        Ok(())
    }

    fn make_directory(&self) -> anyhow::Result<()> {
        let mut directory = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut directory, 0o700);
        let made = directory.recursive(true).create(&self.data_dir);
        made.with_context(|| format!("cannot make the data directory {}", self.data_dir.display()))
    }

    /// The database of accounts, the ledger and the archives.
    pub async fn database(&self, access: Access) -> anyhow::Result<Database> {
        if self.is_embedded()? && access == Access::Read {
            let shown = self.data_dir.display();
            ensure!(
                self.data_dir.join("lock").exists(),
                "{shown} holds no casino; name one with --data-dir"
            );
        }
        let url = self
            .database_url
            .clone()
            .unwrap_or_else(|| self.files().database_url());
        Ok(match access {
            Access::Write => Database::open_when_up(&url).await?,
            Access::Read => Database::open_read_only(&url).await?,
        })
    }

    /// A store to read, of a game that may never have run here and so has no rooms.
    pub async fn rooms_if_any(&self, game: &str) -> anyhow::Result<Arc<dyn Store>> {
        match self.is_embedded()? && !self.rooms_file(game).exists() {
            true => Ok(Arc::new(MemoryStore::default())),
            false => self.rooms(game, Access::Read).await,
        }
    }

    fn rooms_file(&self, service: &str) -> PathBuf {
        self.data_dir.join(format!("{service}-rooms.db"))
    }

    /// The store of one service's rooms.
    pub async fn rooms(&self, service: &str, access: Access) -> anyhow::Result<Arc<dyn Store>> {
        let connect = || self.redis.connect(service);
        let in_redis = match access {
            Access::Write => wait_for("Redis", connect, ConnectError::is_temporary).await?,
            Access::Read => self.redis.connect_to_read(service).await?,
        };
        if let Some(store) = in_redis {
            return Ok(store);
        }
        let path = self.rooms_file(service);
        let store = match access {
            Access::Write => SqliteStore::open(&path).await,
            Access::Read => SqliteStore::open_read_only(&path).await,
        };
        Ok(Arc::new(store.with_context(|| {
            format!("cannot open {}", path.display())
        })?))
    }
}
