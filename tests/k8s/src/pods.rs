//! Runs each gRPC Deployment's container as a process: the image's entry point, with the pod's
//! environment and files. Only addresses and mount points are changed.

use std::collections::BTreeMap;
use std::process::Command;

use croupier_client::{Client, Options};
use serde_json::Value;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::manifests::{Manifests, container, items, name, pod, repository, text};
use croupier_rig::{Process, Scratch, binary, free_port, output, until};

/// Loopback ports, by workload and container port.
#[derive(Default)]
pub struct Ports(BTreeMap<(String, u64), u16>);

pub struct Pod<'a> {
    pub deployment: &'a Value,
    pub environment: BTreeMap<String, String>,
    pub process: Process,
}

pub struct Pods<'a> {
    pub by_name: BTreeMap<&'a str, Pod<'a>>,
    ports: Ports,
}

impl Ports {
    pub fn set(&mut self, workload: &str, port: u64, local: u16) {
        self.0.insert((workload.to_owned(), port), local);
    }

    fn of(&mut self, workload: &Value, port: u64) -> u16 {
        *self
            .0
            .entry((name(workload).to_owned(), port))
            .or_insert_with(free_port)
    }

    /// Points a listening address or a Service's URL at loopback.
    fn localise(&mut self, manifests: &Manifests, workload: &Value, value: &str) -> String {
        if let Some(port) = (value.strip_prefix("0.0.0.0:")).or(value.strip_prefix("127.0.0.1:")) {
            return format!("127.0.0.1:{}", self.of(workload, port.parse().unwrap()));
        }
        let Some((_, rest)) = value.split_once("://") else {
            return value.to_owned();
        };
        let address = rest.split('/').next().unwrap().rsplit('@').next().unwrap();
        let (host, port) = address.split_once(':').unwrap();
        if host == "127.0.0.1" {
            return value.to_owned();
        }
        let (callee, port) = manifests
            .resolve(host, port.parse().unwrap())
            .expect(address);
        let allowed = manifests.allows(Some(workload), callee, port);
        assert!(allowed, "no policy lets {} reach {address}", name(workload));
        value.replace(address, &format!("localhost:{}", self.of(callee, port)))
    }
}

/// The binary that the Dockerfile's stage for this container's image starts.
pub fn entry_point(deployment: &Value) -> Command {
    let image = text(&container(deployment)["image"]);
    let stage = image.rsplit('/').next().unwrap().split(':').next().unwrap();
    let dockerfile = std::fs::read_to_string(repository("deploy/Dockerfile")).unwrap();
    let (_, stage) = dockerfile.split_once(&format!(" AS {stage}\n")).unwrap();
    let (_, rest) = stage.split_once("ENTRYPOINT [\"/bin/").unwrap();
    assert!(container(deployment)["command"].is_null());
    let mut command = binary(rest.split('"').next().unwrap());
    command
        .env_clear()
        .args(items(&container(deployment)["args"]).iter().map(text));
    command
}

/// Writes the pod's volumes under `root`, and gives their mount points.
fn mount<'a>(manifests: &Manifests, deployment: &'a Value, root: &str) -> Vec<&'a str> {
    let mounts = items(&container(deployment)["volumeMounts"]);
    for mount in mounts {
        let mut volumes = items(&pod(deployment)["volumes"]).iter();
        let volume = volumes
            .find(|volume| volume["name"] == mount["name"])
            .unwrap();
        let is_absent = |secret| !manifests.all("Secret").any(|it| name(it) == secret);
        let mut files = match volume["secret"]["secretName"].as_str() {
            Some(secret) if volume["secret"]["optional"] == true && is_absent(secret) => continue,
            Some(secret) => manifests.data("Secret", secret),
            None => manifests.data("ConfigMap", text(&volume["configMap"]["name"])),
        };
        if let Some(chosen) = volume["secret"]["items"].as_array() {
            files.retain(|file, _| chosen.iter().any(|item| item["key"] == **file));
        }
        // As the kubelet lays them out: links into a hidden directory, which it swaps on an edit.
        let directory = format!("{root}{}", text(&mount["mountPath"]));
        std::fs::create_dir_all(format!("{directory}/..data")).unwrap();
        for (file, contents) in files {
            std::fs::write(format!("{directory}/..data/{file}"), contents).unwrap();
            std::os::unix::fs::symlink(format!("..data/{file}"), format!("{directory}/{file}"))
                .unwrap();
        }
    }
    mounts
        .iter()
        .map(|mount| text(&mount["mountPath"]))
        .collect()
}

