//! A bound address, and how its connections are accepted and spoken to.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use futures::StreamExt;
use tokio_util::sync::CancellationToken;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, ServerTlsConfig};
use tower::util::MapRequestLayer;
use tower_http::cors::CorsLayer;

use crate::layers::deadline;
use crate::throttle::LogThrottle;
use crate::{ServeError, ServerArgs};

const MAX_CALLS_PER_CONNECTION: u32 = 1024;
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(30);
const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(20);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Out of descriptors, accepting fails again at once until some connection closes.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

pub struct Socket {
    flag: &'static str,
    address: SocketAddr,
    listener: TcpListener,
    transport: tonic::transport::Server,
}

impl Socket {
    pub fn bind(flag: &'static str, address: SocketAddr) -> Result<Self, ServeError> {
        let failed = bind_error(flag, address);
        let listener = TcpListener::bind(address).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        Ok(Self {
            flag,
            address: listener.local_addr().map_err(failed)?,
            listener,
            transport: tonic::transport::Server::builder()
                .accept_http1(true)
                .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
                .http2_keepalive_interval(Some(KEEPALIVE_INTERVAL))
                .http2_keepalive_timeout(Some(KEEPALIVE_TIMEOUT)),
        })
    }

    /// Turns on TLS, if there is a certificate.
    pub fn secure(mut self, args: &ServerArgs) -> Result<Self, ServeError> {
        if let (Some(chain), Some(key)) = (&args.internal_cert_file, &args.internal_key_file) {
            let tls = ServerTlsConfig::new()
                .identity(Identity::from_pem(&chain.0, &key.0))
                .timeout(HANDSHAKE_TIMEOUT);
            self.transport = self.transport.tls_config(tls).map_err(ServeError::Tls)?;
        }
        Ok(self)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Another handle, so that the address stays bound when that one has done serving.
    pub fn try_clone(&self) -> Result<Self, ServeError> {
        let listener = self.listener.try_clone();
        Ok(Self {
            listener: listener.map_err(bind_error(self.flag, self.address))?,
            transport: self.transport.clone(),
            ..*self
        })
    }

    /// Accepts connections until `stop`, and then waits for their calls to finish.
    pub async fn serve(
        self,
        routes: Router,
        cors: CorsLayer,
        stop: CancellationToken,
    ) -> Result<(), ServeError> {
        let (address, log) = (self.address, Arc::new(LogThrottle::default()));
        let listener = tokio::net::TcpListener::from_std(self.listener);
        let incoming = TcpIncoming::from(listener.map_err(bind_error(self.flag, address))?)
            .with_nodelay(Some(true))
            .with_keepalive(Some(KEEPALIVE_INTERVAL))
            .then(move |accepted| pause_after_failure(accepted, address, Arc::clone(&log)))
            // tonic alone might take one more, and close it unanswered.
            .take_until(stop.clone().cancelled_owned());
        self.transport
            .layer(MapRequestLayer::new(deadline::stamp))
            .layer(cors)
            .add_routes(routes.into())
            .serve_with_incoming_shutdown(incoming, stop.cancelled_owned())
            .await?;
        Ok(())
    }
}

fn bind_error(flag: &'static str, address: SocketAddr) -> impl Fn(io::Error) -> ServeError + Copy {
    move |cause| ServeError::Bind {
        flag,
        address,
        cause,
    }
}

async fn pause_after_failure<T>(
    accepted: io::Result<T>,
    address: SocketAddr,
    log: Arc<LogThrottle>,
) -> io::Result<T> {
    use ErrorKind::{ConnectionAborted, ConnectionReset};
    // A client that left before it was accepted is no reason to keep the next one waiting.
    if let Err(cause) = &accepted
        && !matches!(cause.kind(), ConnectionAborted | ConnectionReset)
    {
        if log.allows() {
            tracing::error!(%address, %cause, "cannot accept connections");
        }
        tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
    }
    accepted
}
