//! One replica of each service with its default limits, over PostgreSQL and Redis.

use std::path::{Path, PathBuf};
use std::process::Command;

use croupier_rig::{Postgres, Process, Redis, Scratch, free_port};
use tokio::net::TcpStream;

pub struct Casino {
    pub urls: Urls,
    /// Accounts is the first.
    services: Vec<Service>,
    _stores: (Postgres, Redis),
    launcher: Launcher,
}

#[derive(Clone)]
pub struct Urls {
    pub accounts: String,
    pub evaluator: String,
    pub tables: String,
    pub slots: String,
    pub arcade: String,
}

pub struct Service {
    pub process: Process,
    pub url: String,
    internal_url: String,
}

struct Launcher {
    binaries: PathBuf,
    scratch: Scratch,
}

impl Launcher {
    async fn start(&self, binary: &str, flags: &[String]) -> Service {
        let [public, internal] = [(); 2].map(|()| format!("127.0.0.1:{}", free_port()));
        let mut command = Command::new(self.binaries.join(binary));
        command
            .env_clear()
            .env("CROUPIER_INTERNAL_SECRET", "internal".repeat(4))
            .env("CROUPIER_ACCOUNTS_SECRET", "accounts".repeat(4))
            .args(flags)
            .args(["--listen", &public, "--internal-listen", &internal])
            // So that each player can name an address of their own.
            .arg("--trusted-proxies=127.0.0.1");
        let mut process = Process::start(&self.scratch, binary, command);
        let has_started = |log: String| log.contains("listening") || log.contains("is open at");
        let is_ready = async |process: &Process| {
            has_started(process.log()) && TcpStream::connect(&public).await.is_ok()
        };
        process.ready(is_ready).await;
        Service {
            process,
            url: format!("http://{public}"),
            internal_url: format!("http://{internal}"),
        }
    }
}

impl Casino {
    pub async fn open(binaries: &Path) -> Self {
        let launcher = Launcher {
            binaries: binaries.to_owned(),
            scratch: Scratch::new(),
        };
        let postgres = Postgres::start(&launcher.scratch).await;
        let redis = Redis::start(&launcher.scratch, "", None).await;
        let start = async |service: &str, flags: &[&[String]]| {
            let binary = format!("croupier-{service}");
            launcher.start(&binary, &flags.concat()).await
        };
        let (sql, rooms) = (
            [format!("--database-url={}", postgres.url())],
            redis.flags(),
        );
        let accounts = start("accounts", &[&sql]).await;
        let ledger = [format!("--accounts-url={}", accounts.internal_url)];
        let evaluator = start("evaluator", &[&ledger]).await;
        let equity = [format!("--evaluator-url={}", evaluator.internal_url)];
        let tables = start("tables", &[&ledger, &sql, &rooms, &equity]).await;
        let slots = start("slots", &[&ledger, &sql]).await;
        let arcade = start("arcade", &[&ledger, &rooms]).await;
        Self {
            urls: Urls {
                accounts: accounts.url.clone(),
                evaluator: evaluator.url.clone(),
                tables: tables.url.clone(),
                slots: slots.url.clone(),
                arcade: arcade.url.clone(),
            },
            services: vec![accounts, evaluator, tables, slots, arcade],
            _stores: (postgres, redis),
            launcher,
        }
    }

    pub fn accounts(&self) -> &Service {
        &self.services[0]
    }

    /// A `croupier serve` beside the rest, with data of its own.
    pub async fn serve(&self) -> Service {
        let data = self.launcher.scratch.path("embedded");
        let flags = ["serve".to_owned(), format!("--data-dir={}", data.display())];
        self.launcher.start("croupier", &flags).await
    }
}
