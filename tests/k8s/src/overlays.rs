//! Both overlays start, route, and survive what a cluster does to them.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Duration;

use croupier_api::slots::v1::SpinRequest;
use prost::Message;
use tonic::Code;

use super::manifests::{Manifests, container, items, name, pod, repository, text};
use super::pods::{Pods, Ports, entry_point, grpc_deployments};
use super::{Production, play};
use croupier_rig::{Postgres, Process, Scratch, free_port, output, until};

#[tokio::test]
async fn the_dev_overlay_plays_on_its_own_servers() {
    let scratch = Scratch::new();
    let manifests = Manifests::render(&scratch, "dev", &[]);
    let postgres = Postgres::start(&scratch).await;
    // The image makes a database with its user's name.
    let user = &manifests.environment(manifests.get("StatefulSet", "postgres"))["POSTGRES_USER"];
    output(Command::new("createdb").args(["--maintenance-db", &postgres.url(), user])).unwrap();

    let (redis, redis_port) = (manifests.get("StatefulSet", "redis"), free_port());
    let (password, data) = (&manifests.environment(redis)["PASSWORD"], scratch.path(""));
    let arguments = items(&container(redis)["args"]).iter().map(|argument| {
        text(argument)
            .replace("$(PASSWORD)", password)
            .replace("/data", data.to_str().unwrap())
    });
    let mut command = Command::new("redis-server");
    command
        .args(arguments)
        .args(["--bind", "127.0.0.1", "--port", &redis_port.to_string()]);
    let mut redis = Process::start(&scratch, "redis", command);
    redis
        .ready(async |redis| redis.log().contains("Ready to accept"))
        .await;

    let mut ports = Ports::default();
    ports.set("postgres", 5432, postgres.port);
    ports.set("redis", 6379, redis_port);
    let pods = Pods::start(&scratch, &manifests, ports, &[]).await;
    play(&pods).await;
    let log = pods.by_name["tables"].process.log();
    assert!(
        !log.contains("redis::args"),
        "Redis is set up unsafely: {log}"
    );
}

#[tokio::test]
async fn the_production_overlay_plays_over_tls_outlasts_its_database_and_drains() {
    let mut production = Production::new().await;
    let mut pods = Pods::start(
        &production.scratch,
        &production.manifests,
        Ports::default(),
        &[],
    )
    .await;
    let (client, table_id) = play(&pods).await;
    let spin = SpinRequest {
        machine_id: "bells".into(),
        ..Default::default()
    };
    assert!(
        client
            .spin(spin)
            .await
            .unwrap()
            .spin
            .unwrap()
            .result
            .is_some()
    );

    assert!(
        pods.command("admin tables list")
            .unwrap()
            .contains(&table_id)
    );
    let stranger = croupier_rig::Tls::new(&production.scratch, "stranger").certificate;
    let refusal = pods.command(&format!("admin tables list --internal-ca-file {stranger}"));
    assert!(refusal.unwrap_err().contains("invalid peer certificate"));
    let plain = format!(
        "admin tables list --tables-url {}",
        pods.address("tables", 7778)
    );
    assert!(pods.command(&plain).is_err());

    production.postgres.crash().await;
    production.redis.process.kill();
    until("the outage is noticed", async || {
        pods.by_name["tables"]
            .process
            .log()
            .contains("cannot read keys")
    })
    .await;
    for name in pods.by_name.keys() {
        assert!(pods.probe(name, "livenessProbe").await, "{name}");
    }

    for pod in pods.by_name.values() {
        pod.process.signal("TERM");
    }
    for name in pods.by_name.keys() {
        until("readiness fails", async || {
            !pods.probe(name, "readinessProbe").await
        })
        .await;
        assert!(pods.probe(name, "livenessProbe").await, "{name}");
    }
    for pod in pods.by_name.values_mut() {
        pod.process.succeeds().await;
    }
}

#[tokio::test]
async fn the_gateway_routes_each_public_service_to_its_pods_and_no_other() {
    let production = Production::new().await;
    let manifests = &production.manifests;
    let pods = Pods::start(&production.scratch, manifests, Ports::default(), &[]).await;
    let rules = items(&manifests.get("HTTPRoute", "croupier")["spec"]["rules"]);
    let api = prost_types::FileDescriptorSet::decode(croupier_api::DESCRIPTORS).unwrap();
    for (file, service) in api
        .file
        .iter()
        .flat_map(|file| file.service.iter().map(move |it| (file, it)))
    {
        let prefix = format!("/{}.{}", file.package(), service.name());
        let mut serving = Vec::new();
        for name in pods.by_name.keys() {
            let mut client = tonic::client::Grpc::new(pods.channel(name, 7777));
            let path = format!("{prefix}/{}", service.method[0].name())
                .parse()
                .unwrap();
            client.ready().await.unwrap();
            let codec = tonic_prost::ProstCodec::<(), ()>::default();
            let answer = client
                .server_streaming(tonic::Request::new(()), path, codec)
                .await;
            if !answer.is_err_and(|status| status.code() == Code::Unimplemented) {
                serving.push(*name);
            }
        }
        assert!(service.name() != "SandboxService" || serving.is_empty());
        let is_matched = |entry: &serde_json::Value| entry["path"]["value"] == *prefix;
        let matched = rules
            .iter()
            .filter(|rule| items(&rule["matches"]).iter().any(is_matched));
        let routed = matched.map(|rule| {
            assert_eq!(rule["timeouts"]["request"], "0s");
            let backend = &rule["backendRefs"][0];
            let found =
                manifests.resolve(text(&backend["name"]), backend["port"].as_u64().unwrap());
            let (workload, port) = found.unwrap();
            assert!(port == 7777 && manifests.allows(None, workload, port));
            assert!(!manifests.allows(None, workload, 7778));
            name(workload)
        });
        assert_eq!(Vec::from_iter(routed), serving, "{prefix}");
    }
}

