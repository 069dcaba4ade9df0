//! Someone who types the manual's commands, in a copy of `deploy/` that they may edit.

use std::process::Command;

use croupier_client::{Client, Options};
use croupier_rig::{Scratch, manual, output, repository};
use serde_json::Value;

use crate::kubectl::Kubectl;

const OVERLAY: &str = "deploy/k8s/overlays/dev/kustomization.yaml";

pub struct Operator {
    pub kubectl: Kubectl,
    pub home: Scratch,
    /// The gateway's host and port.
    pub gateway: String,
}

/// The commands in the operations manual that include `words`.
pub fn commands(words: &str) -> String {
    manual::commands("operators/operations.md", words)
}

impl Operator {
    pub fn new() -> Self {
        let home = Scratch::new();
        let mut copy = Command::new("cp");
        output(copy.arg("-R").arg(repository("deploy")).arg(home.path(""))).unwrap();
        let port = std::env::var("CROUPIER_TEST_GATEWAY_PORT").unwrap();
        Self {
            kubectl: Kubectl::new(),
            home,
            gateway: format!("croupier.localhost:{port}"),
        }
    }

    /// Runs commands until one fails, and then ends those that they left in the background.
    pub fn try_typing(&self, commands: &str) -> Result<String, String> {
        let mut bash = manual::shell(commands);
        bash.env("KUBECONFIG", &self.kubectl.kubeconfig);
        output(bash.current_dir(self.home.path("")))
    }

    pub fn types(&self, commands: &str) -> String {
        let outcome = self.try_typing(commands);
        outcome.unwrap_or_else(|error| panic!("{commands}\nfailed with: {error}"))
    }

    /// Runs commands with the manual's port-forwards to the services and the stores open.
    pub fn administers(&self, then: &str) -> Result<String, String> {
        let plain = commands("CROUPIER_TABLES_URL=")
            .replace("secret croupier-internal-tls", "# ")
            .replace(" CROUPIER_INTERNAL_CA_FILE=ca.crt", "")
            .replace("https://", "http://");
        let forwards = plain + &commands("port-forward service/postgres");
        let opened =
            "until (($(grep -c 'from 127' forwards) == 5)); do ((SECONDS < 60)); sleep 0.1; done";
        self.try_typing(&format!("{{\n{forwards}\n}} >forwards\n{opened}\n{then}"))
    }

    /// The report of `croupier audit`, or else what it found wrong.
    pub fn audit(&self) -> Result<Value, String> {
        Ok(serde_json::from_str(&self.administers("croupier audit --json")?).unwrap())
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.home.path(file)).unwrap()
    }

    /// Replaces the first `old` in a file.
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} does not have {old}");
        self.home.write(file, &text.replacen(old, new, 1));
    }

    pub fn edit_overlay(&self, old: &str, new: &str) {
        self.edit(OVERLAY, old, new);
    }

    pub fn apply(&self) {
        self.types("kubectl apply --kustomize deploy/k8s/overlays/dev");
    }

    /// For a client that goes through the gateway.
    pub fn options(&self) -> Options {
        let url = [format!("https://{}", self.gateway)];
        Options::trusting(&url, &url, self.read("gateway.crt").as_bytes()).unwrap()
    }

    pub async fn guest(&self) -> Client {
        Client::guest(self.options(), "").await.unwrap()
    }
}
