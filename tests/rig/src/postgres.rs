//! A PostgreSQL server of the scenario's own.

use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use super::process::{Process, output};
use super::{Scratch, Tls, free_port};

/// PostgreSQL and PgBouncer refuse to run as root.
const NOBODY: u32 = 65_534;

/// An archive of a new server's data. Unpacking it takes far less than making the data again.
static EMPTY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let scratch = Scratch::new();
    let data = private_directory(&scratch, "postgres");
    let flags = "-D . -U croupier -A trust -E UTF8 --no-locale --no-sync";
    output(unprivileged("initdb", &data).args(flags.split(' '))).unwrap();
    output(
        Command::new("tar")
            .args(["-cf", "../data.tar", "."])
            .current_dir(data),
    )
    .unwrap();
    std::fs::read(scratch.path("data.tar")).unwrap()
});

pub struct Postgres {
    pub port: u16,
    process: Process,
}

/// Makes a directory that [`unprivileged`] programs can write to.
pub(crate) fn private_directory(scratch: &Scratch, name: &str) -> PathBuf {
    let path = scratch.path(name);
    std::fs::create_dir(&path).unwrap();
    hand_over(&path, 0o700);
    path
}

fn hand_over(path: &Path, mode: u32) {
    std::fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    if path.metadata().unwrap().uid() == 0 {
        chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

/// A program that runs in a [`private_directory`], as its owner.
pub(crate) fn unprivileged(name: &str, directory: &Path) -> Command {
    let mut command = Command::new(name);
    command.current_dir(directory);
    if directory.metadata().unwrap().uid() == NOBODY {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

/// Runs statements with libpq's own client, and gives the rows or the error.
pub fn psql(url: &str, sql: &str) -> Result<String, String> {
    let flags = ["--no-psqlrc", "--no-password", "-qAt", "-d", url, "-c", sql];
    output(Command::new("psql").args(flags)).map(|rows| rows.trim().to_owned())
}

impl Postgres {
    pub async fn start(scratch: &Scratch) -> Self {
        Self::launch(scratch, "postgres", &Self::create(scratch), &[]).await
    }

    /// A server that offers TLS, and has these lines as its `pg_hba.conf`.
    pub async fn start_with_tls(scratch: &Scratch, tls: &Tls, access: &str) -> Self {
        let data = Self::create(scratch);
        std::fs::write(data.join("pg_hba.conf"), access).unwrap();
        for (from, to) in [(&tls.certificate, "server.crt"), (&tls.key, "server.key")] {
            std::fs::copy(from, data.join(to)).unwrap();
            hand_over(&data.join(to), 0o600);
        }
        Self::launch(scratch, "postgres", &data, &["-c", "ssl=on"]).await
    }

    /// A streaming replica, which takes reads.
    pub async fn add_standby(&self, scratch: &Scratch) -> Self {
        let data = private_directory(scratch, "standby");
        let mut backup = unprivileged("pg_basebackup", &data);
        let flags = "-D . --write-recovery-conf --checkpoint fast --no-sync -d";
        output(backup.args(flags.split(' ')).arg(self.url())).unwrap();
        Self::launch(scratch, "standby", &data, &[]).await
    }

    fn create(scratch: &Scratch) -> PathBuf {
        let data = private_directory(scratch, "postgres");
        let mut unpack = unprivileged("tar", &data);
        let unpack = unpack.args(["-xf", "-"]).stdin(Stdio::piped());
        let mut unpack = unpack.spawn().unwrap();
        unpack.stdin.take().unwrap().write_all(&EMPTY).unwrap();
        assert!(unpack.wait().unwrap().success());
        data
    }

    async fn launch(scratch: &Scratch, name: &str, data: &Path, flags: &[&str]) -> Self {
        let (mut server, port) = (unprivileged("postgres", data), free_port());
        server.args(["-D", ".", "-h", "127.0.0.1", "-k", "", "-N", "300"]);
        server.args(["-p", &port.to_string()]).args(flags);
        let process = Process::start(scratch, name, server);
        let mut postgres = Self { port, process };
        postgres.ready().await;
        postgres
    }

    pub fn url(&self) -> String {
        Self::url_at(self.port)
    }

    /// The URL of a server that is reached through another port.
    pub fn url_at(port: u16) -> String {
        format!("postgres://croupier@127.0.0.1:{port}/postgres")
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
