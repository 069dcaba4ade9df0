//! A trace collector whose certificate is from a private authority.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use croupier_api::evaluator::v1::EvaluateHandRequest;
use croupier_api::evaluator::v1::evaluator_service_client::EvaluatorServiceClient;
use croupier_rig::{Scratch, Tls, until};
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::*;
use opentelemetry_proto::tonic::collector::trace::v1::*;
use tokio_util::task::AbortOnDropHandle;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Certificate, Identity, Server, ServerTlsConfig};
use tonic::{Request, Response, Status};

use crate::service::{Service, command};

#[derive(Default)]
struct Collector {
    has_spans: AtomicBool,
}

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        _: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        self.has_spans.store(true, Ordering::SeqCst);
        Ok(Response::new(Default::default()))
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn spans_reach_a_collector_with_the_certificates_that_the_variables_name() {
    let scratch = Scratch::new();
    // A path keeps its case, as other values do not.
    let (theirs, ours) = (Tls::new(&scratch, "Collector"), Tls::new(&scratch, "ours"));
    let read = |path: &str| std::fs::read(path).unwrap();
    let tls = ServerTlsConfig::new()
        .identity(Identity::from_pem(
            read(&theirs.certificate),
            read(&theirs.key),
        ))
        .client_ca_root(Certificate::from_pem(read(&ours.certificate)));
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let endpoint = format!("https://{}", incoming.local_addr().unwrap());
    let collector = Arc::<Collector>::default();
    let service = TraceServiceServer::from_arc(Arc::clone(&collector));
    let server = Server::builder().tls_config(tls).unwrap();
    let _serving =
        AbortOnDropHandle::new(tokio::spawn(server.serve_with_incoming(service, incoming)));
    let evaluator = |authority: &str| {
        let mut evaluator = command("evaluator", &[]);
        evaluator.envs([
            ("OTEL_EXPORTER_OTLP_ENDPOINT", &*endpoint),
            ("OTEL_EXPORTER_OTLP_CERTIFICATE", authority),
            (
                "OTEL_EXPORTER_OTLP_TRACES_CLIENT_CERTIFICATE",
                &ours.certificate,
            ),
            ("OTEL_EXPORTER_OTLP_CLIENT_KEY", &ours.key),
            ("OTEL_BSP_SCHEDULE_DELAY", "50"),
        ]);
        evaluator
    };

    let service = Service::start(&scratch, evaluator(&theirs.certificate)).await;
    let mut client = EvaluatorServiceClient::new(service.channel());
    until("the collector has a span", async || {
        let _traced_either_way = client.evaluate_hand(EvaluateHandRequest::default()).await;
        collector.has_spans.load(Ordering::SeqCst)
    })
    .await;

    let mut mistaken = Service::spawn(&scratch, evaluator("missing.crt"));
    let log = mistaken.process.fails().await;
    assert!(log.contains("OTEL_EXPORTER_OTLP_CERTIFICATE"), "{log}");
}
