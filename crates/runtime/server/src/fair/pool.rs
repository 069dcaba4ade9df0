//! Lets a few pieces of work run at once, and has the rest wait for their turns.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::Instant;
use tonic::Status;

use super::queue::Ticket;
use super::{Claimant, FairQueue};
use crate::error;

/// After this many urgent turns in a row an ordinary one goes, so that it never waits for ever.
const MAX_URGENT_IN_A_ROW: usize = 4;

/// The size of a pool of threads that leaves room for calls and timers.
pub fn half_the_cores() -> usize {
    thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2))
}

/// Which work goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// A game's move, or a call of one of our services.
    Urgent,
    /// Anything else.
    Ordinary,
}

/// Gives out a few turns at a time: to urgent work first, and within a priority in the order of a
/// [`FairQueue`]. Clones share it.
///
/// A turn cannot be taken back, so the pool has one to spare. It goes to urgent work that would
/// wait for ordinary work, and to light work that would wait for heavy work.
#[derive(Clone)]
pub struct FairPool(Arc<Mutex<State>>);

struct State {
    size: usize,
    spare: usize,
    /// By priority. Each waiter is told whether its work should yield the processor.
    queues: [FairQueue<oneshot::Sender<bool>>; 2],
    running: Vec<Running>,
    urgent_in_a_row: usize,
}

struct Running {
    id: (Priority, Ticket),
    claimant: Claimant,
    is_light: bool,
    since: Instant,
}

/// The right to work, until it is dropped.
pub struct Turn {
    pool: FairPool,
    id: (Priority, Ticket),
    yields: bool,
    /// What its work took of the processor, if that is known.
    spent: Option<Duration>,
}

impl FairPool {
    /// A pool of so many turns, and one to spare.
    pub fn new(size: usize) -> Self {
        Self::with_spare(size, 1)
    }

    /// A pool of one turn and no spare, which is a fair lock.
    pub fn exclusive() -> Self {
        Self::with_spare(1, 0)
    }

    fn with_spare(size: usize, spare: usize) -> Self {
        Self(Arc::new(Mutex::new(State {
            size,
            spare,
            queues: Default::default(),
            running: Vec::new(),
            urgent_in_a_row: 0,
        })))
    }

    /// Waits for a turn. Giving up is safe at any moment.
    pub async fn turn(&self, claimant: Claimant, priority: Priority) -> Turn {
        let (mut turn, granted) = self.ask(claimant, priority);
        turn.yields = granted.await.unwrap_or_default();
        turn
    }

    fn ask(&self, claimant: Claimant, priority: Priority) -> (Turn, oneshot::Receiver<bool>) {
        let (grant, granted) = oneshot::channel();
        let mut state = self.0.lock();
        let ticket = state.queues[priority as usize].push(claimant, grant);
        state.grant_turns();
        let turn = Turn {
            pool: self.clone(),
            id: (priority, ticket),
            yields: false,
            spent: None,
        };
        (turn, granted)
    }
}

impl State {
    fn grant_turns(&mut self) {
        while let Some((priority, is_light)) = self.next()
            && let Some((ticket, claimant, grant)) = self.queues[priority as usize].start()
        {
            let is_urgent = priority == Priority::Urgent;
            let others_wait = !self.queues[Priority::Ordinary as usize].is_empty();
            self.urgent_in_a_row = match is_urgent && others_wait {
                true => self.urgent_in_a_row + 1,
                false => 0,
            };
            let id = (priority, ticket);
            self.running.push(Running {
                id,
                claimant,
                is_light,
                since: Instant::now(),
            });
            // If the waiter has just gone, dropping its `Turn` gives this one back.
            let _ = grant.send(others_wait && !is_urgent && !is_light);
        }
        if self.running.is_empty() {
            self.queues
                .iter_mut()
                .for_each(FairQueue::forget_past_turns);
        }
    }

    /// The queue whose next item may start now, and whether that item is light.
    fn next(&self) -> Option<(Priority, bool)> {
        let order = match self.urgent_in_a_row < MAX_URGENT_IN_A_ROW {
            true => [Priority::Urgent, Priority::Ordinary],
            false => [Priority::Ordinary, Priority::Urgent],
        };
        order.into_iter().find_map(|priority| {
            let is_light = self.queues[priority as usize].next_is_light()?;
            let outranks = |other: &Running| {
                (is_light && !other.is_light)
                    || (priority == Priority::Urgent && other.id.0 == Priority::Ordinary)
            };
            let limit = match self.running.iter().any(outranks) {
                true => self.size + self.spare,
                false => self.size,
            };
            (self.running.len() < limit).then_some((priority, is_light))
        })
    }
}

impl Turn {
    /// Runs `work` off the async threads. It keeps the turn to its end, even if the caller gives up.
    ///
    /// While others wait, heavy work of ordinary priority also yields the processor to other threads.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        let running = tokio::task::spawn_blocking(move || {
            let mut turn = self;
            let yields = turn.yields;
            // On a busy machine most of a turn is a wait for the processor, which is nobody's use.
            let timed = || {
                let (before, outcome) = (thread_time(), work());
                turn.spent = (thread_time().zip(before)).map(|(after, before)| after - before);
                outcome
            };
            if !yields {
                return timed();
            }
            // A thread cannot have its priority back, so this takes one of its own.
            let yielding = || {
                lower_thread_priority();
                timed()
            };
            thread::scope(|scope| scope.spawn(yielding).join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        running.await.map_err(error::internal)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let (mut state, (priority, ticket)) = (self.pool.0.lock(), self.id);
        match state.running.iter().position(|turn| turn.id == self.id) {
            Some(index) => {
                let turn = state.running.swap_remove(index);
                let time = self.spent.unwrap_or_else(|| turn.since.elapsed());
                state.queues[priority as usize].finish(turn.claimant, time);
            }
            None => drop(state.queues[priority as usize].cancel(ticket)),
        }
        state.grant_turns();
    }
}

/// How long this thread has had the processor.
#[cfg(target_os = "linux")]
fn thread_time() -> Option<Duration> {
    use rustix::time::{ClockId, clock_gettime};
    clock_gettime(ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(target_os = "linux"))]
fn thread_time() -> Option<Duration> {
    None
}

/// Only on Linux is niceness a thread's own. A thread at 10 gets a tenth of a core that is wanted.
fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _best_effort = rustix::process::nice(10);
}

#[cfg(test)]
mod tests;
