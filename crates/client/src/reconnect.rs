//! Keeps a server stream open. All its state is here, so a caller may drop any future.

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Status, Streaming};

use crate::client::is_expiry;
use crate::retry::{Backoff, Replicas};

/// A heartbeat is due every 15 s, so a stream this quiet is dead.
const SILENCE: Duration = Duration::from_secs(20);

pub(crate) struct Reconnecting<T> {
    state: State<T>,
    patience: Duration,
    /// Counts from the first failure since the last message.
    backoff: Option<Backoff>,
}

enum State<T> {
    /// Until this time.
    Closed(Instant),
    Opening(AbortOnDropHandle<Result<Streaming<T>, Status>>),
    /// With the ticket of its replica, and when it counts as dead.
    Open(Box<Streaming<T>>, usize, Instant),
}

impl<T: Send + 'static> Reconnecting<T> {
    pub fn new(patience: Duration) -> Self {
        Self {
            state: State::Closed(Instant::now()),
            patience,
            backoff: None,
        }
    }

    /// The next message. `open` makes the call, from the caller's latest cursors.
    pub async fn next<F>(&mut self, replicas: &Replicas, open: impl Fn() -> F) -> Result<T, Status>
    where
        F: Future<Output = Result<Streaming<T>, Status>> + Send + 'static,
    {
        loop {
            match &mut self.state {
                State::Closed(until) => {
                    sleep_until(*until).await;
                    self.state = State::Opening(AbortOnDropHandle::new(tokio::spawn(open())));
                }
                State::Opening(opening) => {
                    let opened = opening.await;
                    self.state = State::Closed(Instant::now());
                    let stream = opened.map_err(|cause| Status::cancelled(cause.to_string()))??;
                    self.state =
                        State::Open(stream.into(), replicas.pick().0, Instant::now() + SILENCE);
                }
                State::Open(stream, ticket, dead_at) => {
                    let status = match timeout_at(*dead_at, stream.message()).await {
                        Ok(Ok(Some(message))) => {
                            (*dead_at, self.backoff) = (Instant::now() + SILENCE, None);
                            return Ok(message);
                        }
                        Ok(Err(status)) => status,
                        Ok(Ok(None)) | Err(_) => Status::unavailable("the stream died"),
                    };
                    let ticket = *ticket;
                    self.state = State::Closed(Instant::now());
                    if !is_expiry(&status) {
                        replicas.move_on(ticket);
                        let mut backoff =
                            self.backoff.take().unwrap_or(Backoff::new(self.patience));
                        self.state = State::Closed(backoff.next_try(status)?);
                        self.backoff = Some(backoff);
                    }
                }
            }
        }
    }
}
