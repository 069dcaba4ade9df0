//! One socket, and what is served on it.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, ServerTlsConfig};
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};
use tower::Layer;

use crate::fair::Places;
use crate::layers::{cors, limits, trace};
use crate::server::MAX_PUBLIC_REQUEST_BYTES;
use crate::telemetry::metrics;
use crate::{Lifecycle, Mountable, ServeError, ServerArgs};

const MAX_CALLS_PER_CONNECTION: u32 = 1024;
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(30);
const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(20);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Listener {
    incoming: TcpIncoming,
    transport: tonic::transport::Server,
    pub address: SocketAddr,
    pub services: Vec<&'static str>,
    grpc: Routes,
    pub http: Router,
}

impl Listener {
    pub fn bind(flag: &'static str, address: SocketAddr) -> Result<Self, ServeError> {
        let failed = |cause| ServeError::Bind {
            flag,
            address,
            cause,
        };
        let incoming = TcpIncoming::bind(address).map_err(failed)?;
        Ok(Self {
            address: incoming.local_addr().map_err(failed)?,
            incoming: incoming
                .with_nodelay(Some(true))
                .with_keepalive(Some(KEEPALIVE_INTERVAL)),
            transport: tonic::transport::Server::builder().accept_http1(true),
            services: Vec::new(),
            grpc: Routes::default(),
            http: Router::new(),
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

    pub async fn serve_metrics(mut self) {
        let router = self.transport.add_routes(metrics::routes().into());
        if let Err(error) = router.serve_with_incoming(self.incoming).await {
            tracing::error!(%error, "cannot serve metrics");
        }
    }

    pub fn mount<S: Mountable>(&mut self, service: S) {
        self.services.push(S::NAME);
        self.grpc = std::mem::take(&mut self.grpc).add_service(service);
    }

    /// Wraps what is mounted so far; health and reflection come later and stay open to all.
    pub fn guard(
        mut self,
        args: &ServerArgs,
        max_request_bytes: usize,
        authenticate: impl FnOnce(Router) -> Router,
    ) -> Self {
        if !self.services.is_empty() {
            let calls = Places::new(args.max_calls as usize);
            let limits = Arc::new(limits::Limits {
                max_request_bytes,
                calls,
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

    pub async fn serve(
        mut self,
        args: &ServerArgs,
        health: HealthReporter,
        lifecycle: &Lifecycle,
    ) -> Result<(), ServeError> {
        let health = HealthServer::new(HealthService::from_health_reporter(health));
        self.mount(health.max_decoding_message_size(MAX_PUBLIC_REQUEST_BYTES));
        let reflection = || {
            let all = tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(croupier_api::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET);
            self.services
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
        let routes = self
            .http
            .fallback_service(tonic_web::GrpcWebLayer::new().layer(grpc))
            .with_state(());
        self.transport
            .max_concurrent_streams(MAX_CALLS_PER_CONNECTION)
            .http2_keepalive_interval(Some(KEEPALIVE_INTERVAL))
            .http2_keepalive_timeout(Some(KEEPALIVE_TIMEOUT))
            .layer(cors::layer(&args.allowed_origins))
            .add_routes(routes.into())
            .serve_with_incoming_shutdown(self.incoming, lifecycle.draining().cancelled_owned())
            .await?;
        Ok(())
    }
}
