//! A child process that can be killed, paused and started again. It never outlives its handle.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use super::{Scratch, until};

pub struct Process {
    command: Command,
    log: PathBuf,
    child: Option<Child>,
}

/// Runs a program to its end, and gives its output if it succeeded.
pub fn output(command: &mut Command) -> Result<String, String> {
    let output = command
        .output()
        .map_err(|error| format!("{command:?}: {error}"))?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    match output.status.success() {
        true => Ok(text),
        false => Err(text + &String::from_utf8_lossy(&output.stderr)),
    }
}

impl Process {
    pub fn start(scratch: &Scratch, name: &str, command: Command) -> Self {
        let log = scratch.path(&format!("{name}.log"));
        let mut process = Self {
            command,
            log,
            child: None,
        };
        process.start_again();
        process
    }

    pub fn start_again(&mut self) {
        self.kill();
        let log = || {
            File::options()
                .create(true)
                .append(true)
                .open(&self.log)
                .unwrap()
        };
        let command = self
            .command
            .stdin(Stdio::null())
            .stdout(log())
            .stderr(log());
        self.child = Some(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("{command:?}: {error}")),
        );
    }

    /// From the next start on, runs the program of the same name in `folder`.
    pub fn take_program_from(&mut self, folder: &Path) {
        let name = Path::new(self.command.get_program()).file_name().unwrap();
        let mut command = Command::new(folder.join(name));
        let variables = self.command.get_envs();
        command.args(self.command.get_args());
        command.envs(variables.filter_map(|(name, value)| Some((name, value?))));
        self.command = command;
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn id(&self) -> u32 {
        self.child.as_ref().expect("a running process").id()
    }

    /// Waits until `is_ready`, and fails with the log if the process ends first.
    pub async fn ready(&mut self, mut is_ready: impl AsyncFnMut(&Self) -> bool) {
        until("a process is ready", async || {
            let ended = self.child.as_mut().unwrap().try_wait().unwrap();
            assert_eq!(ended, None, "{}", self.log());
            is_ready(self).await
        })
        .await;
    }

    /// Sends a signal, such as `STOP` or `CONT`.
    pub fn signal(&self, name: &str) {
        output(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())])).unwrap();
    }

    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }

    /// Sends SIGTERM and blocks until it has ended, however it does.
    pub fn terminate(&mut self) {
        if let Some(Ok(None)) = self.child.as_mut().map(Child::try_wait) {
            self.signal("TERM");
            let _ = self.child.as_mut().map(Child::wait);
        }
    }

    /// Sends a signal that asks for a shutdown, and waits for a clean exit.
    pub async fn stop(&mut self, signal: &str) {
        self.signal(signal);
        self.succeeds().await;
    }

    pub async fn succeeds(&mut self) {
        assert!(self.exit().await.success(), "{}", self.log());
    }

    /// Waits for an exit with an error, and gives the log.
    pub async fn fails(&mut self) -> String {
        assert!(!self.exit().await.success(), "{}", self.log());
        self.log()
    }

    async fn exit(&mut self) -> ExitStatus {
        let child = self.child.as_mut().unwrap();
        until("a process exits", async || {
            child.try_wait().unwrap().is_some()
        })
        .await;
        child.wait().unwrap()
    }

    pub fn resident_kilobytes(&self) -> u64 {
        let size = output(Command::new("ps").args(["-o", "rss=", "-p", &self.id().to_string()]));
        size.unwrap().trim().parse().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
