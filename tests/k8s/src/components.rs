//! The parts of the manifests that an operator turns on or off.

use std::process::Command;

use croupier_rig::{Scratch, output};
use serde_json::json;

use super::manifests::{Manifests, items, name, port, repository, selects};
use super::pods::grpc_deployments;

/// As docs/operators/performance.md sizes a casino.
const STREAMS_OF_A_REPLICA: u64 = 20_000;
const PLAYERS: u64 = 1_000_000;

/// The production overlay, after an edit of its list of components.
fn edited(old: &str, new: &str) -> Manifests {
    let (scratch, mut copy) = (Scratch::new(), Command::new("cp"));
    output(
        copy.arg("-R")
            .arg(repository("deploy"))
            .arg(scratch.path("")),
    )
    .unwrap();
    let folder = scratch.path("deploy/k8s/overlays/production");
    let text = std::fs::read_to_string(folder.join("kustomization.yaml")).unwrap();
    assert!(text.contains(old));
    std::fs::write(folder.join("kustomization.yaml"), text.replace(old, new)).unwrap();
    Manifests::of_folder(&scratch, &folder, "")
}

fn with(component: &str) -> Manifests {
    let line = format!("- ../../components/{component}");
    edited(&format!("# {line}"), &line)
}

#[test]
fn envoy_gateway_allows_the_streams_that_we_size_for_and_hashes_the_route() {
    for overlay in ["dev", "production"] {
        let folder = repository("deploy/k8s/overlays").join(overlay);
        let manifests = Manifests::of_folder(&Scratch::new(), &folder, "");
        let policy = &manifests.get("BackendTrafficPolicy", "croupier")["spec"];
        let targets = items(&policy["targetRefs"]).iter();
        let targets = Vec::from_iter(targets.map(|target| target["name"].as_str().unwrap()));
        assert_eq!(
            targets,
            Vec::from_iter(manifests.all("HTTPRoute").map(name))
        );
        let limit = |name: &str| policy["circuitBreaker"][name].as_u64().unwrap();
        assert!(limit("maxParallelRequests") > PLAYERS);
        assert!(limit("maxPendingRequests") > STREAMS_OF_A_REPLICA);
        let hashed = &policy["loadBalancer"]["consistentHash"]["headers"];
        assert_eq!(*hashed, json!([{ "name": "croupier-route" }]));
    }
}

#[test]
fn other_gateways_need_nothing_of_envoys() {
    let manifests = edited("  - ../../components/envoy-gateway\n", "");
    assert_eq!(manifests.all("BackendTrafficPolicy").count(), 0);
    assert_eq!(manifests.all("HTTPRoute").count(), 1);
}

#[test]
fn the_pod_monitor_scrapes_every_service() {
    let manifests = with("pod-monitor");
    let monitor = manifests.get("PodMonitor", "croupier");
    assert_eq!(monitor["metadata"]["namespace"], "croupier");
    for deployment in grpc_deployments(&manifests) {
        assert!(selects(&monitor["spec"]["selector"], deployment));
        let scraped = &monitor["spec"]["podMetricsEndpoints"][0]["port"];
        assert_eq!(port(deployment, scraped), Some(9090));
    }
}

#[test]
fn a_studios_pod_reaches_just_the_internal_listener_that_its_label_names() {
    let (closed, open) = (edited("", ""), with("studio-servers"));
    let reached = |manifests: &Manifests, namespace: &str, label: &str| {
        let template = json!({"metadata": {"labels": {label: "allowed"}}});
        let caller = json!({"metadata": {"namespace": namespace}, "spec": {"template": template}});
        let mut reached = Vec::new();
        for callee in manifests.all("Deployment") {
            let ports = [7778, 9090].into_iter();
            let ports = ports.filter(|&port| manifests.allows(Some(&caller), callee, port));
            reached.extend(ports.map(|port| format!("{}:{port}", name(callee))));
        }
        reached
    };

    let scratch = Scratch::new();
    let secret = output(Command::new(repository("deploy/secrets")).arg("certificate")).unwrap();
    let with_secret = Manifests::of_folder(&scratch, &repository("deploy/games"), &secret);
    let certificate = &with_secret.data("Secret", "croupier-internal-tls")["tls.crt"];
    let certificate = scratch.write("tls.crt", certificate);
    let guide = std::fs::read_to_string(repository("docs/operators/studio-servers.md")).unwrap();
    for service in ["accounts", "house-games", "tables"] {
        let label = format!("croupier-{service}");
        assert_eq!(
            reached(&open, "studio", &label),
            [format!("{service}:7778")]
        );
        assert_eq!(reached(&open, "default", &label), [""; 0]);
        assert_eq!(reached(&open, "croupier", &label), [""; 0]);
        assert_eq!(reached(&closed, "studio", &label), [""; 0]);

        let (workload, port) = open.resolve(&format!("{service}-admin"), 7778).unwrap();
        assert_eq!((name(workload), port), (service, 7778));
        let host = format!("{service}-admin.croupier.svc");
        assert!(guide.contains(&host) && guide.contains(&format!("{label}: allowed")));
        let check = ["x509", "-noout", "-in", &certificate, "-checkhost", &host];
        let verdict = output(Command::new("openssl").args(check)).unwrap();
        assert!(verdict.contains("does match"), "{verdict}");
    }
    assert_eq!(reached(&open, "studio", "another"), [""; 0]);
}

#[test]
fn services_with_lasting_streams_can_scale_on_them_as_well_as_cpu() {
    let (manifests, mut following) = (with("stream-autoscaling"), Vec::new());
    for autoscaler in manifests.all("HorizontalPodAutoscaler") {
        let metrics = &autoscaler["spec"]["metrics"];
        assert_eq!(metrics[0]["resource"]["name"], "cpu");
        if metrics[1]["pods"]["metric"]["name"] == "croupier_open_streams" {
            let target = metrics[1]["pods"]["target"]["averageValue"].as_str();
            assert!(target.unwrap().parse::<u64>().unwrap() < STREAMS_OF_A_REPLICA);
            following.push(name(autoscaler));
        }
    }
    assert_eq!(following, ["accounts", "arcade", "house-games", "tables"]);
}
