//! Keeps a costly sum for a while, so that asking often cannot keep the database busy.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use crate::apart;
use crate::error::Result;

const MIN_REUSE: Duration = Duration::from_secs(1);
/// A sum is reused for this many times as long as it took.
const REUSE_FACTOR: u32 = 20;

/// The latest sum, and when it goes stale.
#[derive(Default)]
pub struct Reused<T>(Arc<Mutex<Option<(T, Instant)>>>);

impl<T: Clone + Send + 'static> Reused<T> {
    /// The latest sum, or if that is stale, what `sum` gives.
    pub async fn or_else(
        &self,
        sum: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let mut cached = Arc::clone(&self.0).lock_owned().await;
        if let Some((latest, stale_at)) = &*cached
            && Instant::now() < *stale_at
        {
            return Ok(latest.clone());
        }
        // It runs apart from the call, or callers who hang up could start one sum after another.
        apart(async move {
            let started = Instant::now();
            let fresh = sum.await?;
            let reuse = MIN_REUSE.max(started.elapsed() * REUSE_FACTOR);
            *cached = Some((fresh.clone(), Instant::now() + reuse));
            Ok(fresh)
        })
        .await
    }
}
