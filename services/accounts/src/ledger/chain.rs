//! Each table's chain of hands and cash-outs, and the epoch that fences it.

use std::collections::BTreeMap;

use croupier_api::accounts::v1::{Chain, EntryKind, TableBooks};
use croupier_game::PlayerId;
use croupier_server::sql::{Transaction, batch};

use super::journal::{Leg, add};
use super::record::{Record, fingerprint};
use super::{Journal, Ledger, Wager, stakes};
use crate::error::Result;

/// One entry of a table's chain.
pub enum Link {
    /// The results and the house's sum to zero, and name each stake once.
    Hand {
        hand_id: String,
        /// Each stake, what it won, and what it put into the pots.
        results: Vec<(String, i64, i64)>,
        house: i64,
    },
    CashOut {
        stake_id: String,
    },
}

impl Link {
    fn hash(&self, previous: &str) -> String {
        match self {
            Self::Hand {
                hand_id,
                results,
                house,
            } => fingerprint(&(previous, "hand", hand_id, results, house)),
            Self::CashOut { stake_id } => fingerprint(&(previous, "cash_out", stake_id)),
        }
    }

    fn stakes(&self) -> Vec<&str> {
        match self {
            Self::Hand { results, .. } => results
                .iter()
                .map(|(stake_id, ..)| stake_id.as_str())
                .collect(),
            Self::CashOut { stake_id } => vec![stake_id],
        }
    }
}

pub struct Settlement {
    pub table_id: String,
    pub game: String,
    pub after: Chain,
    pub links: Vec<Link>,
}

struct Holding {
    owner: PlayerId,
    balance: i64,
    open: bool,
}

impl Ledger {
    /// The chain as of the last link, or the ledger's head if the links do not fit it.
    pub async fn settle(&self, settlement: &Settlement) -> Result<Result<Chain, Chain>> {
        let Settlement {
            table_id,
            after,
            links,
            ..
        } = settlement;
        // `hashes[n]` is the chain's hash after `n` of the links.
        let mut hashes = vec![hex::encode(&after.hash)];
        for (index, link) in links.iter().enumerate() {
            hashes.push(link.hash(&hashes[index]));
        }

        let mut tx = self.db.write().await?;
        let head = lock(&mut tx, table_id).await?;
        if after.epoch != head.epoch || !(0..=head.sequence).contains(&after.sequence) {
            return Ok(Err(head));
        }
        let repeated = links.len().min((head.sequence - after.sequence) as usize);
        let joint = after.sequence + repeated as i64;
        if hash_at(&mut tx, table_id, &head, joint).await?.as_ref() != Some(&hashes[repeated]) {
            return Ok(Err(head));
        }

        let (sequence, hash) = (after.sequence + links.len() as i64, &hashes[links.len()]);
        if repeated < links.len() {
            if !apply(
                &mut tx,
                settlement,
                joint,
                &links[repeated..],
                &hashes[repeated + 1..],
            )
            .await?
            {
                return Ok(Err(head));
            }
            sqlx::query("UPDATE chains SET sequence = $1, hash = $2 WHERE table_id = $3")
                .bind(sequence)
                .bind(hash)
                .bind(table_id)
                .execute(&mut *tx)
                .await?;
            tx.commit().await?;
        }
        Ok(Ok(from_row((head.epoch, sequence, hash.clone()))))
    }

    /// Ends `epoch` if it is the table's, and reads the books.
    pub async fn recover(&self, table_id: &str, epoch: i64) -> Result<TableBooks> {
        let mut tx = self.db.write().await?;
        let mut chain = lock(&mut tx, table_id).await?;
        if chain.epoch == epoch {
            chain.epoch += 1;
            sqlx::query("UPDATE chains SET epoch = epoch + 1 WHERE table_id = $1")
                .bind(table_id)
                .execute(&mut *tx)
                .await?;
        }
        let stakes = stakes::at_table(&mut tx, table_id).await?;
        tx.commit().await?;
        Ok(TableBooks {
            chain: Some(chain),
            stakes,
        })
    }

    pub async fn books(&self, table_id: &str) -> Result<TableBooks> {
        let mut tx = self.db.snapshot().await?;
        let chain = sqlx::query_as("SELECT epoch, sequence, hash FROM chains WHERE table_id = $1")
            .bind(table_id)
            .fetch_optional(&mut *tx)
            .await?;
        let stakes = stakes::at_table(&mut tx, table_id).await?;
        Ok(TableBooks {
            chain: Some(chain.map(from_row).unwrap_or_default()),
            stakes,
        })
    }
}

