//! A player's news from every cash table where they sit, drawn from those tables' public events.

use std::time::Duration;

use croupier_api::Encoded;
use croupier_api::tables::v1::notice::Kind as News;
use croupier_api::tables::v1::{self as pb, SeatStatus, event, watch_tables_response};
use croupier_bots::BotTable;
use croupier_game::{Game, PlayerId};
use croupier_rooms::store::Topic;
use croupier_rooms::{RoomId, Seen};
use croupier_server::clock;
use croupier_table_host::wire as common;
use futures::stream::{self, BoxStream, StreamExt};
use prost::Message;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_stream::StreamMap;

use crate::poker::Poker;
use crate::service::Tables;
use crate::wire;

/// How often the ledger is asked for the player's tables, in case word of a join was lost.
pub(super) const POLL_INTERVAL: Duration = Duration::from_secs(30);
pub(super) const RETRY_DELAY: Duration = Duration::from_secs(1);

/// Follows one player's seat at one table.
pub(super) struct Sitting {
    player: PlayerId,
    seat: Option<pb::Seat>,
}

impl Sitting {
    pub fn new(player: PlayerId) -> Self {
        Self { player, seat: None }
    }

    pub fn read(&mut self, seen: Seen<BotTable>) -> Vec<News> {
        let kinds = match seen {
            Seen::Snapshot(room) => {
                let view = room.game.view(None);
                let own = view
                    .seats
                    .into_iter()
                    .find(|seat| seat.player == self.player);
                let turn = view.game.hand.and_then(|hand| hand.turn).map(wire::turn);
                self.seat.take_if(|_| own.is_none());
                let seat = own.map(|seat| event::Kind::SeatChanged(common::seat::<Poker>(seat)));
                seat.into_iter()
                    .chain(turn.map(event::Kind::TurnStarted))
                    .collect()
            }
            Seen::Update(update) => {
                let batches = update
                    .events(None)
                    .filter_map(|bytes| pb::Events::decode(&bytes[..]).ok());
                batches
                    .flat_map(|batch| batch.events)
                    .filter_map(|event| event.kind)
                    .collect()
            }
            Seen::Gone => {
                self.seat = None;
                Vec::new()
            }
            Seen::CaughtUp(_) => Vec::new(),
        };
        kinds
            .into_iter()
            .filter_map(|kind| self.hear(kind))
            .collect()
    }

    fn hear(&mut self, kind: event::Kind) -> Option<News> {
        let number = self.seat.as_ref().map(|seat| seat.seat);
        match kind {
            event::Kind::SeatTaken(seat) | event::Kind::SeatChanged(seat)
                if seat.player_id.parse() == Ok(self.player) =>
            {
                let Some(before) = self.seat.replace(seat.clone()) else {
                    return Some(News::Seated(seat));
                };
                let forced = matches!(seat.status(), SeatStatus::TimedOut | SeatStatus::Busted);
                (forced && seat.status != before.status).then_some(News::SatOut(seat))
            }
            event::Kind::TurnStarted(turn) if Some(turn.seat) == number => {
                Some(News::YourTurn(turn))
            }
            event::Kind::SeatLeft(left) if Some(left.seat) == number => {
                self.seat = None;
                Some(News::CashedOut(left))
            }
            _ => None,
        }
    }
}

impl Tables {
    pub(super) fn notice(&self, table_id: &str, news: News) -> Encoded {
        let notice = pb::Notice { kind: Some(news) };
        Encoded::new(&pb::WatchTablesResponse {
            table_id: table_id.to_owned(),
            server_time: Some(clock::to_proto(self.host.rooms.now())),
            kind: Some(watch_tables_response::Kind::Notice(notice)),
            ..Default::default()
        })
    }

    /// The news of one sitting. It ends with the sitting.
    async fn sitting(&self, id: &RoomId, player: PlayerId) -> Option<BoxStream<'static, News>> {
        let seen = self
            .host
            .rooms
            .runtime()
            .watch(id, None)
            .await
            .ok()?
            .boxed();
        let start = Some((seen, Sitting::new(player)));
        let news = stream::unfold(start, async |state| {
            let (mut seen, mut sitting) = state?;
            let news = stream::iter(sitting.read(seen.next().await?));
            Some((news, sitting.seat.is_some().then_some((seen, sitting))))
        });
        Some(news.flatten().boxed())
    }

    pub(super) async fn send_notices(self, player: PlayerId, out: mpsc::Sender<Encoded>) {
        let mut sittings = StreamMap::new();
        let (mut joins, mut poll_at) = (None, Instant::now());
        loop {
            let joined = async { joins.as_mut().map(StreamExt::next)?.await };
            tokio::select! {
                biased;
                Some((id, news)) = sittings.next() => {
                    if out.send(self.notice(RoomId::as_str(&id), news)).await.is_err() {
                        return;
                    }
                    continue;
                }
                Some(_) = joined => {}
                () = sleep_until(poll_at) => joins = self.host.rooms.runtime().store().subscribe(&Topic::Player(player)).await.ok(),
            }

            let ids = self.host.rooms.of_player(player).await;
            let mut complete = ids.is_ok() && joins.is_some();
            for id in ids.unwrap_or_default() {
                if !sittings.contains_key(&id) {
                    match self.sitting(&id, player).await {
                        Some(news) => drop(sittings.insert(id, news)),
                        None => complete = false,
                    }
                }
            }
            poll_at = Instant::now() + if complete { POLL_INTERVAL } else { RETRY_DELAY };
        }
    }
}
