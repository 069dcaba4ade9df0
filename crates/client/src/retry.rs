//! Which errors pass, how long to wait for them to, and where to try next.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use croupier_api::error;
use tokio::time::{Instant, sleep_until};
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status};

const FIRST_DELAY: Duration = Duration::from_millis(25);
const LONGEST_DELAY: Duration = Duration::from_secs(1);

/// The replicas of one service.
pub(crate) struct Replicas {
    channels: Vec<Channel>,
    current: AtomicUsize,
}

impl Replicas {
    pub fn new(endpoints: &[Endpoint]) -> Self {
        let channels = endpoints.iter().map(Endpoint::connect_lazy).collect();
        Self {
            channels,
            current: AtomicUsize::new(0),
        }
    }

    /// The replica in use, and a ticket for [`Self::move_on`].
    pub fn pick(&self) -> (usize, Channel) {
        let ticket = self.current.load(Ordering::Relaxed);
        (ticket, self.channels[ticket % self.channels.len()].clone())
    }

    /// Leaves a replica that failed, unless another call has already.
    pub fn move_on(&self, ticket: usize) {
        self.current.fetch_max(ticket + 1, Ordering::Relaxed);
    }
}

pub(crate) struct Backoff {
    give_up_at: Instant,
    delay: Duration,
}

fn passes(status: &Status) -> bool {
    match status.code() {
        Code::Unavailable | Code::DeadlineExceeded => true,
        Code::ResourceExhausted => error::retry_delay(status).is_some(),
        // With no reason, these come from a broken connection rather than from a server.
        Code::Unknown | Code::Cancelled | Code::Internal => error::reason(status).is_none(),
        _ => false,
    }
}

impl Backoff {
    pub fn new(patience: Duration) -> Self {
        Self {
            give_up_at: Instant::now() + patience,
            delay: FIRST_DELAY,
        }
    }

    /// Waits until another attempt is due, or gives the error back if none is.
    pub async fn after(&mut self, status: Status) -> Result<(), Status> {
        sleep_until(self.next_try(status)?).await;
        Ok(())
    }

    pub fn next_try(&mut self, status: Status) -> Result<Instant, Status> {
        let jittered = self.delay.mul_f64(rand::random_range(0.5..1.0));
        let wait = error::retry_delay(&status).unwrap_or_default() + jittered;
        if !passes(&status) || Instant::now() + wait > self.give_up_at {
            return Err(status);
        }
        self.delay = (self.delay * 2).min(LONGEST_DELAY);
        Ok(Instant::now() + wait)
    }
}
