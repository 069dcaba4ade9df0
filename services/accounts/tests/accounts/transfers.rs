//! Batches of transfers, and the floor.

use croupier_api::accounts::v1::*;
use croupier_game::Chips;
use futures::future::join_all;

use crate::casino::*;

on_both_databases!(
    a_repeat_gets_the_first_result,
    an_id_with_other_contents_fails_the_whole_batch,
    a_wallet_may_go_negative_and_keep_playing,
    a_refusal_is_stored,
    the_floor_is_checked_against_what_was_at_risk,
    the_floor_holds_under_concurrency,
    amounts_out_of_range_are_refused
);

async fn a_repeat_gets_the_first_result(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    let (win, gift) = (
        ada.wins(10),
        Transfer {
            counterparty_id: bob.id(),
            ..ada.wins(5)
        },
    );
    let batch = [win.clone(), gift, win];
    for _ in 0..2 {
        assert_eq!(
            server.post(&batch).await.unwrap(),
            [10, 15, 10].map(|won| Ok(GRANT + won))
        );
    }
    assert_eq!(server.chips(&ada).await.unwrap(), (GRANT + 15, 0));
    assert_eq!(server.chips(&bob).await.unwrap(), (GRANT - 5, 0));
    assert_eq!(
        casino.assert_balanced().await.house,
        i128::from(-2 * GRANT - 10)
    );
}

async fn an_id_with_other_contents_fails_the_whole_batch(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    let first = ada.wins(10);
    server.post_one(first.clone()).await.unwrap();
    for changed in [
        Transfer {
            amount: 11,
            ..first.clone()
        },
        Transfer {
            player_id: bob.id(),
            ..first.clone()
        },
    ] {
        assert_eq!(
            reason(server.post(&[ada.wins(1), changed]).await),
            "TRANSFER_ID_REUSED"
        );
    }
    let buy_in = FundStakeRequest {
        transfer_id: first.transfer_id,
        ..ada.buys_in("s", 10)
    };
    assert_eq!(
        reason(server.ledger().fund_stake(buy_in).await),
        "TRANSFER_ID_REUSED"
    );
    assert_eq!(server.chips(&ada).await.unwrap(), (GRANT + 10, 0));
}

async fn a_wallet_may_go_negative_and_keep_playing(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    assert_eq!(server.post_one(ada.wins(-GRANT - 1)).await, Ok(-1));
    assert_eq!(server.fund(ada.buys_in("s", 200)).await, Ok(200));
    assert_eq!(server.chips(&ada).await.unwrap(), (-201, 200));
}

async fn a_refusal_is_stored(mut casino: Casino) {
    casino.settings.wallet_floor = Some(0);
    let server = casino.replica().await;
    let ada = server.guest().await;
    let (loss, buy_in) = (ada.wins(-GRANT - 1), ada.buys_in("s", GRANT + 1));
    for _ in 0..2 {
        assert_eq!(
            server.post_one(loss.clone()).await.unwrap_err(),
            "INSUFFICIENT_CHIPS"
        );
        assert_eq!(
            server.fund(buy_in.clone()).await.unwrap_err(),
            "INSUFFICIENT_CHIPS"
        );
        server.post_one(ada.wins(GRANT)).await.unwrap();
    }
    casino.assert_balanced().await;
}

async fn the_floor_is_checked_against_what_was_at_risk(mut casino: Casino) {
    casino.settings.wallet_floor = Some(-50);
    let server = casino.replica().await;
    let ada = server.guest().await;
    let win = |at_risk| Transfer {
        at_risk,
        ..ada.wins(100)
    };
    let results = server
        .post(&[win(GRANT + 51), win(GRANT + 50)])
        .await
        .unwrap();
    assert_eq!(results, [Err("INSUFFICIENT_CHIPS".into()), Ok(GRANT + 100)]);
}

async fn the_floor_holds_under_concurrency(mut casino: Casino) {
    casino.settings.wallet_floor = Some(0);
    let replicas = [casino.replica().await, casino.replica().await];
    let ada = replicas[0].guest().await;
    let spend = async |n: usize| match n % 4 {
        0 | 1 => replicas[n % 2].post_one(ada.wins(-GRANT / 10)).await,
        _ => {
            replicas[n % 2]
                .fund(FundStakeRequest {
                    table_id: format!("t{n}"),
                    ..ada.buys_in(&format!("s{n}"), GRANT / 10)
                })
                .await
        }
    };
    let outcomes = join_all((0..32).map(spend)).await;
    assert_eq!(outcomes.iter().flatten().count(), 10);
    assert_eq!(replicas[0].chips(&ada).await.unwrap().0, 0);
    casino.assert_balanced().await;
}

async fn amounts_out_of_range_are_refused(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    let most = Chips::MAX_AMOUNT.0;
    for bad in [
        ada.wins(i64::MIN),
        ada.wins(most + 1),
        Transfer {
            transfer_id: String::new(),
            ..ada.wins(1)
        },
        Transfer {
            counterparty_id: ada.id(),
            ..ada.wins(1)
        },
        Transfer {
            reference: "a\0b".into(),
            ..ada.wins(1)
        },
    ] {
        assert_eq!(reason(server.post(&[bad]).await), "FIELD_INVALID");
    }
    assert_eq!(
        reason(server.post(&vec![ada.wins(1); 1001]).await),
        "FIELD_INVALID"
    );
    assert_eq!(
        server.post_one(ada.wins(most)).await.unwrap_err(),
        "BALANCE_LIMIT_EXCEEDED"
    );
    assert_eq!(
        server.post_one(ada.wins(most - GRANT - 1)).await,
        Ok(most - 1)
    );
    let nobody = Transfer {
        player_id: "0".repeat(16),
        ..ada.wins(1)
    };
    assert_eq!(server.post_one(nobody).await.unwrap_err(), "ACCOUNT_CLOSED");
    casino.assert_balanced().await;
}
