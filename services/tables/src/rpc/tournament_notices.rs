//! A player's news from their tournaments, and from the tables where those have seated them.

use std::future::ready;

use croupier_api::Encoded;
use croupier_api::tables::v1::SeatStatus;
use croupier_api::tables::v1::notice::Kind as News;
use croupier_game::PlayerId;
use croupier_rooms::RoomId;
use croupier_rooms::store::Topic;
use futures::stream::{self, BoxStream, StreamExt};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_stream::StreamMap;

use super::notices::{POLL_INTERVAL, RETRY_DELAY, Sitting};
use crate::service::Tables;
use crate::tournaments::Whereabouts;

impl Tables {
    /// The player's turns and time-outs at one table. The tournament tells of coming and going.
    async fn turns(&self, id: &RoomId, player: PlayerId) -> Option<BoxStream<'static, News>> {
        let seen = self.host.rooms.runtime().watch(id, None).await.ok()?;
        let mut sitting = Sitting::new(player);
        let news = seen.flat_map(move |seen| stream::iter(sitting.read(seen)));
        let is_own = |news: &News| match news {
            News::SatOut(seat) => seat.status() == SeatStatus::TimedOut,
            other => matches!(other, News::YourTurn(_)),
        };
        Some(news.filter(move |news| ready(is_own(news))).boxed())
    }

    pub(super) async fn send_tournament_notices(
        self,
        player: PlayerId,
        out: mpsc::Sender<Encoded>,
    ) {
        let Some(tournaments) = self.tournaments() else {
            return;
        };
        let (mut whereabouts, mut tables) = (Whereabouts::new(player), StreamMap::new());
        let (mut changes, mut poll_at) = (None, Instant::now());
        loop {
            let changed = async { changes.as_mut().map(StreamExt::next)?.await };
            tokio::select! {
                biased;
                Some((id, news)) = tables.next() => {
                    if out.send(self.notice(RoomId::as_str(&id), news)).await.is_err() {
                        return;
                    }
                    continue;
                }
                Some(_) = changed => {}
                () = sleep_until(poll_at) => {
                    changes = self.host.rooms.runtime().store().subscribe(&Topic::Player(player)).await.ok();
                }
            }

            let mut news = Vec::new();
            let updated = whereabouts.update(tournaments, &mut news).await;
            for (table, news) in news {
                if out.send(self.notice(&table, news)).await.is_err() {
                    return;
                }
            }
            let (seats, mut is_complete) =
                (whereabouts.tables(), updated.is_ok() && changes.is_some());
            let left: Vec<RoomId> = tables
                .keys()
                .filter(|id| !seats.contains(*id))
                .cloned()
                .collect();
            left.iter().for_each(|id| drop(tables.remove(id)));
            for id in seats {
                if !tables.contains_key(&id) {
                    match self.turns(&id, player).await {
                        Some(news) => drop(tables.insert(id, news)),
                        None => is_complete = false,
                    }
                }
            }
            poll_at = Instant::now()
                + if is_complete {
                    POLL_INTERVAL
                } else {
                    RETRY_DELAY
                };
        }
    }
}
