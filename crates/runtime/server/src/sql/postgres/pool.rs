//! A pool of watched connections, and its health.

use std::sync::Arc;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor, Row};
use tokio::time::timeout;

use super::{Postgres, READ_ONLY, Work, describe, driver};

const CONNECTIONS: u32 = 16;
const SHORTEST_ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);
/// A connection that has been idle for this long is tested before it is used.
const TEST_AFTER_IDLE: Duration = Duration::from_secs(1);
/// Leaves the caller time to connect again.
const TEST_TIMEOUT: Duration = Duration::from_secs(2);

/// A pool that connects when it is first used.
pub fn pool(postgres: &Arc<Postgres>, work: Work) -> AnyPool {
    let options = driver::options(postgres, work);
    let postgres = Arc::clone(postgres);
    let time_to_connect = postgres.connect_timeout + Duration::from_secs(1);
    AnyPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(time_to_connect.max(SHORTEST_ACQUIRE_TIMEOUT))
        .test_before_acquire(false)
        .before_acquire(move |connection, seen| {
            let postgres = Arc::clone(&postgres);
            Box::pin(async move { Ok(is_usable(&postgres, connection, seen.idle_for).await) })
        })
        .connect_lazy_with(options)
}

async fn is_usable(postgres: &Postgres, connection: &mut AnyConnection, idle: Duration) -> bool {
    if idle < TEST_AFTER_IDLE {
        // There is nothing to send, so this only finds out whether it has been retired.
        return connection.flush().await.is_ok();
    }
    let generation = postgres.generation();
    let answer = timeout(TEST_TIMEOUT, connection.ping()).await;
    if answer.is_err() {
        postgres.retire(generation, &format!("no answer in {TEST_TIMEOUT:?}"));
    }
    matches!(answer, Ok(Ok(())))
}

/// Whether a caller of `pool` could write now, or why not.
pub async fn check_health(postgres: &Postgres, pool: &AnyPool) -> Result<(), String> {
    let generation = postgres.generation();
    let row = pool.fetch_one("SHOW transaction_read_only").await;
    let setting = row.and_then(|row| row.try_get::<String, _>(0));
    let failure = postgres.failure.lock().take();
    match setting {
        Ok(setting) if setting == "off" => Ok(()),
        Ok(_) => {
            postgres.retire(generation, READ_ONLY);
            Err(READ_ONLY.to_owned())
        }
        // A pool that is only busy is healthy: to take its replica away would load the others more.
        Err(sqlx::Error::PoolTimedOut) => {
            (failure.or_else(|| postgres.unreachable.lock().clone())).map_or(Ok(()), Err)
        }
        Err(other) => Err(describe(&other)),
    }
}
