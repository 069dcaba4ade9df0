//! A `croupier serve` of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use croupier_client::{Client, Options};
use serde_json::Value;
use tempfile::TempDir;

use crate::command::{Run, command, run};

/// Puts one deadline on a whole wait, which a stream's heartbeats would keep going for ever.
pub async fn in_time<T>(waiting: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_mins(2), waiting).await;
    outcome.expect("the wait ends in time")
}

pub async fn until(mut holds: impl AsyncFnMut() -> bool) {
    in_time(async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    })
    .await;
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
    /// The console's, which changes with each start.
    pub console: String,
    flags: Vec<String>,
    server: Option<Process>,
    directory: TempDir,
}

impl Casino {
    /// Serves from an empty data directory on a free port, with these further flags.
    pub fn open(flags: &[&str]) -> Self {
        let mut casino = Self {
            address: "127.0.0.1:0".into(),
            console: String::new(),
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
        let output = BufReader::new(server.0.stdout.take().expect("a pipe"));
        let mut lines = output.lines().map_while(Result::ok);
        let mut address_in = |start: &str| {
            let line = lines.find(|line| line.starts_with(start));
            let line = line.expect("a welcome");
            let address = line
                .split(' ')
                .find_map(|word| word.strip_prefix("http://"));
            address.expect("an address in the welcome").to_owned()
        };
        (self.address, self.console) = (address_in("Croupier is open"), address_in("Console"));
        self.server = Some(server);
    }

    pub fn kill(&mut self) {
        self.server = None;
    }

    /// Runs a command that takes `--data-dir`.
    pub fn run(&self, arguments: &[&str]) -> Run {
        run(&[arguments, &["--data-dir", self.data_dir()]].concat(), "")
    }

    /// The objects that a successful `croupier admin --json` prints.
    pub fn admin(&self, arguments: &[&str]) -> Vec<Value> {
        let done = self.run(&[&["admin", "--json"], arguments].concat());
        assert!(done.ok, "{arguments:?}: {}", done.stderr);
        done.objects()
    }

    /// Makes a key, and gives its secret.
    pub fn key(&self, name: &str, scopes: &str) -> String {
        let made = self.admin(&["keys", "create", name, "--scopes", scopes]);
        made[0]["secret"].as_str().expect("a secret").to_owned()
    }

    pub async fn guest(&self, name: &str) -> Client {
        let options = Options::new(&self.address).expect("a URL");
        Client::guest(options, name).await.expect("a guest")
    }

    /// A new guest plays bots at a table of their own, and leaves. Gives the guest's id.
    pub fn play_hands(&self, name: &str, hands: usize) -> String {
        let play = ["play", "--auto", "--server", &self.address, "--name", name];
        let played = run(&[&play[..], &["--hands", &hands.to_string()]].concat(), "");
        assert!(played.ok, "{}", played.stderr);
        let found = self.admin(&["search", name]);
        found[0]["player_id"].as_str().expect("an id").to_owned()
    }

    /// The report of an audit that passed.
    pub fn audit(&self) -> Value {
        let audit = self.run(&["audit", "--json"]);
        assert!(audit.ok, "{}{}", audit.stdout, audit.stderr);
        audit.objects().remove(0)
    }
}
