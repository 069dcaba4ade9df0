//! PostgreSQL, two accounts replicas, and any number of replicas of the other services.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_client::{Authorized, Bearer, Options};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::AbortOnDropHandle;
use tonic::transport::Endpoint;

use super::postgres::Postgres;
use super::process::{Process, output};
use super::{Scratch, free_port};

const INTERNAL_SECRET: &str = "the-internal-secret-of-a-test-casino";
const ACCOUNTS_SECRET: &str = "the-accounts-secret-of-a-test-casino";

pub struct Deployment<'a> {
    pub accounts: Vec<Replica>,
    pub postgres: Postgres,
    scratch: &'a Scratch,
    /// The folder that new replicas are started from.
    binaries: PathBuf,
    /// For new replicas, and for the audit.
    pub redis_flags: Vec<String>,
    /// Stands in for a Kubernetes Service in front of the accounts replicas.
    balancer: (u16, AbortOnDropHandle<()>),
}

pub struct Replica {
    pub process: Process,
    pub url: String,
    internal_port: u16,
    metrics_port: u16,
    starts: usize,
}

/// Where the workspace's binaries are, in the profile that this test was built in.
fn built_binaries() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let profile = std::env::var("CROUPIER_TEST_PROFILE").map(|name| format!("../{name}"));
    let built = test.ancestors().nth(2).unwrap();
    built.join(profile.unwrap_or_default())
}

/// One of the workspace's binaries.
pub fn binary(name: &str) -> Command {
    Command::new(built_binaries().join(name))
}

async fn balance(listener: TcpListener, mut ports: Vec<u16>) {
    while let Ok((mut inbound, _)) = listener.accept().await {
        ports.rotate_left(1);
        for port in &ports {
            if let Ok(mut outbound) = TcpStream::connect(("127.0.0.1", *port)).await {
                let _ = inbound.set_nodelay(true).and(outbound.set_nodelay(true));
                tokio::spawn(async move {
                    tokio::io::copy_bidirectional(&mut inbound, &mut outbound).await
                });
                break;
            }
        }
    }
}

impl Replica {
    async fn start(
        binaries: &Path,
        scratch: &Scratch,
        service: &str,
        count: usize,
        flags: &[String],
        variables: &[(&str, &str)],
    ) -> Vec<Self> {
        let start = |number| {
            let [port, internal_port, metrics_port] = [(); 3].map(|()| free_port());
            let mut command = Command::new(binaries.join(format!("croupier-{service}")));
            command
                .args(flags)
                .envs(variables.iter().copied())
                .env(
                    "CROUPIER_METRICS_LISTEN",
                    format!("127.0.0.1:{metrics_port}"),
                )
                .env("CROUPIER_INTERNAL_SECRET", INTERNAL_SECRET);
            command.arg(format!("--listen=127.0.0.1:{port}"));
            command.arg(format!("--internal-listen=127.0.0.1:{internal_port}"));
            Self {
                process: Process::start(scratch, &format!("{service}-{number}"), command),
                url: format!("http://127.0.0.1:{port}"),
                internal_port,
                metrics_port,
                starts: 0,
            }
        };
        let mut replicas: Vec<_> = (0..count).map(start).collect();
        for replica in &mut replicas {
            replica.ready().await;
        }
        replicas
    }

    async fn ready(&mut self) {
        self.starts += 1;
        let starts = self.starts;
        self.process
            .ready(async |process| process.log().matches("listening").count() == starts)
            .await;
    }

    pub async fn start_again(&mut self) {
        self.process.start_again();
        self.ready().await;
    }

    /// Its internal listener, for the holder of a key.
    pub fn internal(&self, key: &str) -> Authorized {
        let endpoint = Endpoint::from_shared(format!("http://127.0.0.1:{}", self.internal_port));
        Authorized::new(endpoint.unwrap().connect_lazy(), Bearer(key.into()))
    }

    /// Its internal listener, for the holder of the secret.
    pub fn internal_with_secret(&self) -> Authorized {
        self.internal(INTERNAL_SECRET)
    }

    /// The value of a metric that has no labels.
    pub fn metric(&self, name: &str) -> f64 {
        let mut listener = std::net::TcpStream::connect(("127.0.0.1", self.metrics_port)).unwrap();
        listener
            .write_all(b"GET /metrics HTTP/1.0\r\n\r\n")
            .unwrap();
        let mut page = String::new();
        listener.read_to_string(&mut page).unwrap();
        let value = (page.lines()).find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.expect(name).parse().unwrap()
    }

    /// As a rollout does it.
    pub async fn restart(&mut self) {
        self.process.stop("TERM").await;
        assert!(!self.process.log().contains("the grace time is over"));
        self.start_again().await;
    }

    /// Restarts it as the workspace's own build.
    pub async fn upgrade(&mut self) {
        self.restart_from(&built_binaries()).await;
    }

    /// Restarts it as the program of its name in the folder `binaries`.
    pub async fn restart_from(&mut self, binaries: &Path) {
        self.process.take_program_from(binaries);
        self.restart().await;
    }
}

impl<'a> Deployment<'a> {
    pub async fn start(scratch: &'a Scratch, redis_flags: Vec<String>) -> Self {
        Self::launch(&built_binaries(), scratch, redis_flags, &[]).await
    }

