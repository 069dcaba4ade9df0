//! The metrics that every service has, and the listener that serves all of a process's metrics.
//!
//! No label takes its value from a caller, so the number of series is fixed by the API.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use http::header::CONTENT_TYPE;
use prometheus::{
    Histogram, HistogramVec, IntCounter, IntCounterVec, IntGauge, TextEncoder,
    register_histogram_vec, register_int_counter_vec, register_int_gauge,
};
use prost::Message;
use prost_types::FileDescriptorSet;
use tonic::Code;

/// By number, as other gRPC metrics spell them.
const CODES: [&str; 17] = [
    "OK",
    "Canceled",
    "Unknown",
    "InvalidArgument",
    "DeadlineExceeded",
    "NotFound",
    "AlreadyExists",
    "PermissionDenied",
    "ResourceExhausted",
    "FailedPrecondition",
    "Aborted",
    "OutOfRange",
    "Unimplemented",
    "Internal",
    "Unavailable",
    "DataLoss",
    "Unauthenticated",
];

static CALLS: LazyLock<IntCounterVec> = LazyLock::new(|| {
    let help = "Calls answered. A stream counts when it opens.";
    register_int_counter_vec!("croupier_rpc_calls_total", help, &["rpc", "code"])
        .expect("registered once")
});

static DURATIONS: LazyLock<HistogramVec> = LazyLock::new(|| {
    let help = "The time to answer a call, or to open a stream.";
    let buckets = vec![0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0];
    register_histogram_vec!("croupier_rpc_duration_seconds", help, &["rpc"], buckets)
        .expect("registered once")
});

pub static OPEN_STREAMS: LazyLock<IntGauge> = LazyLock::new(|| {
    register_int_gauge!("croupier_open_streams", "Streams that are open.").expect("registered once")
});

/// One RPC's series, looked up once so that a call costs a few atomic additions.
pub struct Rpc {
    pub path: String,
    duration: Histogram,
    calls: [OnceLock<IntCounter>; CODES.len()],
}

impl Rpc {
    fn new(path: String) -> Self {
        let rpc = Self {
            duration: DURATIONS.with_label_values(&[&path[1..]]),
            calls: Default::default(),
            path,
        };
        // A series that first appears with a count shows no increase, and alerts need these.
        for code in [Code::Ok, Code::Internal, Code::Unavailable] {
            rpc.calls(code);
        }
        rpc
    }

    fn calls(&self, code: Code) -> &IntCounter {
        let labels = [&self.path[1..], CODES[code as usize]];
        self.calls[code as usize].get_or_init(|| CALLS.with_label_values(&labels))
    }

    pub fn record(&self, code: Code, elapsed: Duration) {
        self.calls(code).inc();
        self.duration.observe(elapsed.as_secs_f64());
    }
}

/// The RPCs of one listener.
pub struct Rpcs {
    by_path: HashMap<String, Rpc>,
    unknown: Rpc,
}

impl Rpcs {
    pub fn of(services: &[&str]) -> Self {
        let mut by_path = HashMap::new();
        let api = FileDescriptorSet::decode(croupier_api::DESCRIPTORS).unwrap_or_default();
        for file in &api.file {
            for service in &file.service {
                let name = format!("{}.{}", file.package(), service.name());
                if services.contains(&name.as_str()) {
                    let paths = service.method.iter();
                    let paths = paths.map(|method| format!("/{name}/{}", method.name()));
                    by_path.extend(paths.map(|path| (path.clone(), Rpc::new(path))));
                }
            }
        }
        Self {
            by_path,
            unknown: Rpc::new("/unknown".to_owned()),
        }
    }

    pub fn get(&self, path: &str) -> &Rpc {
        self.by_path.get(path).unwrap_or(&self.unknown)
    }
}

/// Serves `/metrics`.
pub fn routes() -> Router {
    LazyLock::force(&OPEN_STREAMS);
    let scrape = async || {
        let text = TextEncoder::new().encode_to_string(&prometheus::gather());
        text.map(|text| ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text))
            .map_err(|_| http::StatusCode::INTERNAL_SERVER_ERROR)
    };
    Router::new().route("/metrics", get(scrape))
}
