//! The pools of a SQLite file.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{AnyPool, Executor};

use super::Access;

const READERS: u32 = 4;
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Pools {
    pub readers: AnyPool,
    pub writer: AnyPool,
}

pub fn url(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut url = "sqlite://".to_owned();
    for byte in path.to_string_lossy().bytes() {
        if byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
            url.push(byte.into());
        } else {
            let _never_fails = write!(url, "%{byte:02X}");
        }
    }
    url
}

pub async fn open(url: &str, access: Access) -> sqlx::Result<Pools> {
    let (mode, setup) = match access {
        Access::ReadWrite => (
            "rwc",
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
        ),
        Access::ReadOnly => ("ro", "PRAGMA query_only = ON"),
    };
    let separator = if url.contains('?') { '&' } else { '?' };
    let url = format!("{url}{separator}mode={mode}");
    let writer = pool(&url, 1, setup).await?;
    let readers = pool(&url, READERS, setup).await?;
    Ok(Pools { readers, writer })
}

async fn pool(url: &str, size: u32, setup: &'static str) -> sqlx::Result<AnyPool> {
    let pool = AnyPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .test_before_acquire(false)
        .after_connect(move |connection, _| {
            Box::pin(async move { connection.execute(setup).await.map(drop) })
        })
        .connect_lazy(url)?;
    match pool.acquire().await {
        // The pool retries a failed setup and reports only that it gave up; one more try gives the cause.
        Err(sqlx::Error::PoolTimedOut) => {
            let mut connection = <sqlx::AnyConnection as sqlx::Connection>::connect(url).await?;
            connection.execute(setup).await?;
            Ok(pool)
        }
        other => other.map(|_| pool.clone()),
    }
}
