//! The first install, and the end.

use std::time::Instant;

use croupier_rig::{manual, output};

use crate::kubectl::name;
use crate::operator::{Operator, commands};

pub async fn first_install(operator: &Operator) {
    let kubectl = &operator.kubectl;
    assert!(
        (kubectl.run("get namespace croupier --ignore-not-found")).is_empty(),
        "the cluster has a namespace croupier, whose data this suite would destroy"
    );
    let policy = "get crd backendtrafficpolicies.gateway.envoyproxy.io";
    if output(&mut kubectl.command(policy)).is_err() {
        println!("SKIPPED: Envoy Gateway's policy, as the cluster lacks its definition");
        operator.edit_overlay("  - ../../components/envoy-gateway\n", "");
    }

    let started = Instant::now();
    operator.types(&commands("deploy/secrets dev"));
    kubectl.settled().await;
    println!("installed in {:.0?}", started.elapsed());
    no_container_has_restarted(operator);
    one_port_forward_reaches_every_admin_service(operator);
}

fn one_port_forward_reaches_every_admin_service(operator: &Operator) {
    let [forward, make_key] =
        ["port-forward", "get secret"].map(|words| manual::commands("operators/console.md", words));
    let listed = operator.types(&format!(
        "{{\n{forward}\n}} >forwards
        until grep -q 'from 127' forwards; do ((SECONDS < 60)); sleep 0.1; done
        {{\n{make_key}\n}} >made
        CROUPIER_KEY=$(grep -o 'croupier_key_.*' made) croupier admin tables list"
    ));
    assert!(listed.contains("holdem") && listed.contains("roulette"));
}

pub fn no_container_has_restarted(operator: &Operator) {
    for pod in operator.kubectl.list("pods") {
        let status = &pod["status"]["containerStatuses"][0];
        assert_eq!(status["restartCount"], 0, "{}: {status}", name(&pod));
    }
}

/// A store that fails its probe leaves its Service, and so is down for new connections.
pub fn no_probe_has_timed_out(operator: &Operator) {
    for store in ["postgres-0", "redis-0"] {
        let events =
            format!("events --field-selector reason=Unhealthy,involvedObject.name={store}");
        for event in operator.kubectl.list(&events) {
            let message = event["message"].as_str().unwrap();
            let is_late = ["timed out", "timeout", "deadline"].map(|words| message.contains(words));
            assert!(!is_late.contains(&true), "{store}: {message}");
        }
    }
}

/// After a failure the namespace is left as it is, to be looked at.
pub fn uninstall(operator: &Operator) {
    operator.kubectl.run("delete namespace croupier");
}
