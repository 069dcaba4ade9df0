//! An overlay as `kubectl` renders it, with the secrets that `deploy/secrets` makes for it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use base64::prelude::*;
use serde_json::Value;

pub use croupier_rig::repository;
use croupier_rig::{Scratch, output};

pub struct Manifests(Vec<Value>);

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not text"))
}

pub fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub fn pod(workload: &Value) -> &Value {
    &workload["spec"]["template"]["spec"]
}

pub fn container(workload: &Value) -> &Value {
    &pod(workload)["containers"][0]
}

/// The number of one of the workload's ports, given by name or by number.
pub fn port(workload: &Value, port: &Value) -> Option<u64> {
    let mut ports = items(&container(workload)["ports"]).iter();
    ports.find(|open| open["name"] == *port || open["containerPort"] == *port)?["containerPort"]
        .as_u64()
}

pub fn selects(selector: &Value, workload: &Value) -> bool {
    let labels = &workload["spec"]["template"]["metadata"]["labels"];
    let mut pairs = selector["matchLabels"].as_object().into_iter().flatten();
    pairs.all(|(key, value)| labels[key] == *value)
        && items(&selector["matchExpressions"]).iter().all(|test| {
            test["operator"] == "In" && items(&test["values"]).contains(&labels[text(&test["key"])])
        })
}

impl Manifests {
    /// `environment` is for `deploy/secrets`.
    pub fn render(scratch: &Scratch, overlay: &str, environment: &[(&str, String)]) -> Self {
        let mut secrets = Command::new(repository("deploy/secrets"));
        let secrets = output(secrets.arg(overlay).envs(environment.iter().cloned())).unwrap();
        let folder = repository("deploy/k8s/overlays").join(overlay);
        Self::of_folder(scratch, &folder, &secrets)
    }

    /// Any kustomization, and the objects in `secrets`.
    pub fn of_folder(scratch: &Scratch, folder: &Path, secrets: &str) -> Self {
        let mut kustomize = Command::new("kubectl");
        kustomize.arg("kustomize").arg(folder);
        let file = scratch.write(
            "manifests.yaml",
            &(output(&mut kustomize).unwrap() + secrets),
        );
        let to_json = "annotate --local --output json unused- --filename".split(' ');
        let json = output(Command::new("kubectl").args(to_json).arg(file)).unwrap();
        let objects = serde_json::Deserializer::from_str(&json).into_iter();
        Self(objects.map(Result::unwrap).collect())
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |object| object["kind"] == kind)
    }

    pub fn get(&self, kind: &str, wanted: &str) -> &Value {
        let found = self.all(kind).find(|object| name(object) == wanted);
        found.unwrap_or_else(|| panic!("there is no {kind} {wanted}"))
    }

    /// The contents of a ConfigMap or a Secret.
    pub fn data(&self, kind: &str, name: &str) -> BTreeMap<String, String> {
        let plain = |value| match kind {
            "Secret" => String::from_utf8(BASE64_STANDARD.decode(text(value)).unwrap()).unwrap(),
            _ => text(value).to_owned(),
        };
        let data = self.get(kind, name)["data"].as_object().unwrap();
        data.iter()
            .map(|(key, value)| (key.clone(), plain(value)))
            .collect()
    }

    /// Takes a variable out of the ConfigMap that has it.
    pub fn unset(&mut self, variable: &str) {
        let mut maps = (self.0.iter_mut()).filter_map(|it| it.get_mut("data")?.as_object_mut());
        assert!(
            maps.any(|data| data.remove(variable).is_some()),
            "{variable}"
        );
    }

    pub fn environment(&self, workload: &Value) -> BTreeMap<String, String> {
        let mut variables = BTreeMap::new();
        for source in items(&container(workload)["envFrom"]) {
            variables.extend(self.data("ConfigMap", text(&source["configMapRef"]["name"])));
        }
        for variable in items(&container(workload)["env"]) {
            let from = &variable["valueFrom"];
            let read = |kind, reference: &Value| {
                let data = self.data(kind, reference["name"].as_str()?);
                Some(data[text(&reference["key"])].clone())
            };
            let value = read("Secret", &from["secretKeyRef"])
                .or_else(|| read("ConfigMap", &from["configMapKeyRef"]))
                .unwrap_or_else(|| text(&variable["value"]).to_owned());
            variables.insert(text(&variable["name"]).to_owned(), value);
        }
        variables
    }

    /// The workload and the port that a Service's port leads to, if there is such a Service.
    pub fn resolve(&self, host: &str, number: u64) -> Option<(&Value, u64)> {
        let service = &self.all("Service").find(|service| name(service) == host)?["spec"];
        let selector = serde_json::json!({ "matchLabels": service["selector"] });
        let mut workloads = self.all("Deployment").chain(self.all("StatefulSet"));
        let workload = workloads
            .find(|workload| selects(&selector, workload))
            .unwrap();
        let entry = items(&service["ports"])
            .iter()
            .find(|entry| entry["port"] == number);
        Some((
            workload,
            port(workload, &entry.unwrap()["targetPort"]).unwrap(),
        ))
    }

    /// Whether the network policies let `caller` reach a port. `None` is a stranger.
    pub fn allows(&self, caller: Option<&Value>, callee: &Value, number: u64) -> bool {
        let policies = self.all("NetworkPolicy").map(|policy| &policy["spec"]);
        let policies: Vec<_> = policies
            .filter(|policy| selects(&policy["podSelector"], callee))
            .collect();
        let is_caller = |peer: &Value| {
            let namespace = match peer.get("namespaceSelector") {
                Some(selector) => &selector["matchLabels"]["kubernetes.io/metadata.name"],
                None => &callee["metadata"]["namespace"],
            };
            assert!(namespace.is_string(), "{peer} is not one namespace");
            caller.is_some_and(|caller| {
                caller["metadata"]["namespace"] == *namespace
                    && selects(&peer["podSelector"], caller)
            })
        };
        let admits = |rule: &Value| {
            let mut ports = items(&rule["ports"]).iter();
            ports.any(|entry| port(callee, &entry["port"]) == Some(number))
                && rule
                    .get("from")
                    .is_none_or(|peers| items(peers).iter().any(is_caller))
        };
        policies.is_empty()
            || policies
                .iter()
                .flat_map(|policy| items(&policy["ingress"]))
                .any(admits)
    }
}
