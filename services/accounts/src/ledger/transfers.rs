//! Batches of transfers between wallets and the house.

use croupier_api::accounts::v1::EntryKind;
use croupier_game::PlayerId;

use super::journal::Leg;
use super::record::{Known, Record};
use super::{Journal, Ledger, Outcome};
use crate::error::Result;
use crate::retrying;

pub struct Transfer {
    pub id: String,
    pub player: PlayerId,
    pub amount: i64,
    /// The house, if `None`.
    pub counterparty: Option<PlayerId>,
    pub at_risk: i64,
    pub game: String,
    pub reference: String,
}

impl Transfer {
    fn record(&self) -> Record {
        let contents = (
            self.player,
            self.amount,
            self.counterparty,
            self.at_risk,
            &self.game,
            &self.reference,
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
        let mut journal = Journal::open(&mut tx, &players).await?;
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
                legs.push(Leg::wallet(transfer.player, transfer.amount));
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
        let wallet = journal.active_wallet(transfer.player)?;
        self.check_wallet(wallet, transfer.amount, transfer.at_risk)?;
        if let Some(other) = transfer.counterparty {
            self.check_wallet(journal.active_wallet(other)?, -transfer.amount, 0)?;
        }
        Ok(wallet + transfer.amount)
    }
}
