//! Ends server streams that should not go on, and counts those that are open.

use std::collections::HashMap;
use std::future::pending;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use croupier_api::Encoded;
use futures::future::{BoxFuture, OptionFuture};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, Stream, StreamExt, stream};
use parking_lot::Mutex;
use tokio::time::sleep;
use tonic::{Request, Response, Status};

use crate::layers::Principal;
use crate::telemetry::metrics::OPEN_STREAMS;
use crate::{Caller, Failure, Lifecycle, Reason, Trouble, Verifier, auth, error, framing, random};

/// How long a client has to open its next stream before anyone is told that the last has closed.
const HANDOVER: Duration = Duration::from_secs(3);

/// The type of a guarded response stream.
pub type GuardedStream<T> = Pin<Box<dyn Stream<Item = Result<T, Status>> + Send>>;

/// The open streams of one server.
pub(crate) struct Streams {
    pub trouble: Option<Trouble>,
    pub verifier: Verifier,
    pub lifecycle: Lifecycle,
    pub max_each: usize,
    pub max_age: Option<Duration>,
    pub open: Mutex<HashMap<Principal, usize>>,
}

/// A place among a player's open streams. Every server stream is wrapped in one.
pub struct StreamGuard {
    streams: Arc<Streams>,
    principal: Principal,
    /// With the id of the key that signed their token.
    caller: Option<(Caller, String)>,
    trouble: Option<BoxFuture<'static, Status>>,
}

impl StreamGuard {
    /// Takes a place for a request on the public listener, or answers `TOO_MANY_STREAMS`.
    pub fn of<T>(request: &Request<T>) -> Result<Self, Status> {
        let extensions = request.extensions();
        let (Some(streams), Some(&principal)) =
            (extensions.get::<Arc<Streams>>(), extensions.get())
        else {
            return Err(error::internal(
                "a stream was opened outside the public listener",
            ));
        };
        let mut open = streams.open.lock();
        if open.get(&principal).copied().unwrap_or(0) >= streams.max_each {
            let message = format!("at most {} streams may be open at once", streams.max_each);
            let failure = Failure::new(Reason::TooManyStreams, message);
            return Err(failure.with("limit", streams.max_each).into());
        }
        *open.entry(principal).or_default() += 1;
        drop(open);
        OPEN_STREAMS.inc();
        let token = auth::bearer(request.metadata().as_ref()).ok();
        Ok(Self {
            streams: Arc::clone(streams),
            principal,
            trouble: streams
                .trouble
                .as_ref()
                .zip(extensions.get())
                .map(|(trouble, caller)| trouble.cut_off(caller).boxed()),
            caller: extensions.get().cloned().zip(token.and_then(auth::key_id)),
        })
    }

    /// Passes `inner` on until it ends, the caller's token expires or is revoked, it reaches its
    /// greatest age (all UNAUTHENTICATED), or the server shuts down (UNAVAILABLE).
    pub fn wrap<T: Send + 'static>(
        self,
        inner: impl Stream<Item = Result<T, Status>> + Send + 'static,
    ) -> GuardedStream<T> {
        let max_age = self.streams.max_age;
        self.wrap_until(max_age, inner)
    }

    /// [`Self::wrap`] as a handler's response, for messages that are encoded already. It takes less
    /// memory, as they bypass tonic's encoder.
    pub fn respond(
        self,
        inner: impl Stream<Item = Result<Encoded, Status>> + Send + 'static,
    ) -> Response<GuardedStream<Encoded>> {
        framing::respond(self.wrap(inner))
    }

    /// [`Self::wrap`] with no greatest age, for a stream that ends by itself and has no cursor.
    pub fn wrap_finite<T: Send + 'static>(
        self,
        inner: impl Stream<Item = Result<T, Status>> + Send + 'static,
    ) -> GuardedStream<T> {
        self.wrap_until(None, inner)
    }

    fn wrap_until<T: Send + 'static>(
        self,
        max_age: Option<Duration>,
        inner: impl Stream<Item = Result<T, Status>> + Send + 'static,
    ) -> GuardedStream<T> {
        let streams = Arc::clone(&self.streams);
        // In this set it is polled only when it has been woken, and not for every message.
        let cut_off = FuturesUnordered::from_iter([self.cut_off(max_age)]);
        let mut both = Some((cut_off, Box::pin(inner)));
        Box::pin(stream::poll_fn(move |context| {
            let Some((cut_off, inner)) = &mut both else {
                return Poll::Ready(None);
            };
            if let Poll::Ready(status) = cut_off.poll_next_unpin(context) {
                let ended = both.take();
                if status.as_ref().is_some_and(is_expiry) {
                    // Dropping a stream tells its rooms that the player has gone.
                    streams
                        .lifecycle
                        .spawn(sleep(HANDOVER).map(|()| drop(ended)));
                }
                return Poll::Ready(status.map(Err));
            }
            inner.poll_next_unpin(context)
        }))
    }

    /// Boxed, as `FuturesUnordered` allocates room for one more future than it holds.
    fn cut_off(mut self, max_age: Option<Duration>) -> BoxFuture<'static, Status> {
        Box::pin(async move { self.ending(max_age).await })
    }

    async fn ending(&mut self, max_age: Option<Duration>) -> Status {
        let (trouble, caller, streams) = (self.trouble.take(), &self.caller, &self.streams);
        let lapsed = async {
            match caller {
                Some((caller, key_id)) => streams.verifier.lapsed(caller, key_id).await,
                None => pending().await,
            }
        };
        let max_age = max_age.filter(|_| caller.is_some());
        let aged = max_age.map(|age| Box::pin(aged(age, &streams.verifier)));
        tokio::select! {
            lapse = lapsed => lapse.into(),
            Some(status) = OptionFuture::from(aged) => status,
            Some(status) = OptionFuture::from(trouble) => status,
            () = streams.lifecycle.draining.cancelled() => error::shutting_down(),
        }
    }
}

/// Resolves when a stream is old enough to end.
///
/// TOKEN_EXPIRED is the one ending that every released client resumes across without showing it.
/// Some refresh their session first, so no stream ends while accounts could not do that.
async fn aged(max_age: Duration, verifier: &Verifier) -> Status {
    loop {
        sleep(random::jittered(max_age)).await;
        if verifier.is_in_touch() {
            let message = "the stream has reached its greatest age; open it again";
            let failure = Failure::new(Reason::TokenExpired, message);
            return failure.with("stream_aged", true).into();
        }
    }
}

fn is_expiry(status: &Status) -> bool {
    croupier_api::error::reason(status).as_deref() == Some(Reason::TokenExpired.name())
}

impl Drop for StreamGuard {
    fn drop(&mut self) {
        OPEN_STREAMS.dec();
        let mut open = self.streams.open.lock();
        match open.get_mut(&self.principal) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(open.remove(&self.principal)),
        }
    }
}
