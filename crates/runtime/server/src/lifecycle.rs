//! The stages of shutting down, and the background work that waits for the last one.

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Tells a service how far shutdown has come.
#[derive(Clone, Debug, Default)]
pub struct Lifecycle {
    pub(crate) draining: CancellationToken,
    pub(crate) stopping: CancellationToken,
    pub(crate) tasks: TaskTracker,
}

impl Lifecycle {
    /// Cancelled when the listeners stop taking calls and streams are ended.
    pub fn draining(&self) -> CancellationToken {
        self.draining.child_token()
    }

    /// Cancelled when the last call has finished, and background work should stop.
    pub fn stopping(&self) -> CancellationToken {
        self.stopping.child_token()
    }

    /// Runs `work` in the background, and drops it wherever it is once the last call has finished.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks
            .spawn(self.stopping().run_until_cancelled_owned(work));
    }

    /// Runs `work` in the background. Shutdown waits for it, within the grace time, so it should
    /// watch [`Self::stopping`].
    pub fn spawn_graceful(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(work);
    }
}

/// Resolves on SIGTERM or Ctrl-C, which are caught from this call on.
#[cfg(unix)]
pub fn termination() -> impl Future<Output = ()> + Send {
    use tokio::signal::unix::{SignalKind, signal};
    let signals = signal(SignalKind::terminate())
        .and_then(|term| Ok((term, signal(SignalKind::interrupt())?)));
    async {
        match signals {
            Ok((mut term, mut interrupt)) => tokio::select! {
                _ = term.recv() => {}
                _ = interrupt.recv() => {}
            },
            Err(error) => {
                tracing::warn!(%error, "cannot catch signals, so shutdown will not be graceful");
                std::future::pending().await
            }
        }
    }
}

/// Resolves on Ctrl-C.
#[cfg(not(unix))]
pub async fn termination() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
