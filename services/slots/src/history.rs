//! A player's past spins, to read and to check.

use std::collections::HashMap;

use croupier_api::slots::v1 as pb;
use croupier_fair::Digest;
use croupier_game::PlayerId;
use croupier_reels::proof::{self, Page, Shown};

use crate::error::{Error, Result};
use crate::spin::{Spin, State, select_spins};
use crate::{Slots, seeds, wire};

/// A page of a proof ends early once its machines take this much, to stay within clients' limits.
const MAX_DEFINITION_BYTES: usize = 1 << 20;

impl Slots {
    /// Up to `count` spins numbered below `before`, newest first, and the number of the last.
    pub(crate) async fn history(
        &self,
        player: PlayerId,
        before: i64,
        count: usize,
    ) -> Result<(Vec<pb::Spin>, Option<i64>)> {
        let spins: Vec<Spin> = sqlx::query_as(select_spins!(
            "WHERE player_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3"
        ))
        .bind(player.to_i64())
        .bind(before)
        .bind(count as i64)
        .fetch_all(self.db.pool())
        .await?;
        let (mut shown, mut revealed) = (Vec::new(), HashMap::new());
        for spin in &spins {
            if !revealed.contains_key(&spin.commitment) {
                let seed = seeds::retired(
                    &mut *self.db.pool().acquire().await?,
                    player,
                    &spin.commitment,
                )
                .await?;
                revealed.insert(
                    &spin.commitment,
                    seed.map(|seed| wire::seed(&seed).server_seed)
                        .unwrap_or_default(),
                );
            }
            let edition = self
                .catalog
                .edition(&spin.machine_id, &spin.version)
                .await?;
            shown.push(pb::Spin {
                server_seed: revealed[&spin.commitment].clone(),
                ..wire::spin(spin, &edition.machine)?
            });
        }
        Ok((shown, spins.last().map(|spin| spin.number)))
    }

    /// The proof of up to `count` of a seed's spins from the counter `from`, and where to go on.
    pub(crate) async fn export(
        &self,
        player: PlayerId,
        commitment: Digest,
        from: u32,
        count: usize,
    ) -> Result<(Page, Option<i64>)> {
        // This comes first, because after a restore it retires a seed.
        let in_use = self.seed_in_use(player).await?.secret.commitment();
        let retired =
            seeds::retired(&mut *self.db.pool().acquire().await?, player, &commitment.0).await?;
        let seed = match retired {
            Some(seed) if seed.revealed => seed,
            None if in_use != commitment => return Err(Error::SeedNotFound),
            _ => return Err(Error::SeedNotRevealed),
        };
        let first = seed.spins.start + i64::from(from);
        let spins: Vec<Spin> = sqlx::query_as(select_spins!(
            "WHERE player_id = $1 AND number >= $2 AND number < $3 ORDER BY number LIMIT $4"
        ))
        .bind(player.to_i64())
        .bind(first)
        .bind(seed.spins.end)
        .bind(count as i64)
        .fetch_all(self.db.pool())
        .await?;

        // Those before it may have been pruned.
        let first = spins.first().map_or(first, |spin| spin.number);
        let mut page = Page::new(&seed.secret);
        for spin in spins {
            if page.machines.values().map(String::len).sum::<usize>() > MAX_DEFINITION_BYTES {
                break;
            }
            let edition = self
                .catalog
                .edition(&spin.machine_id, &spin.version)
                .await?;
            page.machines
                .entry(spin.version.clone())
                .or_insert_with(|| edition.definition.clone());
            let result = match spin.state {
                State::Settled { .. } => Some(Shown::from(&spin.outcome(&edition.machine)?)),
                State::Refused(_) | State::Pending => None,
            };
            page.spins.push(proof::Spin {
                counter: spin.counter.cast_unsigned(),
                player_seed: spin.player_seed,
                machine: spin.version,
                scripted: spin.scripted,
                result,
            });
        }
        let next = first + page.spins.len() as i64;
        let more = !page.spins.is_empty() && next < seed.spins.end;
        Ok((page, more.then_some(next - seed.spins.start)))
    }
}
