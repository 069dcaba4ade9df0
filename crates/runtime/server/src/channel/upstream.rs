//! Passes other people's calls on to an internal listener.

use std::sync::Arc;

use futures::stream;
use http::{Method, Uri, Version};
use http_body_util::{BodyExt, StreamBody};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;

use super::remote::Remote;
use crate::connection::{Request, Response};
use crate::{TrustArgs, error, framing};

/// The headers that a call keeps. A browser's cookies, for one, go no further.
const FORWARDED_HEADERS: [&str; 6] = [
    "authorization",
    "content-type",
    "grpc-encoding",
    "grpc-timeout",
    "te",
    "traceparent",
];

/// An internal listener in another process. Unlike an [`InternalChannel`](super::InternalChannel),
/// it has no credential of its own, and lets a stream stay silent.
#[derive(Clone)]
pub struct Upstream(Arc<Remote>);

impl Upstream {
    /// It connects on first use, and again after a failure.
    pub fn new(url: Uri, trust: &TrustArgs) -> Self {
        let fallback = (trust.internal_fallbacks.iter()).find_map(|fallback| fallback.of(&url));
        let authorities = trust.internal_ca_file.as_ref();
        Self(Arc::new(Remote::new(url, None, authorities, fallback)))
    }

    /// The answer to a gRPC call. A stream ends at `stop`.
    pub(crate) async fn forward(&self, request: Request, stop: CancellationToken) -> Response {
        let (head, body) = request.into_parts();
        let mut request = Request::new(body);
        *request.method_mut() = Method::POST;
        *request.version_mut() = Version::HTTP_2;
        *request.uri_mut() = head.uri;
        for name in FORWARDED_HEADERS {
            if let Some(value) = head.headers.get(name) {
                let mut value = value.clone();
                value.set_sensitive(name == "authorization");
                request.headers_mut().insert(name, value);
            }
        }
        match self.0.send(request).await {
            Err(failure) => failure.into_http(),
            // The headers are the whole answer, and must end the stream.
            Ok(answer) if answer.headers().contains_key("grpc-status") => {
                answer.map(|_| Body::empty())
            }
            Ok(answer) => answer.map(|body| self.relay(body, stop)),
        }
    }

    /// A body that breaks off ends with a status, so that the caller knows to try again.
    fn relay(&self, body: Body, stop: CancellationToken) -> Body {
        let open = Some((Arc::clone(&self.0), body, stop));
        let frames = stream::unfold(open, |open| async move {
            let (remote, mut body, stop) = open?;
            let next = tokio::select! {
                biased;
                frame = body.frame() => frame?.map_err(|failure| remote.unreachable(&failure)),
                () = stop.cancelled() => Err(error::shutting_down()),
            };
            Some(match next {
                Ok(frame) if frame.is_trailers() => (Ok(frame), None),
                Ok(frame) => (Ok(frame), Some((remote, body, stop))),
                Err(status) => (framing::trailers(&status), None),
            })
        });
        Body::new(StreamBody::new(frames))
    }
}
