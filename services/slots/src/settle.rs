//! The second and third steps of a spin: the ledger moves the chips, and its answer is stored.
//! Both can be repeated, by any replica, at any time.

use std::collections::{BTreeMap, HashMap};

use croupier_api::accounts::v1::transfer_result::Outcome;
use croupier_api::accounts::v1::{PostTransfersRequest, Transfer};
use croupier_api::slots::v1::SpinState;
use croupier_server::sql::{Transaction, batch};
use sqlx::FromRow;
use tonic::Code;

use crate::Slots;
use crate::error::{Error, Result};
use crate::players::Players;
use crate::spin::{Spin, State, select_spins};

/// What spins count towards in reports and on leaderboards.
const GAME: &str = "slots";

/// The final state of spins, by [`Spin::key`].
pub type Finished = HashMap<(i64, i64), State>;

impl Slots {
    /// Settles those of `spins` that are pending. One that cannot be settled is logged and left
    /// out of the answer, and holds up no other.
    pub(crate) async fn settle(&self, spins: &[Spin]) -> Result<Finished> {
        match self.settle_together(spins).await {
            Err(failure) if !is_outage(&failure) => {}
            outcome => return outcome,
        }
        let mut finished = Finished::new();
        for spin in spins {
            match self.settle_together(std::slice::from_ref(spin)).await {
                Ok(one) => finished.extend(one),
                Err(failure) if is_outage(&failure) => return Err(failure),
                Err(failure) => {
                    let cause = match failure {
                        Error::Ledger(status) => status.message().to_owned(),
                        other => other.to_string(),
                    };
                    tracing::error!(spin = spin.id, cause, "cannot settle a spin");
                }
            }
        }
        Ok(finished)
    }

    async fn settle_together(&self, spins: &[Spin]) -> Result<Finished> {
        let pending: BTreeMap<_, _> = spins
            .iter()
            .filter(|spin| spin.state == State::Pending)
            .map(|spin| (spin.key(), spin))
            .collect();
        if pending.is_empty() {
            return Ok(Finished::new());
        }
        let mut transfers = Vec::new();
        for spin in pending.values() {
            transfers.push(self.transfer(spin).await?);
        }
        let nets: Vec<_> = transfers.iter().map(|transfer| transfer.amount).collect();
        let reply = self
            .ledger
            .clone()
            .post_transfers(PostTransfersRequest { transfers })
            .await;
        let results = reply.map_err(Error::Ledger)?.into_inner().results;

        let (mut tx, mut players) =
            Players::lock(&self.db, pending.values().map(|spin| spin.player)).await?;
        let mut finished = finished_by_others(&mut tx, &pending).await?;
        let mut ours = Vec::new();
        for (((key, spin), net), result) in pending.iter().zip(nets).zip(results) {
            if finished.contains_key(key) {
                continue;
            }
            let player = players.get(spin.player)?;
            player.pending -= 1;
            let state = match result.outcome {
                Some(Outcome::Wallet(balance)) => {
                    let session_ms = player.session.add(spin.created_at, net);
                    State::Settled {
                        balance,
                        session_net: player.session.net,
                        session_ms,
                    }
                }
                Some(Outcome::Refusal(refusal)) => State::Refused(refusal),
                None => {
                    return Err(Error::Internal(
                        "the ledger gave a result with no outcome".into(),
                    ));
                }
            };
            ours.push((*key, state));
        }
        store(&mut tx, &ours).await?;
        players.write(&mut tx).await?;
        tx.commit().await?;
        finished.extend(ours);
        Ok(finished)
    }

    async fn transfer(&self, spin: &Spin) -> Result<Transfer> {
        let edition = self
            .catalog
            .edition(&spin.machine_id, &spin.version)
            .await?;
        let (outcome, odds) = (spin.outcome(&edition.machine)?, edition.machine.odds());
        Ok(Transfer {
            transfer_id: format!("spin/{}", spin.id),
            player_id: spin.player.to_string(),
            amount: outcome.net(),
            counterparty_id: String::new(),
            at_risk: odds.max_loss,
            game: GAME.to_owned(),
            reference: spin.id.clone(),
            staked: outcome.staked(),
            expected_amount: Some(spin.expected_net.unwrap_or_else(|| odds.expected_net())),
        })
    }
}

/// Whether any other spin would have failed alike.
fn is_outage(failure: &Error) -> bool {
    match failure {
        Error::Ledger(status) => !matches!(
            status.code(),
            Code::AlreadyExists | Code::InvalidArgument | Code::Internal
        ),
        Error::Sql(cause) => !matches!(cause, sqlx::Error::Decode(_)),
        _ => false,
    }
}

async fn finished_by_others(
    tx: &mut Transaction,
    spins: &BTreeMap<(i64, i64), &Spin>,
) -> Result<Finished> {
    let keys: Vec<_> = spins.keys().collect();
    let sql = select_spins!("WHERE (player_id, number) IN (SELECT * FROM {rows}) AND state <> 1");
    let rows = batch::query(batch::dialect(tx), "player BIGINT, spin BIGINT", &keys, sql)
        .fetch_all(&mut **tx)
        .await?;
    rows.iter()
        .map(|row| Ok(Spin::from_row(row).map(|spin| (spin.key(), spin.state))?))
        .collect()
}

async fn store(tx: &mut Transaction, spins: &[((i64, i64), State)]) -> sqlx::Result<()> {
    let rows: Vec<_> = spins
        .iter()
        .filter_map(|((player, number), state)| match state {
            State::Pending => None,
            &State::Settled {
                balance,
                session_net,
                session_ms,
            } => Some((
                player,
                number,
                SpinState::Settled as i32,
                "",
                "",
                "{}".to_owned(),
                balance,
                session_net,
                session_ms,
            )),
            State::Refused(refusal) => Some((
                player,
                number,
                SpinState::Refused as i32,
                refusal.reason.as_str(),
                refusal.message.as_str(),
                serde_json::json!(refusal.parameters).to_string(),
                0,
                0,
                0,
            )),
        })
        .collect();
    let columns = "player_id BIGINT, number BIGINT, state BIGINT, refusal TEXT, message TEXT,
                   parameters TEXT, balance BIGINT, session_net BIGINT, session_ms BIGINT";
    let sql = "UPDATE slot_spins SET state = batch.state, refusal = batch.refusal, message = batch.message,
                   parameters = batch.parameters, balance = batch.balance,
                   session_net = batch.session_net, session_ms = batch.session_ms
               FROM {rows} WHERE slot_spins.player_id = batch.player_id AND slot_spins.number = batch.number";
    batch::execute(tx, columns, &rows, sql).await
}
