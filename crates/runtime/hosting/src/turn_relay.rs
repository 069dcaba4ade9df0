//! Tells the event feed of turns whose player is not connected, at best effort.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::relay_service_client::RelayServiceClient;
use croupier_api::accounts::v1::{self as pb, RelayTurnsRequest};
use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::RoomId;
use croupier_server::{InternalChannel, clock};
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::Controls;

/// How long a turn waits for others to be sent with.
const GATHERING: Duration = Duration::from_millis(100);
/// The most that `RelayTurns` takes.
const MAX_BATCH: usize = 1_000;
/// Past this many, the oldest turn is dropped, as it is the likeliest to have passed.
const MAX_QUEUED: usize = 10_000;
const MAX_REMEMBERED: usize = 10_000;

/// The open turn of a player who is not connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitingTurn {
    /// Whose.
    pub player: PlayerId,
    /// Tells it from the room's other turns.
    pub turn: u32,
    /// When their time runs out, if it does.
    pub deadline: Option<Timestamp>,
}

/// One game's way to the event feed. Clones share it.
#[derive(Clone)]
pub struct TurnRelay(Arc<Shared>);

struct Shared {
    game: &'static str,
    controls: Controls,
    client: RelayServiceClient<InternalChannel>,
    queue: Mutex<Queue>,
    queued: Notify,
}

type Key = (RoomId, PlayerId, u32);

#[derive(Default)]
struct Queue {
    turns: VecDeque<(RoomId, WaitingTurn)>,
    /// The turns queued lately, so that a player who comes and goes during one is told once.
    seen: HashSet<Key>,
    seen_in_order: VecDeque<Key>,
}

impl Queue {
    fn push(&mut self, id: &RoomId, turn: WaitingTurn) {
        let key = (id.clone(), turn.player, turn.turn);
        if !self.seen.insert(key.clone()) {
            return;
        }
        self.seen_in_order.push_back(key);
        if self.seen.len() > MAX_REMEMBERED
            && let Some(oldest) = self.seen_in_order.pop_front()
        {
            self.seen.remove(&oldest);
        }
        if self.turns.len() >= MAX_QUEUED {
            self.turns.pop_front();
        }
        self.turns.push_back((id.clone(), turn));
    }

    fn take_batch(&mut self) -> Vec<(RoomId, WaitingTurn)> {
        let count = self.turns.len().min(MAX_BATCH);
        self.turns.drain(..count).collect()
    }
}

impl TurnRelay {
    /// Sends nothing until it is [run](Self::run). `game` is what a `Venue` calls it.
    pub fn new(game: &'static str, accounts: InternalChannel, controls: Controls) -> Self {
        Self(Arc::new(Shared {
            game,
            controls,
            client: RelayServiceClient::new(accounts),
            queue: Mutex::default(),
            queued: Notify::new(),
        }))
    }

    /// Queues the turn that a commit has left waiting, unless it was waiting before. Call it from
    /// [`Host::committed`](croupier_rooms::Host::committed).
    pub fn note<Game>(
        &self,
        id: &RoomId,
        (before, after): (&Game, &Game),
        waiting_turn: impl Fn(&Game) -> Option<WaitingTurn>,
    ) {
        if self.0.controls.has_event_feed()
            && let Some(now) = waiting_turn(after)
            && waiting_turn(before).is_none_or(|then| then.turn != now.turn)
        {
            self.0.queue.lock().push(id, now);
            self.0.queued.notify_one();
        }
    }

    /// Sends what is queued, until dropped. A batch that fails is not sent again, as it may have
    /// arrived.
    pub async fn run(self) {
        let shared = &*self.0;
        let convert = |(id, turn): (RoomId, WaitingTurn)| pb::WaitingTurn {
            player_id: turn.player.to_string(),
            venue: Some(pb::Venue {
                game: shared.game.to_owned(),
                id: id.to_string(),
            }),
            deadline: turn.deadline.map(clock::to_proto),
        };
        loop {
            let batch = shared.queue.lock().take_batch();
            if batch.is_empty() {
                shared.queued.notified().await;
                tokio::time::sleep(GATHERING).await;
                continue;
            }
            let turns = batch.into_iter().map(convert).collect();
            // The feed of keys logs an outage of the accounts service.
            let _or_lost = (shared
                .client
                .clone()
                .relay_turns(RelayTurnsRequest { turns }))
            .await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_queue_takes_a_turn_once_and_keeps_the_newest() {
        let (mut queue, id) = (Queue::default(), RoomId::from_bits(1));
        for turn in (0..=MAX_QUEUED as u32).flat_map(|turn| [turn, turn]) {
            let (player, deadline) = (PlayerId::person(1), None);
            queue.push(
                &id,
                WaitingTurn {
                    player,
                    turn,
                    deadline,
                },
            );
        }
        assert_eq!(
            (queue.turns.len(), queue.seen.len()),
            (MAX_QUEUED, MAX_REMEMBERED)
        );
        let batch = queue.take_batch().into_iter().map(|(_, turn)| turn.turn);
        assert!(batch.eq(1..=MAX_BATCH as u32));
    }
}
