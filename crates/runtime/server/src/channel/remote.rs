//! Calls to an internal listener in another process, and their deadlines.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures::stream;
use http::header::AUTHORIZATION;
use http::{HeaderValue, Request, Response, Uri};
use http_body_util::{BodyExt, StreamBody};
use tokio::time::timeout;
use tonic::Status;
use tonic::body::Body;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
use tower::ServiceExt;

use super::replicas::Replicas;
use crate::throttle::LogThrottle;
use crate::{Pem, Reason, Secret, error};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// For the answer to begin, counting the look-up and the wait for a connection; and then for each
/// further part of it.
const CALL_TIMEOUT: Duration = Duration::from_secs(10);
/// Together these close a silent connection before a call on it times out.
const PING_AFTER: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_secs(4);

pub struct Remote {
    url: Uri,
    /// Or why TLS could not be set up.
    replicas: Result<Arc<Replicas>, tonic::transport::Error>,
    /// `None` leaves each call the credential that it has.
    credential: Option<HeaderValue>,
    log: LogThrottle,
}

impl Remote {
    pub fn new(
        url: Uri,
        secret: Option<&Secret>,
        authorities: Option<&Pem>,
        fallback: Option<&str>,
    ) -> Self {
        let endpoint = Endpoint::from(url.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(PING_AFTER)
            .keep_alive_timeout(PING_TIMEOUT);
        let tls = ClientTlsConfig::new();
        let endpoint = match authorities {
            _ if !super::is_tls(&url) => Ok(endpoint),
            Some(pem) => endpoint.tls_config(tls.ca_certificate(Certificate::from_pem(&pem.0))),
            None => endpoint.tls_config(tls.with_native_roots()),
        };
        let credential = secret.map(|secret| {
            let mut credential = HeaderValue::try_from(format!("Bearer {}", secret.expose()))
                .expect("a secret is printable ASCII");
            credential.set_sensitive(true);
            credential
        });
        Self {
            url,
            replicas: endpoint.map(|endpoint| Replicas::new(endpoint, fallback)),
            credential,
            log: LogThrottle::default(),
        }
    }

    pub async fn call(self: Arc<Self>, request: Request<Body>) -> Result<Response<Body>, Status> {
        let response = timeout(CALL_TIMEOUT, self.send(request)).await;
        let response = response.map_err(|_| self.late())??;
        Ok(response.map(|body| self.watch(body)))
    }

    pub async fn send(&self, mut request: Request<Body>) -> Result<Response<Body>, Status> {
        let replicas = self.replicas.as_ref();
        let replicas = replicas.map_err(|failure| self.unreachable(failure))?;
        let channel = replicas.next().await;
        let channel = channel.map_err(|failure| self.unreachable(&failure))?;
        if let Some(credential) = &self.credential {
            (request.headers_mut()).insert(AUTHORIZATION, credential.clone());
        }
        let response = channel.oneshot(request).await;
        response.map_err(|failure| self.unreachable(&failure))
    }

    /// A connection can also stall after the headers, or break, which tonic would call UNKNOWN.
    fn watch(self: Arc<Self>, body: Body) -> Body {
        let frames = stream::try_unfold((self, body), |(remote, mut body)| async move {
            let frame = timeout(CALL_TIMEOUT, body.frame()).await;
            let frame = frame.map_err(|_| remote.late())?.transpose();
            let frame = frame.map_err(|failure| remote.unreachable(&failure))?;
            Ok::<_, Status>(frame.map(|frame| (frame, (remote, body))))
        });
        Body::new(StreamBody::new(frames))
    }

    fn late(&self) -> Status {
        self.unreachable(&io::Error::other(format!("no answer in {CALL_TIMEOUT:?}")))
    }

    pub fn unreachable(&self, mut cause: &dyn Error) -> Status {
        while let Some(source) = cause.source() {
            cause = source;
        }
        let message = format!("cannot reach {}: {cause}", self.url);
        if self.log.allows() {
            tracing::warn!("{message}");
        }
        error::status(Reason::ServiceUnreachable, message)
    }
}
