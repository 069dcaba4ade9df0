//! Checks the books against themselves, as of one moment, without writing.

use std::collections::BTreeMap;

use croupier_api::accounts::v1::{EntryKind, TableBooks};
use croupier_game::PlayerId;
use croupier_server::sql::{Database, Transaction};
use futures::TryStreamExt;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::record::{Entry, Record};
use super::{chain, stakes};

const MAX_PROBLEMS: usize = 100;

/// What an audit found.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// Accounts, including guests and the deleted.
    pub players: i64,
    /// Transfers, including refused ones.
    pub transfers: i64,
    /// Chips in wallets.
    pub wallets: i128,
    /// Chips in open stakes.
    pub at_tables: i128,
    /// What the house has taken in, less what it has paid out. With the other two, it makes zero.
    pub house: i128,
    /// The chain and the open stakes of every table that the ledger knows, by table id.
    pub tables: BTreeMap<String, TableBooks>,
    /// The first hundred things that are wrong, in words.
    pub problems: Vec<String>,
}

impl Audit {
    /// Whether nothing is wrong.
    pub fn balanced(&self) -> bool {
        self.problems.is_empty()
    }

    fn report(&mut self, problem: String) {
        if self.problems.len() < MAX_PROBLEMS {
            self.problems.push(problem);
        }
    }
}

// The checks below have these kinds written into their SQL.
const _: () = assert!(
    EntryKind::BuyIn as i32 == 2 && EntryKind::Hand as i32 == 3 && EntryKind::CashOut as i32 == 4
);

