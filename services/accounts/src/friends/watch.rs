//! A stream of one player's friends. It reads them again whenever one of them may have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::{FriendState, Friends, WatchFriendsResponse};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::Database;
use futures::future::select_all;
use tokio::sync::Semaphore;
use tokio::sync::watch::Receiver;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::online::Visit;
use super::{invitations, view};
use crate::apart;
use crate::error::Result;
use crate::follower::Follower;

const HEARTBEAT: Duration = Duration::from_secs(15);
const MIN_READ_INTERVAL: Duration = Duration::from_millis(500);

/// So many streams may read at once, in turn, which leaves the other connections to the ledger.
const READERS: usize = 2;

/// What all of a replica's streams share.
pub struct Source {
    db: Database,
    follower: Arc<Follower>,
    turns: Semaphore,
}

impl Source {
    pub fn new(db: Database, follower: Arc<Follower>) -> Arc<Self> {
        let turns = Semaphore::new(READERS);
        Arc::new(Self {
            db,
            follower,
            turns,
        })
    }

    /// In a task, so that a client that stops reading is not left holding a turn.
    async fn read(self: Arc<Self>, player: PlayerId) -> Result<Friends> {
        apart(async move {
            let _turn = self.turns.acquire().await;
            view::read(&self.db, player).await
        })
        .await
    }
}

pub struct Watch {
    source: Arc<Source>,
    player: PlayerId,
    /// The player, and their friends.
    news: BTreeMap<PlayerId, Receiver<()>>,
    sent: Option<Friends>,
    next_read: Instant,
    _online: Visit,
}

impl Watch {
    pub fn new(source: Arc<Source>, player: PlayerId, online: Visit) -> Self {
        Self {
            news: [(player, source.follower.for_friends.subscribe(player))].into(),
            source,
            player,
            sent: None,
            next_read: Instant::now(),
            _online: online,
        }
    }

    pub async fn next(&mut self) -> Result<WatchFriendsResponse> {
        let message = |friends| WatchFriendsResponse {
            friends,
            server_time: Some(clock::to_proto(clock::now())),
        };
        let heartbeat = Instant::now() + HEARTBEAT;
        loop {
            if !self.is_outdated() {
                let news = self.news.values_mut().map(|it| Box::pin(it.changed()));
                if timeout_at(heartbeat, select_all(news)).await.is_err() {
                    return Ok(message(None));
                }
            }
            let friends = Some(self.read().await?);
            if friends != self.sent {
                self.sent.clone_from(&friends);
                return Ok(message(friends));
            } else if Instant::now() >= heartbeat {
                return Ok(message(None));
            }
        }
    }

    /// Whether nothing has been sent, or an invitation in it has expired.
    fn is_outdated(&self) -> bool {
        self.sent.as_ref().is_none_or(|sent| {
            let oldest = sent.invitations.last().and_then(|it| it.create_time);
            oldest.is_some_and(|at| clock::from_proto(at) + invitations::LIFETIME <= clock::now())
        })
    }

    async fn read(&mut self) -> Result<Friends> {
        sleep_until(self.next_read).await;
        self.next_read = Instant::now() + MIN_READ_INTERVAL;
        self.news.values_mut().for_each(Receiver::mark_unchanged);
        let friends = Arc::clone(&self.source).read(self.player).await?;

        let listed = friends
            .friends
            .iter()
            .filter(|it| it.state() == FriendState::Friends);
        let listed = listed.filter_map(|it| it.player.as_ref()?.player_id.parse().ok());
        let listed: BTreeSet<PlayerId> = listed.chain([self.player]).collect();
        self.news.retain(|player, _| listed.contains(player));
        for player in listed {
            self.news.entry(player).or_insert_with(|| {
                let mut news = self.source.follower.for_friends.subscribe(player);
                // They may have changed since the read.
                news.mark_changed();
                news
            });
        }
        Ok(friends)
    }
}
