//! The statement, and the stream of changes.

use std::time::Duration;

use croupier_api::accounts::v1::*;
use croupier_server::clock;

use crate::casino::*;

on_both_databases!(
    a_statement_pages_steadily_while_it_grows,
    a_stream_has_every_entry_once_and_in_order,
    a_stream_resumes_after_its_token_expires,
    a_cursor_that_does_not_fit_gets_a_snapshot
);

async fn a_statement_pages_steadily_while_it_grows(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    server.fund(ada.buys_in("s", 100)).await.unwrap();
    server
        .settle(&Chain::default(), &[hand(&[("s", -30)]), cash_out("s")])
        .await
        .unwrap();
    let page = async |user: &User, token: &str| {
        call!(
            server.wallet(user),
            list_statement_entries,
            ListStatementEntriesRequest {
                page_size: 2,
                page_token: token.into()
            }
        )
    };
    let first = page(&ada, "").await.unwrap();
    server.post_one(ada.wins(1)).await.unwrap();
    let last = page(&ada, &first.next_page_token).await.unwrap();
    let entries = first.entries.iter().chain(&last.entries);
    let lines: Vec<_> = entries
        .map(|e| {
            (
                e.kind(),
                e.wallet_change,
                e.at_tables_change,
                e.balance.unwrap().net_worth,
            )
        })
        .collect();
    assert_eq!(
        lines,
        [
            (EntryKind::CashOut, 70, -70, GRANT - 30),
            (EntryKind::Hand, 0, -30, GRANT - 30),
            (EntryKind::BuyIn, -100, 100, GRANT),
            (EntryKind::StartingGrant, GRANT, 0, GRANT),
        ]
    );
    assert_eq!(last.next_page_token, "");
    assert_eq!(
        reason(page(&server.guest().await, &first.next_page_token).await),
        "PAGE_TOKEN_INVALID"
    );
}

async fn a_stream_has_every_entry_once_and_in_order(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (ada, bob) = (a.guest().await, a.guest().await);
    let mut stream = b.watch(&ada, "").await;
    assert_eq!(
        next(&mut stream).await.unwrap().snapshot.unwrap().wallet,
        GRANT
    );
    let post = async |n: i64| {
        [&a, &b][n as usize % 2]
            .post(&[ada.wins(1), bob.wins(n)])
            .await
            .unwrap()
    };
    futures::future::join_all((0..30).map(post)).await;
    let mut wallets = Vec::new();
    let started = std::time::Instant::now();
    while wallets.len() < 30 {
        assert!(started.elapsed() < PATIENCE, "only {wallets:?} came");
        let message = next(&mut stream).await.unwrap();
        assert!(message.snapshot.is_none() && message.server_time.is_some());
        wallets.extend(
            message
                .entries
                .iter()
                .map(|entry| entry.balance.unwrap().wallet),
        );
    }
    assert_eq!(wallets, Vec::from_iter(GRANT + 1..=GRANT + 30));
}

async fn a_stream_resumes_after_its_token_expires(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let mut ada = a.guest().await;
    let soon = clock::now() + Duration::from_secs(4);
    ada.session.access_token = a
        .accounts
        .reissue(&ada.session.access_token, soon)
        .await
        .unwrap();
    let mut stream = a.watch(&ada, "").await;
    let cursor = next(&mut stream).await.unwrap().cursor;
    let end = next(&mut stream).await;
    assert_eq!(
        end.as_ref().unwrap_err().code(),
        tonic::Code::Unauthenticated
    );
    assert_eq!(reason(end), "TOKEN_EXPIRED");

    a.post(&[ada.wins(1), ada.wins(2)]).await.unwrap();
    let ada = a.refresh(&ada).await.unwrap();
    let missed = next(&mut b.watch(&ada, &cursor).await).await.unwrap();
    assert_eq!(missed.snapshot, None);
    assert!(
        missed
            .entries
            .iter()
            .map(|entry| entry.wallet_change)
            .eq([1, 2])
    );
}

async fn a_cursor_that_does_not_fit_gets_a_snapshot(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    let opening = async |user: &User, cursor: &str| {
        next(&mut server.watch(user, cursor).await).await.unwrap()
    };
    let (old, bobs) = (
        opening(&ada, "").await.cursor,
        opening(&bob, "").await.cursor,
    );
    assert!(opening(&ada, &bobs).await.snapshot.is_some());
    server
        .post(&Vec::from_iter((0..501).map(|_| ada.wins(1))))
        .await
        .unwrap();
    for cursor in [&old, "junk"] {
        assert_eq!(
            opening(&ada, cursor).await.snapshot.unwrap().wallet,
            GRANT + 501
        );
    }
}
