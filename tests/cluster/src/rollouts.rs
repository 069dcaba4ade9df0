//! Planned changes, which must void no hand and pause nobody for long.

use serde_json::json;

use crate::install::no_container_has_restarted;
use crate::kubectl::{ensure, eventually, is_own_node, name};
use crate::operator::Operator;
use crate::players::{Expect, Players};

/// Each has one replica, so for a while cached DNS names only a pod that has gone.
pub async fn roll_each_deployment(operator: &Operator, players: &mut Players) {
    let kubectl = &operator.kubectl;
    // How stale the cache is depends on when a rollout starts, so accounts gets a second one.
    for deployment in ["accounts".to_owned()]
        .into_iter()
        .chain(kubectl.deployments())
    {
        kubectl.run(&format!("rollout restart deployment/{deployment}"));
        kubectl.settled().await;
        players
            .after(&format!("rolling {deployment}"), Expect::Brief)
            .await;
    }
    no_container_has_restarted(operator);
}

/// Nobody new comes, so the new replicas can get only streams that have reached their age.
pub async fn scale_tables(operator: &Operator, players: &mut Players) {
    let kubectl = &operator.kubectl;
    if is_own_node() {
        let component = "- ../../components/stream-autoscaling";
        operator.edit_overlay(&format!("# {component}"), component);
        operator.apply();
        // The players have about a dozen streams.
        let patch = json!([
            { "op": "replace", "path": "/spec/maxReplicas", "value": 3 },
            { "op": "replace", "path": "/spec/metrics/1/pods/target/averageValue", "value": "3" },
        ]);
        kubectl.run(&format!("patch hpa tables --type json --patch {patch}"));
        kubectl.scaled("tables", 3).await;
    } else {
        println!("SKIPPED: scaling on streams, which needs the own node's custom metrics");
        kubectl.scale("tables", 3).await;
    }
    let pods = Vec::from_iter(kubectl.pods_of("tables").iter().map(name));
    let streams = eventually("each replica has a share of the streams", async || {
        let count = |pod: &String| kubectl.metric(pod, "croupier_open_streams");
        let streams: Vec<_> = pods.iter().map(count).collect();
        let total: f64 = streams.iter().sum();
        ensure(streams.iter().all(|each| *each > total / 8.0), &streams).map(|()| streams)
    })
    .await;
    println!("the tables replicas have {streams:?} streams");
    players.after("scaling tables up", Expect::Unseen).await;

    kubectl.scale("tables", 1).await;
    players.after("scaling tables down", Expect::Brief).await;
}
