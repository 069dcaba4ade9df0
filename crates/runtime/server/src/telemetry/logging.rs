//! Logs on standard error, and which spans and events go to traces.

use std::fmt;
use std::io::{self, IsTerminal};

use clap::{Args, ValueEnum};
use opentelemetry::Context;
use opentelemetry::trace::TraceContextExt;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

use super::{ExportError, export, sql};

/// What to log, and how.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Logging", about = None, long_about = None)]
pub struct LogArgs {
    /// A level, or directives such as warn,croupier_server=debug
    #[arg(
        long,
        env = "CROUPIER_LOG",
        value_name = "FILTER",
        default_value = "info,sqlx=warn"
    )]
    #[arg(value_parser = filter)]
    log: String,

    /// How each line is written
    #[arg(
        long,
        env = "CROUPIER_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text"
    )]
    #[arg(ignore_case = true)]
    log_format: Format,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl LogArgs {
    /// Starts logging, and tracing if the `OTEL_*` variables ask for it, unless this process
    /// already has. It must be called within a Tokio runtime.
    pub fn init(&self) -> Result<(), ExportError> {
        let logs = tracing_subscriber::fmt::layer().with_writer(io::stderr);
        let logs = match self.log_format {
            Format::Text => logs.with_ansi(io::stderr().is_terminal()).boxed(),
            Format::Json => logs.json().map_event_format(WithTraceIds).boxed(),
        };
        let (registry, wanted) = (tracing_subscriber::registry(), EnvFilter::new(&self.log));
        let _already_started = match export::start()? {
            None => registry.with(logs).with(wanted).try_init(),
            Some(tracer) => {
                let spans = tracing_opentelemetry::layer()
                    .with_tracer(tracer.clone())
                    .with_location(false)
                    .with_threads(false)
                    .with_target(false)
                    .with_tracked_inactivity(false);
                let only = |test: fn(&Metadata<'_>) -> bool| {
                    filter_fn(test).with_max_level_hint(Level::DEBUG)
                };
                registry
                    .with(logs.with_filter(wanted))
                    .with(spans.with_filter(only(is_traced)))
                    .with(
                        sql::Statements(tracer).with_filter(only(|it| it.target() == sql::TARGET)),
                    )
                    .try_init()
            }
        };
        Ok(())
    }
}

/// Libraries are left out of traces whatever `--log` says, as they may record what they carry.
fn is_traced(metadata: &Metadata<'_>) -> bool {
    let finest = if metadata.is_span() {
        Level::DEBUG
    } else {
        Level::INFO
    };
    metadata.target().starts_with("croupier") && *metadata.level() <= finest
}

/// Adds `trace_id` and `span_id` to a JSON line that is written within a trace.
struct WithTraceIds<F>(F);

impl<S, N, F> FormatEvent<S, N> for WithTraceIds<F>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
    F: FormatEvent<S, N>,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let ids = Context::map_current(|current| current.span().span_context().clone());
        if !ids.is_valid() {
            return self.0.format_event(context, writer, event);
        }
        let mut line = String::new();
        self.0
            .format_event(context, Writer::new(&mut line), event)?;
        let fields = line.trim_end().strip_suffix('}').ok_or(fmt::Error)?;
        let (trace, span) = (ids.trace_id(), ids.span_id());
        writeln!(
            writer,
            r#"{fields},"trace_id":"{trace}","span_id":"{span}"}}"#
        )
    }
}

fn filter(text: &str) -> Result<String, tracing_subscriber::filter::ParseError> {
    EnvFilter::try_new(text.trim()).map(|_| text.trim().to_owned())
}
