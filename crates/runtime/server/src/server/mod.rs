//! The listeners of a process, and what is mounted on them.

mod run;

use std::collections::HashSet;
use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;

use axum::Router;
use tonic::body::Body;
use tonic::server::NamedService;
use tower::Service;

use crate::console::Console;
use crate::health::Health;
use crate::listener::Listener;
use crate::socket::Socket;
use crate::sql::Database;
use crate::{Lifecycle, Need, ServerArgs, Trouble, Upstream, Verifier};

/// The largest request that a player may send.
pub const MAX_PUBLIC_REQUEST_BYTES: usize = 64 << 10;
const MAX_INTERNAL_REQUEST_BYTES: usize = 4 << 20;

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
    Tls(#[source] anyhow::Error),
    /// The descriptors are not fit for reflection.
    #[error(transparent)]
    Reflection(#[from] tonic_reflection::server::Error),
}

/// A public and an internal listener, and the services mounted on them.
pub struct Server {
    args: ServerArgs,
    public: Listener,
    internal: Listener,
    console: Option<Console>,
    metrics: Option<Socket>,
    health: Health,
    public_rpcs: HashSet<&'static str>,
    trouble: Option<Trouble>,
    verifier: Verifier,
    lifecycle: Lifecycle,
}

impl Server {
    /// Binds the listeners. Connections wait until [`Self::start`] or [`Self::run`].
    pub async fn bind(args: ServerArgs) -> Result<Self, ServeError> {
        let public = Socket::bind("--listen", args.listen)?;
        let internal = Socket::bind("--internal-listen", args.internal_listen)?.secure(&args)?;
        let metrics = args
            .metrics_listen
            .map(|address| Socket::bind("--metrics-listen", address));
        let mut public = Listener::new(public, MAX_PUBLIC_REQUEST_BYTES);
        public.also_listed.clone_from(&args.also_list_services);
        Ok(Self {
            public,
            internal: Listener::new(internal, MAX_INTERNAL_REQUEST_BYTES),
            console: None,
            metrics: metrics.transpose()?,
            health: Health::new().await,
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
        self.public.socket.address()
    }

    /// Where services and operators connect.
    pub fn internal_address(&self) -> SocketAddr {
        self.internal.socket.address()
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

    /// Serves `service` to those who hold the internal secret. [`Operator`](crate::Operator)'s
    /// module lists the RPCs that a named key opens too.
    pub fn mount_internal(&mut self, service: impl Mountable) {
        self.internal.mount(service);
    }

    /// Serves plain HTTP routes to anyone, on the public listener.
    pub fn mount_http(&mut self, routes: Router) {
        self.public.http = std::mem::take(&mut self.public.http).merge(routes);
    }

    /// Binds the console's listener, which serves `pages` to anyone and the operators' RPCs to those
    /// who hold a key or the secret.
    ///
    /// A call goes to the upstream whose prefix its path has, such as `/croupier.tables.`, or else
    /// to what is mounted on this server's internal listener.
    pub fn mount_console(
        &mut self,
        address: SocketAddr,
        pages: Router,
        upstreams: Vec<(&'static str, Upstream)>,
    ) -> Result<(), ServeError> {
        self.console = Some(Console {
            socket: Socket::bind("--console-listen", address)?,
            pages,
            upstreams,
        });
        Ok(())
    }

    /// Where the console is, once it is mounted.
    pub fn console_address(&self) -> Option<SocketAddr> {
        (self.console.as_ref()).map(|console| console.socket.address())
    }

    /// Has health, the log and a metric say whether `database` can be used.
    pub fn watch_database(&mut self, database: &Database, need: Need) {
        self.health.watch_database(database.clone(), need);
    }
}