    pub async fn start_with_feed(scratch: &'a Scratch, redis_flags: Vec<String>) -> Self {
        Self::start_from(&built_binaries(), scratch, redis_flags).await
    }

    /// Runs the services in the folder `binaries`, such as those of an earlier release, with the
    /// event feed on if they have one.
    pub async fn start_from(
        binaries: &Path,
        scratch: &'a Scratch,
        redis_flags: Vec<String>,
    ) -> Self {
        let feed = [("CROUPIER_EVENT_RETENTION", "1day")];
        Self::launch(binaries, scratch, redis_flags, &feed).await
    }

    async fn launch(
        binaries: &Path,
        scratch: &'a Scratch,
        redis_flags: Vec<String>,
        variables: &[(&str, &str)],
    ) -> Self {
        let postgres = Postgres::start(scratch).await;
        let flags = [
            format!("--database-url={}", postgres.url()),
            format!("--accounts-secret={ACCOUNTS_SECRET}"),
            "--guest-rate=off".into(),
        ];
        let accounts = Replica::start(binaries, scratch, "accounts", 2, &flags, variables).await;
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let ports = accounts
            .iter()
            .map(|replica| replica.internal_port)
            .collect();
        let balancer = (
            port,
            AbortOnDropHandle::new(tokio::spawn(balance(listener, ports))),
        );
        Self {
            accounts,
            postgres,
            scratch,
            binaries: binaries.to_owned(),
            redis_flags,
            balancer,
        }
    }

    pub fn database_flags(&self) -> Vec<String> {
        vec![format!("--database-url={}", self.postgres.url())]
    }

    /// The flags of a service that keeps data in both Redis and PostgreSQL.
    pub fn storage_flags(&self) -> Vec<String> {
        [self.database_flags(), self.redis_flags.clone()].concat()
    }

    /// Starts replicas of `croupier-SERVICE`, connected to the accounts service.
    pub async fn add(&self, service: &str, count: usize, mut flags: Vec<String>) -> Vec<Replica> {
        flags.push(format!(
            "--accounts-url=http://127.0.0.1:{}",
            self.balancer.0
        ));
        Replica::start(&self.binaries, self.scratch, service, count, &flags, &[]).await
    }

    /// Starts replicas of blackjack and roulette, with this as their tables file.
    pub async fn add_house_games(&self, count: usize, tables: &str) -> Vec<Replica> {
        let file = self.scratch.write("house-tables.toml", tables);
        let mut flags = self.storage_flags();
        flags.push(format!("--house-tables-file={file}"));
        self.add("house-games", count, flags).await
    }

    /// Client options that prefer one replica of each service, chosen by `number`.
    pub fn options(&self, tables: &[Replica], number: usize) -> Options {
        let urls = |replicas: &[Replica]| {
            let mut urls: Vec<_> = replicas.iter().map(|replica| replica.url.clone()).collect();
            urls.rotate_left(number % replicas.len());
            urls
        };
        Options::split(&urls(&self.accounts), &urls(tables)).unwrap()
    }

    /// The flags that connect a replica to the accounts service, for one that a test starts itself.
    pub fn accounts_flags(&self) -> [String; 2] {
        [
            format!("--accounts-url=http://127.0.0.1:{}", self.balancer.0),
            format!("--internal-secret={INTERNAL_SECRET}"),
        ]
    }

    /// The ledger, as a service reaches it.
    pub fn ledger(&self) -> LedgerServiceClient<Authorized> {
        let endpoint = Endpoint::from_shared(format!("http://127.0.0.1:{}", self.balancer.0));
        let credential = Bearer(INTERNAL_SECRET.into());
        LedgerServiceClient::with_interceptor(endpoint.unwrap().connect_lazy(), credential)
    }

    /// Starts the workspace's `croupier serve` over the same stores.
    pub async fn serve(&self, flags: &[String]) -> Process {
        let mut command = binary("croupier");
        command.args(["serve", "--listen=127.0.0.1:0", "--data-dir"]);
        command.arg(self.scratch.path("serve"));
        command.args(self.storage_flags()).args(flags);
        command.env("CROUPIER_ACCOUNTS_SECRET", ACCOUNTS_SECRET);
        command.env("CROUPIER_INTERNAL_SECRET", INTERNAL_SECRET);
        let mut process = Process::start(self.scratch, "serve", command);
        process
            .ready(async |process| process.log().contains("Croupier is open"))
            .await;
        process
    }

    /// The answer of `croupier admin`, to something that the accounts service does.
    pub fn admin(&self, words: &[&str]) -> serde_json::Value {
        let url = format!("http://127.0.0.1:{}", self.accounts[0].internal_port);
        let mut command = binary("croupier");
        command
            .args(["admin", "--json", "--accounts-url", &url])
            .args(words);
        command.env("CROUPIER_INTERNAL_SECRET", INTERNAL_SECRET);
        serde_json::from_str(&output(&mut command).unwrap()).unwrap()
    }

    /// The report of `croupier audit`, or else what it found wrong.
    pub fn audit(&self) -> Result<serde_json::Value, String> {
        let report = output(
            binary("croupier")
                .args(["audit", "--json"])
                .args(self.storage_flags()),
        )?;
        Ok(serde_json::from_str(&report).unwrap())
    }
}
