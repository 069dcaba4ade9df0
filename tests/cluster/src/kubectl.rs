//! The cluster, as `kubectl` shows it.

use std::process::Command;
use std::time::{Duration, Instant};

use croupier_rig::output;
use serde_json::Value;

/// A pod's start may wait for an image, a volume or a crowded node.
const PATIENCE: Duration = Duration::from_mins(5);

/// Repeats `attempt` until it works. Each try starts programs, so they are a second apart.
pub async fn eventually<T>(what: &str, mut attempt: impl AsyncFnMut() -> Result<T, String>) -> T {
    let started = Instant::now();
    loop {
        match attempt().await {
            Ok(found) => return found,
            Err(last) => assert!(
                started.elapsed() < PATIENCE,
                "never true that {what}: {last}"
            ),
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

/// For [`eventually`]: `seen` is what to show if it never holds.
pub fn ensure(holds: bool, seen: impl std::fmt::Debug) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| format!("{seen:?}"))
}

/// Whether the cluster is the suite's own, rather than one given by `--kubeconfig`.
pub fn is_own_node() -> bool {
    std::env::var_os("CROUPIER_TEST_OWN_NODE").is_some()
}

pub fn name(object: &Value) -> String {
    object["metadata"]["name"].as_str().unwrap().to_owned()
}

/// Works in the namespace `croupier`, of the cluster that the suite was given and of no other.
pub struct Kubectl {
    pub kubeconfig: String,
}

impl Kubectl {
    pub fn new() -> Self {
        let kubeconfig = std::env::var("CROUPIER_TEST_KUBECONFIG");
        Self {
            kubeconfig: kubeconfig.expect("run this through tests/run cluster"),
        }
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new("kubectl");
        command.args(["--kubeconfig", &self.kubeconfig, "--namespace", "croupier"]);
        command.args(words.split(' '));
        command
    }

    pub fn run(&self, words: &str) -> String {
        output(&mut self.command(words)).unwrap_or_else(|error| panic!("kubectl {words}: {error}"))
    }

    pub fn list(&self, what: &str) -> Vec<Value> {
        let list: Value = serde_json::from_str(&self.run(&format!("get {what} -o json"))).unwrap();
        list["items"].as_array().unwrap().clone()
    }

    pub fn deployments(&self) -> Vec<String> {
        self.list("deployments").iter().map(name).collect()
    }

    pub fn pods_of(&self, workload: &str) -> Vec<Value> {
        self.list(&format!("pods -l app.kubernetes.io/name={workload}"))
    }

    /// Waits until every workload has just the pods that it wants, and all are ready.
    pub async fn settled(&self) {
        eventually("every pod is ready", async || {
            let all = self.list("deployments,statefulsets,pods");
            let (pods, workloads): (Vec<_>, Vec<_>) =
                all.iter().partition(|it| it["kind"] == "Pod");
            let mut wanted = 0;
            for workload in workloads {
                let (replicas, status) = (&workload["spec"]["replicas"], &workload["status"]);
                let is_done = status["observedGeneration"] == workload["metadata"]["generation"]
                    && status["updatedReplicas"] == *replicas
                    && status["readyReplicas"] == *replicas;
                ensure(is_done, (name(workload), status))?;
                wanted += replicas.as_u64().unwrap();
            }
            ensure(pods.len() as u64 == wanted, "an old pod is still there")
        })
        .await;
    }

    /// Scales through the autoscaler's bounds, as it would undo any other change.
    pub async fn scale(&self, deployment: &str, replicas: usize) {
        let bounds = format!(r#"{{"spec":{{"minReplicas":{replicas},"maxReplicas":{replicas}}}}}"#);
        self.run(&format!("patch hpa {deployment} --patch {bounds}"));
        self.scaled(deployment, replicas).await;
    }

    pub async fn scaled(&self, deployment: &str, replicas: usize) {
        eventually("the autoscaler has acted", async || {
            let count = self.pods_of(deployment).len();
            ensure(count == replicas, count)
        })
        .await;
        self.settled().await;
    }

    /// A metric with no labels, as Prometheus would scrape it.
    pub fn metric(&self, pod: &str, metric: &str) -> f64 {
        let path = format!("/api/v1/namespaces/croupier/pods/{pod}:9090/proxy/metrics");
        let page = self.run(&format!("get --raw {path}"));
        let value = (page.lines()).find_map(|line| line.strip_prefix(metric)?.strip_prefix(' '));
        value.expect(metric).parse().unwrap()
    }
}
