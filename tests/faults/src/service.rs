//! One service's process, for scenarios that watch it start, and watch its health and its log.

use std::process::Command;
use std::time::Duration;

use croupier_rig::{Process, Scratch, binary, free_port, until};
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

/// The name under which health gives readiness.
pub const READINESS: &str = "";

pub struct Service {
    pub process: Process,
    pub port: u16,
    pub internal_port: u16,
}

/// `croupier-SERVICE`, with the secrets that every service here shares.
pub fn command(service: &str, flags: &[String]) -> Command {
    let mut command = binary(&format!("croupier-{service}"));
    command.args(flags).envs([
        ("CROUPIER_INTERNAL_SECRET", "i".repeat(32)),
        ("CROUPIER_ACCOUNTS_SECRET", "a".repeat(32)),
        ("CROUPIER_GUEST_RATE", "off".into()),
    ]);
    command
}

pub fn database_flag(url: &str) -> String {
    format!("--database-url={url}")
}

pub fn accounts_flag(internal_port: u16) -> String {
    format!("--accounts-url=http://127.0.0.1:{internal_port}")
}

impl Service {
    pub fn spawn(scratch: &Scratch, mut command: Command) -> Self {
        let (port, internal_port) = (free_port(), free_port());
        command.arg(format!("--listen=127.0.0.1:{port}"));
        command.arg(format!("--internal-listen=127.0.0.1:{internal_port}"));
        Self {
            process: Process::start(scratch, &format!("service-{port}"), command),
            port,
            internal_port,
        }
    }

    pub async fn start(scratch: &Scratch, command: Command) -> Self {
        let mut service = Self::spawn(scratch, command);
        service.logs("listening").await;
        service
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// A new connection, as each of the kubelet's probes has.
    pub fn channel(&self) -> Channel {
        let endpoint = Endpoint::from_shared(self.url()).unwrap();
        endpoint.timeout(Duration::from_secs(10)).connect_lazy()
    }

    /// Waits for words in the log, and fails if the process ends first.
    pub async fn logs(&mut self, words: &str) {
        let has_them = async |process: &Process| process.log().contains(words);
        self.process.ready(has_them).await;
    }

    /// Waits until health says of `name` that it is serving, or that it is not.
    pub async fn reports(&self, name: &str, is_serving: bool) {
        let wanted = match is_serving {
            true => ServingStatus::Serving,
            false => ServingStatus::NotServing,
        };
        until(&format!("health of {name:?} is {wanted:?}"), async || {
            let request = HealthCheckRequest {
                service: name.to_owned(),
            };
            let answer = HealthClient::new(self.channel()).check(request).await;
            answer.is_ok_and(|answer| answer.get_ref().status() == wanted)
        })
        .await;
    }
}
