//! The listeners of a process, from binding to shutdown.

use std::collections::HashSet;
use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use tonic::body::Body;
use tonic::server::NamedService;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tower::Service;

use crate::guard::Streams;
use crate::layers::auth;
use crate::listener::Listener;
use crate::rate::RateLimiter;
use crate::telemetry::export;
use crate::{Lifecycle, Secret, ServerArgs, Trouble, Verifier};

/// The largest request that a player may send.
pub const MAX_PUBLIC_REQUEST_BYTES: usize = 64 << 10;
const MAX_INTERNAL_REQUEST_BYTES: usize = 4 << 20;
/// The name under which health stays SERVING until the process exits.
const LIVENESS: &str = "liveness";

/// A generated gRPC server, such as `TableServiceServer<T>`.
pub trait Mountable:
    Service<
        http::Request<Body>,
        Response = http::Response<Body>,
        Error = Infallible,
        Future: Send + 'static,
    > + NamedService
    + Clone
    + Send
    + Sync
    + 'static
{
}

impl<S> Mountable for S where
    S: Service<
            http::Request<Body>,
            Response = http::Response<Body>,
            Error = Infallible,
            Future: Send + 'static,
        > + NamedService
        + Clone
        + Send
        + Sync
        + 'static
{
}

/// Why a server could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// An address is taken or not ours.
    #[error("cannot listen on {address} ({flag}): {cause}")]
    Bind {
        /// The flag that sets the address.
        flag: &'static str,
        /// The address.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// The certificate and the key do not make a pair.
    #[error("cannot use --internal-cert-file with --internal-key-file")]
    Tls(#[source] tonic::transport::Error),
    /// The descriptors are not fit for reflection.
    #[error(transparent)]
    Reflection(#[from] tonic_reflection::server::Error),
    /// A listener failed.
    #[error(transparent)]
    Transport(#[from] tonic::transport::Error),
}

/// A public and an internal listener, and the services mounted on them.
pub struct Server {
    args: ServerArgs,
    public: Listener,
    internal: Listener,
    metrics: Option<Listener>,
    public_rpcs: HashSet<&'static str>,
    trouble: Option<Trouble>,
    verifier: Verifier,
    lifecycle: Lifecycle,
}

impl Server {
    /// Binds the listeners. Connections wait until [`Self::run`].
    pub async fn bind(args: ServerArgs) -> Result<Self, ServeError> {
        let metrics = args
            .metrics_listen
            .map(|address| Listener::bind("--metrics-listen", address));
        Ok(Self {
            public: Listener::bind("--listen", args.listen)?,
            internal: Listener::bind("--internal-listen", args.internal_listen)?.secure(&args)?,
            metrics: metrics.transpose()?,
            args,
            public_rpcs: HashSet::new(),
            trouble: None,
            verifier: Verifier::default(),
            lifecycle: Lifecycle::default(),
        })
    }

    /// The flags that it was bound with.
    pub fn args(&self) -> &ServerArgs {
        &self.args
    }

    /// Makes this a sandbox, and gives the means to make its calls and streams fail.
    pub fn become_sandbox(&mut self) -> Trouble {
        self.trouble.get_or_insert_default().clone()
    }

    /// Whether it is a sandbox.
    pub fn is_sandbox(&self) -> bool {
        self.trouble.is_some()
    }

    /// Where players connect.
    pub fn public_address(&self) -> SocketAddr {
        self.public.address
    }

    /// Where services and operators connect.
    pub fn internal_address(&self) -> SocketAddr {
        self.internal.address
    }

    /// What checks tokens on the public listener. It knows no keys until it is told to
    /// [follow](Verifier::follow) the accounts service.
    pub fn verifier(&self) -> &Verifier {
        &self.verifier
    }

    /// For background work that should end with the server.
    pub fn lifecycle(&self) -> &Lifecycle {
        &self.lifecycle
    }

    /// Serves `service` to players. Every RPC needs an access token, except `public_rpcs`, which
    /// are paths such as `/croupier.accounts.v1.AccountService/LogIn`.
    pub fn mount_public(&mut self, service: impl Mountable, public_rpcs: &[&'static str]) {
        self.public.mount(service);
        self.public_rpcs.extend(public_rpcs);
    }

    /// Serves all of `service` to anyone, with or without a token.
    pub fn mount_open<S: Mountable>(&mut self, service: S) {
        self.mount_public(service, &[S::NAME]);
    }

    /// Serves `service` to those who hold the internal secret.
    pub fn mount_internal(&mut self, service: impl Mountable) {
        self.internal.mount(service);
    }

    /// Serves plain HTTP routes to anyone, on the public listener.
    pub fn mount_http(&mut self, routes: Router) {
        self.public.http = std::mem::take(&mut self.public.http).merge(routes);
    }

    /// Serves until `stop` resolves, as [`termination`](crate::termination) does on SIGTERM. Then
    /// it fails readiness, waits for the shutdown delay, ends streams, and gives calls and
    /// background work the grace time to finish.
    pub async fn run(
        self,
        internal_secret: Secret,
        stop: impl Future<Output = ()>,
    ) -> Result<(), ServeError> {
        let Self {
            args,
            public,
            internal,
            metrics,
            public_rpcs,
            trouble,
            verifier,
            lifecycle,
        } = self;
        let _stop_work_however_this_ends = lifecycle.stopping.clone().drop_guard();
        let _end_streams_too = lifecycle.draining.clone().drop_guard();

        let mut health = HealthReporter::new();
        let ready = [&[""], &public.services[..], &internal.services[..]].concat();
        for name in ready.iter().chain([&LIVENESS]) {
            health
                .set_service_status(name, ServingStatus::Serving)
                .await;
        }

        let door = Arc::new(auth::Door {
            public_rpcs,
            proxies: args.trusted_proxies.clone(),
            calls: RateLimiter::new("calls", args.call_rate),
            streams: Arc::new(Streams {
                trouble,
                verifier,
                lifecycle: lifecycle.clone(),
                max_each: args.max_streams_per_player,
                open: Default::default(),
            }),
        });
        let public = public
            .guard(&args, MAX_PUBLIC_REQUEST_BYTES, |routes| {
                routes.route_layer(from_fn_with_state(door, auth::players))
            })
            .serve(&args, health.clone(), &lifecycle);
        let internal = internal
            .guard(&args, MAX_INTERNAL_REQUEST_BYTES, |routes| {
                routes.route_layer(from_fn_with_state(
                    Arc::new(internal_secret),
                    auth::services,
                ))
            })
            .serve(&args, health.clone(), &lifecycle);

        if let Some(listener) = metrics {
            lifecycle.spawn(listener.serve_metrics());
        }

        let finished = async {
            tokio::try_join!(public, internal)?;
            lifecycle.stopping.cancel();
            lifecycle.tasks.close();
            lifecycle.tasks.wait().await;
            Ok(())
        };
        let out_of_time = async {
            stop.await;
            tracing::info!("shutting down");
            for name in &ready {
                health
                    .set_service_status(name, ServingStatus::NotServing)
                    .await;
            }
            tokio::time::sleep(args.shutdown_delay).await;
            lifecycle.draining.cancel();
            // This ends the streams of those who watch our health.
            for name in ready.iter().chain([&LIVENESS]) {
                health.clear_service_status(name).await;
            }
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
