//! Batches of transfers between wallets and the house.

use croupier_api::accounts::v1::EntryKind;
use croupier_game::PlayerId;

use super::journal::Leg;
use super::record::{Known, Record};
use super::{Journal, Ledger, Outcome, Wager};
use crate::error::Result;
use crate::retrying;

pub struct Transfer {
    pub id: String,
    pub player: PlayerId,
    pub amount: i64,
    /// The house, if `None`.
    pub counterparty: Option<PlayerId>,
    pub at_risk: i64,
    pub wager: Wager,
    pub game: String,
    pub reference: String,
}

impl Transfer {
    /// What the one side that can lose stands to lose, or `None` if both sides can.
    pub fn possible_loss(&self) -> Option<i64> {
        let own = self.at_risk.max(-self.amount);
        match self.counterparty {
            Some(_) if self.amount > 0 => (own == 0).then_some(self.amount),
            _ => Some(own),
        }
    }

    fn record(&self) -> Record {
        let contents = (
            self.player,
            self.amount,
            self.counterparty,
            self.at_risk,
            &self.game,
            &self.reference,
            self.wager.staked,
            self.wager.expected.map(f64::to_bits),
        );
        Record {
            game: self.game.clone(),
            reference: self.reference.clone(),
            ..Record::requested(&self.id, EntryKind::Transfer, &contents)
        }
    }
}

impl Ledger {
    pub async fn post(&self, transfers: &[Transfer]) -> Result<Vec<Outcome>> {
        retrying(|| self.try_post(transfers)).await
    }

    async fn try_post(&self, transfers: &[Transfer]) -> Result<Vec<Outcome>> {
        let records: Vec<_> = transfers.iter().map(Transfer::record).collect();
        let players: Vec<_> = transfers
            .iter()
            .flat_map(|t| [Some(t.player), t.counterparty])
            .flatten()
            .collect();
        let mut tx = self.db.write().await?;
        let mut journal = Journal::open_for_play(&mut tx, &players, self.outbox).await?;
        // Read under the locks, so that a duplicate in flight has finished by now.
        let mut known = Known::load(&mut tx, &records).await?;

        let mut outcomes = Vec::with_capacity(transfers.len());
        for (transfer, mut record) in transfers.iter().zip(records) {
            if let Some(first) = known.outcome(&record)? {
                outcomes.push(first);
                continue;
            }
            let outcome = self.judge(&journal, transfer);
            let mut legs = Vec::new();
            if outcome.is_ok() {
                legs.push(Leg {
                    wager: transfer.wager,
                    ..Leg::wallet(transfer.player, transfer.amount)
                });
                match transfer.counterparty {
                    Some(other) => legs.push(Leg::wallet(other, -transfer.amount)),
                    None => record.house = -transfer.amount,
                }
            }
            known.insert(&record, outcome);
            journal.post(record.with_outcome(outcome), &legs)?;
            outcomes.push(outcome);
        }
        journal.write(&mut tx).await?;
        tx.commit().await?;
        Ok(outcomes)
    }

    fn judge(&self, journal: &Journal, transfer: &Transfer) -> Outcome {
        let check = |player, change: i64, at_risk: i64| {
            let wallet = journal.active_wallet(player)?;
            if !transfer.game.is_empty() {
                journal.check_limits(player, at_risk.max(-change))?;
            }
            self.check_wallet(wallet, change, at_risk).map(|()| wallet)
        };
        let wallet = check(transfer.player, transfer.amount, transfer.at_risk)?;
        if let Some(other) = transfer.counterparty {
            check(other, -transfer.amount, 0)?;
        }
        Ok(wallet.chips + transfer.amount)
    }
}
