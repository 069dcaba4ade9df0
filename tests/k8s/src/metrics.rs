//! What Prometheus scrapes, and what the alerts and the dashboard make of it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};

use super::manifests::{items, repository, text};
use super::pods::{Pods, Ports};
use super::{Production, own_turn, play};
use croupier_rig::{output, until};

fn scrape(pods: &Pods<'_>, name: &str) -> String {
    let annotations = &pods.by_name[name].deployment["spec"]["template"]["metadata"]["annotations"];
    let port = text(&annotations["prometheus.io/port"]).parse().unwrap();
    let mut stream = TcpStream::connect(pods.address(name, port)).unwrap();
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response.split_once("\r\n\r\n").unwrap().1.to_owned()
}

fn value(pods: &Pods<'_>, series: &str) -> f64 {
    let metrics = scrape(pods, "tables");
    let found = metrics
        .lines()
        .find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
    found.expect(series).parse().unwrap()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

#[tokio::test]
async fn metrics_follow_play_and_failures() {
    let mut production = Production::new().await;
    let pods = Pods::start(
        &production.scratch,
        &production.manifests,
        Ports::default(),
        &[],
    )
    .await;
    let (client, table_id) = play(&pods).await;
    let act = r#"croupier_rpc_calls_total{code="OK",rpc="croupier.tables.v1.TableService/Act"}"#;
    assert_eq!(value(&pods, act), 1.0);
    assert!(value(&pods, "croupier_hands_total") >= 1.0);
    assert!(value(&pods, "croupier_room_timer_lag_seconds_count") >= 1.0);
    until("the table counts", async || {
        value(&pods, "croupier_active_tables") == 1.0
    })
    .await;
    until("no stream is open", async || {
        value(&pods, "croupier_open_streams") == 0.0
    })
    .await;
    let mut stream = client.watch_table(&table_id);
    stream.next().await.unwrap();
    assert_eq!(value(&pods, "croupier_open_streams"), 1.0);

    let mut grpc = tonic::client::Grpc::new(pods.channel("tables", 7777));
    grpc.ready().await.unwrap();
    let path = "/croupier.tables.v1.TableService/MadeUp".parse().unwrap();
    let codec = tonic_prost::ProstCodec::<(), ()>::default();
    grpc.unary(tonic::Request::new(()), path, codec)
        .await
        .unwrap_err();
    assert!(!scrape(&pods, "tables").contains("MadeUp"));

    own_turn(&client, &table_id).await;
    production.redis.process.kill();
    until("Redis is missed", async || {
        value(&pods, "croupier_room_sweep_failures_total") > 0.0
    })
    .await;
    production.redis.start_again().await;
    own_turn(&client, &table_id).await;
    until("the hand is void", async || {
        value(&pods, "croupier_voided_hands_total") == 1.0
    })
    .await;

    production.postgres.crash().await;
    let leave = croupier_api::tables::v1::LeaveTableRequest {
        table_id,
        ..Default::default()
    };
    client.leave_table(leave).await.unwrap();
    until("the outbox ages", async || {
        let young = value(&pods, r#"croupier_room_outbox_age_seconds_bucket{le="1"}"#);
        value(&pods, "croupier_room_outbox_age_seconds_sum") > 2.0
            && value(&pods, "croupier_room_outbox_age_seconds_count") > young
    })
    .await;
}

#[tokio::test]
async fn the_alerts_and_the_dashboard_name_only_metrics_that_exist() {
    let production = Production::new().await;
    let pods = Pods::start(
        &production.scratch,
        &production.manifests,
        Ports::default(),
        &[],
    )
    .await;
    let mut scraped = String::new();
    for name in pods.by_name.keys() {
        let metrics = scrape(&pods, name);
        let file = std::fs::File::open(production.scratch.write("metrics", &metrics)).unwrap();
        output(
            Command::new("promtool")
                .args(["check", "metrics"])
                .stdin(file),
        )
        .unwrap();
        scraped += &metrics;
    }

    let (alerts, dashboard) = (
        read("deploy/monitoring/alerts.yaml"),
        read("deploy/monitoring/dashboard.json"),
    );
    let (manual, queries) = (
        read("docs/operators/operations.md"),
        alerts.clone() + &dashboard,
    );
    let words = |text: &str| {
        Vec::from_iter(
            text.split(|c: char| !c.is_alphanumeric() && !"_./".contains(c))
                .map(str::to_owned),
        )
    };
    let known = words(&scraped);
    for word in words(&queries) {
        let is_series = word.starts_with("croupier_") || word.starts_with("croupier.");
        assert!(!is_series || known.contains(&word), "there is no {word}");
    }
    let metrics = scraped
        .lines()
        .filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next());
    for name in metrics.chain(
        alerts
            .lines()
            .filter_map(|line| line.trim().strip_prefix("- alert: ")),
    ) {
        assert!(
            manual.contains(&format!("`{name}`")),
            "the manual does not have {name}"
        );
    }

    let dashboard: Value = serde_json::from_str(&dashboard).unwrap();
    let targets = items(&dashboard["panels"])
        .iter()
        .flat_map(|panel| items(&panel["targets"]));
    let rules = targets.enumerate().map(|(number, target)| {
        let query = text(&target["expr"])
            .replace("$__rate_interval", "5m")
            .replace("$__range", "1h");
        json!({ "record": format!("query{number}"), "expr": query })
    });
    let rules = json!({ "groups": [{ "name": "dashboard", "rules": Vec::from_iter(rules) }] });
    let file = production.scratch.write("rules.json", &rules.to_string());
    output(Command::new("promtool").args(["check", "rules", &file])).unwrap();
}
