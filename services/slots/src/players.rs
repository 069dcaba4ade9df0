//! Each player's seed, counters and session.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_fair::{Bytes, ServerSeed};
use croupier_game::PlayerId;
use croupier_server::random;
use croupier_server::sql::{Database, Transaction, batch};
use sqlx::Row;

use crate::error::{Error, Result};

/// A pause this long ends a session.
const SESSION_GAP: Duration = Duration::from_mins(30);

pub struct Player {
    pub seed: ServerSeed,
    /// When the seed was made; see [`crate::epoch`].
    pub epoch: i64,
    pub first_spin: i64,
    pub next_spin: i64,
    pub pending: i64,
    pub session: Session,
}

/// A run of spins with no long pause. Times are in milliseconds.
pub struct Session {
    start: i64,
    end: i64,
    pub net: i64,
}

impl Session {
    /// Adds a spin, and gives the time from the session's start to it.
    pub fn add(&mut self, at: i64, net: i64) -> i64 {
        if at - self.end > SESSION_GAP.as_millis() as i64 {
            (self.start, self.net) = (at, 0);
        }
        self.end = self.end.max(at);
        self.net = self.net.saturating_add(net);
        (at - self.start).max(0)
    }
}

pub fn new_seed() -> ServerSeed {
    ServerSeed::new(random::bytes())
}

pub fn stored_seed(hex: &str) -> Result<ServerSeed> {
    let Bytes(secret) = hex
        .parse()
        .map_err(|_| Error::Internal("a stored seed is damaged".into()))?;
    Ok(ServerSeed::new(secret))
}

/// Players whom a transaction has locked.
pub struct Players(BTreeMap<PlayerId, Player>);

impl Players {
    /// Begins a transaction with these players locked. Those who are new are first given a seed.
    pub async fn lock(
        db: &Database,
        ids: impl IntoIterator<Item = PlayerId>,
    ) -> Result<(Transaction, Self)> {
        let mut ids: Vec<_> = ids.into_iter().map(|id| [id.to_i64()]).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut tx = db.write().await?;
        let players = Self::select(&mut tx, &ids).await?;
        if players.0.len() == ids.len() {
            return Ok((tx, players));
        }
        // Locks are only ever taken in order of id, so these are let go before more are taken.
        let new = ids
            .iter()
            .filter(|[id]| !players.0.contains_key(&PlayerId::from_i64(*id)));
        let rows: Vec<_> = new
            .map(|[id]| (id, new_seed().reveal().to_string()))
            .collect();
        tx.rollback().await?;
        let mut tx = db.write().await?;
        let sql = "INSERT INTO slot_players (id, seed, epoch)
                   SELECT id, seed, (SELECT epoch FROM slot_epoch) FROM {rows} WHERE true ON CONFLICT DO NOTHING";
        batch::execute(&mut tx, "id BIGINT, seed TEXT", &rows, sql).await?;
        tx.commit().await?;

        let mut tx = db.write().await?;
        let players = Self::select(&mut tx, &ids).await?;
        Ok((tx, players))
    }

    async fn select(tx: &mut Transaction, ids: &[[i64; 1]]) -> Result<Self> {
        let sql = "SELECT id, seed, epoch, first_spin, next_spin, pending, session_start, session_end, session_net
                   FROM slot_players WHERE id IN (SELECT id FROM {rows}) ORDER BY id {lock}";
        let mut players = BTreeMap::new();
        for row in batch::query(batch::dialect(tx), "id BIGINT", ids, sql)
            .fetch_all(&mut **tx)
            .await?
        {
            let player = Player {
                seed: stored_seed(&row.try_get::<String, _>("seed")?)?,
                epoch: row.try_get("epoch")?,
                first_spin: row.try_get("first_spin")?,
                next_spin: row.try_get("next_spin")?,
                pending: row.try_get("pending")?,
                session: Session {
                    start: row.try_get("session_start")?,
                    end: row.try_get("session_end")?,
                    net: row.try_get("session_net")?,
                },
            };
            players.insert(PlayerId::from_i64(row.try_get("id")?), player);
        }
        Ok(Self(players))
    }

    pub fn get(&mut self, id: PlayerId) -> Result<&mut Player> {
        self.0
            .get_mut(&id)
            .ok_or_else(|| Error::Internal(format!("the player {id} is not locked")))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (PlayerId, &mut Player)> {
        self.0.iter_mut().map(|(&id, player)| (id, player))
    }

    pub async fn write(&self, tx: &mut Transaction) -> sqlx::Result<()> {
        let row = |(id, p): (&PlayerId, &Player)| {
            let Session { start, end, net } = p.session;
            (
                id.to_i64(),
                p.seed.reveal().to_string(),
                p.epoch,
                p.first_spin,
                p.next_spin,
                p.pending,
                start,
                end,
                net,
            )
        };
        let rows: Vec<_> = self.0.iter().map(row).collect();
        let columns = "id BIGINT, seed TEXT, epoch BIGINT, first_spin BIGINT, next_spin BIGINT, pending BIGINT,
                       session_start BIGINT, session_end BIGINT, session_net BIGINT";
        let sql = "UPDATE slot_players SET seed = batch.seed, epoch = batch.epoch, first_spin = batch.first_spin,
                       next_spin = batch.next_spin, pending = batch.pending, session_start = batch.session_start,
                       session_end = batch.session_end, session_net = batch.session_net
                   FROM {rows} WHERE slot_players.id = batch.id";
        batch::execute(tx, columns, &rows, sql).await
    }
}