fn variables(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with("CROUPIER_")).collect()
}

/// An unknown variable is ignored, so a misspelt one would not show when a service starts.
#[tokio::test]
async fn every_setting_exists_and_a_wrong_one_is_named() {
    let production = Production::new().await;
    let manifests = &production.manifests;
    let mut all_help = output(croupier_rig::binary("croupier").args(["admin", "--help"])).unwrap();
    for deployment in grpc_deployments(manifests) {
        let help = output(entry_point(deployment).arg("--help")).unwrap();
        let environment = manifests.environment(deployment);
        for variable in items(&container(deployment)["env"]) {
            assert!(
                variables(&help).contains(text(&variable["name"])),
                "{variable}"
            );
        }
        let time = |name: &str| humantime::parse_duration(&environment[name]).unwrap();
        let grace = pod(deployment)["terminationGracePeriodSeconds"]
            .as_u64()
            .unwrap();
        assert!(
            time("CROUPIER_SHUTDOWN_DELAY") + time("CROUPIER_SHUTDOWN_GRACE")
                < Duration::from_secs(grace)
        );
        all_help += &help;
    }
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let files = read("deploy/compose/compose.yaml")
        + &read("docs/operators/operations.md")
        + &read("docs/operators/console.md")
        + &read("docs/operators/gateway.md")
        + &read("docs/operators/studio-servers.md")
        + &std::fs::read_to_string(production.scratch.path("manifests.yaml")).unwrap();
    assert_eq!(&variables(&files) - &variables(&all_help), BTreeSet::new());

    let pods = Pods::start(&production.scratch, manifests, Ports::default(), &[]).await;
    let tables = &pods.by_name["tables"];
    let other_key = croupier_rig::Tls::new(&production.scratch, "other")
        .certificate
        .replace(".crt", ".key");
    for (variable, value, named) in [
        ("CROUPIER_HAND_RETENTION", "1m", "--hand-retention"),
        (
            "CROUPIER_INTERNAL_CA_FILE",
            &*other_key,
            "--internal-ca-file",
        ),
        (
            "CROUPIER_INTERNAL_CERT_FILE",
            "missing.crt",
            "--internal-cert-file",
        ),
        (
            "CROUPIER_INTERNAL_KEY_FILE",
            &*other_key,
            "--internal-key-file",
        ),
        (
            "CROUPIER_METRICS_LISTEN",
            &*pods.address("tables", 9090),
            "--metrics-listen",
        ),
        ("CROUPIER_MAX_STREAM_AGE", "0s", "--max-stream-age"),
        (
            "CROUPIER_INTERNAL_FALLBACKS",
            "a=b:1",
            "--internal-fallbacks",
        ),
        (
            "CROUPIER_ALSO_LIST_SERVICES",
            "TableService",
            "--also-list-services",
        ),
        ("CROUPIER_ACCOUNTS_URL", "ftp://accounts", "--accounts-url"),
        ("CROUPIER_DATABASE_URL", "mysql://db", "--database-url"),
        ("CROUPIER_REDIS_URL", "redis", "--redis-url"),
        ("CROUPIER_TABLES_FILE", "missing.toml", "missing.toml"),
        (
            "OTEL_EXPORTER_OTLP_ENDPOINT",
            "http://not a host",
            "OTEL_EXPORTER_OTLP_ENDPOINT",
        ),
        ("OTEL_TRACES_EXPORTER", "zipkin", "OTEL_TRACES_EXPORTER"),
    ] {
        let mut command = entry_point(tables.deployment);
        command.envs(&tables.environment);
        for listener in ["LISTEN", "INTERNAL_LISTEN", "METRICS_LISTEN"] {
            command.env(format!("CROUPIER_{listener}"), "127.0.0.1:0");
        }
        command.env(variable, value);
        let mut process = Process::start(&production.scratch, variable, command);
        let log = process.fails().await;
        assert!(log.contains(named), "{variable}: {log}");
    }
}
