//! Pods that are killed, and stores that restart.

use std::process::Command;

use croupier_rig::output;
use serde_json::Value;

use crate::kubectl::{ensure, eventually, is_own_node, name};
use crate::operator::Operator;
use crate::players::{Expect, Players};

/// Sends SIGKILL to a pod's process through the node's containerd, so Kubernetes gets no warning.
fn crash(pod: &Value) {
    let id = pod["status"]["containerStatuses"][0]["containerID"].as_str();
    let id = id.unwrap().trim_start_matches("containerd://");
    let kill = "--namespace k8s.io tasks kill --signal KILL".split(' ');
    output(Command::new("ctr").args(kill).arg(id)).unwrap();
}

/// One of two replicas of accounts and of tables, and the only replica of the others.
pub async fn kill_pods(operator: &Operator, players: &mut Players) {
    let kubectl = &operator.kubectl;
    let doubled = ["accounts", "tables"];
    for deployment in doubled {
        kubectl.scale(deployment, 2).await;
    }
    players.after("adding replicas", Expect::Unseen).await;

    for deployment in kubectl.deployments() {
        let pod = name(&kubectl.pods_of(&deployment)[0]);
        kubectl.run(&format!("delete pod {pod} --force --grace-period 0"));
        eventually("the pod is replaced", async || {
            let pods = kubectl.pods_of(&deployment);
            let wanted = 1 + usize::from(doubled.contains(&&*deployment));
            ensure(pods.len() == wanted, pods.len())
        })
        .await;
        kubectl.settled().await;
        players
            .after(&format!("deleting a pod of {deployment}"), Expect::Outage)
            .await;
    }

    if !is_own_node() {
        return println!("SKIPPED: crashing a pod's process, which needs the suite's own node");
    }
    for deployment in doubled {
        crash(&kubectl.pods_of(deployment)[0]);
        eventually("the container has restarted", async || {
            let status = kubectl.pods_of(deployment)[0]["status"]["containerStatuses"][0].clone();
            ensure(
                status["restartCount"] == 1 && status["ready"] == true,
                status,
            )
        })
        .await;
        kubectl.settled().await;
        players
            .after(&format!("crashing a pod of {deployment}"), Expect::Outage)
            .await;
    }
}

/// No service may be restarted for it.
async fn restart(operator: &Operator, store: &str) {
    let kubectl = &operator.kubectl;
    let restarts = "get pods -l app.kubernetes.io/part-of -o jsonpath={..restartCount}";
    let before = kubectl.run(restarts);
    kubectl.run(&format!("rollout restart statefulset/{store}"));
    kubectl.run(&format!("rollout status statefulset/{store} --timeout 5m"));
    kubectl.settled().await;
    assert_eq!(kubectl.run(restarts), before);
}

pub async fn restart_postgres(operator: &Operator, players: &mut Players) {
    restart(operator, "postgres").await;
    players.after("restarting PostgreSQL", Expect::Outage).await;
}

pub async fn restart_redis(operator: &Operator, players: &mut Players) {
    restart(operator, "redis").await;
    players.after("restarting Redis", Expect::VoidHands).await;
}
