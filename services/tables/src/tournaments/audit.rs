//! Checks tournaments against themselves and against the ledger, without writing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::TableBooks;
use croupier_game::Chips;
use croupier_holdem::table::Roster;
use croupier_rooms::RoomId;
use croupier_server::sql::{self, Database};
use croupier_tournament::EntryState;
use tonic::{Code, Status};

use super::bots::Cast;
use super::cashier::ledger_id;
use super::live::Live;
use super::{Found, Head, Outcome, Payment, SqlStorage, Storage, read_ledger_id};

/// A payment is overdue once replicas have tried it for this long.
const OVERDUE: Duration = Duration::from_secs(60);

/// Something that is wrong.
pub struct Finding {
    /// The ledger's table that it rests on, if any. On live data it is then real only if that
    /// table's books are the same after the audit as before it.
    pub ledger_table: Option<String>,
    /// What is wrong, in words.
    pub problem: String,
}

/// Audits every tournament in `database`, given the books of all of the ledger's tables.
pub async fn audit(
    database: &Database,
    ledger: &BTreeMap<String, TableBooks>,
) -> Result<Vec<Finding>, Status> {
    let staked = ledger.iter().filter(|(_, books)| !books.stakes.is_empty());
    let mut unclaimed: BTreeMap<_, _> = staked
        .filter(|(id, _)| read_ledger_id(id).is_some())
        .collect();
    let (storage, mut findings) = (SqlStorage::as_it_is(database.clone()), Vec::new());
    let cast = Arc::new(Cast::new(&Roster::default()));
    for id in stored_ids(database).await.map_err(|it| sql::status(&it))? {
        let mut problems = Vec::new();
        match storage.read(&id, None).await {
            Ok(Some(Found::Whole(head, update))) => {
                for payment in &update.payments {
                    let table = ledger_id(&id, payment.id);
                    unclaimed.remove(&table);
                    let problem = compare(&head, payment, ledger.get(&table));
                    findings.extend(problem.map(|problem| Finding {
                        problem: format!("entry {table} {problem}"),
                        ledger_table: Some(table),
                    }));
                }
                match Live::new(*head, Arc::clone(&cast)).catch_up(update) {
                    Ok(live) => problems = contradictions(&live),
                    Err(damage) => problems.push(damage.to_string()),
                }
            }
            // One that nobody used has been deleted since it was listed.
            Ok(_) => {}
            Err(status) if status.code() == Code::Internal => {
                problems.push("a row cannot be read".to_owned());
            }
            Err(status) => return Err(status),
        }
        findings.extend(problems.into_iter().map(|problem| Finding {
            ledger_table: None,
            problem: format!("tournament {id}: {problem}"),
        }));
    }
    findings.extend(unclaimed.into_iter().map(|(table, books)| {
        let chips: i64 = books.stakes.iter().map(|stake| stake.balance).sum();
        Finding {
            ledger_table: Some(table.clone()),
            problem: format!("stake {table} holds {chips} chips that no tournament knows of"),
        }
    }));
    Ok(findings)
}

/// A database of the first release has none, nor the SQL tables for any.
async fn stored_ids(database: &Database) -> sqlx::Result<BTreeSet<RoomId>> {
    let migrated = sqlx::query("SELECT version FROM schema_versions WHERE service = 'tournaments'");
    if migrated.fetch_optional(database.pool()).await?.is_none() {
        return Ok(BTreeSet::new());
    }
    let ids = sqlx::query_scalar::<_, String>("SELECT id FROM tournaments");
    let ids = ids.fetch_all(database.pool()).await?;
    Ok(ids.iter().filter_map(|id| id.parse().ok()).collect())
}

/// How a payment differs from its table in the ledger.
fn compare(head: &Head, payment: &Payment, books: Option<&TableBooks>) -> Option<String> {
    let (player, cost) = (payment.player.to_string(), head.plan.cost().0);
    let links = books.and_then(|it| it.chain.as_ref().map(|chain| chain.sequence));
    let is_overdue = payment.is_waiting() && payment.asked_at + OVERDUE < head.status.swept_at;
    let problem = match (books.map_or(&[][..], |it| &it.stakes), payment.outcome) {
        ([stake], _)
            if (&stake.player_id, stake.balance, stake.funded) != (&player, cost, cost) =>
        {
            return Some(format!(
                "is {player}'s for {cost} chips, but its stake is {}'s with {} from {} paid in",
                stake.player_id, stake.balance, stake.funded
            ));
        }
        ([_], _) if payment.is_closed => "is closed, but its stake is still open",
        ([_], _) if is_overdue => "has waited for the ledger for over a minute",
        ([_], _) => return None,
        ([], None) if payment.has_entered() => "is in play, but has no open stake",
        ([], None) => return None,
        // A refund is a cash-out, and a result is a hand and a cash-out.
        ([], Some(Outcome::Refund)) if links == Some(1) => return None,
        ([], Some(Outcome::Result { .. })) if links == Some(2) => return None,
        ([], Some(_)) => "has an outcome that the ledger has not paid, and no stake to pay it from",
        _ => "has more than one stake",
    };
    Some(problem.to_owned())
}

/// How a tournament's entries, prizes and payments disagree.
fn contradictions(live: &Live) -> Vec<String> {
    let (director, status, mut problems) = (&live.director, &live.head.status, Vec::new());
    let counts = (live.payments.count(), live.payments.waiting_count());
    if counts != (status.payments, status.waiting_payments) {
        problems.push(format!(
            "it counts {} payments of which {} wait, but has {} of which {} wait",
            status.payments, status.waiting_payments, counts.0, counts.1
        ));
    }
    let mut won = Chips::ZERO;
    for entry in director.rows().entries {
        let (number, player) = (entry.id.0, entry.player);
        let due = match entry.state {
            EntryState::Finished { place, prize } => {
                won += prize;
                Some(Outcome::Result { place, prize })
            }
            EntryState::Refunded => Some(Outcome::Refund),
            _ => None,
        };
        let problem = match live.payments.of_entry(entry.id) {
            _ if director.is_over() && due.is_none() => "has no result, though play has ended",
            _ if player.is_bot() => continue,
            None => "has no payment",
            Some(payment) if payment.player != player => "has another player's payment",
            Some(payment) if payment.outcome != due => "is not paid what its result says",
            Some(_) => continue,
        };
        problems.push(format!("entry {number}, of player {player}, {problem}"));
    }
    let pool = director.prizes().pool();
    if director.is_over() && status.started_at.is_some() && won != pool {
        problems.push(format!("its prizes sum to {won}, and its pool is {pool}"));
    }
    problems
}
