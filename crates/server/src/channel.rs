//! Calls from one service to another.

use std::task::{Context, Poll};
use std::time::Duration;

use futures::future::BoxFuture;
use http::header::AUTHORIZATION;
use http::{HeaderValue, Request, Response, Uri};
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::transport::{Channel, Endpoint};
use tower::{Service, ServiceExt};

use crate::{Secret, error};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const CALL_TIMEOUT: Duration = Duration::from_secs(10);
const KEEPALIVE: Duration = Duration::from_secs(5);

/// What a generated client needs to call an internal service, here or in another process.
///
/// A call that does not get through fails with UNAVAILABLE, and may still have taken effect.
#[derive(Clone, Debug)]
pub struct InternalChannel(Transport);

#[derive(Clone, Debug)]
enum Transport {
    Remote {
        channel: Channel,
        url: Uri,
        credential: HeaderValue,
    },
    InProcess(Routes),
}

impl InternalChannel {
    /// A channel to an internal listener. It connects on first use, and again after a failure.
    pub fn connect(url: Uri, secret: &Secret) -> Self {
        let channel = Endpoint::from(url.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE)
            .connect_lazy();
        let mut credential = HeaderValue::try_from(format!("Bearer {}", secret.expose()))
            .expect("a secret is printable ASCII");
        credential.set_sensitive(true);
        Self(Transport::Remote {
            channel,
            url,
            credential,
        })
    }

    /// A channel to services in this process, with no socket between.
    pub fn in_process(routes: Routes) -> Self {
        Self(Transport::InProcess(routes.prepare()))
    }

    /// Reads the address of an internal listener, with or without `http://`.
    pub fn parse_url(text: &str) -> Result<Uri, &'static str> {
        let text = text.trim().to_ascii_lowercase();
        let address = text
            .strip_prefix("http://")
            .unwrap_or(&text)
            .trim_end_matches('/');
        (!address.contains('/'))
            .then(|| format!("http://{address}").parse().ok())
            .flatten()
            .ok_or("expected a URL such as http://accounts:7778")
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
        match self.0.clone() {
            Transport::InProcess(mut routes) => {
                let response = routes.call(request);
                Box::pin(async { response.await.map_err(|never| match never {}) })
            }
            Transport::Remote {
                channel,
                url,
                credential,
            } => Box::pin(async move {
                request.headers_mut().insert(AUTHORIZATION, credential);
                let response = channel.oneshot(request).await;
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
    error::unavailable(
        "SERVICE_UNREACHABLE",
        format_args!("cannot reach {url}: {cause}"),
    )
}
