//! Queues this replica's commands for one room, so that they do not conflict with each other.

use std::sync::Arc;
use std::time::Duration;

use rand_chacha::ChaCha20Rng;
use tokio::sync::{Mutex, MutexGuard, Semaphore};
use tokio::time::{Instant, timeout};

use crate::batch::{Answer, Batch, Waiting};
use crate::host::Command;
use crate::{Error, Host, Request, Room};

const MAX_WAITING: usize = 2_048;
/// Each command ahead may wait out the store's own deadline, so the queue needs one too.
const MAX_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Slot<H: Host> {
    places: Semaphore,
    /// Requests that no commit has looked at yet.
    arrivals: parking_lot::Mutex<Batch<H>>,
    cached: Mutex<Cached<H>>,
}

pub(crate) struct Cached<H: Host> {
    pub room: Option<Arc<Room<H::Game>>>,
    pub rng: ChaCha20Rng,
    /// Kept here, so that the next in line takes it over from a caller who has given up.
    pub batch: Batch<H>,
    /// No request is committed before then.
    pub resting_until: Option<Instant>,
}

/// How a request's wait ends.
pub(crate) enum Waited<'a, H: Host> {
    /// It is the caller's turn.
    Entered(MutexGuard<'a, Cached<H>>),
    /// A commit of someone ahead took it along.
    Answered(Answer<H>),
}

impl<H: Host> Slot<H> {
    pub fn new(rng: ChaCha20Rng) -> Self {
        Self {
            places: Semaphore::new(MAX_WAITING),
            arrivals: Default::default(),
            cached: Mutex::new(Cached {
                room: None,
                rng,
                batch: Batch::default(),
                resting_until: None,
            }),
        }
    }

    /// Waits for the commands that came first.
    pub async fn enter(&self) -> Result<MutexGuard<'_, Cached<H>>, Error> {
        if let Ok(cached) = self.cached.try_lock() {
            return Ok(cached);
        }
        let _place = self.places.try_acquire().map_err(|_| Error::Busy)?;
        let turn = timeout(MAX_WAIT, self.cached.lock()).await;
        turn.map_err(|_| Error::Busy)
    }

    /// The same, but meanwhile those commands' commits may take this one along.
    pub async fn enter_or_ride(
        &self,
        request: Request,
        command: &Command<H>,
    ) -> Result<Waited<'_, H>, Error> {
        if let Ok(cached) = self.cached.try_lock() {
            return Ok(Waited::Entered(cached));
        }
        let (waiting, answer) = Waiting::new(request, command.clone());
        self.arrivals.lock().push(waiting);
        tokio::select! {
            biased;
            Ok(answer) = answer => Ok(Waited::Answered(answer)),
            cached = self.enter() => cached.map(Waited::Entered),
        }
    }

    /// Adds the requests that have arrived to the next commit.
    pub fn gather(&self, cached: &mut Cached<H>) {
        let arrivals = std::mem::take(&mut *self.arrivals.lock());
        cached.batch.append(arrivals);
    }
}
