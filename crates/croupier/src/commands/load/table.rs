//! One table of the load: six players who act on a timetable.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::Client;
use futures::future::try_join_all;
use tokio::time::{Instant, sleep_until};
use tonic::Status;

use super::player::{Counts, Player, Sdk};

pub const SEATS: usize = 6;
/// 1,000 big blinds, which small bets do not use up.
const BUY_IN: i64 = 2_000;

pub struct LoadTable {
    pub id: String,
    /// By seat.
    players: Vec<Player>,
}

/// When actions are due. A late one does not move the rest, so a stall shows in full.
pub struct Schedule {
    pub first: Instant,
    pub every: Duration,
    pub measured: Range<Instant>,
}

#[derive(Default)]
pub struct Tally {
    /// The actions that everyone saw within the measured time.
    pub done: u64,
    /// Of each action that was due within it. One that was never made counts until the end.
    pub delays_us: Vec<u64>,
}

fn choose(turn: &Turn) -> ActionKind {
    let offered = |kinds: [ActionKind; 2]| turn.legal_actions().find(|kind| kinds.contains(kind));
    let chosen = match rand::random_range(0..10) {
        0 => offered([ActionKind::Bet, ActionKind::Raise]),
        1..5 if turn.call_amount > 0 => Some(ActionKind::Fold),
        _ => None,
    };
    chosen
        .or(offered([ActionKind::Check, ActionKind::Call]))
        .unwrap_or(ActionKind::Fold)
}

fn turn(player: &Player) -> Option<&Turn> {
    player.table()?.hand.as_ref()?.turn.as_ref()
}

impl LoadTable {
    pub async fn open(
        clients: Vec<Client>,
        sdk: Sdk,
        counts: &Arc<Counts>,
    ) -> Result<Self, Status> {
        let time = |seconds| Duration::from_secs(seconds).try_into().ok();
        let settings = Settings {
            big_blind: 2,
            max_buy_in: BUY_IN,
            invite_only: true,
            pacing: Some(Pacing {
                turn_timeout: time(600),
                run_out_pause: time(0),
                hand_pause: time(0),
                ..Pacing::default()
            }),
            ..Settings::default()
        };
        let request = CreateTableRequest {
            settings: Some(settings),
            ..Default::default()
        };
        let created = clients[0].create_table(request).await?;
        let id = created.table.unwrap_or_default().table_id;
        let mut players = Vec::new();
        for (client, seat) in clients.into_iter().zip(1..) {
            let (table_id, invite_code) = (id.clone(), created.invite_code.clone());
            client
                .join_table(JoinTableRequest {
                    table_id,
                    invite_code,
                    seat,
                    buy_in: BUY_IN,
                    ..Default::default()
                })
                .await?;
            players.push(Player::watch(client, (&id, seat), sdk, Arc::clone(counts)).await?);
        }
        Ok(Self { id, players })
    }

    /// Takes the next turn, and waits until every player has seen that.
    async fn act(&mut self) -> Result<(), Status> {
        let turn = loop {
            match turn(&self.players[0]) {
                Some(turn) => break turn.clone(),
                None => drop(self.players[0].next().await?),
            }
        };
        let index = usize::try_from(turn.seat - 1).ok();
        let actor = index.and_then(|index| self.players.get_mut(index));
        let actor = actor.ok_or_else(|| Status::internal("a stranger has the turn"))?;
        // A player acts only on what they have seen themselves.
        while self::turn(actor).is_none_or(|seen| seen.turn_id != turn.turn_id) {
            actor.next().await?;
        }
        let request = ActRequest {
            table_id: self.id.clone(),
            turn_id: turn.turn_id,
            kind: choose(&turn).into(),
            amount: turn.min_amount,
            ..Default::default()
        };
        let cursor = actor.act(request).await?;
        for player in &mut self.players {
            loop {
                let message = player.next().await?;
                if message.cursor == cursor || matches!(message.kind, Some(Kind::Snapshot(_))) {
                    break;
                }
            }
        }
        Ok(())
    }

    pub async fn play(mut self, schedule: Schedule) -> Result<(Self, Tally), Status> {
        let (mut tally, mut due, measured) = (Tally::default(), schedule.first, schedule.measured);
        while due < measured.end {
            if Instant::now() < measured.end {
                sleep_until(due).await;
                self.act().await?;
                tally.done += u64::from(measured.contains(&Instant::now()));
            }
            if measured.contains(&due) {
                tally.delays_us.push(due.elapsed().as_micros() as u64);
            }
            due += schedule.every;
        }
        Ok((self, tally))
    }

    pub async fn leave(self) -> Result<(), Status> {
        let request = LeaveTableRequest {
            table_id: self.id,
            ..Default::default()
        };
        let leaving = self
            .players
            .iter()
            .map(|player| player.client.leave_table(request.clone()));
        try_join_all(leaving).await.map(drop)
    }
}
