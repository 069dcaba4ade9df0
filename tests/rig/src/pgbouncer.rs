//! PgBouncer in transaction mode, with a password, and otherwise with its defaults.

use std::process::Command;

use super::postgres::{private_directory, psql, unprivileged};
use super::{Postgres, Process, Scratch, free_port, output};

const PASSWORD: &str = "not-a-secret";

pub struct PgBouncer {
    port: u16,
    _process: Process,
}

impl PgBouncer {
    /// `settings` are further lines of its configuration.
    pub async fn start(scratch: &Scratch, postgres: &Postgres, settings: &str) -> Self {
        let port = free_port();
        let name = format!("pgbouncer-{port}");
        let users = format!("\"croupier\" \"{PASSWORD}\"\n");
        let users = scratch.write(&format!("{name}.users"), &users);
        let settings = format!(
            "[databases]\npostgres = host=127.0.0.1 port={}\n\
             [pgbouncer]\npool_mode = transaction\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = {users}\n{settings}\n",
            postgres.port
        );
        let mut command = unprivileged("pgbouncer", &private_directory(scratch, &name));
        command.arg(scratch.write(&format!("{name}.ini"), &settings));
        let mut process = Process::start(scratch, &name, command);
        let is_up = async |_: &_| psql(&url(port, PASSWORD), "SELECT 1").is_ok();
        process.ready(is_up).await;
        Self {
            port,
            _process: process,
        }
    }

    /// Whether the installed version can keep prepared statements, as it can from 1.21.
    pub fn can_prepare() -> bool {
        let text = output(Command::new("pgbouncer").arg("--version")).unwrap();
        let version = text.split_whitespace().nth(1).unwrap().split('.');
        Vec::from_iter(version.take(2).map(|part| part.parse::<u32>().unwrap())) >= vec![1, 21]
    }

    pub fn url(&self) -> String {
        url(self.port, PASSWORD)
    }

    pub fn url_with_password(&self, password: &str) -> String {
        url(self.port, password)
    }
}

fn url(port: u16, password: &str) -> String {
    format!("postgres://croupier:{password}@127.0.0.1:{port}/postgres")
}
