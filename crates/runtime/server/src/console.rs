//! The console's listener: its pages, and one address for the operators' RPCs of every service.
//!
//! It checks no credential and holds none. Each call meets the guard of an internal listener, in
//! this process or another, with what its caller sent.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use futures::FutureExt;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};

use crate::auth::is_for_operators;
use crate::connection::{Answer, Handler, Request};
use crate::dispatch::Dispatcher;
use crate::fair::Places;
use crate::layers::limits::Limits;
use crate::listener::{Serving, has_type, plain_http};
use crate::socket::Socket;
use crate::{MAX_PUBLIC_REQUEST_BYTES, ServerArgs, Upstream};

pub struct Console {
    pub socket: Socket,
    pub pages: Router,
    /// Each with the start of the paths that it answers.
    pub upstreams: Vec<(&'static str, Upstream)>,
}

/// Sends each call to the service that answers it.
struct Routing {
    upstreams: Vec<(&'static str, Upstream)>,
    own_services: Arc<Dispatcher>,
    limits: Limits,
    stop: CancellationToken,
}

impl Console {
    /// There is no CORS layer, so a page from another origin cannot call.
    pub fn serve(
        self,
        own_services: Arc<Dispatcher>,
        args: &ServerArgs,
        stop: CancellationToken,
    ) -> Serving {
        let routing = Arc::new(Routing {
            upstreams: self.upstreams,
            own_services,
            limits: Limits {
                max_request_bytes: MAX_PUBLIC_REQUEST_BYTES,
                calls: Places::new(args.max_calls as usize),
            },
            stop: stop.clone(),
        });
        let calls =
            GrpcWebLayer::new().layer(service_fn(move |it| Arc::clone(&routing).answer(it)));
        let pages = plain_http(self.pages.with_state(()));
        let handler: Handler = Arc::new(move |request: Request| -> Answer {
            match has_type(&request, "application/grpc") {
                true => calls.clone().oneshot(request).boxed(),
                false => pages(request),
            }
        });
        Box::pin(self.socket.serve(handler, stop))
    }
}

impl Routing {
    fn answer(self: Arc<Self>, request: Request) -> Answer {
        Box::pin(async move {
            let path = request.uri().path();
            if !is_for_operators(path) {
                let refusal = Status::unimplemented("the console serves only operators' calls");
                return Ok::<_, Infallible>(refusal.into_http());
            }
            let mut upstreams = self.upstreams.iter();
            let Some((_, upstream)) = upstreams.find(|(start, _)| path.starts_with(start)) else {
                return Arc::clone(&self.own_services).answer(request).await;
            };
            let forward = |request| upstream.forward(request, self.stop.clone());
            Ok(self.limits.enforce(request, forward).await)
        })
    }
}
