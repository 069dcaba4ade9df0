//! Calls from one service to another.

mod replicas;

use std::fmt;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::future::BoxFuture;
use http::header::AUTHORIZATION;
use http::{HeaderValue, Request, Response, Uri};
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
use tower::{Service, ServiceExt};
use tracing::Instrument;

use self::replicas::Replicas;
use crate::telemetry::context;
use crate::{Pem, Reason, Secret, error};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const CALL_TIMEOUT: Duration = Duration::from_secs(10);
const KEEPALIVE: Duration = Duration::from_secs(5);

/// What a generated client needs to call an internal service, here or in another process.
///
/// A call that does not get through fails with UNAVAILABLE, and may still have taken effect.
#[derive(Clone)]
pub struct InternalChannel(Transport);

#[derive(Clone)]
enum Transport {
    Remote {
        /// Or why TLS could not be set up.
        replicas: Result<Arc<Replicas>, Status>,
        url: Uri,
        credential: HeaderValue,
    },
    InProcess(Routes),
}

fn is_tls(url: &Uri) -> bool {
    url.scheme_str() == Some("https")
}

impl InternalChannel {
    /// A channel to an internal listener, at every address of its name. It connects on first use,
    /// and again after a failure. An https:// URL trusts the system's authorities.
    pub fn connect(url: Uri, secret: &Secret) -> Self {
        Self::trusting(url, secret, None)
    }

    pub(crate) fn trusting(url: Uri, secret: &Secret, authorities: Option<&Pem>) -> Self {
        let endpoint = Endpoint::from(url.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        let tls = ClientTlsConfig::new();
        let endpoint = match authorities {
            _ if !is_tls(&url) => Ok(endpoint),
            Some(pem) => endpoint.tls_config(tls.ca_certificate(Certificate::from_pem(&pem.0))),
            None => endpoint.tls_config(tls.with_native_roots()),
        };
        let mut credential = HeaderValue::try_from(format!("Bearer {}", secret.expose()))
            .expect("a secret is printable ASCII");
        credential.set_sensitive(true);
        Self(Transport::Remote {
            replicas: endpoint
                .map(Replicas::new)
                .map_err(|failure| unreachable(&url, &failure)),
            url,
            credential,
        })
    }

    /// A channel to services in this process, with no socket between.
    pub fn in_process(routes: Routes) -> Self {
        Self(Transport::InProcess(routes.prepare()))
    }

    /// Reads the address of an internal listener. With no scheme, it is `http://`.
    pub fn parse_url(text: &str) -> Result<Uri, &'static str> {
        let text = text.trim().to_ascii_lowercase();
        let (scheme, address) = text.split_once("://").unwrap_or(("http", &text));
        let address = address.trim_end_matches('/');
        (matches!(scheme, "http" | "https") && !address.contains('/'))
            .then(|| format!("{scheme}://{address}").parse().ok())
            .flatten()
            .ok_or("expected a URL such as http://accounts:7778")
    }
}

impl fmt::Debug for InternalChannel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InternalChannel(..)")
    }
}

impl Service<Request<Body>> for InternalChannel {
    type Response = Response<Body>;
    type Error = Status;
    type Future = BoxFuture<'static, Result<Response<Body>, Status>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        let path = request.uri().clone();
        let span = context::call(path.path(), request.headers_mut());
        match self.0.clone() {
            Transport::InProcess(mut routes) => {
                let response = routes.call(request);
                Box::pin(async { response.await.map_err(|never| match never {}) }.instrument(span))
            }
            Transport::Remote {
                replicas,
                url,
                credential,
            } => Box::pin(async move {
                let channel = replicas?.next().await;
                let channel = channel.map_err(|failure| unreachable(&url, &failure))?;
                request.headers_mut().insert(AUTHORIZATION, credential);
                let response = channel.oneshot(request).instrument(span).await;
                let response = response.map_err(|failure| unreachable(&url, &failure))?;
                // A connection can also break after the headers, which tonic would call UNKNOWN.
                let broken = move |failure| unreachable(&url, &failure);
                Ok(response.map(|body| Body::new(body.map_err(broken))))
            }),
        }
    }
}

fn unreachable(url: &Uri, mut cause: &dyn std::error::Error) -> Status {
    while let Some(source) = cause.source() {
        cause = source;
    }
    error::status(
        Reason::ServiceUnreachable,
        format_args!("cannot reach {url}: {cause}"),
    )
}
