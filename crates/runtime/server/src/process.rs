//! A service as a process of its own: all that its `main` does not have to say.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use futures::future::LocalBoxFuture;
use tokio::runtime::Builder;

use crate::{LogArgs, Secret, Server, ServerArgs, termination};

/// Opens a service's stores, mounts it, and gives the secret of the internal listener.
///
/// It is boxed so that everything around it is compiled once, and not again for each binary.
pub type Start =
    Box<dyn for<'s> FnOnce(&'s mut Server) -> LocalBoxFuture<'s, anyhow::Result<Secret>>>;

/// The runtime, the log, the listeners and the exit code of a service.
pub struct Process {
    name: &'static str,
    server: ServerArgs,
    log: LogArgs,
    threads: Option<NonZeroUsize>,
}

impl Process {
    /// `name` is the binary's, and starts the message of an error that ends it.
    pub fn new(name: &'static str, server: &ServerArgs, log: &LogArgs) -> Self {
        Self {
            name,
            server: server.clone(),
            log: log.clone(),
            threads: None,
        }
    }

    /// Serves on this many threads, and not on one for each core.
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Binds the listeners, [starts](Server::start) the service, and serves until SIGTERM.
    pub fn run(self, start: Start) -> ExitCode {
        let name = self.name;
        match self.block_on(start) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                let _or_nobody_is_reading = writeln!(io::stderr(), "{name}: {error:#}");
                ExitCode::FAILURE
            }
        }
    }

    fn block_on(self, start: Start) -> anyhow::Result<()> {
        // Alone, a thread wakes no other, and runs a commit's viewers before it writes to any socket.
        let mut builder = match self.threads {
            Some(NonZeroUsize::MIN) => Builder::new_current_thread(),
            _ => Builder::new_multi_thread(),
        };
        if let Some(threads) = self.threads {
            builder.worker_threads(threads.get());
        }
        builder.enable_all().build()?.block_on(self.serve(start))
    }

    async fn serve(self, start: Start) -> anyhow::Result<()> {
        self.log.init()?;
        let mut stop = Box::pin(termination());
        let mut server = Server::bind(self.server).await?;
        let Some(secret) = server.start(start, &mut stop).await? else {
            return Ok(());
        };
        let (public, internal) = (server.public_address(), server.internal_address());
        tracing::info!(%public, %internal, "listening");
        Ok(server.run(secret, stop).await?)
    }
}
