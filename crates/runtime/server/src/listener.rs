//! One socket, and what is served on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::Router;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use futures::FutureExt;
use futures::future::BoxFuture;
use http::StatusCode;
use http::header::{CONTENT_TYPE, ORIGIN, RETRY_AFTER};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic_health::pb::health_server::SERVICE_NAME;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};

use crate::connection::{Answer, Handler, Request};
use crate::dispatch::{Dispatcher, Guarded, Services};
use crate::fair::Places;
use crate::health::Health;
use crate::layers::auth::Guard;
use crate::layers::{cors, limits};
use crate::server::MAX_PUBLIC_REQUEST_BYTES;
use crate::socket::Socket;
use crate::telemetry::metrics;
use crate::{Mountable, ServeError, ServerArgs};

/// A listener at work, which ends when it has been stopped and its calls have finished.
pub type Serving = BoxFuture<'static, Result<(), ServeError>>;

pub struct Listener {
    pub socket: Socket,
    max_request_bytes: usize,
    pub services: Vec<&'static str>,
    /// Other servers' services, which reflection lists too.
    pub also_listed: Vec<String>,
    grpc: Services,
    pub http: Router,
}

impl Listener {
    pub fn new(socket: Socket, max_request_bytes: usize) -> Self {
        Self {
            socket,
            max_request_bytes,
            services: Vec::new(),
            also_listed: Vec::new(),
            grpc: Services::default(),
            http: Router::new(),
        }
    }

    /// A listener on the same socket, with no service, and one answer for every page.
    pub fn stand_in(&self) -> Result<Self, ServeError> {
        let page = get(still_starting);
        Ok(Self {
            http: (Router::new().route("/", page.clone())).route("/{*path}", page),
            ..Self::new(self.socket.try_clone()?, self.max_request_bytes)
        })
    }

    pub fn mount<S: Mountable>(&mut self, service: S) {
        self.services.push(S::NAME);
        self.grpc.add(service);
    }

    /// Health and reflection are open to all. With no `guard`, other calls are told "not yet".
    ///
    /// It also gives what answers the gRPC calls, for the console to share.
    pub fn serve(
        self,
        args: &ServerArgs,
        guard: Option<Guard>,
        health: &Health,
        stop: CancellationToken,
    ) -> Result<(Serving, Arc<Dispatcher>), ServeError> {
        let dispatcher = Arc::new(Dispatcher {
            open: self.open_services(health)?,
            guarded: guard.map(|guard| Guarded {
                services: self.grpc,
                rpcs: metrics::Rpcs::of(&self.services),
                guard,
                limits: limits::Limits {
                    max_request_bytes: self.max_request_bytes,
                    calls: Places::new(args.max_calls as usize),
                },
            }),
            max_request_bytes: self.max_request_bytes,
        });
        let handler = handler(Arc::clone(&dispatcher), self.http, args);
        let serving: Serving = Box::pin(self.socket.serve(handler, stop));
        Ok((serving, dispatcher))
    }

    fn open_services(&self, health: &Health) -> Result<Services, ServeError> {
        let own = self.services.iter().copied().chain([SERVICE_NAME]);
        let others = self.also_listed.iter().map(String::as_str);
        let listed: BTreeSet<_> = own.chain(others).collect();
        let reflection = || {
            let all = tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(croupier_api::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET);
            listed
                .iter()
                .fold(all, |all, name| all.with_service_name(*name))
        };
        let (mut open, limit) = (Services::default(), MAX_PUBLIC_REQUEST_BYTES);
        open.add(health.service());
        open.add(reflection().build_v1()?.max_decoding_message_size(limit));
        open.add(
            reflection()
                .build_v1alpha()?
                .max_decoding_message_size(limit),
        );
        Ok(open)
    }
}

/// A `Refresh` header would not do: at an address with a `#`, it loads nothing.
async fn still_starting() -> impl IntoResponse {
    (
        StatusCode::SERVICE_UNAVAILABLE,
        [(RETRY_AFTER, "1")],
        Html(
            "<!doctype html><p>This server is starting. The page will load when it is ready.</p>\
             <script>setTimeout(() => location.reload(), 1000)</script>",
        ),
    )
}

/// Sends each request through only the layers that it needs, as each one wraps every message of a
/// stream.
fn handler(dispatcher: Arc<Dispatcher>, pages: Router, args: &ServerArgs) -> Handler {
    let plain = Arc::clone(&dispatcher);
    let web = GrpcWebLayer::new().layer(service_fn(move |it| Arc::clone(&dispatcher).answer(it)));
    let pages = plain_http(pages.fallback_service(web.clone()).with_state(()));
    let others = service_fn(
        move |request: Request| match has_type(&request, "application/grpc") {
            true => web.clone().oneshot(request).boxed(),
            false => pages(request),
        },
    );
    let others = cors::layer(&args.allowed_origins).layer(others);
    Arc::new(move |request| {
        let is_plain = request.version() == http::Version::HTTP_2
            && has_type(&request, "application/grpc")
            && !has_type(&request, "application/grpc-web")
            && !request.headers().contains_key(ORIGIN);
        match is_plain {
            true => Arc::clone(&plain).answer(request),
            false => others.clone().oneshot(request).boxed(),
        }
    })
}

pub fn has_type(request: &Request, prefix: &str) -> bool {
    let found = request.headers().get(CONTENT_TYPE);
    found.is_some_and(|it| it.as_bytes().starts_with(prefix.as_bytes()))
}

pub fn plain_http(routes: Router) -> Handler {
    Arc::new(move |request| -> Answer {
        let answer = routes.clone().oneshot(request);
        Box::pin(async { Ok(answer.await?.map(Body::new)) })
    })
}
