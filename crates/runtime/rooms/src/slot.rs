//! Queues this replica's commands for one room, so that they do not conflict with each other.

use std::sync::Arc;
use std::time::Duration;

use rand_chacha::ChaCha20Rng;
use tokio::sync::{Mutex, MutexGuard, Semaphore};
use tokio::time::timeout;

use crate::{Error, Room};

const MAX_WAITING: usize = 2_048;
/// Each command ahead may wait out the store's own deadline, so the queue needs one too.
const MAX_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Slot<G> {
    waiting: Semaphore,
    cached: Mutex<Cached<G>>,
}

pub(crate) struct Cached<G> {
    pub room: Option<Arc<Room<G>>>,
    pub rng: ChaCha20Rng,
}

impl<G> Slot<G> {
    pub fn new(rng: ChaCha20Rng) -> Self {
        Self {
            waiting: Semaphore::new(MAX_WAITING),
            cached: Mutex::new(Cached { room: None, rng }),
        }
    }

    /// Waits for the commands that came first.
    pub async fn enter(&self) -> Result<MutexGuard<'_, Cached<G>>, Error> {
        if let Ok(cached) = self.cached.try_lock() {
            return Ok(cached);
        }
        let _place = self.waiting.try_acquire().map_err(|_| Error::Busy)?;
        let turn = timeout(MAX_WAIT, self.cached.lock()).await;
        turn.map_err(|_| Error::Busy)
    }
}
