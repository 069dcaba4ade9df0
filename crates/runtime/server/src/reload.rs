//! Follows an operator's edits of settings files.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::sleep;

/// Reading beats file notifications here, as Kubernetes swaps a ConfigMap by a symbolic link.
const READ_INTERVAL: Duration = Duration::from_secs(1);

/// Calls `read` every second, off the async threads, until dropped. `current` is what it gave at
/// the start.
///
/// Each new version goes to `adopt` once it has read the same twice running, so never one that an
/// editor has half written. A version with a mistake goes there too, once, to be reported:
/// `adopt` must then change nothing, and give `Ok`. It gives `Err` when it could not finish, as in an
/// outage, and is then called again.
pub async fn follow<V, E, F>(
    current: V,
    read: impl Fn() -> V + Send + Sync + 'static,
    adopt: impl Fn(V) -> F,
) where
    V: Clone + PartialEq + Send + 'static,
    E: Display,
    F: Future<Output = Result<(), E>>,
{
    let read = Arc::new(read);
    let (mut previous, mut adopted) = (current.clone(), Some(current));
    loop {
        sleep(READ_INTERVAL).await;
        let read = Arc::clone(&read);
        let Ok(found) = spawn_blocking(move || read()).await else {
            continue;
        };
        if found != previous {
            previous = found;
        } else if adopted.as_ref() != Some(&found) {
            // A failure may leave it half adopted, so even the version before it must be adopted again.
            adopted = None;
            match adopt(found).await {
                Ok(()) => adopted = Some(previous.clone()),
                Err(error) => tracing::warn!(%error, "cannot adopt the edited settings yet"),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::future::ready;

    use parking_lot::Mutex;
    use tokio_util::sync::CancellationToken;

    use super::*;

    /// What is offered for adoption as each letter is read in turn, from `a`, if the first
    /// `failures` offers fail.
    async fn offers(reads: &'static str, failures: usize) -> String {
        let (reads, done) = (Mutex::new(reads.chars()), CancellationToken::new());
        let finished = done.clone();
        let read = move || {
            let next = reads.lock().next();
            next.unwrap_or_else(|| {
                finished.cancel();
                '.'
            })
        };
        let (offered, count) = (RefCell::new(String::new()), Cell::new(0));
        let adopt = |letter| {
            offered.borrow_mut().push(letter);
            let fails = count.replace(count.get() + 1) < failures;
            ready(if fails { Err("an outage") } else { Ok(()) })
        };
        done.run_until_cancelled(follow('a', read, adopt)).await;
        offered.take()
    }

    #[tokio::test(start_paused = true)]
    async fn a_version_is_adopted_once_when_it_has_read_the_same_twice() {
        assert_eq!(offers("aaa", 0).await, "");
        assert_eq!(offers("abcbaa", 0).await, "");
        assert_eq!(offers("bccccaa", 0).await, "ca");
    }

    #[tokio::test(start_paused = true)]
    async fn what_could_not_be_adopted_is_tried_again_or_undone() {
        assert_eq!(offers("bbbbbb", 2).await, "bbb");
        assert_eq!(offers("bbaaa", 1).await, "ba");
    }
}
