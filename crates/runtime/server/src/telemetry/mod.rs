//! Logs, traces and metrics.
//!
//! Metrics are always counted, in the `prometheus` crate's default registry. Spans are exported
//! only if the `OTEL_*` variables ask for it; until then, no OpenTelemetry code runs.

pub(crate) mod context;
pub(crate) mod export;
mod logging;
pub(crate) mod metrics;
mod sql;

pub use export::ExportError;
pub use logging::LogArgs;