/// The Deployments of the services in this repository.
pub fn grpc_deployments(manifests: &Manifests) -> impl Iterator<Item = &Value> {
    manifests
        .all("Deployment")
        .filter(|deployment| repository("services").join(name(deployment)).is_dir())
}

impl<'a> Pods<'a> {
    /// Starts one pod of each, with `extra` variables, and waits for their probes.
    pub async fn start(
        scratch: &Scratch,
        manifests: &'a Manifests,
        mut ports: Ports,
        extra: &[(&str, String)],
    ) -> Self {
        let mut by_name = BTreeMap::new();
        for deployment in grpc_deployments(manifests) {
            let root = scratch.path(name(deployment)).display().to_string();
            let mounts = mount(manifests, deployment, &root);
            let mut environment = manifests.environment(deployment);
            for value in environment.values_mut() {
                *value = match mounts.iter().any(|mount| value.starts_with(mount)) {
                    true => format!("{root}{value}"),
                    false => ports.localise(manifests, deployment, value),
                };
            }
            environment.extend(
                extra
                    .iter()
                    .map(|(name, value)| ((*name).to_owned(), value.clone())),
            );
            let mut command = entry_point(deployment);
            command.envs(&environment);
            let mut pod = Pod {
                deployment,
                environment,
                process: Process::start(scratch, name(deployment), command),
            };
            pod.process
                .ready(async |process| process.log().contains("listening"))
                .await;
            by_name.insert(name(deployment), pod);
        }
        let pods = Self { by_name, ports };
        for name in pods.by_name.keys() {
            for probe in ["startupProbe", "readinessProbe", "livenessProbe"] {
                until(&format!("{name} passes its {probe}"), async || {
                    pods.probe(name, probe).await
                })
                .await;
            }
        }
        pods
    }

    pub fn address(&self, name: &str, port: u64) -> String {
        format!("127.0.0.1:{}", self.ports.0[&(name.to_owned(), port)])
    }

    pub fn channel(&self, name: &str, port: u64) -> Channel {
        let url = format!("http://{}", self.address(name, port));
        Endpoint::from_shared(url).unwrap().connect_lazy()
    }

    /// Calls a probe as the kubelet does: on a new connection, and without TLS.
    pub async fn probe(&self, name: &str, probe: &str) -> bool {
        let probe = &container(self.by_name[name].deployment)[probe]["grpc"];
        let service = probe["service"].as_str().unwrap_or_default().to_owned();
        let mut client = HealthClient::new(self.channel(name, probe["port"].as_u64().unwrap()));
        let answer = client.check(HealthCheckRequest { service }).await;
        answer.is_ok_and(|answer| answer.get_ref().status() == ServingStatus::Serving)
    }

    pub fn options(&self) -> Options {
        let [accounts, tables, slots] =
            ["accounts", "tables", "slots"].map(|name| [self.address(name, 7777)]);
        Options::split(&accounts, &tables)
            .unwrap()
            .with_slots(&slots)
            .unwrap()
    }

    pub async fn guest(&self) -> Client {
        Client::guest(self.options(), "").await.unwrap()
    }

    /// Runs `croupier` with the settings of the tables pod, and the pods that `admin` calls.
    pub fn command(&self, words: &str) -> Result<String, String> {
        let callees = [
            ("CROUPIER_TABLES_URL", "tables"),
            ("CROUPIER_HOUSE_GAMES_URL", "house-games"),
        ];
        self.command_with(&callees, words)
    }

    /// The same, with only these variables for the addresses of these pods.
    pub fn command_with(&self, callees: &[(&str, &str)], words: &str) -> Result<String, String> {
        let environment = &self.by_name["tables"].environment;
        let (scheme, _) = environment["CROUPIER_ACCOUNTS_URL"]
            .split_once(':')
            .unwrap();
        let mut command = binary("croupier");
        for (variable, pod) in callees {
            let port = self.ports.0[&((*pod).to_owned(), 7778)];
            command.env(variable, format!("{scheme}://localhost:{port}"));
        }
        output(command.envs(environment).args(words.split(' ')))
    }
}
