//! Starts a cluster's processes, each on a free loopback port and with its files in one directory.

mod deployment;
mod postgres;
mod process;
mod redis;

use std::fs::Permissions;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use tempfile::TempDir;
use tokio::time::{Instant, sleep};

pub use self::deployment::{Deployment, Replica, binary};
pub use self::postgres::Postgres;
pub use self::process::{Process, output};
pub use self::redis::{Cluster, Redis, Sentinel, Tls};

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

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

/// A port below the ephemeral range, where no outgoing connection takes it while its owner is down.
pub fn free_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let base = 10_000 + (std::process::id() % 45) as u16 * 200;
    let mut ports = std::iter::repeat_with(|| base + NEXT.fetch_add(1, Ordering::Relaxed));
    ports
        .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
        .unwrap()
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(50)).await;
    }
}
