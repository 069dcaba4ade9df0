//! Follows the ledger, to keep this replica's leaderboards fresh and wake its streams.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use croupier_game::PlayerId;
use croupier_server::Lifecycle;
use croupier_server::sql::Database;
use parking_lot::{Mutex, RwLock};
use tokio::sync::watch;

use crate::Settings;
use crate::changes::{self, Cursor};
use crate::error::{Error, Result};
use crate::leaderboard::{self, Boards};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// The oldest figures that a leaderboard gives, and how long a call waits for newer ones.
const MAX_STALENESS: Duration = Duration::from_secs(2);
const PLAYERS_PER_READ: usize = 1000;

#[derive(Default)]
pub struct Follower {
    boards: RwLock<Boards>,
    offsets_losses: bool,
    /// The boards hold everything that was committed before this moment.
    fresh_as_of: watch::Sender<Option<Instant>>,
    /// Woken when a player may have new entries.
    pub for_balances: Watchers,
    /// Woken when a player's list of friends may have changed, or what it shows of that player.
    pub for_friends: Watchers,
}

/// The streams that wait for news of each player.
#[derive(Default)]
pub struct Watchers(Mutex<HashMap<PlayerId, watch::Sender<()>>>);

impl Watchers {
    pub fn subscribe(&self, player: PlayerId) -> watch::Receiver<()> {
        self.0.lock().entry(player).or_default().subscribe()
    }

    fn wake(&self, players: &[PlayerId]) {
        let watchers = self.0.lock();
        for watcher in players.iter().filter_map(|player| watchers.get(player)) {
            watcher.send_replace(());
        }
    }

    fn wake_all(&self) {
        for watcher in self.0.lock().values() {
            watcher.send_replace(());
        }
    }

    fn forget_closed(&self) {
        self.0.lock().retain(|_, watcher| !watcher.is_closed());
    }
}

impl Follower {
    pub fn start(db: Database, settings: &Settings, lifecycle: &Lifecycle) -> Arc<Self> {
        let follower = Arc::new(Self {
            offsets_losses: settings.economy.ranked_offsets_losses,
            ..Self::default()
        });
        lifecycle.spawn(Arc::clone(&follower).run(db));
        follower
    }

    /// Reads the boards, once they are fresh enough.
    pub async fn read<T>(&self, read: impl FnOnce(&Boards) -> T) -> Result<T> {
        let mut fresh_as_of = self.fresh_as_of.subscribe();
        let fresh = fresh_as_of
            .wait_for(|as_of| as_of.is_some_and(|as_of| as_of.elapsed() < MAX_STALENESS));
        tokio::time::timeout(MAX_STALENESS, fresh)
            .await
            .map(drop)
            .map_err(|_| Error::LeaderboardStale)?;
        Ok(read(&self.boards.read()))
    }

    async fn run(self: Arc<Self>, db: Database) {
        let mut cursor = None;
        let mut swept = Instant::now();
        loop {
            let pause = match self.step(&db, &mut cursor).await {
                Ok(()) => POLL_INTERVAL,
                Err(error) => {
                    tracing::warn!(%error, "cannot follow the ledger");
                    RETRY_INTERVAL
                }
            };
            if swept.elapsed() > changes::RETENTION {
                self.for_balances.forget_closed();
                self.for_friends.forget_closed();
                swept = Instant::now();
            }
            tokio::time::sleep(pause).await;
        }
    }

    async fn step(
        &self,
        db: &Database,
        cursor: &mut Option<(Cursor, Instant)>,
    ) -> sqlx::Result<()> {
        let started = Instant::now();
        let next = match cursor {
            Some((cursor, read_at)) if read_at.elapsed() < changes::RETENTION / 2 => {
                self.catch_up(db, cursor).await?
            }
            _ => None,
        };
        let next = match next {
            Some(next) => next,
            None => self.reload(db).await?,
        };
        *cursor = Some((next, started));
        self.fresh_as_of.send_replace(Some(started));
        Ok(())
    }

    /// Applies what has changed, or gives `None` if that cannot be known.
    async fn catch_up(&self, db: &Database, cursor: &Cursor) -> sqlx::Result<Option<Cursor>> {
        let (changed, next) = changes::since(db, cursor).await?;
        if next.incarnation != cursor.incarnation {
            return Ok(None);
        }
        self.for_friends.wake(&changed.for_friends);
        for players in changed.accounts.chunks(PLAYERS_PER_READ) {
            let scores = leaderboard::read_scores(db, players).await?;
            self.boards.write().update(players, scores);
            self.for_balances.wake(players);
        }
        Ok(Some(next))
    }

    async fn reload(&self, db: &Database) -> sqlx::Result<Cursor> {
        // The cursor is taken first. What changes during the load is then read again, harmlessly.
        let cursor = changes::head(db).await?;
        let boards = leaderboard::load(db, self.offsets_losses).await?;
        *self.boards.write() = boards;
        self.for_balances.wake_all();
        self.for_friends.wake_all();
        Ok(cursor)
    }
}
