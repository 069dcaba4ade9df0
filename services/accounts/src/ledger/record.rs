//! Transfers and entries as they are stored, and the hashes over them.

use std::collections::HashMap;

use croupier_api::accounts::v1::EntryKind;
use croupier_server::sql::{Transaction, batch};
use ring::digest;
use serde::Serialize;
use sqlx::FromRow;

use super::{Outcome, Refusal};
use crate::error::{Error, Result};

/// Sets apart the ids that callers make from those that the ledger makes.
const CALLER_PREFIX: &str = "call/";
/// Goes before the request id of an operator's adjustment.
pub const ADMIN_PREFIX: &str = "admin/";

/// A row of `transfers`, without its seal.
#[derive(Debug, Default)]
pub struct Record {
    pub id: String,
    pub fingerprint: String,
    pub kind: i64,
    pub game: String,
    pub table_id: String,
    pub reference: String,
    pub house: i64,
    pub refusal: String,
    pub result: i64,
    pub created_at: i64,
}

/// A row of `entries`, without its transfer's id.
#[derive(Debug)]
pub struct Entry {
    pub player_id: i64,
    pub number: i64,
    pub wallet_change: i64,
    pub stake_id: String,
    pub stake_change: i64,
    pub wallet: i64,
    pub at_tables: i64,
}

impl Record {
    pub fn new(id: String, kind: EntryKind) -> Self {
        Self {
            id,
            kind: kind as i64,
            ..Self::default()
        }
    }

    /// The record of a request that has a caller-made id, and the given contents.
    pub fn requested(id: &str, kind: EntryKind, contents: &impl Serialize) -> Self {
        Self {
            fingerprint: fingerprint(&(kind as i64, contents)),
            ..Self::new(format!("{CALLER_PREFIX}{id}"), kind)
        }
    }

    pub fn with_outcome(self, outcome: Outcome) -> Self {
        match outcome {
            Ok(result) => Self { result, ..self },
            Err(refusal) => Self {
                refusal: refusal.reason().to_string(),
                result: refusal.limit(),
                ..self
            },
        }
    }

    /// A hash of the record and its entries, which are in order of player and number.
    pub fn seal(&self, entries: &[Entry]) -> i64 {
        let entries: Vec<_> = entries
            .iter()
            .map(|e| {
                (
                    e.player_id,
                    e.number,
                    e.wallet_change,
                    &e.stake_id,
                    e.stake_change,
                    e.wallet,
                    e.at_tables,
                )
            })
            .collect();
        let what = (
            &self.id,
            &self.fingerprint,
            self.kind,
            &self.game,
            &self.table_id,
            &self.reference,
        );
        (hash(&(
            what,
            self.house,
            &self.refusal,
            self.result,
            self.created_at,
            entries,
        )) >> 64) as i64
    }
}

/// The first 128 bits of the SHA-256 of some tuples as JSON. What goes in is a stored format.
fn hash(contents: &impl Serialize) -> u128 {
    let json = serde_json::to_vec(contents).expect("contents are plain data");
    let digest = digest::digest(&digest::SHA256, &json);
    digest.as_ref()[..16]
        .iter()
        .fold(0, |hash, &byte| hash << 8 | u128::from(byte))
}

pub fn fingerprint(contents: &impl Serialize) -> String {
    format!("{:032x}", hash(contents))
}

/// What has already come of some caller-made ids.
pub struct Known(HashMap<String, (String, Outcome)>);

impl Known {
    pub async fn load(tx: &mut Transaction, records: &[Record]) -> Result<Self> {
        let ids: Vec<_> = records.iter().map(|record| [&record.id]).collect();
        let sql = "SELECT id, fingerprint, refusal, result FROM transfers WHERE id IN (SELECT id FROM {rows})";
        let mut known = HashMap::new();
        for row in batch::query(batch::dialect(tx), "id TEXT", &ids, sql)
            .fetch_all(&mut **tx)
            .await?
        {
            let (id, fingerprint, reason, result): (String, String, String, i64) =
                FromRow::from_row(&row)?;
            let outcome = match Refusal::from_stored(&reason, result) {
                Some(refusal) => Err(refusal),
                None if reason.is_empty() => Ok(result),
                None => {
                    return Err(Error::Internal(format!(
                        "{id} has the unknown refusal {reason}"
                    )));
                }
            };
            known.insert(id, (fingerprint, outcome));
        }
        Ok(Self(known))
    }

    /// The first outcome, if `record` is a repeat.
    pub fn outcome(&self, record: &Record) -> Result<Option<Outcome>> {
        match self.0.get(&record.id) {
            Some((fingerprint, _)) if *fingerprint != record.fingerprint => Err(
                Error::TransferIdReused(record.id[CALLER_PREFIX.len()..].to_owned()),
            ),
            known => Ok(known.map(|(_, outcome)| *outcome)),
        }
    }

    pub fn insert(&mut self, record: &Record, outcome: Outcome) {
        self.0
            .insert(record.id.clone(), (record.fingerprint.clone(), outcome));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected value is from `printf '[2,["t1",5]]' | sha256sum`.
    #[test]
    fn fingerprints_keep_their_stored_form() {
        assert_eq!(
            Record::requested("x", EntryKind::BuyIn, &("t1", 5)).fingerprint,
            "6fd08058da10e1fd49ae37a7c6c03bb5"
        );
    }
}
