//! A player who follows one table, plays, tops up, leaves and comes back, through any replica.

use std::sync::Mutex;
use std::time::Duration;

use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::apply_event;
use croupier_game::PlayerId;
use croupier_rooms::Version;
use croupier_server::Caller;
use futures::StreamExt;
use prost::Message;
use tokio::time::timeout;
use tonic::{Code, Request, Response, Status};

use super::world::{Phase, TABLES, World};
use crate::Tables;
use crate::rpc::Call;

const CALL_TIMEOUT: Duration = Duration::from_millis(1_500);

struct Person {
    world: World,
    caller: Caller,
    table_id: String,
    mirror: Mutex<Option<(Version, Table)>>,
}

pub async fn play(world: World, number: u64) {
    let person = Person {
        world,
        caller: Caller {
            player: PlayerId::person(number),
            name: "Player".into(),
            guest: true,
            session: "".into(),
            generation: 0,
            expires_at: Default::default(),
        },
        table_id: TABLES[number as usize % TABLES.len()].to_owned(),
        mirror: Mutex::default(),
    };
    let follow = async {
        loop {
            let replica = person.world.replica();
            replica
                .dead
                .run_until_cancelled(person.follow(&replica.tables))
                .await;
            person.world.pause(0..200).await;
        }
    };
    let act = async {
        for count in 0.. {
            person.world.pause(100..400).await;
            person.take_a_step(format!("{number}-{count}")).await;
        }
    };
    futures::future::join(follow, act).await;
}

impl Person {
    fn mirror(&self) -> Option<(Version, Table)> {
        self.mirror.lock().expect("no earlier failure").clone()
    }

    async fn follow(&self, tables: &Tables) -> Option<()> {
        let watched = WatchedTable {
            table_id: self.table_id.clone(),
            cursor: self
                .mirror()
                .map(|(cursor, _)| cursor.to_string())
                .unwrap_or_default(),
            ..Default::default()
        };
        let message = WatchTablesRequest {
            tables: vec![watched],
            ..Default::default()
        };
        let caller = self.caller.clone();
        let mut stream = tables.watch(Call { caller, message }).await.ok()?.boxed();
        while !self.world.strikes(20) {
            let bytes = stream.next().await?.ok()?.0;
            self.take_in(WatchTablesResponse::decode(bytes).expect("a message"));
            if self.world.strikes(10) {
                self.world.pause(0..3_000).await;
            }
        }
        None
    }

    fn take_in(&self, message: WatchTablesResponse) {
        let (history, viewer) = (self.world.history(), self.caller.player);
        let mirror = &mut *self.mirror.lock().expect("no earlier failure");
        let cursor = || message.cursor.parse().expect("a cursor");
        match message.kind {
            Some(Kind::Snapshot(table)) => *mirror = Some((cursor(), table)),
            Some(Kind::Gone(_)) => *mirror = None,
            Some(Kind::Events(batch)) => {
                let (at, table) = mirror.as_mut().expect("a snapshot before events");
                history.check_events(&self.table_id, viewer, *at, cursor(), &batch);
                *at = cursor();
                batch
                    .events
                    .iter()
                    .for_each(|event| apply_event(table, &viewer.to_string(), event));
            }
            Some(Kind::CaughtUp(_)) => {
                let (at, table) = mirror.as_mut().expect("a snapshot before catching up");
                *at = cursor();
                history.check_view(viewer, *at, table);
            }
            _ => {}
        }
    }

    /// Sends a request until it is answered, sometimes to two replicas at once.
    async fn call<T: Clone, R, F>(
        &self,
        message: T,
        rpc: impl Fn(Tables, Request<T>) -> F,
    ) -> Option<R>
    where
        F: Future<Output = Result<Response<R>, Status>>,
    {
        let attempt = || {
            let (replica, mut request) = (self.world.replica(), Request::new(message.clone()));
            request.extensions_mut().insert(self.caller.clone());
            timeout(
                CALL_TIMEOUT,
                replica
                    .dead
                    .run_until_cancelled_owned(rpc(replica.tables, request)),
            )
        };
        loop {
            if self.world.strikes(50) {
                let _ = futures::future::join(attempt(), attempt()).await;
            }
            match attempt().await {
                Ok(Some(Ok(reply))) if !self.world.strikes(50) => return Some(reply.into_inner()),
                Ok(Some(Err(status)))
                    if status.code() != Code::Unavailable
                        && croupier_api::error::retry_delay(&status).is_none() =>
                {
                    assert_ne!(status.code(), Code::Internal, "{status}");
                    return None;
                }
                _ => self.world.pause(0..200).await,
            }
        }
    }

    async fn take_a_step(&self, request_id: String) -> Option<()> {
        let (world, player, table_id) = (&self.world, self.caller.player, self.table_id.clone());
        let (_, table) = self.mirror()?;
        let seat = table
            .seats
            .iter()
            .find(|seat| seat.player_id == player.to_string());
        let turn = table.hand.as_ref().and_then(|hand| hand.turn.as_ref());
        let closing = world.phase() == Phase::Closing;
        let cursor = match (seat, turn) {
            (None, _) if closing => return None,
            (None, _) => {
                let buy_in = world.roll(20..120) as i64;
                let request = JoinTableRequest {
                    table_id,
                    buy_in,
                    request_id,
                    ..Default::default()
                };
                let joined = self
                    .call(request, |tables, request| async move {
                        tables.join_table(request).await
                    })
                    .await?;
                world.history().pay_in(player, buy_in);
                joined.cursor
            }
            _ if closing || world.strikes(40) => {
                let request = LeaveTableRequest {
                    table_id,
                    request_id,
                    after_hand: false,
                };
                self.call(request, |tables, request| async move {
                    tables.leave_table(request).await
                })
                .await?
                .cursor
            }
            (Some(seat), _) if seat.status() == SeatStatus::Busted || world.strikes(50) => {
                let request = TopUpRequest {
                    table_id,
                    request_id,
                    amount: 25,
                };
                let bought = self
                    .call(request, |tables, request| async move {
                        tables.top_up(request).await
                    })
                    .await?;
                world.history().pay_in(player, bought.amount);
                bought.cursor
            }
            (Some(seat), _) if seat.status() == SeatStatus::TimedOut => {
                let request = SitInRequest {
                    table_id,
                    request_id,
                    ..Default::default()
                };
                self.call(request, |tables, request| async move {
                    tables.sit_in(request).await
                })
                .await?
                .cursor
            }
            (Some(seat), Some(turn)) if turn.seat == seat.seat => {
                let kind =
                    turn.legal_actions[world.roll(0..turn.legal_actions.len() as u64) as usize];
                let request = ActRequest {
                    table_id,
                    turn_id: turn.turn_id,
                    kind,
                    amount: turn.min_amount,
                    request_id,
                };
                self.call(request, |tables, request| async move {
                    tables.act(request).await
                })
                .await?
                .cursor
            }
            _ if world.strikes(80) => {
                let request = SendChatRequest {
                    table_id,
                    text: request_id.clone(),
                    request_id,
                };
                self.call(request, |tables, request| async move {
                    tables.send_chat(request).await
                })
                .await?
                .cursor
            }
            _ => return None,
        };
        world.history().acknowledge(&self.table_id, &cursor);
        Some(())
    }
}
