//! A `croupier serve` of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::command::{Run, command, run};

/// Puts one deadline on a whole wait, which a stream's heartbeats would keep going for ever.
pub async fn in_time<T>(waiting: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_mins(2), waiting).await;
    outcome.expect("the wait ends in time")
}

/// Kills its process when dropped, as SIGKILL does.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Casino {
    /// Such as `127.0.0.1:40000`.
    pub address: String,
    flags: Vec<String>,
    server: Option<Process>,
    directory: TempDir,
}

impl Casino {
    /// Serves from an empty data directory on a free port, with these further flags.
    pub fn open(flags: &[&str]) -> Self {
        let mut casino = Self {
            address: "127.0.0.1:0".into(),
            flags: flags.iter().map(|flag| (*flag).to_owned()).collect(),
            server: None,
            directory: TempDir::new().expect("a directory"),
        };
        casino.start();
        casino
    }

    pub fn data_dir(&self) -> &str {
        self.directory.path().to_str().expect("a UTF-8 path")
    }

    /// Starts the server again, on the same port and data.
    pub fn start(&mut self) {
        let mut serve = command(&[
            "serve",
            "--listen",
            &self.address,
            "--data-dir",
            self.data_dir(),
        ]);
        let serve = serve.args(&self.flags).stderr(Stdio::inherit());
        let mut server = Process(serve.spawn().expect("a server"));
        let mut line = String::new();
        let mut output = BufReader::new(server.0.stdout.take().expect("a pipe"));
        output.read_line(&mut line).expect("a welcome");
        let address = line
            .split(' ')
            .find_map(|word| word.strip_prefix("http://"));
        self.address = address.expect("an address in the welcome").into();
        self.server = Some(server);
    }

    pub fn kill(&mut self) {
        self.server = None;
    }

    /// Runs a command that takes `--data-dir`.
    pub fn run(&self, arguments: &[&str]) -> Run {
        run(&[arguments, &["--data-dir", self.data_dir()]].concat(), "")
    }

    /// The report of an audit that passed.
    pub fn audit(&self) -> serde_json::Value {
        let audit = self.run(&["audit", "--json"]);
        assert!(audit.ok, "{}{}", audit.stdout, audit.stderr);
        audit.objects().remove(0)
    }
}
