//! The audit finds what has been changed behind the ledger's back.

use croupier_api::accounts::v1::*;
use croupier_server::sql::Database;

use crate::casino::*;

on_both_databases!(every_tampered_row_is_caught);

/// A change, how to undo it, and what the audit says of it.
const TAMPERING: [(&str, &str, &str); 13] = [
    (
        "UPDATE players SET wallet = wallet + 1",
        "UPDATE players SET wallet = wallet - 1",
        "not the sum of their entries",
    ),
    (
        "UPDATE players SET wallet = wallet + 1, at_tables = at_tables - 1",
        "UPDATE players SET wallet = wallet - 1, at_tables = at_tables + 1",
        "not the sum of their entries",
    ),
    (
        "UPDATE stakes SET balance = balance + 1",
        "UPDATE stakes SET balance = balance - 1",
        "stake a does not match",
    ),
    (
        "UPDATE stakes SET open = 1 WHERE id = 'b'",
        "UPDATE stakes SET open = 0 WHERE id = 'b'",
        "stake b does not match",
    ),
    (
        "UPDATE transfers SET house = house + 1 WHERE kind = 3",
        "UPDATE transfers SET house = house - 1 WHERE kind = 3",
        "sums to 1",
    ),
    (
        "UPDATE entries SET stake_change = -stake_change WHERE transfer_id = 'table/t/1'",
        "UPDATE entries SET stake_change = -stake_change WHERE transfer_id = 'table/t/1'",
        "table/t/1 was changed",
    ),
    (
        "UPDATE entries SET wallet = wallet + 1",
        "UPDATE entries SET wallet = wallet - 1",
        "was changed",
    ),
    (
        "UPDATE transfers SET created_at = created_at + 1",
        "UPDATE transfers SET created_at = created_at - 1",
        "was changed",
    ),
    (
        "UPDATE transfers SET id = 'gone' WHERE id = 'table/t/1'",
        "UPDATE transfers SET id = 'table/t/1' WHERE id = 'gone'",
        "table/t/1 is missing",
    ),
    (
        "UPDATE chains SET sequence = 1",
        "UPDATE chains SET sequence = 2",
        "table t has a chain that is not as long",
    ),
    (
        "UPDATE chains SET hash = '00' || hash",
        "UPDATE chains SET hash = SUBSTR(hash, 3)",
        "whose hash",
    ),
    (
        "UPDATE winnings SET total = total + 1",
        "UPDATE winnings SET total = total - 1",
        "has winnings",
    ),
    (
        "UPDATE play_days SET net = net + 1",
        "UPDATE play_days SET net = net - 1",
        "has days of play",
    ),
];

async fn every_tampered_row_is_caught(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    server.fund(ada.buys_in("a", 100)).await.unwrap();
    server.fund(bob.buys_in("b", 100)).await.unwrap();
    server
        .settle(
            &Chain::default(),
            &[hand(&[("a", 9), ("b", -9)]), cash_out("b")],
        )
        .await
        .unwrap();
    let reader = Database::open_read_only(casino.store.url()).await.unwrap();
    for (change, undo, complaint) in TAMPERING {
        casino.sql(change).await;
        let problems = croupier_accounts::audit(&reader).await.unwrap().problems;
        assert!(
            problems.iter().any(|problem| problem.contains(complaint)),
            "{change}: {problems:?}"
        );
        casino.sql(undo).await;
        casino.assert_balanced().await;
    }
}