/// What is wrong, and a query for the id of each row that it is wrong with. A row that should exist
/// and does not is found too, as each query sums both sides and expects nothing to be left.
const CHECKS: [(&str, &str, &str); 7] = [
    ("transfer", "is missing, but has entries",
     "SELECT DISTINCT transfer_id FROM entries WHERE NOT EXISTS (SELECT 1 FROM transfers WHERE id = transfer_id)"),
    ("player", "has a balance that is not the sum of their entries",
     "SELECT id FROM (
          SELECT id, wallet, at_tables, last_entry AS entries FROM players
          UNION ALL SELECT player_id, -wallet_change, -stake_change, -1 FROM entries) AS sides
      GROUP BY id HAVING SUM(wallet) <> 0 OR SUM(at_tables) <> 0 OR SUM(entries) <> 0"),
    ("stake", "does not match its entries",
     "SELECT DISTINCT id FROM (
          SELECT id, table_id, player_id, balance, funded, 1 - open AS closed FROM stakes
          UNION ALL SELECT stake_id, table_id, player_id, -stake_change,
              CASE kind WHEN 2 THEN -stake_change ELSE 0 END, CASE kind WHEN 4 THEN -1 ELSE 0 END
          FROM entries JOIN transfers ON id = transfer_id WHERE stake_id <> '') AS sides
      GROUP BY id, table_id, player_id HAVING SUM(balance) <> 0 OR SUM(funded) <> 0 OR SUM(closed) <> 0"),
    ("table", "has a chain that is not as long as its hands and cash-outs",
     "SELECT table_id FROM (
          SELECT table_id, sequence AS links FROM chains
          UNION ALL SELECT table_id, -1 FROM transfers WHERE kind IN (3, 4)) AS sides
      GROUP BY table_id HAVING SUM(links) <> 0"),
    ("table", "has a chain whose hash is not that of its last entry",
     "SELECT c.table_id FROM chains c LEFT JOIN transfers t ON t.id = 'table/' || c.table_id || '/' || c.sequence
      WHERE c.hash <> COALESCE(t.fingerprint, '')"),
    ("player", "has winnings that are not the sum of their entries",
     "SELECT DISTINCT player_id FROM (
          SELECT player_id, game, total FROM winnings
          UNION ALL SELECT player_id, game, -wallet_change - stake_change
          FROM entries JOIN transfers ON id = transfer_id WHERE game <> '') AS sides
      GROUP BY player_id, game HAVING SUM(total) <> 0"),
    ("player", "has days of play that do not add up to their winnings",
     "SELECT DISTINCT player_id FROM (
          SELECT player_id, game, total FROM winnings
          UNION ALL SELECT player_id, game, -net FROM play_days) AS sides
      GROUP BY player_id, game HAVING SUM(total) <> 0"),
];

/// The same, for columns that the first release's database lacks.
#[rustfmt::skip]
const RANKED_CHECK: (&str, &str, &str) =
    ("player", "has days of ranked play that do not add up to their ranked winnings",
     "SELECT DISTINCT player_id FROM (
          SELECT player_id, game, ranked_total FROM winnings
          UNION ALL SELECT player_id, game, -ranked_net FROM play_days) AS sides
      GROUP BY player_id, game HAVING SUM(ranked_total) <> 0");

/// Audits the ledger in `db`, which may be in use and may be open read-only.
pub async fn audit(db: &Database) -> sqlx::Result<Audit> {
    let mut audit = Audit::default();
    let mut tx = db.snapshot().await?;
    check_transfers(&mut tx, &mut audit).await?;
    let migrated = sqlx::query("SELECT version FROM schema_versions WHERE service = 'studio'");
    let ranked_check = migrated
        .fetch_optional(&mut *tx)
        .await?
        .map(|_| RANKED_CHECK);
    for (noun, problem, sql) in CHECKS.into_iter().chain(ranked_check) {
        let mut rows = sqlx::query(sql).fetch(&mut *tx);
        while let Some(row) = rows.try_next().await? {
            let id = row
                .try_get(0)
                .map(|id| PlayerId::from_i64(id).to_string())
                .or_else(|_| row.try_get(0))?;
            audit.report(format!("{noun} {} {problem}", id.escape_debug()));
        }
    }
    read_balances(&mut tx, &mut audit).await?;
    let sum = audit.wallets + audit.at_tables + audit.house;
    if sum != 0 {
        audit.report(format!(
            "wallets, stakes and the house sum to {sum}, not zero"
        ));
    }
    Ok(audit)
}

async fn read_balances(tx: &mut Transaction, audit: &mut Audit) -> sqlx::Result<()> {
    let mut wallets = sqlx::query_scalar::<_, i64>("SELECT wallet FROM players").fetch(&mut **tx);
    while let Some(wallet) = wallets.try_next().await? {
        audit.players += 1;
        audit.wallets += i128::from(wallet);
    }
    drop(wallets);
    let chains = sqlx::query_as("SELECT table_id, epoch, sequence, hash FROM chains")
        .fetch_all(&mut **tx)
        .await?;
    for (table_id, epoch, sequence, hash) in chains {
        let chain = Some(chain::from_row((epoch, sequence, hash)));
        audit.tables.insert(
            table_id,
            TableBooks {
                chain,
                stakes: Vec::new(),
            },
        );
    }
    for stake in stakes::list(tx, None, ("", ""), i64::MAX).await? {
        audit.at_tables += i128::from(stake.balance);
        match audit.tables.get_mut(&stake.table_id) {
            Some(books) => books.stakes.push(stake),
            None => audit.report(format!(
                "stake {} is at a table that has no chain",
                stake.stake_id.escape_debug()
            )),
        }
    }
    Ok(())
}

/// Reads every transfer with its entries, one at a time, to check its sum and its seal.
async fn check_transfers(tx: &mut Transaction, audit: &mut Audit) -> sqlx::Result<()> {
    let sql = "SELECT * FROM transfers LEFT JOIN entries ON transfer_id = id ORDER BY id, player_id, number";
    let mut rows = sqlx::query(sql).fetch(&mut **tx);
    let mut next = rows.try_next().await?;
    while let Some(first) = &next {
        let (record, seal) = (record(first)?, first.try_get::<i64, _>("seal")?);
        let mut entries = Vec::new();
        while let Some(row) = &next
            && row.try_get::<String, _>("id")? == record.id
        {
            entries.extend(entry(row)?);
            next = rows.try_next().await?;
        }
        audit.transfers += 1;
        audit.house += i128::from(record.house);
        let sides = entries
            .iter()
            .flat_map(|entry| [entry.wallet_change, entry.stake_change]);
        let sum: i128 = sides.chain([record.house]).map(i128::from).sum();
        if sum != 0 {
            audit.report(format!(
                "transfer {} sums to {sum}, not zero",
                record.id.escape_debug()
            ));
        } else if record.seal(&entries) != seal {
            audit.report(format!(
                "transfer {} was changed after it was written",
                record.id.escape_debug()
            ));
        }
    }
    Ok(())
}

fn record(row: &AnyRow) -> sqlx::Result<Record> {
    Ok(Record {
        id: row.try_get("id")?,
        fingerprint: row.try_get("fingerprint")?,
        kind: row.try_get("kind")?,
        game: row.try_get("game")?,
        table_id: row.try_get("table_id")?,
        reference: row.try_get("reference")?,
        house: row.try_get("house")?,
        refusal: row.try_get("refusal")?,
        result: row.try_get("result")?,
        created_at: row.try_get("created_at")?,
    })
}

fn entry(row: &AnyRow) -> sqlx::Result<Option<Entry>> {
    let Some(player_id) = row.try_get("player_id")? else {
        return Ok(None);
    };
    Ok(Some(Entry {
        player_id,
        number: row.try_get("number")?,
        wallet_change: row.try_get("wallet_change")?,
        stake_id: row.try_get("stake_id")?,
        stake_change: row.try_get("stake_change")?,
        wallet: row.try_get("wallet")?,
        at_tables: row.try_get("at_tables")?,
    }))
}
