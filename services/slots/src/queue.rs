//! Gathers the spins that are waiting into batches, so that they share their three commits.
//! Nothing waits for a batch to fill: a spin that comes alone goes at once.

use std::sync::Arc;

use croupier_server::fair::{Claimant, FairQueue, Place, Places};
use croupier_server::{Lifecycle, error};
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};
use tonic::Status;

use crate::Slots;
use crate::record::Pull;
use crate::spin::{Spin, State};

const MAX_IN_PROGRESS: usize = 4096;
const MAX_BATCH: usize = 256;
/// Batches of single spins in progress at once. More would only make each one smaller.
const WORKERS: usize = 3;

pub struct Queue {
    places: Places,
    /// Spins of players who had no other in progress.
    singles: Arc<Lane>,
    /// Any further ones. They have one worker of their own, so that a player who sends many at
    /// once neither fills the others' batches nor makes them all wait for the lock on that player.
    extras: Arc<Lane>,
}

#[derive(Default)]
struct Lane {
    waiting: Mutex<FairQueue<(Pull, Reply)>>,
    arrived: Notify,
}

struct Reply {
    place: Place,
    sender: oneshot::Sender<Result<Spin, Status>>,
}

impl Queue {
    pub(crate) fn start(slots: &Arc<Slots>, lifecycle: &Lifecycle) -> Self {
        let lane = |workers| {
            let lane = Arc::<Lane>::default();
            for _ in 0..workers {
                lifecycle.spawn(Arc::clone(&lane).work(Arc::clone(slots)));
            }
            lane
        };
        Self {
            places: Places::new(MAX_IN_PROGRESS),
            singles: lane(WORKERS),
            extras: lane(1),
        }
    }

    /// The spin, once it has been settled or refused.
    pub async fn spin(&self, pull: Pull) -> Result<Spin, Status> {
        let player = Claimant::Player(pull.player);
        let place = self.places.take(player).map_err(|_| error::overloaded())?;
        let lane = match place.is_first() {
            true => &self.singles,
            false => &self.extras,
        };
        let (sender, answer) = oneshot::channel();
        let reply = Reply { place, sender };
        lane.waiting.lock().push(player, (pull, reply));
        lane.arrived.notify_one();
        answer.await.map_err(|_| error::overloaded())?
    }
}

impl Lane {
    async fn work(self: Arc<Self>, slots: Arc<Slots>) {
        loop {
            match self.next_batch() {
                (pulls, _) if pulls.is_empty() => self.arrived.notified().await,
                (pulls, replies) => serve(&slots, pulls, replies).await,
            }
        }
    }

    fn next_batch(&self) -> (Vec<Pull>, Vec<Reply>) {
        let mut waiting = self.waiting.lock();
        std::iter::from_fn(|| waiting.pop())
            // Someone who gave up before anything was recorded is not made to spin.
            .filter(|(_, reply)| !reply.sender.is_closed())
            .take(MAX_BATCH)
            .unzip()
    }
}

impl Reply {
    fn send(self, outcome: Result<Spin, Status>) {
        // The place goes first, so that the player's next spin counts as a single one.
        drop(self.place);
        drop(self.sender.send(outcome));
    }
}

async fn serve(slots: &Slots, pulls: Vec<Pull>, replies: Vec<Reply>) {
    let recorded = match slots.record(&pulls).await.map_err(Status::from) {
        Ok(recorded) => recorded,
        Err(status) => {
            return replies
                .into_iter()
                .for_each(|reply| reply.send(Err(status.clone())));
        }
    };
    let (mut waiting, mut spins) = (Vec::new(), Vec::new());
    for (reply, recorded) in replies.into_iter().zip(recorded) {
        match recorded {
            Ok(spin) if spin.state == State::Pending => {
                waiting.push(reply);
                spins.push(spin);
            }
            done => reply.send(done.map_err(Status::from)),
        }
    }
    let finished = slots.settle(&spins).await.map_err(Status::from);
    for (reply, spin) in waiting.into_iter().zip(spins) {
        let finished = finished.as_ref().map_err(Status::clone);
        reply.send(finished.map(|finished| Spin {
            state: finished.get(&spin.key()).cloned().unwrap_or(State::Pending),
            ..spin
        }));
    }
}
