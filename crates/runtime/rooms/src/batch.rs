//! Commits the requests that wait for one room together.
//!
//! A commit costs the same for one command as for fifty: the whole state is written, and every
//! viewer is sent a message. So the longer the queue, the less each command in it costs.
//!
//! Only a command with a request id is taken along. If the commit's outcome is never learnt, such a
//! command can still take its own turn, where its receipt says whether it was carried out.

use std::time::Duration;

use croupier_game::{Game, Step};
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::host::{Command, Event, Refusal, Reply};
use crate::receipt::{MAX_PER_CALLER, Receipts};
use crate::{Applied, Error, Host, Request, Version};

const MAX_PER_COMMIT: usize = 128;
/// A room of more bytes than this, which takes dozens of players, rests between commits.
const LARGE_ROOM: usize = 24 << 10;
/// The rest, in times the length of the commit before it.
const REST_FACTOR: u32 = 3;
const MAX_REST: Duration = Duration::from_millis(100);

pub(crate) type Answer<H> = Result<Applied<Reply<H>>, Refusal<H>>;
/// For the first requests of a batch, in order. A repeat has none, and takes its own turn.
pub(crate) type Answers<H> = Vec<Option<Answer<H>>>;

pub(crate) struct Waiting<H: Host> {
    request: Request,
    command: Command<H>,
    answer: oneshot::Sender<Answer<H>>,
}

impl<H: Host> Waiting<H> {
    /// It is withdrawn when the receiver is dropped.
    pub fn new(request: Request, command: Command<H>) -> (Self, oneshot::Receiver<Answer<H>>) {
        let (answer, receiver) = oneshot::channel();
        let waiting = Self {
            request,
            command,
            answer,
        };
        (waiting, receiver)
    }
}

/// Requests in the order of their arrival.
pub(crate) struct Batch<H: Host>(Vec<Waiting<H>>);

impl<H: Host> Default for Batch<H> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<H: Host> Batch<H> {
    pub fn push(&mut self, waiting: Waiting<H>) {
        self.append(Self(vec![waiting]));
    }

    /// Also forgets those that have been withdrawn.
    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
        self.0.retain(|waiting| !waiting.answer.is_closed());
    }

    /// Carries the requests out as part of the commit `version`.
    pub fn apply(
        &self,
        (game, receipts): (&mut H::Game, &mut Receipts),
        step: &mut Step<'_, Event<H>>,
        version: Version,
    ) -> Result<Answers<H>, Error> {
        let apply = |waiting: &Waiting<H>| {
            if !matches!(receipts.find(waiting.request), Ok(None)) {
                return Ok(None);
            }
            // In a step of its own, as a game may look at what a command has told so far.
            let command = waiting.command.clone();
            let outcome = step.nested(|event| event, |own| game.apply(command, own));
            if let Ok(reply) = &outcome {
                receipts.record(waiting.request, step.now, version, reply)?;
            }
            Ok(Some(outcome.map(|reply| Applied { reply, version })))
        };
        self.0[..self.fitting()].iter().map(apply).collect()
    }

    /// How many fit in a commit. None may push out the receipt of another, nor of the one in front.
    fn fitting(&self) -> usize {
        let is_one_too_many = |&index: &usize| {
            let is_same = |it: &&Waiting<H>| it.request.caller() == self.0[index].request.caller();
            self.0[..=index].iter().filter(is_same).count() >= MAX_PER_CALLER
        };
        let most = self.0.len().min(MAX_PER_COMMIT);
        (0..most).find(is_one_too_many).unwrap_or(most)
    }

    /// Hands out the answers of [`Self::apply`], once its commit has gone through.
    pub fn answer(&mut self, answers: Answers<H>) {
        for (waiting, answer) in self.0.drain(..answers.len()).zip(answers) {
            let _or_withdrawn_since = answer.map(|answer| waiting.answer.send(answer));
        }
        self.0.shrink_to_fit();
    }
}

/// When this replica may next commit a request, after writing a state of `bytes` from `started` on.
///
/// The other replicas must decode a commit before they can follow it. With no rest, the one that
/// made it would be first every time, for as long as it had requests.
pub(crate) fn rest_after(bytes: usize, started: Instant) -> Option<Instant> {
    let rest = || (started.elapsed() * REST_FACTOR).min(MAX_REST);
    (bytes > LARGE_ROOM).then(|| Instant::now() + rest())
}
