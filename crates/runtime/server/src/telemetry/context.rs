//! W3C trace context, into and out of a call's headers.

use http::{HeaderMap, HeaderName, HeaderValue};
use opentelemetry::Context;
use opentelemetry::propagation::{Extractor, Injector, TextMapPropagator};
use opentelemetry::trace::{Status, TraceContextExt};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tonic::Code;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

use super::export;
use crate::random;

struct Headers<T>(T);

impl Extractor for Headers<&HeaderMap> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys().map(HeaderName::as_str).collect()
    }
}

impl Injector for Headers<&mut HeaderMap> {
    fn set(&mut self, key: &str, value: String) {
        if let (Ok(key), Ok(value)) = (HeaderName::try_from(key), HeaderValue::try_from(value)) {
            self.0.insert(key, value);
        }
    }
}

/// Whether the work in hand is part of a trace that is being recorded.
pub fn is_sampled() -> bool {
    Context::map_current(|context| context.span().span_context().is_sampled())
}

/// Names the span of an RPC as OpenTelemetry's conventions do.
fn describe(span: &Span, path: &str) {
    let name = path.trim_start_matches('/');
    let (service, method) = name.split_once('/').unwrap_or((name, ""));
    span.set_attribute("rpc.system", "grpc");
    span.set_attribute("rpc.service", service.to_owned());
    span.set_attribute("rpc.method", method.to_owned());
    span.context().span().update_name(name.to_owned());
}

/// Makes `span`, which has not been entered, continue the caller's trace.
pub fn accept(span: &Span, path: &str, headers: &HeaderMap) {
    let caller = TraceContextPropagator::new().extract(&Headers(headers));
    if span.set_parent(caller).is_ok() {
        describe(span, path);
    }
}

/// Records how an RPC ended. A refusal is not an error; only a fault of the server is.
pub fn conclude(span: &Span, code: Code) {
    use Code::*;
    span.set_attribute("rpc.grpc.status_code", code as i64);
    if matches!(
        code,
        Unknown | DeadlineExceeded | Unimplemented | Internal | Unavailable | DataLoss
    ) {
        span.set_status(Status::error(code.description()));
    }
}

/// The span of a call to another service, whose context goes into `headers`.
pub fn call(path: &str, headers: &mut HeaderMap) -> Span {
    if !export::is_on() {
        return Span::none();
    }
    if !is_sampled() {
        // Says "not sampled", or else every background poll would start a trace at the other end.
        let (trace, span) = (random::id(), random::id());
        Headers(headers).set("traceparent", format!("00-{trace}-{}-00", &span[..16]));
        return Span::none();
    }
    let span = tracing::debug_span!("call", otel.kind = "client");
    describe(&span, path);
    TraceContextPropagator::new().inject_context(&span.context(), &mut Headers(headers));
    span
}
