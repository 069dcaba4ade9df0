//! Keeps heavy work off the async threads, and shares it out fairly.

use croupier_server::fair::{self, Claimant, FairPool, NoPlace, Places};
use croupier_server::{Failure, Reason, error};
use tonic::Status;

use crate::Settings;

pub struct Pool {
    places: Places,
    /// A calculation asks for a turn for each of its steps.
    threads: FairPool,
}

impl Pool {
    pub fn new(settings: &Settings) -> Self {
        let threads = settings
            .equity_threads
            .map_or_else(fair::half_the_cores, |n| n.get().into());
        Self {
            places: Places::new(settings.max_calculations.get().into())
                .at_most_each(settings.max_calculations_per_player.get().into()),
            threads: FairPool::new(threads),
        }
    }

    /// Takes a place for one calculation, or refuses at once.
    pub fn admit(&self, claimant: Claimant) -> Result<Place, Status> {
        match self.places.take(claimant) {
            Ok(held) => Ok(Place {
                _held: held,
                threads: self.threads.clone(),
                claimant,
            }),
            Err(NoPlace::OwnLimit(limit)) => {
                let message = format!("at most {limit} calculations may run at once");
                let failure = Failure::new(Reason::TooManyCalculations, message);
                Err(failure.with("limit", limit).into())
            }
            Err(NoPlace::Full) => Err(error::overloaded()),
        }
    }
}

/// The right to use the pool, until it is dropped.
pub struct Place {
    _held: fair::Place,
    threads: FairPool,
    claimant: Claimant,
}

impl Place {
    /// Waits for a thread and runs `work` on it. Work that has begun keeps its thread to the end.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        let turn = self.threads.turn(self.claimant, self.claimant.priority());
        turn.await.run(work).await
    }
}
