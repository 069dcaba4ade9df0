//! A PostgreSQL server of the scenario's own.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::process::{Process, output};
use super::{Scratch, free_port};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

pub struct Postgres {
    pub port: u16,
    process: Process,
}

impl Postgres {
    pub async fn start(scratch: &Scratch) -> Self {
        let (data, port) = (scratch.path("postgres"), free_port());
        std::fs::create_dir(&data).unwrap();
        let is_root = data.metadata().unwrap().uid() == 0;
        let program = |name| {
            let mut command = Command::new(name);
            command.arg("-D").arg(&data).current_dir(&data);
            if is_root {
                chown(&data, Some(NOBODY), Some(NOBODY)).unwrap();
                command.uid(NOBODY).gid(NOBODY);
            }
            command
        };
        let flags = "-U croupier -A trust -E UTF8 --no-locale --no-sync";
        output(program("initdb").args(flags.split(' '))).unwrap();
        let mut server = program("postgres");
        server.args([
            "-h",
            "127.0.0.1",
            "-p",
            &port.to_string(),
            "-k",
            "",
            "-N",
            "300",
        ]);
        let process = Process::start(scratch, "postgres", server);
        let mut postgres = Self { port, process };
        postgres.ready().await;
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://croupier@127.0.0.1:{}/postgres", self.port)
    }

    async fn ready(&mut self) {
        let mut probe = Command::new("pg_isready");
        probe.args(["-d", &self.url()]);
        self.process
            .ready(async |_| output(&mut probe).is_ok())
            .await;
    }

    /// Stops at once, with no checkpoint, as in a crash.
    pub async fn crash(&mut self) {
        self.process.stop("QUIT").await;
    }

    pub async fn start_again(&mut self) {
        self.process.start_again();
        self.ready().await;
    }
}
