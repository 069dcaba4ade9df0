//! Gathers the spins that are waiting into batches, so that they share their three commits.
//! Nothing waits for a batch to fill: a spin that comes alone goes at once.

use std::sync::Arc;

use croupier_server::{Lifecycle, error};
use tokio::sync::{Mutex, mpsc, oneshot};
use tonic::Status;

use crate::Slots;
use crate::record::Pull;
use crate::spin::{Spin, State};

const MAX_WAITING: usize = 4096;
const MAX_BATCH: usize = 256;
/// Batches in progress at once. More would only make each one smaller.
const WORKERS: usize = 3;

type Reply = oneshot::Sender<Result<Spin, Status>>;

pub struct Queue(mpsc::Sender<(Pull, Reply)>);

impl Queue {
    pub(crate) fn start(slots: &Arc<Slots>, lifecycle: &Lifecycle) -> Self {
        let (sender, receiver) = mpsc::channel(MAX_WAITING);
        let receiver = Arc::new(Mutex::new(receiver));
        for _ in 0..WORKERS {
            let (slots, receiver) = (Arc::clone(slots), Arc::clone(&receiver));
            lifecycle.spawn(async move {
                let mut batch = Vec::new();
                while receiver.lock().await.recv_many(&mut batch, MAX_BATCH).await > 0 {
                    // Someone who gave up before anything was recorded is not made to spin.
                    let (pulls, replies) = batch
                        .drain(..)
                        .filter(|(_, reply): &(_, Reply)| !reply.is_closed())
                        .unzip();
                    serve(&slots, pulls, replies).await;
                }
            });
        }
        Self(sender)
    }

    /// The spin, once it has been settled or refused.
    pub async fn spin(&self, pull: Pull) -> Result<Spin, Status> {
        let (reply, answer) = oneshot::channel();
        self.0
            .try_send((pull, reply))
            .map_err(|_| error::overloaded())?;
        answer.await.map_err(|_| error::overloaded())?
    }
}

async fn serve(slots: &Slots, pulls: Vec<Pull>, replies: Vec<Reply>) {
    let answer = |reply: Reply, outcome| drop(reply.send(outcome));
    let recorded = match slots.record(&pulls).await.map_err(Status::from) {
        Ok(recorded) => recorded,
        Err(status) => {
            return replies
                .into_iter()
                .for_each(|reply| answer(reply, Err(status.clone())));
        }
    };
    let mut pending = Vec::new();
    for (reply, recorded) in replies.into_iter().zip(recorded) {
        match recorded {
            Ok(spin) if spin.state == State::Pending => pending.push((reply, spin)),
            done => answer(reply, done.map_err(Status::from)),
        }
    }
    let spins: Vec<_> = pending.iter().map(|(_, spin)| spin).collect();
    let finished = slots.settle(spins.into_iter()).await.map_err(Status::from);
    for (reply, spin) in pending {
        let state = finished
            .as_ref()
            .map_err(Status::clone)
            .map(|finished| finished.get(&spin.key()).cloned());
        answer(
            reply,
            state.map(|state| Spin {
                state: state.unwrap_or(State::Pending),
                ..spin
            }),
        );
    }
}
