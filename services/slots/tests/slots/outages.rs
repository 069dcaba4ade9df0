//! Spins that are interrupted between their steps.

use croupier_api::slots::v1::{SpinRequest, SpinState};
use croupier_client::Client;

use crate::casino::*;

on_both_databases!(
    a_retry_after_a_lost_reply_pays_once,
    an_outcome_stays_hidden_until_it_is_paid_for,
    another_replica_finishes_what_was_left,
    an_outage_commits_a_player_to_few_spins
);

async fn until_none_is_pending(player: &Client) {
    until("every spin is finished", async || {
        history(player)
            .await
            .iter()
            .all(|spin| spin.state() != SpinState::Pending)
    })
    .await;
}

async fn a_retry_after_a_lost_reply_pays_once(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    *casino.line.lock() = Line::Deaf;
    for _ in 0..2 {
        assert_eq!(reason(spin(&ada, numbered(1)).await), "LEDGER_UNAVAILABLE");
    }
    let charged = ada.balance().await.unwrap().wallet;
    *casino.line.lock() = Line::Up;
    let result = spin(&ada, numbered(1)).await.unwrap().result.unwrap();
    assert_eq!(
        [
            result.wallet,
            GRANT + result.net,
            GRANT + result.session_net
        ],
        [charged; 3]
    );
    assert_eq!(casino.reconcile(&ada).await.len(), 1);
}

async fn an_outcome_stays_hidden_until_it_is_paid_for(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    let commitment = seed(&ada).await.commitment;
    *casino.line.lock() = Line::Down;
    assert_eq!(reason(spin(&ada, classic()).await), "LEDGER_UNAVAILABLE");
    for _ in 0..2 {
        assert_eq!(
            reason(rotate(&ada, &commitment).await),
            "LEDGER_UNAVAILABLE"
        );
    }
    assert_eq!(reason(export(&ada, &commitment).await), "SEED_NOT_REVEALED");
    let pending = history(&ada).await.remove(0);
    assert_eq!(
        (pending.state(), pending.result, pending.server_seed),
        (SpinState::Pending, None, Vec::new())
    );

    *casino.line.lock() = Line::Up;
    assert_eq!(
        rotate(&ada, &commitment)
            .await
            .unwrap()
            .revealed
            .unwrap()
            .server_seed
            .len(),
        32
    );
    assert_eq!(casino.reconcile(&ada).await[0].state(), SpinState::Settled);
}

async fn another_replica_finishes_what_was_left(casino: Casino) {
    casino.write("gone.toml", croupier_reels::BUILT_IN[0].1);
    let doomed = casino.replica().await;
    let ada = casino.guest(&doomed).await;
    let request = |id| SpinRequest {
        machine_id: "gone".into(),
        ..numbered(id)
    };
    for (id, line) in [(1, Line::Deaf), (2, Line::Down)] {
        *casino.line.lock() = line;
        assert_eq!(reason(spin(&ada, request(id)).await), "LEDGER_UNAVAILABLE");
    }
    drop(doomed);
    std::fs::remove_file(casino.machines.path().join("gone.toml")).unwrap();
    let heirs = [casino.replica().await, casino.replica().await];
    *casino.line.lock() = Line::Up;

    let ada = casino.via(&heirs[0], &ada);
    until_none_is_pending(&ada).await;
    let spins = casino.reconcile(&ada).await;
    assert_eq!(
        spins,
        [
            spin(&ada, request(1)).await.unwrap(),
            spin(&ada, request(2)).await.unwrap()
        ]
    );
}

async fn an_outage_commits_a_player_to_few_spins(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.high_roller(&replica).await;
    *casino.line.lock() = Line::Down;
    for _ in 0..8 {
        assert_eq!(reason(spin(&ada, classic()).await), "LEDGER_UNAVAILABLE");
    }
    assert_eq!(reason(spin(&ada, classic()).await), "SPINS_PENDING");
    *casino.line.lock() = Line::Up;
    until_none_is_pending(&ada).await;
    assert_eq!(spin(&ada, classic()).await.unwrap().counter, 8);
    casino.reconcile(&ada).await;
}
