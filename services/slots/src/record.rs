//! The first step of a spin: it takes a counter and is stored, with a result that nobody sees yet.

use std::collections::HashMap;

use croupier_fair::Digest;
use croupier_game::PlayerId;
use croupier_server::sql::{Transaction, batch};
use croupier_server::{clock, random};
use sqlx::FromRow;

use crate::Slots;
use crate::catalog::Offers;
use crate::error::{Error, Result};
use crate::players::Player;
use crate::spin::{Spin, State, select_spins};

/// While the ledger is down, a player who keeps pressing is committed to no more spins than this.
const MAX_PENDING: i64 = 8;

/// A player's request to spin.
pub struct Pull {
    pub player: PlayerId,
    pub request_key: Option<String>,
    pub machine_id: String,
    pub version: Option<String>,
    pub commitment: Option<Digest>,
    pub player_seed: Vec<u8>,
}

impl Pull {
    fn is_repeat_of(&self, spin: &Spin) -> bool {
        self.machine_id == spin.machine_id
            && self.player_seed == spin.player_seed
            && self
                .version
                .as_ref()
                .is_none_or(|version| *version == spin.version)
            && self
                .commitment
                .is_none_or(|commitment| commitment.0[..] == spin.commitment)
    }

    fn make(&self, player: &mut Player, offers: &Offers, slots: &Slots) -> Result<Spin> {
        if slots.controls.is_disabled(crate::GAME) {
            return Err(Error::Disabled);
        } else if let Some(notice) = slots.controls.maintenance() {
            return Err(Error::Maintenance(notice));
        }
        let offer = offers.get(&self.machine_id).ok_or(Error::MachineNotFound)?;
        let commitment = player.seed.commitment();
        if self
            .version
            .as_ref()
            .is_some_and(|seen| *seen != offer.version)
        {
            return Err(Error::MachineChanged);
        } else if self.commitment.is_some_and(|seen| seen != commitment) {
            return Err(Error::CommitmentPassed);
        } else if player.pending >= MAX_PENDING {
            return Err(Error::SpinsPending);
        }
        let (number, counter) = (player.next_spin, player.next_spin - player.first_spin);
        player.next_spin += 1;
        player.pending += 1;
        let created_at = clock::to_sql(clock::now());
        let outcome = offer
            .machine
            .spin(&player.seed, &self.player_seed, counter.cast_unsigned());
        let script =
            slots
                .scripts
                .lock()
                .remove(&(self.player, offer.id.clone(), offer.version.clone()));
        Ok(Spin {
            player: self.player,
            number,
            // With the time first, the ledger's index of ids grows at one end.
            id: format!("{created_at:012x}{}", hex::encode(random::bytes::<10>())),
            request_key: self.request_key.clone(),
            machine_id: offer.id.clone(),
            version: offer.version.clone(),
            commitment: commitment.0.into(),
            counter,
            player_seed: self.player_seed.clone(),
            scripted: script.is_some(),
            symbols: script.unwrap_or_else(|| outcome.indices().into()),
            expected_net: Some(offer.machine.odds().expected_net()),
            created_at,
            state: State::Pending,
        })
    }
}

impl Slots {
    /// For each pull, its new spin, or the one that it made before, or why it makes none.
    pub(crate) async fn record(&self, pulls: &[Pull]) -> Result<Vec<Result<Spin>>> {
        let offers = self.catalog.offers();
        let ids = pulls.iter().map(|pull| pull.player).collect();
        let (mut tx, mut players) = self.lock_with_secret_seeds(ids).await?;
        // Read under the locks, so that a duplicate on another replica has been recorded by now.
        let mut known = made_before(&mut tx, pulls).await?;
        let (mut answers, mut new) = (Vec::new(), Vec::new());
        for pull in pulls {
            answers.push(
                match pull.request_key.as_ref().and_then(|key| known.get(key)) {
                    Some(first) if pull.is_repeat_of(first) => Ok(first.clone()),
                    Some(_) => Err(Error::RequestIdReused),
                    None => pull
                        .make(players.get(pull.player)?, &offers, self)
                        .inspect(|spin| {
                            known.extend(pull.request_key.clone().map(|key| (key, spin.clone())));
                            new.push(spin.clone());
                        }),
                },
            );
        }
        if !new.is_empty() {
            insert(&mut tx, &new).await?;
            players.write(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(answers)
    }
}

async fn made_before(tx: &mut Transaction, pulls: &[Pull]) -> Result<HashMap<String, Spin>> {
    let keys: Vec<_> = pulls
        .iter()
        .filter_map(|pull| Some([pull.request_key.as_ref()?]))
        .collect();
    let sql = select_spins!("WHERE request_key IN (SELECT wanted FROM {rows})");
    let mut known = HashMap::new();
    for row in batch::query(batch::dialect(tx), "wanted TEXT", &keys, sql)
        .fetch_all(&mut **tx)
        .await?
    {
        let spin = Spin::from_row(&row)?;
        known.extend(spin.request_key.clone().map(|key| (key, spin)));
    }
    Ok(known)
}

async fn insert(tx: &mut Transaction, spins: &[Spin]) -> sqlx::Result<()> {
    let rows: Vec<_> = spins
        .iter()
        .map(|s| {
            let [commitment, player_seed, symbols] =
                [&s.commitment, &s.player_seed, &s.symbols].map(hex::encode);
            (
                s.player.to_i64(),
                s.number,
                &s.id,
                &s.request_key,
                &s.machine_id,
                &s.version,
                commitment,
                s.counter,
                player_seed,
                symbols,
                i64::from(s.scripted),
                s.expected_net.map(|net| net.to_bits().cast_signed()),
                s.created_at,
            )
        })
        .collect();
    let columns =
        "player_id BIGINT, number BIGINT, id TEXT, request_key TEXT, machine_id TEXT, version TEXT,
                   commitment TEXT, counter BIGINT, player_seed TEXT, symbols TEXT, scripted BIGINT,
                   expected_bits BIGINT, created_at BIGINT";
    let sql = "INSERT INTO slot_spins (player_id, number, id, request_key, machine_id, version,
                                       commitment, counter, player_seed, symbols, scripted, expected_bits, created_at)
               SELECT * FROM {rows}";
    batch::execute(tx, columns, &rows, sql).await
}
