//! Server seeds: the one in use, and revealing those before it.

use std::ops::Range;

use croupier_fair::{Digest, ServerSeed};
use croupier_game::PlayerId;
use croupier_server::sql::Transaction;
use sqlx::AnyConnection;

use crate::Slots;
use crate::error::{Error, Result};
use crate::players::{Player, Players, new_seed, stored_seed};
use crate::spin::{Spin, select_spins};

pub struct Seed {
    pub secret: ServerSeed,
    /// The numbers of the player's spins that used it.
    pub spins: Range<i64>,
    pub revealed: bool,
}

impl Seed {
    fn in_use(player: &Player) -> Self {
        Self {
            secret: player.seed.clone(),
            spins: player.first_spin..player.next_spin,
            revealed: false,
        }
    }

    fn from_row((secret, first, next, revealed): (String, i64, i64, i64)) -> Result<Self> {
        Ok(Self {
            secret: stored_seed(&secret)?,
            spins: first..next,
            revealed: revealed == 1,
        })
    }
}

/// One of the player's seeds that is no longer in use.
pub async fn retired(
    connection: &mut AnyConnection,
    player: PlayerId,
    commitment: &[u8],
) -> Result<Option<Seed>> {
    let row = sqlx::query_as("SELECT seed, first_spin, next_spin, revealed FROM slot_seeds WHERE player_id = $1 AND commitment = $2")
        .bind(player.to_i64())
        .bind(hex::encode(commitment))
        .fetch_optional(connection)
        .await?;
    row.map(Seed::from_row).transpose()
}

/// Gives a locked player a new seed, and files the old one, which it returns.
async fn replace(
    tx: &mut Transaction,
    (id, player): (PlayerId, &mut Player),
    epoch: i64,
    request_key: Option<String>,
) -> Result<Seed> {
    let old = Seed {
        revealed: player.pending == 0,
        ..Seed::in_use(player)
    };
    sqlx::query("INSERT INTO slot_seeds VALUES ($1, $2, $3, $4, $5, $6, $7)")
        .bind(id.to_i64())
        .bind(old.secret.commitment().to_string())
        .bind(old.secret.reveal().to_string())
        .bind(old.spins.start)
        .bind(old.spins.end)
        .bind(request_key)
        .bind(i64::from(old.revealed))
        .execute(&mut **tx)
        .await?;
    (player.seed, player.epoch, player.first_spin) = (new_seed(), epoch, player.next_spin);
    Ok(old)
}

impl Slots {
    /// [`Players::lock`], after which each seed is known to be secret. One from an earlier epoch may
    /// have been revealed in commits that were lost, so it is replaced.
    pub(crate) async fn lock_with_secret_seeds(
        &self,
        ids: Vec<PlayerId>,
    ) -> Result<(Transaction, Players)> {
        let (mut tx, mut players) = Players::lock(&self.db, ids).await?;
        let epoch = self.epoch.current(&mut tx).await?;
        let exposed = players
            .iter_mut()
            .filter(|(_, player)| player.epoch < epoch);
        let exposed: Vec<_> = exposed.collect();
        if !exposed.is_empty() {
            for player in exposed {
                replace(&mut tx, player, epoch, None).await?;
            }
            players.write(&mut tx).await?;
            self.epoch.seed_retired(&mut tx).await?;
        }
        Ok((tx, players))
    }

    pub(crate) async fn seed_in_use(&self, player: PlayerId) -> Result<Seed> {
        let (tx, mut players) = self.lock_with_secret_seeds(vec![player]).await?;
        tx.commit().await?;
        Ok(Seed::in_use(players.get(player)?))
    }

    /// The seed that is revealed, and the one in use.
    pub(crate) async fn rotate(
        &self,
        player: PlayerId,
        commitment: Option<Digest>,
        request_key: Option<String>,
    ) -> Result<(Seed, Seed)> {
        let (mut old, new) = self.retire(player, commitment, request_key).await?;
        if !old.revealed {
            // A retired seed gets no new spins, so once these are settled it gives nothing away.
            let pending: Vec<Spin> = sqlx::query_as(select_spins!(
                "WHERE state = 1 AND player_id = $1 AND number >= $2 AND number < $3"
            ))
            .bind(player.to_i64())
            .bind(old.spins.start)
            .bind(old.spins.end)
            .fetch_all(self.db.pool())
            .await?;
            if self.settle(&pending).await?.len() < pending.len() {
                return Err(Error::SpinsPending);
            }
            let mut tx = self.db.write().await?;
            sqlx::query(
                "UPDATE slot_seeds SET revealed = 1 WHERE player_id = $1 AND commitment = $2",
            )
            .bind(player.to_i64())
            .bind(old.secret.commitment().to_string())
            .execute(&mut *tx)
            .await?;
            tx.commit().await?;
            old.revealed = true;
        }
        Ok((old, new))
    }

    /// Takes the seed out of use, unless an earlier call has.
    async fn retire(
        &self,
        id: PlayerId,
        commitment: Option<Digest>,
        request_key: Option<String>,
    ) -> Result<(Seed, Seed)> {
        let (mut tx, mut players) = Players::lock(&self.db, [id]).await?;
        let player = players.get(id)?;
        let is_meant =
            |seed: &Seed| commitment.is_none_or(|meant| meant == seed.secret.commitment());
        let current = Seed::in_use(player);
        let repeated = sqlx::query_as(
            "SELECT seed, first_spin, next_spin, revealed FROM slot_seeds WHERE request_key = $1",
        )
        .bind(&request_key)
        .fetch_optional(&mut *tx)
        .await?;
        if let Some(first) = repeated.map(Seed::from_row).transpose()? {
            return Ok((
                Some(first).filter(is_meant).ok_or(Error::RequestIdReused)?,
                current,
            ));
        }
        if let Some(meant) = commitment.filter(|_| !is_meant(&current)) {
            return Ok((
                retired(&mut tx, id, &meant.0)
                    .await?
                    .ok_or(Error::SeedNotFound)?,
                current,
            ));
        }

        let epoch = self.epoch.current(&mut tx).await?;
        let old = replace(&mut tx, (id, player), epoch, request_key).await?;
        let new = Seed::in_use(player);
        players.write(&mut tx).await?;
        self.epoch.seed_retired(&mut tx).await?;
        tx.commit().await?;
        Ok((old, new))
    }
}
