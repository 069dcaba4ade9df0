//! One guest's whole tournament, from paying the buy-in to reading their wallet at the end.

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};

use croupier_api::error;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::{ActRequest, SeatStatus, SitInRequest, WatchTablesResponse, event};
use croupier_api::tournaments::v1::{RegisterRequest, Stage, TournamentView};
use croupier_client::Client;
use croupier_client::tournaments::{Follower, Update};
use prost::Message;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tonic::Status;

use crate::tournament::autopilot;

/// What gRPC puts before each message.
const FRAME_BYTES: usize = 5;

pub struct Entrant {
    pub client: Client,
    follower: Follower,
    /// The wallet before the buy-in.
    wallet: i64,
    /// The hand and the turn last answered.
    answered: (String, i32),
    is_timed_out: bool,
    /// Each gives whether it was accepted.
    calls: JoinSet<Result<bool, Status>>,
    tally: Tally,
}

#[derive(Default)]
pub struct Tally {
    /// When a table first showed the guest in a seat.
    pub seated_at: Option<SystemTime>,
    pub tables: u64,
    pub actions: u64,
    pub refused_calls: u64,
    pub missed_turns: u64,
    pub voided_hands: BTreeSet<String>,
    /// What the tournament's stream brought from the start of play to its end, and in how long.
    pub stream_bytes: usize,
    pub stream_time: Duration,
    /// Set if the wallet is not what the buy-in and the prize should have left.
    pub problem: Option<String>,
}

/// A refusal is expected now and then: a turn can be voided, and a table lost.
fn accepted<T>(outcome: Result<T, Status>) -> Result<bool, Status> {
    match outcome {
        Err(status) if error::reason(&status).is_none() => Err(status),
        outcome => Ok(outcome.is_ok()),
    }
}

impl Entrant {
    pub async fn register(client: Client, request: RegisterRequest) -> Result<Self, Status> {
        let (wallet, tournaments) = (client.balance().await?.wallet, client.tournaments());
        let mut follower = tournaments.follow(&request.tournament_id, &request.invite_code);
        tournaments.register(request).await?;
        follower.next().await?;
        Ok(Self {
            client,
            follower,
            wallet,
            answered: Default::default(),
            is_timed_out: false,
            calls: JoinSet::new(),
            tally: Tally::default(),
        })
    }

    /// Plays, and then watches until the tournament has ended and paid the guest.
    pub async fn play(mut self) -> Result<(Tally, TournamentView), Status> {
        let mut started_at = None;
        while !self.is_done() {
            match self.follower.next().await? {
                Update::Tournament(message) if self.stage() != Stage::Registering => {
                    self.tally.stream_bytes += message.encoded_len() + FRAME_BYTES;
                    self.tally.stream_time = started_at.get_or_insert_with(Instant::now).elapsed();
                }
                Update::Seated(_) => self.tally.tables += 1,
                Update::Table(message) => {
                    self.count(&message);
                    self.respond();
                }
                _ => {}
            }
            while let Some(call) = self.calls.try_join_next() {
                let is_accepted = call.map_err(|panic| Status::internal(panic.to_string()))??;
                self.tally.refused_calls += u64::from(!is_accepted);
            }
        }
        self.tally.problem = self.check_wallet().await?;
        Ok((self.tally, self.follower.view().clone()))
    }

    fn stage(&self) -> Stage {
        (self.follower.view().progress.as_ref()).map_or(Stage::Registering, |it| it.stage())
    }

    fn is_done(&self) -> bool {
        let entry = self.follower.view().my_entry.as_ref();
        !matches!(self.stage(), Stage::Registering | Stage::Running)
            && entry.is_some_and(|entry| entry.settled)
    }

    fn count(&mut self, message: &WatchTablesResponse) {
        let own_seat = self.follower.seat().map(|seat| seat.seat);
        if own_seat.is_some() {
            self.tally.seated_at.get_or_insert_with(SystemTime::now);
        }
        let Some(Kind::Events(batch)) = &message.kind else {
            return;
        };
        for kind in batch.events.iter().filter_map(|event| event.kind.as_ref()) {
            match kind {
                event::Kind::Acted(acted) if acted.timed_out && own_seat == Some(acted.seat) => {
                    self.tally.missed_turns += 1;
                }
                event::Kind::HandsVoided(voided) => {
                    (self.tally.voided_hands).extend(voided.hand_ids.iter().cloned());
                }
                _ => {}
            }
        }
    }

    /// Takes a turn, after thinking for as long as the table's bots do.
    fn respond(&mut self) {
        let Some((table, seat)) = self.follower.table().zip(self.follower.seat()) else {
            return;
        };
        let is_timed_out = matches!(seat.status(), SeatStatus::TimedOut | SeatStatus::SittingOut);
        if !std::mem::replace(&mut self.is_timed_out, is_timed_out) && is_timed_out {
            let request = SitInRequest {
                table_id: table.table_id.clone(),
                ..SitInRequest::default()
            };
            let client = self.client.clone();
            (self.calls).spawn(async move { accepted(client.sit_in(request).await) });
        }
        let Some(hand) = &table.hand else { return };
        let Some(turn) = hand.turn.as_ref().filter(|turn| turn.seat == seat.seat) else {
            return;
        };
        if (&self.answered.0, self.answered.1) == (&hand.hand_id, turn.turn_id) {
            return;
        }
        self.answered = (hand.hand_id.clone(), turn.turn_id);
        self.tally.actions += 1;
        let (kind, amount) = autopilot::choose(table, hand, turn);
        let request = ActRequest {
            table_id: table.table_id.clone(),
            turn_id: turn.turn_id,
            kind: kind.into(),
            amount,
            ..ActRequest::default()
        };
        let thought =
            (table.settings.as_ref()).and_then(|it| it.pacing?.bot_delay?.try_into().ok());
        let client = self.client.clone();
        self.calls.spawn(async move {
            sleep(thought.unwrap_or_default()).await;
            accepted(client.act(request).await)
        });
    }

    async fn check_wallet(&self) -> Result<Option<String>, Status> {
        let view = self.follower.view();
        let settings = view.tournament.as_ref().and_then(|it| it.settings.as_ref());
        let cost = settings.map_or(0, |it| it.buy_in + it.fee);
        let due = self.wallet - cost + view.my_entry.as_ref().map_or(0, |entry| entry.prize);
        let (balance, id) = (
            self.client.balance().await?,
            &self.client.player().player_id,
        );
        let (wallet, staked) = (balance.wallet, balance.at_tables);
        Ok(((wallet, staked) != (due, 0))
            .then(|| format!("{id} should have {due}, but has {wallet} and {staked} at tables")))
    }
}
