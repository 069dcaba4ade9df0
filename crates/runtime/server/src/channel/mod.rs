//! Calls from one service to another.

mod dial;
mod fallback;
mod remote;
mod replicas;
mod upstream;

use std::fmt;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures::future::BoxFuture;
use http::{Request, Response, Uri};
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tower::Service;
use tracing::Instrument;

pub use self::fallback::Fallback;
use self::remote::Remote;
pub use self::upstream::Upstream;
use crate::telemetry::context;
use crate::{Pem, Secret};

/// What a generated client needs to call an internal service, here or in another process.
///
/// A call that does not get through fails with UNAVAILABLE, and may still have taken effect.
#[derive(Clone)]
pub struct InternalChannel(Transport);

#[derive(Clone)]
enum Transport {
    Remote(Arc<Remote>),
    InProcess(Routes),
}

fn is_tls(url: &Uri) -> bool {
    url.scheme_str() == Some("https")
}

impl InternalChannel {
    /// A channel to an internal listener, at every address of its name. It connects on first use,
    /// and again after a failure. An https:// URL trusts the system's authorities.
    pub fn connect(url: Uri, secret: &Secret) -> Self {
        Self::remote(url, secret, None, &[])
    }

    pub(crate) fn remote(
        url: Uri,
        secret: &Secret,
        authorities: Option<&Pem>,
        fallbacks: &[Fallback],
    ) -> Self {
        let fallback = fallbacks.iter().find_map(|fallback| fallback.of(&url));
        let remote = Remote::new(url, Some(secret), authorities, fallback);
        Self(Transport::Remote(Arc::new(remote)))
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
            Transport::Remote(remote) => Box::pin(remote.call(request).instrument(span)),
        }
    }
}
