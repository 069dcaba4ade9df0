//! Ties the store's work, and work that a timer starts later, to the trace that led to it.

use opentelemetry::Context;
use opentelemetry::trace::{SpanContext, SpanId, TraceContextExt, TraceFlags, TraceId, TraceState};
use serde::{Deserialize, Serialize};
use tracing::instrument::Instrumented;
use tracing::{Instrument, Span, debug_span};

/// The span that gave a room its timer or its work. It is stored with the room, as any replica may
/// be the one to wake it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cause([u8; 16], [u8; 8]);

impl Cause {
    /// The current span, if its trace is being recorded.
    pub fn current() -> Option<Self> {
        Context::map_current(|context| {
            let span = context.span();
            let ids = span.span_context();
            ids.is_sampled()
                .then(|| Self(ids.trace_id().to_bytes(), ids.span_id().to_bytes()))
        })
    }

    /// Links the current span to this one.
    pub fn link(self) {
        let (trace, span) = (TraceId::from_bytes(self.0), SpanId::from_bytes(self.1));
        let cause = SpanContext::new(trace, span, TraceFlags::SAMPLED, true, TraceState::NONE);
        Context::current().span().add_link(cause, Vec::new());
    }
}

/// Gives a call to the store a span, but never one that would start a trace of its own.
pub(crate) fn traced<F: Future>(name: &'static str, call: F) -> Instrumented<F> {
    call.instrument(match Cause::current() {
        Some(_) => debug_span!("store", otel.name = name, otel.kind = "client"),
        None => Span::none(),
    })
}
