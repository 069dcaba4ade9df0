//! What an OTLP collector and a log reader get.

use std::collections::BTreeSet;
use std::sync::Arc;

use croupier_api::cards::decode;
use croupier_api::tables::v1::table_service_client::TableServiceClient;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::*;
use opentelemetry_proto::tonic::collector::trace::v1::*;
use opentelemetry_proto::tonic::common::v1::any_value::Value::StringValue;
use opentelemetry_proto::tonic::trace::v1::Span;
use parking_lot::Mutex;
use serde_json::Value;
use tokio_util::task::AbortOnDropHandle;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

use super::pods::{Pods, Ports};
use super::{Production, fold, join, open_table};
use croupier_rig::until;

const TRACE: [u8; 16] = [0xab; 16];
const CALLER: [u8; 8] = [0xcd; 8];

/// Everything that a span or one of its events may record. A new one needs a look at what it holds.
const ATTRIBUTES: &str = "db.query.text method player room rpc.grpc.status_code rpc.method \
                          rpc.service rpc.system";

/// Each span, with the name of its service.
#[derive(Clone, Default)]
struct Collector(Arc<Mutex<Vec<(String, Span)>>>);

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        for batch in request.into_inner().resource_spans {
            let mut resource = batch.resource.unwrap().attributes.into_iter();
            let name = resource.find(|pair| pair.key == "service.name").unwrap();
            let Some(StringValue(name)) = name.value.unwrap().value else {
                panic!("a service has no name");
            };
            let spans = batch.scope_spans.into_iter().flat_map(|scope| scope.spans);
            self.0.lock().extend(spans.map(|span| (name.clone(), span)));
        }
        Ok(Response::new(Default::default()))
    }
}

impl Collector {
    /// Each span of the buy-in's trace that leads back to the caller, as `service name > ...`.
    fn paths(&self) -> Vec<String> {
        let spans = self.0.lock();
        let find = |id: &[u8]| {
            spans
                .iter()
                .find(|(_, span)| span.trace_id == TRACE && span.span_id == id)
        };
        let path = |(_, leaf): &(String, Span)| {
            let (mut names, mut id) = (Vec::new(), &leaf.span_id);
            while *id != CALLER {
                let (service, span) = find(id)?;
                names.insert(0, format!("{service} {}", span.name.rsplit('/').next()?));
                id = &span.parent_span_id;
            }
            Some(names.join(" > ").replace("croupier-", ""))
        };
        spans.iter().filter_map(path).collect()
    }

    async fn gets(&self, what: &str, test: impl Fn(&Span, &[(String, Span)]) -> bool) {
        until(what, async || {
            let spans = self.0.lock();
            spans.iter().any(|(_, span)| test(span, &spans))
        })
        .await;
    }
}

#[tokio::test]
async fn a_buy_in_is_one_trace_and_nothing_hidden_is_recorded() {
    let (collector, production) = (Collector::default(), Production::new().await);
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let settings = [
        (
            "OTEL_EXPORTER_OTLP_ENDPOINT",
            format!("http://{}", incoming.local_addr().unwrap()),
        ),
        ("OTEL_TRACES_SAMPLER_ARG", "1".into()),
        ("OTEL_BSP_SCHEDULE_DELAY", "50".into()),
        ("CROUPIER_LOG", "debug".into()),
    ];
    let service = TraceServiceServer::new(collector.clone());
    let serving = tonic::transport::Server::builder().serve_with_incoming(service, incoming);
    let _serving = AbortOnDropHandle::new(tokio::spawn(serving));
    let pods = Pods::start(
        &production.scratch,
        &production.manifests,
        Ports::default(),
        &settings,
    )
    .await;

    let client = pods.guest().await;
    let (table_id, session) = (open_table(&client).await, client.session());
    let mut open_stream = client.watch_table(&table_id);
    open_stream.next().await.unwrap();
    collector
        .gets("an open stream's span ends", |span, _| {
            span.name.ends_with("/WatchTables")
        })
        .await;

    let trace_id = "ab".repeat(16);
    let mut request = Request::new(join(&table_id));
    for (key, value) in [
        ("authorization", format!("Bearer {}", session.access_token)),
        (
            "traceparent",
            format!("00-{trace_id}-{}-01", "cd".repeat(8)),
        ),
    ] {
        request.metadata_mut().insert(key, value.parse().unwrap());
    }
    TableServiceClient::new(pods.channel("tables", 7777))
        .join_table(request)
        .await
        .unwrap();
    for path in [
        "tables JoinTable > tables store commit",
        "tables JoinTable > tables FundStake > accounts FundStake > accounts INSERT",
    ] {
        until(path, async || {
            collector.paths().iter().any(|found| found == path)
        })
        .await;
    }

    let hand = fold(&client, &table_id).await;
    let shipped_after_an_action = |wake: &Span, all: &[(String, Span)]| {
        let mut spans = all.iter().map(|(_, span)| span);
        wake.name == "wake"
            && spans
                .clone()
                .any(|span| span.trace_id == wake.trace_id && span.name.ends_with("/SettleTable"))
            && spans.any(|span| {
                span.name.ends_with("/Act")
                    && wake.links.iter().any(|link| link.span_id == span.span_id)
            })
    };
    // A fold is shipped under an earlier link if the room still had work waiting, so fold again.
    until("the outbox links to a fold", async || {
        let spans = collector.0.lock().clone();
        let mut wakes = spans.iter();
        let is_linked = wakes.any(|(_, span)| shipped_after_an_action(span, &spans));
        if !is_linked {
            fold(&client, &table_id).await;
        }
        is_linked
    })
    .await;

    let spans = collector.0.lock().clone();
    for (_, span) in &spans {
        assert!(
            !span.name.contains("PollAccess"),
            "a background poll is traced"
        );
        let is_root = span.parent_span_id.is_empty();
        assert!(
            !is_root || span.name == "wake" || span.name.contains('/'),
            "{} starts a trace",
            span.name
        );
        for pair in &span.attributes {
            assert!(
                ATTRIBUTES.split_whitespace().any(|key| key == pair.key),
                "{pair:?}"
            );
        }
    }
    let mut recorded = format!("{spans:?}");
    for (name, pod) in &pods.by_name {
        let log = pod.process.log();
        let lines = log
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'));
        let mut lines = lines.map(|line| serde_json::from_str::<Value>(line).expect(line));
        let is_in_trace = lines.any(|line| line["trace_id"] == *trace_id);
        assert_eq!(is_in_trace, ["accounts", "tables"].contains(name), "{name}");
        recorded += &log;
    }

    let secrets = production
        .manifests
        .data("Secret", "croupier")
        .into_values();
    let secrets = secrets.chain([
        session.access_token,
        session.refresh_token,
        "not-a-secret".into(),
    ]);
    for secret in secrets {
        assert!(!recorded.contains(&secret), "{secret} is recorded");
    }
    let cards = hand
        .players
        .iter()
        .flat_map(|player| decode(&player.cards).unwrap());
    let [first, second] = Vec::from_iter(cards.map(|card| card.to_string()))
        .try_into()
        .unwrap();
    let words: BTreeSet<_> = recorded
        .split(|c: char| !c.is_alphanumeric() && c != '.')
        .collect();
    for card in [
        format!("{first}{second}"),
        format!("{second}{first}"),
        first,
        second,
        "Card".into(),
    ] {
        assert!(!words.contains(&*card), "{card} is recorded");
    }
}
