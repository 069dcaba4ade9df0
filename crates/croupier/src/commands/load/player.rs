//! One player of the load, who adds entropy and checks each deal as the TypeScript SDK does.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use croupier_api::error;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Watcher, streamed_proof, verify_hand};
use tokio::task::JoinSet;
use tonic::Status;

/// Whose calls the load makes.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Sdk {
    /// Entropy rides on Act, and the proof comes on the stream
    Current,
    /// Each player calls AddEntropy and GetHand for each hand
    First,
}

/// What all the players have done, warm-up included.
#[derive(Default)]
pub struct Counts {
    pub actions: AtomicU64,
    pub other_calls: AtomicU64,
    /// Deals that a player checked with their own entropy in the shuffle.
    pub verified: AtomicU64,
    /// Deals that went ahead without it.
    pub unwitnessed: AtomicU64,
}

pub struct Player {
    pub client: Client,
    pub watcher: Watcher,
    table_id: String,
    seat: i32,
    sdk: Sdk,
    counts: Arc<Counts>,
    /// For the next shuffle, with whether it has been sent.
    offer: (EntropyOffer, bool),
    /// For the hand being played.
    in_play: EntropyOffer,
    salts: Vec<Salt>,
    calls: JoinSet<Result<(), Status>>,
}

fn count(counter: &AtomicU64) {
    counter.fetch_add(1, Ordering::Relaxed);
}

fn check(hand: &Hand, proof: &Proof, own: &EntropyOffer, counts: &Counts) -> Result<(), Status> {
    if !proof.entropy.iter().any(|given| given.value == own.value) {
        count(&counts.unwitnessed);
        return Ok(());
    }
    count(&counts.verified);
    verify_hand(hand, proof, &own.commitment, &own.value)
        .map_err(|failure| Status::data_loss(format!("a deal failed its check: {failure}")))
}

impl Player {
    /// Starts to follow the table where `client` has `seat`.
    pub async fn watch(
        client: Client,
        (table_id, seat): (&str, i32),
        sdk: Sdk,
        counts: Arc<Counts>,
    ) -> Result<Self, Status> {
        let mut player = Self {
            watcher: client.watch_table(table_id),
            client,
            table_id: table_id.to_owned(),
            seat,
            sdk,
            counts,
            offer: Default::default(),
            in_play: EntropyOffer::default(),
            salts: Vec::new(),
            calls: JoinSet::new(),
        };
        player.next().await?;
        Ok(player)
    }

    pub fn table(&self) -> Option<&Table> {
        self.watcher.table(&self.table_id)
    }

    /// The next message, once this player has done what it calls for.
    pub async fn next(&mut self) -> Result<WatchTablesResponse, Status> {
        let message = self.watcher.next().await?;
        if let Some(Kind::Events(batch)) = &message.kind {
            for kind in batch.events.iter().filter_map(|event| event.kind.as_ref()) {
                match kind {
                    event::Kind::HandStarted(_) => self.in_play = self.offer.0.clone(),
                    event::Kind::CardsDealt(dealt) => self.salts.clone_from(&dealt.salts),
                    event::Kind::HandEnded(ended) => self.check_deal(ended)?,
                    _ => {}
                }
            }
        }
        self.offer_entropy();
        while let Some(call) = self.calls.try_join_next() {
            call.map_err(|panic| Status::internal(panic.to_string()))??;
        }
        Ok(message)
    }

    /// Gives the cursor of the result.
    pub async fn act(&mut self, mut request: ActRequest) -> Result<String, Status> {
        let (offer, is_sent) = &mut self.offer;
        request.entropy = (!*is_sent).then(|| offer.clone());
        let response = self.client.act(request).await?;
        *is_sent |= response.entropy_taken;
        count(&self.counts.actions);
        Ok(response.cursor)
    }

    /// Whether the player is all but sure of another turn in this hand.
    fn will_act(&self) -> bool {
        let hand = self.table().and_then(|table| table.hand.as_ref());
        hand.is_some_and(|hand| {
            let mut active = hand.players.iter().filter(|it| !it.folded && !it.all_in);
            let has_turn = hand.turn.as_ref().is_some_and(|it| it.seat == self.seat);
            let is_crowded = active.clone().count() > 2;
            has_turn || (!hand.ended && is_crowded && active.any(|it| it.seat == self.seat))
        })
    }

    fn offer_entropy(&mut self) {
        let Some(table) = self.table() else { return };
        if table.next_commitment != self.offer.0.commitment {
            let offer = EntropyOffer {
                commitment: table.next_commitment.clone(),
                value: rand::random::<[u8; 16]>().into(),
            };
            self.offer = (offer, false);
        }
        if self.offer.1 || (self.sdk == Sdk::Current && self.will_act()) {
            return;
        }
        self.offer.1 = true;
        let request = AddEntropyRequest {
            table_id: self.table_id.clone(),
            commitment: self.offer.0.commitment.clone(),
            entropy: self.offer.0.value.clone(),
            ..Default::default()
        };
        let client = self.client.clone();
        count(&self.counts.other_calls);
        self.calls.spawn(async move {
            match client.add_entropy(request).await {
                Err(late) if error::reason(&late).as_deref() == Some("COMMITMENT_PASSED") => Ok(()),
                answer => answer.map(drop),
            }
        });
    }

    fn check_deal(&mut self, ended: &HandEnded) -> Result<(), Status> {
        let hand = self.table().and_then(|table| table.hand.as_ref());
        let is_dealt_in = |hand: &&Hand| hand.players.iter().any(|it| it.seat == self.seat);
        let Some(hand) = hand.filter(is_dealt_in) else {
            return Ok(());
        };
        if self.sdk == Sdk::Current
            && let Some(proof) = streamed_proof(hand, &self.salts, ended)
        {
            return check(hand, &proof, &self.in_play, &self.counts);
        }
        let request = GetHandRequest {
            hand_id: hand.hand_id.clone(),
            table_id: self.table_id.clone(),
        };
        let (client, counts) = (self.client.clone(), Arc::clone(&self.counts));
        let (hand, own) = (hand.clone(), self.in_play.clone());
        count(&counts.other_calls);
        self.calls.spawn(async move {
            let record = client.get_hand(request).await?.hand.unwrap_or_default();
            check(&hand, &record.proof.unwrap_or_default(), &own, &counts)
        });
        Ok(())
    }
}
