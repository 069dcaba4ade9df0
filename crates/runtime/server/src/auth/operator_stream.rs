//! Ends an operator's stream when their key is revoked, or the server shuts down.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::Encoded;
use futures::{Stream, StreamExt, stream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::sleep;
use tonic::{Request, Response, Status};

use super::{Operator, Verifier, bearer};
use crate::{Failure, GuardedStream, Lifecycle, Reason, error, framing};

/// On one replica, for all operators together.
const MAX_STREAMS: usize = 256;
const KEY_CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// The open streams of one internal listener.
pub(crate) struct OperatorStreams {
    pub verifier: Verifier,
    lifecycle: Lifecycle,
    places: Arc<Semaphore>,
}

impl OperatorStreams {
    pub fn new(verifier: Verifier, lifecycle: Lifecycle) -> Arc<Self> {
        Arc::new(Self {
            verifier,
            lifecycle,
            places: Arc::new(Semaphore::new(MAX_STREAMS)),
        })
    }
}

/// A place among the operators' open streams, as [`StreamGuard`](crate::StreamGuard) is among a
/// player's.
pub struct OperatorStreamGuard {
    streams: Arc<OperatorStreams>,
    /// The key that the call carried; `None` for the internal secret.
    key: Option<String>,
    _place: OwnedSemaphorePermit,
}

impl OperatorStreamGuard {
    /// Takes a place for a request on the internal listener, or answers `TOO_MANY_STREAMS`.
    pub fn of<T>(request: &Request<T>) -> Result<Self, Status> {
        let streams = request.extensions().get::<Arc<OperatorStreams>>();
        let streams = streams
            .ok_or_else(|| error::internal("a stream was opened outside the internal listener"))?;
        let place = Arc::clone(&streams.places).try_acquire_owned();
        let place = place.map_err(|_| {
            let message = format!("a replica serves at most {MAX_STREAMS} streams to operators");
            Failure::new(Reason::TooManyStreams, message).with("limit", MAX_STREAMS)
        })?;
        let key = match Operator::of(request).key() {
            Some(_) => Some(bearer(request.metadata().as_ref())?.to_owned()),
            None => None,
        };
        Ok(Self {
            streams: Arc::clone(streams),
            key,
            _place: place,
        })
    }

    /// A handler's response, which passes `inner` on until the key is revoked or cannot be checked,
    /// or the server shuts down.
    pub fn respond(
        self,
        inner: impl Stream<Item = Result<Encoded, Status>> + Send + 'static,
    ) -> Response<GuardedStream<Encoded>> {
        let ending = stream::once(async move { Err(self.ending().await) });
        // The framing stops at the first error.
        framing::respond(stream::select(ending, inner).boxed())
    }

    async fn ending(&self) -> Status {
        let refused = async {
            let Some(key) = &self.key else {
                return pending().await;
            };
            loop {
                sleep(KEY_CHECK_INTERVAL).await;
                if let Err(refusal) = self.streams.verifier.look_up_key(key).await {
                    return refusal;
                }
            }
        };
        tokio::select! {
            refusal = refused => refusal,
            () = self.streams.lifecycle.draining.cancelled() => error::shutting_down(),
        }
    }
}
