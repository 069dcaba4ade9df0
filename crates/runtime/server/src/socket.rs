//! A bound address, and how its connections are accepted.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use futures::StreamExt;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tonic::transport::server::TcpIncoming;

use crate::connection::{self, Handler, KEEPALIVE_INTERVAL};
use crate::throttle::LogThrottle;
use crate::{ServeError, ServerArgs, tls};

/// Out of descriptors, accepting fails again at once until some connection closes.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

pub struct Socket {
    flag: &'static str,
    address: SocketAddr,
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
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
            tls: None,
        })
    }

    /// Turns on TLS, if there is a certificate.
    pub fn secure(mut self, args: &ServerArgs) -> Result<Self, ServeError> {
        if let (Some(chain), Some(key)) = (&args.internal_cert_file, &args.internal_key_file) {
            self.tls = Some(tls::acceptor(chain, key).map_err(ServeError::Tls)?);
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
            tls: self.tls.clone(),
            ..*self
        })
    }

    /// Accepts connections until `stop`, and then waits for their calls to finish.
    pub async fn serve(self, handler: Handler, stop: CancellationToken) -> Result<(), ServeError> {
        let (address, log, connections) =
            (self.address, LogThrottle::default(), TaskTracker::new());
        let listener = tokio::net::TcpListener::from_std(self.listener);
        let incoming = TcpIncoming::from(listener.map_err(bind_error(self.flag, address))?)
            .with_nodelay(Some(true))
            .with_keepalive(Some(KEEPALIVE_INTERVAL));
        let mut incoming = Box::pin(incoming.take_until(stop.cancelled()));
        while let Some(accepted) = incoming.next().await {
            use ErrorKind::{ConnectionAborted, ConnectionReset};
            match accepted {
                Ok(stream) => {
                    let (tls, handler) = (self.tls.clone(), handler.clone());
                    connections.spawn(connection::serve(stream, tls, handler, stop.clone()));
                }
                // A client that left before it was accepted is no reason to keep the next one waiting.
                Err(cause) if matches!(cause.kind(), ConnectionAborted | ConnectionReset) => {}
                Err(cause) => {
                    if log.allows() {
                        tracing::error!(%address, %cause, "cannot accept connections");
                    }
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
        }
        // Otherwise new clients would connect, and then wait for nothing.
        drop(incoming);
        connections.close();
        connections.wait().await;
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
