//! A server's life: waiting for its stores, serving, and shutting down.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, LocalBoxFuture, OptionFuture};
use tokio_util::sync::CancellationToken;

use super::{ServeError, Server};
use crate::auth::OperatorStreams;
use crate::guard::Streams;
use crate::layers::auth::{self, Guard};
use crate::listener::plain_http;
use crate::rate::RateLimiter;
use crate::telemetry::{export, metrics};
use crate::{Secret, Start};

/// A start that is over sooner than this keeps its first callers waiting, and refuses none.
const QUICK_START: Duration = Duration::from_secs(1);

impl Server {
    /// Runs `start`, which may wait for stores for as long as they take. Meanwhile the server is
    /// live but unready, and answers calls with UNAVAILABLE. Gives `None` if `stop` comes first.
    pub fn start<'a>(
        &'a mut self,
        start: Start,
        stop: &'a mut (dyn Future<Output = ()> + Unpin),
    ) -> LocalBoxFuture<'a, anyhow::Result<Option<Secret>>> {
        Box::pin(async move {
            let started = CancellationToken::new();
            let _end_the_stand_ins = started.clone().drop_guard();
            for listener in [&self.public, &self.internal] {
                let stand_in = listener.stand_in()?;
                let (serving, _) =
                    stand_in.serve(&self.args, None, &self.health, started.clone())?;
                let started = started.clone();
                tokio::spawn(async move {
                    let is_quick = tokio::time::timeout(QUICK_START, started.cancelled());
                    if is_quick.await.is_err()
                        && let Err(error) = serving.await
                    {
                        tracing::error!(%error, "cannot answer probes while starting");
                    }
                });
            }
            tokio::select! {
                secret = start(self) => secret.map(Some),
                () = stop => {
                    tracing::info!("shutting down");
                    Ok(None)
                }
            }
        })
    }

    /// Serves until `stop` resolves, as [`termination`](crate::termination) does on SIGTERM. Then
    /// it fails readiness, waits for the shutdown delay, ends streams, and gives calls and
    /// background work the grace time to finish.
    pub fn run(
        self,
        internal_secret: Secret,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> BoxFuture<'static, Result<(), ServeError>> {
        self.run_boxed(internal_secret, Box::pin(stop))
    }

    /// Not generic, so that the listeners and their layers are compiled only in this crate.
    fn run_boxed(
        self,
        internal_secret: Secret,
        stop: BoxFuture<'static, ()>,
    ) -> BoxFuture<'static, Result<(), ServeError>> {
        Box::pin(self.serve(internal_secret, stop))
    }

    async fn serve(
        self,
        internal_secret: Secret,
        stop: BoxFuture<'static, ()>,
    ) -> Result<(), ServeError> {
        let (args, mut health, lifecycle) = (self.args, self.health, self.lifecycle);
        let _stop_work_however_this_ends = lifecycle.stopping.clone().drop_guard();
        let _end_streams_too = lifecycle.draining.clone().drop_guard();

        let services = [&self.public.services[..], &self.internal.services[..]].concat();
        health.become_ready(&services).await;
        let players = Guard::Players(auth::Door {
            public_rpcs: self.public_rpcs,
            proxies: args.trusted_proxies.clone(),
            calls: RateLimiter::new("calls", args.call_rate),
            streams: Arc::new(Streams {
                trouble: self.trouble,
                verifier: self.verifier.clone(),
                lifecycle: lifecycle.clone(),
                max_each: args.max_streams_per_player,
                max_age: args.max_stream_age,
                open: Default::default(),
            }),
        });
        let streams = OperatorStreams::new(self.verifier, lifecycle.clone());
        let services = Guard::Operators(internal_secret, streams);
        let (public, _) =
            (self.public).serve(&args, Some(players), &health, lifecycle.draining())?;
        let (internal, own_services) =
            (self.internal).serve(&args, Some(services), &health, lifecycle.draining())?;
        let console = (self.console).map(|it| it.serve(own_services, &args, lifecycle.draining()));
        let console = OptionFuture::from(console).map(|served| served.unwrap_or(Ok(())));
        if let Some(socket) = self.metrics {
            // No page may read them.
            let serving = socket.serve(plain_http(metrics::routes()), lifecycle.stopping());
            lifecycle.spawn(async {
                if let Err(error) = serving.await {
                    tracing::error!(%error, "cannot serve metrics");
                }
            });
        }

        let finished = async {
            tokio::try_join!(public, internal, console)?;
            lifecycle.stopping.cancel();
            lifecycle.tasks.close();
            lifecycle.tasks.wait().await;
            Ok(())
        };
        let out_of_time = async {
            tokio::select! {
                () = stop => tracing::info!("shutting down"),
                never = health.follow_database() => match never {},
            }
            health.set_ready(false).await;
            tokio::time::sleep(args.shutdown_delay).await;
            lifecycle.draining.cancel();
            health.end_watches().await;
            tokio::time::sleep(args.shutdown_grace).await;
            tracing::warn!("the grace time is over; abandoning what has not finished");
        };
        let outcome = tokio::select! {
            outcome = finished => outcome,
            () = out_of_time => Ok(()),
        };
        export::finish().await;
        outcome
    }
}
