//! Sends spans to an OTLP collector, as the standard `OTEL_*` variables say.

use std::sync::OnceLock;
use std::time::Duration;

use opentelemetry::KeyValue;
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{ExporterBuildError, SpanExporter, WithTonicConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::{SdkTracer, SdkTracerProvider};
use tonic::transport::{Certificate, ClientTlsConfig, Identity};

use crate::Pem;

const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

static PROVIDER: OnceLock<SdkTracerProvider> = OnceLock::new();

/// The `OTEL_*` variables ask for something that cannot be done.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// A variable has a value that is not supported.
    #[error("{name} must be {expected}, not {value:?}")]
    Unsupported {
        /// The variable.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
        /// What it is.
        value: String,
    },
    /// A variable names a file that cannot be used.
    #[error("{name}: {cause}")]
    File {
        /// The variable.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The exporter refused its settings.
    #[error("cannot export traces")]
    Exporter(#[from] ExporterBuildError),
}

/// The first of these variables that is set, with its value in lower case.
fn setting(names: &[&'static str]) -> Option<(&'static str, String)> {
    names.iter().find_map(|name| {
        let value = std::env::var(name).ok()?.trim().to_lowercase();
        (!value.is_empty()).then_some((*name, value))
    })
}

fn unsupported((name, value): (&'static str, String), expected: &'static str) -> ExportError {
    ExportError::Unsupported {
        name,
        expected,
        value,
    }
}

/// Starts the exporter, if one is asked for.
pub fn start() -> Result<Option<SdkTracer>, ExportError> {
    let endpoint = setting(&[
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
        "OTEL_EXPORTER_OTLP_ENDPOINT",
    ]);
    let wanted = match setting(&["OTEL_TRACES_EXPORTER"]) {
        None => endpoint.is_some(),
        Some((_, value)) if value == "otlp" || value == "none" => value == "otlp",
        Some(other) => return Err(unsupported(other, "otlp or none")),
    };
    if !wanted || setting(&["OTEL_SDK_DISABLED"]).is_some_and(|(_, value)| value == "true") {
        return Ok(None);
    }
    let protocol = setting(&[
        "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL",
        "OTEL_EXPORTER_OTLP_PROTOCOL",
    ]);
    if let Some(other) = protocol.filter(|(_, value)| value != "grpc") {
        return Err(unsupported(other, "grpc"));
    }

    let mut exporter = SpanExporter::builder().with_tonic();
    if !endpoint.is_none_or(|(_, url)| url.starts_with("http://")) {
        exporter = exporter.with_tls_config(tls()?);
    }
    let provider = SdkTracerProvider::builder()
        .with_resource(resource())
        .with_batch_exporter(exporter.build()?)
        .build();
    Ok(Some(PROVIDER.get_or_init(|| provider).tracer("croupier")))
}

/// Whom to trust, and who we are. The exporter reads none of these variables itself.
fn tls() -> Result<ClientTlsConfig, ExportError> {
    let tls = match pem_file("CERTIFICATE", Pem::certificates)? {
        Some(roots) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(roots.0)),
        None => ClientTlsConfig::new().with_native_roots(),
    };
    let chain = pem_file("CLIENT_CERTIFICATE", Pem::certificates)?;
    match (chain, pem_file("CLIENT_KEY", Pem::key)?) {
        (Some(chain), Some(key)) => Ok(tls.identity(Identity::from_pem(chain.0, key.0))),
        (None, None) => Ok(tls),
        _ => Err(ExportError::File {
            name: "OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE".to_owned(),
            cause: "give it and OTEL_EXPORTER_OTLP_CLIENT_KEY together".to_owned(),
        }),
    }
}

/// Reads the file that the variable for traces names, or else the one for every signal.
fn pem_file(
    suffix: &str,
    read: fn(&str) -> Result<Pem, String>,
) -> Result<Option<Pem>, ExportError> {
    let mut given = ["TRACES_", ""].into_iter().filter_map(|signal| {
        let name = format!("OTEL_EXPORTER_OTLP_{signal}{suffix}");
        let path = std::env::var(&name).ok()?.trim().to_owned();
        (!path.is_empty()).then_some((name, path))
    });
    let read =
        |(name, path): (_, String)| read(&path).map_err(|cause| ExportError::File { name, cause });
    given.next().map(read).transpose()
}

/// The service is named after its binary, unless the environment names it.
fn resource() -> Resource {
    let version = KeyValue::new("service.version", env!("CARGO_PKG_VERSION"));
    let resource = Resource::builder().with_attribute(version);
    let is_named = setting(&["OTEL_SERVICE_NAME"]).is_some()
        || setting(&["OTEL_RESOURCE_ATTRIBUTES"])
            .is_some_and(|(_, attributes)| attributes.contains("service.name="));
    let binary = std::env::current_exe().unwrap_or_default();
    match binary.file_stem().filter(|_| !is_named) {
        Some(name) => resource.with_service_name(name.to_string_lossy().into_owned()),
        None => resource,
    }
    .build()
}

/// Whether spans are exported.
pub fn is_on() -> bool {
    PROVIDER.get().is_some()
}

/// Sends the spans that are still waiting for their batch.
pub async fn finish() {
    if let Some(provider) = PROVIDER.get() {
        let flush = || provider.shutdown_with_timeout(FLUSH_TIMEOUT);
        if let Ok(Err(error)) = tokio::task::spawn_blocking(flush).await {
            tracing::warn!(%error, "the last spans were not exported");
        }
    }
}
