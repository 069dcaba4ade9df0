//! Lists in the manifests that must agree with each other, as a new service joins them.

use std::collections::BTreeSet;

use croupier_rig::Scratch;

use super::manifests::{Manifests, container, items, name, repository, text};

fn dev() -> Manifests {
    Manifests::render(&Scratch::new(), "dev", &[])
}

#[test]
fn every_headless_service_has_a_fallback_with_a_cluster_ip_and_the_same_pods() {
    let manifests = dev();
    let settings = manifests.environment(manifests.get("Deployment", "tables"));
    let is_headless = |name: &str| manifests.get("Service", name)["spec"]["clusterIP"] == "None";
    let mut covered = BTreeSet::new();
    for pair in settings["CROUPIER_INTERNAL_FALLBACKS"].split(',') {
        let (host, fallback) = pair.split_once('=').unwrap();
        assert!(!is_headless(fallback));
        assert_eq!(
            manifests.resolve(fallback, 7778),
            manifests.resolve(host, 7778)
        );
        covered.insert(host);
    }
    let headless = manifests
        .all("Service")
        .map(name)
        .filter(|it| is_headless(it));
    assert_eq!(covered, headless.collect());
}

#[test]
fn reflection_goes_to_accounts_which_lists_what_the_other_routes_lead_to() {
    let manifests = dev();
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let (compose, manual) = (
        read("deploy/compose/compose.yaml"),
        read("docs/operators/gateway.md"),
    );
    let (mut own, mut others) = (BTreeSet::new(), BTreeSet::new());
    for rule in items(&manifests.get("HTTPRoute", "croupier")["spec"]["rules"]) {
        let backend = text(&rule["backendRefs"][0]["name"]);
        let row = (manual.lines()).find(|line| line.starts_with(&format!("| `{backend}` |")));
        for path in items(&rule["matches"])
            .iter()
            .map(|it| text(&it["path"]["value"]))
        {
            let mut prefixes = row.expect(backend).split('`').skip(1).step_by(2);
            let is_documented = prefixes.any(|prefix| path.starts_with(prefix));
            assert!(is_documented, "the manual does not route {path}");
            match backend {
                "accounts" => own.insert(&path[1..]),
                _ => path != "/" && others.insert(&path[1..]),
            };
        }
    }
    assert!(own.contains("grpc.reflection.v1.ServerReflection"));
    assert!(own.contains("grpc.reflection.v1alpha.ServerReflection"));
    let accounts = manifests.environment(manifests.get("Deployment", "accounts"));
    let listed = accounts["CROUPIER_ALSO_LIST_SERVICES"].split(',');
    assert_eq!(others, listed.map(str::trim).collect());
    assert!(others.iter().all(|service| compose.contains(service)));
}

/// The default is 1 s, which a healthy pod on a busy node misses.
#[test]
fn every_probe_allows_for_a_busy_node() {
    let manifests = dev();
    for workload in manifests
        .all("Deployment")
        .chain(manifests.all("StatefulSet"))
    {
        let fields = container(workload).as_object().unwrap();
        for (field, probe) in fields.iter().filter(|(field, _)| field.ends_with("Probe")) {
            let least = if probe["exec"].is_null() { 3 } else { 10 };
            let seconds = probe["timeoutSeconds"].as_u64();
            assert!(seconds >= Some(least), "{field} of {}", name(workload));
        }
    }
}