/// Locks a table's chain, which is first made if the table is new.
pub(super) async fn lock(tx: &mut Transaction, table_id: &str) -> Result<Chain> {
    let dialect = batch::dialect(tx);
    let select = || {
        sqlx::query_as(batch::with_lock(
            dialect,
            "SELECT epoch, sequence, hash FROM chains WHERE table_id = $1 {lock}",
        ))
        .bind(table_id)
    };
    if let Some(row) = select().fetch_optional(&mut **tx).await? {
        return Ok(from_row(row));
    }
    sqlx::query("INSERT INTO chains VALUES ($1, 0, 0, '') ON CONFLICT DO NOTHING")
        .bind(table_id)
        .execute(&mut **tx)
        .await?;
    Ok(from_row(select().fetch_one(&mut **tx).await?))
}

pub(super) fn from_row((epoch, sequence, hash): (i64, i64, String)) -> Chain {
    Chain {
        epoch,
        sequence,
        hash: hex::decode(hash).unwrap_or_default(),
    }
}

fn link_id(table_id: &str, sequence: i64) -> String {
    format!("table/{table_id}/{sequence}")
}

async fn hash_at(
    tx: &mut Transaction,
    table_id: &str,
    head: &Chain,
    sequence: i64,
) -> Result<Option<String>> {
    Ok(match sequence {
        0 => Some(String::new()),
        _ if sequence == head.sequence => Some(hex::encode(&head.hash)),
        _ => {
            sqlx::query_scalar("SELECT fingerprint FROM transfers WHERE id = $1")
                .bind(link_id(table_id, sequence))
                .fetch_optional(&mut **tx)
                .await?
        }
    })
}

/// Writes the links that follow `sequence`, unless one names a stake that is not open at the table
/// or overdraws one.
async fn apply(
    tx: &mut Transaction,
    settlement: &Settlement,
    sequence: i64,
    links: &[Link],
    hashes: &[String],
) -> Result<bool> {
    let table_id = &settlement.table_id;
    let open = stakes::holdings(tx, table_id).await?;
    let mut holdings = BTreeMap::new();
    for stake_id in links.iter().flat_map(Link::stakes) {
        let Some(&(owner, balance)) = open.get(stake_id) else {
            return Ok(false);
        };
        holdings.insert(
            stake_id,
            Holding {
                owner,
                balance,
                open: true,
            },
        );
    }
    let owners: Vec<_> = holdings.values().map(|holding| holding.owner).collect();
    let mut journal = Journal::open(tx, &owners).await?;

    for ((link, hash), sequence) in links.iter().zip(hashes).zip(sequence + 1..) {
        let record = |kind| Record {
            fingerprint: hash.clone(),
            table_id: table_id.clone(),
            ..Record::new(link_id(table_id, sequence), kind)
        };
        match link {
            Link::Hand {
                hand_id,
                results,
                house,
            } => {
                let mut legs = Vec::new();
                for &(ref stake_id, amount, staked) in results {
                    let Some(holding) = holdings
                        .get_mut(stake_id.as_str())
                        .filter(|holding| holding.open)
                    else {
                        return Ok(false);
                    };
                    holding.balance = add(holding.balance, amount)?;
                    if holding.balance < 0 {
                        return Ok(false);
                    }
                    legs.push(Leg {
                        player: holding.owner,
                        wallet_change: 0,
                        stake_id,
                        stake_change: amount,
                        wager: Wager {
                            staked,
                            expected: None,
                        },
                    });
                }
                let (game, reference) = (settlement.game.clone(), hand_id.clone());
                journal.post(
                    Record {
                        game,
                        reference,
                        house: *house,
                        ..record(EntryKind::Hand)
                    },
                    &legs,
                )?;
            }
            Link::CashOut { stake_id } => {
                let Some(holding) = holdings
                    .get_mut(stake_id.as_str())
                    .filter(|holding| holding.open)
                else {
                    return Ok(false);
                };
                let paid = std::mem::take(&mut holding.balance);
                holding.open = false;
                let leg = Leg {
                    player: holding.owner,
                    wallet_change: paid,
                    stake_id,
                    stake_change: -paid,
                    wager: Wager::default(),
                };
                journal.post(record(EntryKind::CashOut), &[leg])?;
            }
        }
    }

    let rows: Vec<_> = holdings
        .iter()
        .map(|(id, holding)| (id, holding.balance, i64::from(holding.open)))
        .collect();
    let sql = "UPDATE stakes SET balance = batch.balance, open = batch.open FROM {rows} WHERE stakes.id = batch.id";
    batch::execute(tx, "id TEXT, balance BIGINT, open BIGINT", &rows, sql).await?;
    journal.write(tx).await?;
    Ok(true)
}
