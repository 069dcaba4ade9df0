//! A bank test in the manner of Jepsen's: clients move chips through two replicas and repeat
//! themselves, while their connections and the database's are killed.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::accounts::v1::*;
use croupier_server::InternalChannel;
use croupier_server::sql::Dialect;
use futures::future::join_all;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::io::{AsyncReadExt, copy};
use tokio::net::{TcpListener, TcpStream};
use tonic::Code;

use crate::casino::*;

on_both_databases!(the_bank_sums_to_zero_and_applies_each_id_once);

const PLAYERS: usize = 6;
const CLIENTS: u64 = 6;
const BATCHES: usize = 25;

async fn the_bank_sums_to_zero_and_applies_each_id_once(mut casino: Casino) {
    casino.settings.wallet_floor = Some(0);
    let replicas = [casino.replica().await, casino.replica().await];
    let users = join_all((0..PLAYERS).map(|_| replicas[0].guest())).await;
    let mut routes = Vec::new();
    for replica in &replicas {
        routes.push(casino.channel_to(flaky_proxy(replica.internal_address).await));
    }
    let (failures, history) = (Cell::new(0), RefCell::new(Vec::new()));
    let client = async |seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..BATCHES {
            let batch: Vec<_> = (0..rng.random_range(1..=4))
                .map(|_| transfer(&users, &mut rng))
                .collect();
            let (one, other) = tokio::join!(
                insist(&routes[0], &batch, &failures),
                insist(&routes[1], &batch, &failures)
            );
            assert_eq!(one, other, "duplicates were told different things");
            history.borrow_mut().extend(batch.into_iter().zip(one));
        }
    };
    let (reads, killed) = (Cell::new(0), Cell::new(0));
    let nemesis = async {
        loop {
            tokio::time::sleep(Duration::from_millis(50)).await;
            let audit = casino.assert_balanced().await;
            assert_eq!(
                (audit.wallets, audit.house),
                (PLAYERS as i128 * i128::from(GRANT), -audit.wallets)
            );
            reads.set(reads.get() + 1);
            killed.set(killed.get() + kill_a_writer(&casino).await);
        }
    };
    tokio::select! {
        _ = join_all((0..CLIENTS).map(client)) => {}
        () = nemesis => {}
    }

    let history = history.into_inner();
    let mut expected: HashMap<_, _> = users.iter().map(|user| (user.id(), GRANT)).collect();
    for (transfer, _) in history.iter().filter(|(_, outcome)| outcome.is_ok()) {
        *expected.get_mut(&transfer.player_id).unwrap() += transfer.amount;
        *expected.get_mut(&transfer.counterparty_id).unwrap() -= transfer.amount;
    }
    for user in &users {
        eventually(
            async || replicas[1].chips(user).await.ok(),
            Some((expected[&user.id()], 0)),
        )
        .await;
    }
    assert_eq!(
        casino.assert_balanced().await.transfers as usize,
        PLAYERS + history.len()
    );
    let lowest: i64 = sqlx::query_scalar("SELECT MIN(wallet) FROM entries")
        .fetch_one(casino.db.pool())
        .await
        .unwrap();
    assert!(lowest >= 0, "a wallet went to {lowest}");

    let refused = history
        .iter()
        .filter(|(_, outcome)| outcome.is_err())
        .count();
    assert!(
        (1..history.len() / 2).contains(&refused) && failures.get() > 0 && reads.get() > 0,
        "the run was too gentle"
    );
    assert!(
        killed.get() > 0 || casino.db.dialect() == Dialect::Sqlite,
        "no transaction was killed"
    );
}

fn transfer(users: &[User], rng: &mut ChaCha8Rng) -> Transfer {
    let payee = rng.random_range(0..PLAYERS);
    let payer = (payee + rng.random_range(1..PLAYERS)) % PLAYERS;
    Transfer {
        counterparty_id: users[payer].id(),
        ..users[payee].wins(rng.random_range(1..GRANT / 2))
    }
}

/// Repeats a batch until there is an answer. Every failure must be one that invites a retry.
async fn insist(
    route: &InternalChannel,
    batch: &[Transfer],
    failures: &Cell<u32>,
) -> Vec<Result<i64, String>> {
    for _ in 0..200 {
        match call!(
            LedgerServiceClient::new(route.clone()),
            post_transfers,
            PostTransfersRequest {
                transfers: batch.to_vec()
            }
        ) {
            Ok(reply) => return reply.results.into_iter().map(outcome).collect(),
            Err(status) => assert_eq!(status.code(), Code::Unavailable, "{status:?}"),
        }
        failures.set(failures.get() + 1);
    }
    panic!("the ledger never answered");
}

/// Forwards connections, and cuts each one somewhere in its replies: of the calls then in flight,
/// some have been committed and some have not.
async fn flaky_proxy(upstream: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let budget = rng.random_range(100..1500);
            let mut server = TcpStream::connect(upstream).await.unwrap();
            client
                .set_nodelay(true)
                .and(server.set_nodelay(true))
                .unwrap();
            tokio::spawn(async move {
                let ((mut requests, mut to_client), (replies, mut to_server)) =
                    (client.split(), server.split());
                let mut replies = replies.take(budget);
                tokio::select! {
                    _ = copy(&mut requests, &mut to_server) => {}
                    _ = copy(&mut replies, &mut to_client) => {}
                }
            });
        }
    });
    address
}

/// Ends one of this test's own PostgreSQL connections in the middle of a write, if there is one.
async fn kill_a_writer(casino: &Casino) -> usize {
    if casino.db.dialect() == Dialect::Sqlite {
        return 0;
    }
    let sql = "SELECT pg_terminate_backend(pid)::TEXT FROM (SELECT pid FROM pg_stat_activity
               WHERE application_name = current_setting('application_name') AND backend_xid IS NOT NULL LIMIT 1) AS writer";
    sqlx::query(sql)
        .fetch_all(casino.db.pool())
        .await
        .unwrap()
        .len()
}
