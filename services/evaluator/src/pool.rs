//! Keeps heavy work off the async threads, and shares it out fairly.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use croupier_game::PlayerId;
use croupier_server::{ClientAddress, Failure, Reason, error};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tonic::Status;

use crate::Settings;

/// Whom a calculation is counted against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Player(PlayerId),
    Stranger(ClientAddress),
    /// Another service, which asks for many players and so has no limit of its own.
    Service,
}

pub struct Pool {
    /// Permits are granted in order of asking, so calculations take turns step by step.
    threads: Arc<Semaphore>,
    max_total: usize,
    max_each: usize,
    admitted: Mutex<HashMap<Owner, usize>>,
}

impl Pool {
    pub fn new(settings: &Settings) -> Self {
        let half_the_cores = || thread::available_parallelism().map_or(1, |n| n.get().div_ceil(2));
        let threads = settings
            .equity_threads
            .map_or_else(half_the_cores, |n| n.get().into());
        Self {
            threads: Arc::new(Semaphore::new(threads)),
            max_total: settings.max_calculations.get().into(),
            max_each: settings.max_calculations_per_player.get().into(),
            admitted: Mutex::default(),
        }
    }

    /// Takes a place for one calculation, or refuses at once.
    pub fn admit(self: &Arc<Self>, owner: Owner) -> Result<Place, Status> {
        let mut admitted = self.admitted.lock();
        if owner != Owner::Service && admitted.get(&owner).is_some_and(|&n| n >= self.max_each) {
            let message = format!("at most {} calculations may run at once", self.max_each);
            let failure = Failure::new(Reason::TooManyCalculations, message);
            return Err(failure.with("limit", self.max_each).into());
        }
        if admitted.values().sum::<usize>() >= self.max_total {
            return Err(error::overloaded());
        }
        *admitted.entry(owner).or_default() += 1;
        Ok(Place {
            pool: Arc::clone(self),
            owner,
        })
    }
}

/// The right to use the pool, until it is dropped.
pub struct Place {
    pool: Arc<Pool>,
    owner: Owner,
}

impl Place {
    /// Waits for a thread and runs `work` on it. Work that has begun keeps its thread to the end.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        let thread = Arc::clone(&self.pool.threads).acquire_owned().await;
        let thread = thread.map_err(error::internal)?;
        let running = tokio::task::spawn_blocking(move || {
            let _thread = thread;
            work()
        });
        running.await.map_err(error::internal)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut admitted = self.pool.admitted.lock();
        admitted.entry(self.owner).and_modify(|count| *count -= 1);
        admitted.retain(|_, count| *count > 0);
    }
}
