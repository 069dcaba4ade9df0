//! Starts a cluster's processes, each on a free loopback port and with its files in one directory.
#![allow(clippy::unwrap_used, clippy::new_without_default, missing_docs)]

pub mod crowd;
mod deployment;
mod feed;
mod gamblers;
pub mod manual;
mod pgbouncer;
mod port;
mod postgres;
mod process;
mod proxy;
mod redis;

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use tokio::time::{Instant, sleep};

pub use self::deployment::{Deployment, Replica, binary};
pub use self::feed::FeedReader;
pub use self::gamblers::Gamblers;
pub use self::pgbouncer::PgBouncer;
pub use self::port::free_port;
pub use self::postgres::{Postgres, psql};
pub use self::process::{Process, output};
pub use self::proxy::Proxy;
pub use self::redis::{Cluster, Redis, Sentinel, Tls};

/// Only a broken test waits this long.
pub const PATIENCE: Duration = Duration::from_mins(5);

/// A path from the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let directory = TempDir::with_prefix("croupier-faults.").unwrap();
        // PostgreSQL may run as another user.
        std::fs::set_permissions(&directory, Permissions::from_mode(0o755)).unwrap();
        Self(directory)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name).display().to_string()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.disable_cleanup(true);
            eprintln!("the logs are in {}", self.0.path().display());
        }
    }
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(50)).await;
    }
}
