//! One socket, and what is served on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use futures::future::BoxFuture;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tower::Layer;

use crate::fair::Places;
use crate::health::Health;
use crate::layers::{cors, deadline, gzip, limits, trace};
use crate::server::MAX_PUBLIC_REQUEST_BYTES;
use crate::socket::Socket;
use crate::telemetry::metrics;
use crate::{Mountable, Reason, ServeError, ServerArgs, error};

/// A listener at work, which ends when it has been stopped and its calls have finished.
pub type Serving = BoxFuture<'static, Result<(), ServeError>>;

pub struct Listener {
    pub socket: Socket,
    max_request_bytes: usize,
    pub services: Vec<&'static str>,
    /// Other servers' services, which reflection lists too.
    pub also_listed: Vec<String>,
    grpc: Routes,
    pub http: Router,
}

impl Listener {
    pub fn new(socket: Socket, max_request_bytes: usize) -> Self {
        Self {
            socket,
            max_request_bytes,
            services: Vec::new(),
            also_listed: Vec::new(),
            grpc: Routes::default(),
            http: Router::new(),
        }
    }

    /// A listener on the same socket, which answers every call with "not yet".
    pub fn stand_in(&self) -> Result<Self, ServeError> {
        let not_yet = async || {
            let message = "this server is starting, and is waiting for its stores; try again";
            error::status(Reason::StoreUnavailable, message).into_http::<axum::body::Body>()
        };
        Ok(Self {
            grpc: Router::new().fallback(not_yet).into(),
            ..Self::new(self.socket.try_clone()?, self.max_request_bytes)
        })
    }

    pub fn mount<S: Mountable>(&mut self, service: S) {
        self.services.push(S::NAME);
        self.grpc = std::mem::take(&mut self.grpc).add_service(service);
    }

    /// Wraps what is mounted so far; health and reflection come later and stay open to all.
    pub fn guard(mut self, args: &ServerArgs, authenticate: impl FnOnce(Router) -> Router) -> Self {
        if !self.services.is_empty() {
            let limits = Arc::new(limits::Limits {
                max_request_bytes: self.max_request_bytes,
                calls: Places::new(args.max_calls as usize),
            });
            let limited = self
                .grpc
                .into_axum_router()
                .route_layer(from_fn_with_state(limits, limits::enforce));
            let rpcs = Arc::new(metrics::Rpcs::of(&self.services));
            self.grpc = authenticate(limited)
                .route_layer(from_fn_with_state(rpcs, trace::record))
                .into();
        }
        self
    }

    pub fn serve(
        mut self,
        args: &ServerArgs,
        health: &Health,
        stop: CancellationToken,
    ) -> Result<Serving, ServeError> {
        self.mount(health.service());
        let others = self.also_listed.iter().map(String::as_str);
        let listed: BTreeSet<_> = others.chain(self.services.iter().copied()).collect();
        let reflection = || {
            let all = tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(croupier_api::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET);
            listed
                .iter()
                .fold(all, |all, name| all.with_service_name(*name))
        };
        let grpc = self
            .grpc
            .add_service(
                reflection()
                    .build_v1()?
                    .max_decoding_message_size(MAX_PUBLIC_REQUEST_BYTES),
            )
            .add_service(
                reflection()
                    .build_v1alpha()?
                    .max_decoding_message_size(MAX_PUBLIC_REQUEST_BYTES),
            )
            .prepare();
        let grpc = deadline::Enforce(gzip::Decompress::new(grpc, self.max_request_bytes));
        let routes = self
            .http
            .fallback_service(tonic_web::GrpcWebLayer::new().layer(grpc))
            .with_state(());
        let cors = cors::layer(&args.allowed_origins);
        Ok(Box::pin(self.socket.serve(routes, cors, stop)))
    }
}
