//! Turns sqlx's report of each finished statement into a span.
//!
//! The report has the statement's text and never its parameters, so no data reaches a trace.

use std::fmt::Debug;
use std::time::{Duration, SystemTime};

use opentelemetry::KeyValue;
use opentelemetry::trace::{Span, SpanKind, Tracer};
use opentelemetry_sdk::trace::SdkTracer;
use tracing::field::{Field, Visit};
use tracing::{Event, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;

use super::context;

pub const TARGET: &str = "sqlx::query";

pub struct Statements(pub SdkTracer);

#[derive(Default)]
struct Report {
    text: String,
    elapsed: Duration,
}

impl Visit for Report {
    fn record_str(&mut self, field: &Field, text: &str) {
        // The statement comes second, and is empty if the summary is all of it.
        if matches!(field.name(), "summary" | "db.statement") && !text.is_empty() {
            self.text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        }
    }

    fn record_f64(&mut self, field: &Field, seconds: f64) {
        if field.name() == "elapsed_secs" {
            self.elapsed = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

impl<S: Subscriber> Layer<S> for Statements {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if !context::is_sampled() {
            return;
        }
        let mut report = Report::default();
        event.record(&mut report);
        let operation = report.text.split(' ').next().unwrap_or_default();
        self.0
            .span_builder(operation.to_owned())
            .with_kind(SpanKind::Client)
            .with_start_time(SystemTime::now() - report.elapsed)
            .with_attributes([KeyValue::new("db.query.text", report.text)])
            .start(&self.0)
            .end();
    }
}
