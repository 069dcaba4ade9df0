//! Spins that are interrupted between their steps.

use croupier_api::slots::v1::{SpinRequest, SpinState};
use croupier_client::Client;
use croupier_reels::Machine;

use crate::casino::*;

on_both_databases!(
    a_retry_after_a_lost_reply_pays_once,
    an_outcome_stays_hidden_until_it_is_paid_for,
    another_replica_finishes_what_was_left,
    an_outage_commits_a_player_to_few_spins,
    a_pending_spin_settles_though_its_odds_now_work_out_otherwise,
    spins_that_cannot_be_settled_hold_up_no_other,
    one_players_many_spins_hold_up_nobody_else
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

fn coin(heads: u32) -> String {
    format!(
        "name = 'Coin'
         price = 10
         symbols = [{{ id = 'heads' }}, {{ id = 'tails' }}]
         reels = [{{ stop_after_ms = 0, weights = {{ heads = {heads}, tails = 100000 }} }}]
         lines = [{{ id = 'heads', symbols = ['heads'], count = 1, pays = 20 }}]"
    )
}

async fn a_pending_spin_settles_though_its_odds_now_work_out_otherwise(casino: Casino) {
    casino.write("coin.toml", &coin(99_000));
    let doomed = casino.replica().await;
    let ada = casino.guest(&doomed).await;
    *casino.line.lock() = Line::Deaf;
    let request = SpinRequest {
        machine_id: "coin".into(),
        ..classic()
    };
    assert_eq!(reason(spin(&ada, request).await), "LEDGER_UNAVAILABLE");
    drop(doomed);

    // A weight that is off by one stands for a release that rounds another way.
    std::fs::remove_file(casino.machines.path().join("coin.toml")).unwrap();
    let nearly = Machine::parse(coin(99_001)).unwrap().definition();
    let change = format!("UPDATE slot_machines SET definition = '{nearly}' WHERE id = 'coin'");
    casino.sql(&change).await;
    let heir = casino.replica().await;
    *casino.line.lock() = Line::Up;
    let ada = casino.via(&heir, &ada);
    until_none_is_pending(&ada).await;
    assert_eq!(casino.reconcile(&ada).await[0].state(), SpinState::Settled);
}

async fn spins_that_cannot_be_settled_hold_up_no_other(casino: Casino) {
    let replica = casino.replica().await;
    let (ada, bob) = (casino.guest(&replica).await, casino.guest(&replica).await);
    *casino.line.lock() = Line::Deaf;
    assert_eq!(reason(spin(&ada, numbered(1)).await), "LEDGER_UNAVAILABLE");
    // The ledger knows Ada's spin by other figures. Before it come more than a batch of spins that
    // cannot be read, or whose machine is unknown.
    let damage = "UPDATE slot_spins SET expected_bits = 0;
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
         INSERT INTO slot_spins (player_id, number, id, machine_id, version, commitment, counter,
                                 player_seed, symbols, scripted, created_at)
         SELECT 1, i, 'damaged', 'lost', '', '', i, '', CASE WHEN i < 290 THEN 'xx' ELSE '' END, 0, 0 FROM n";
    casino.sql(damage).await;
    assert_eq!(reason(spin(&bob, classic()).await), "LEDGER_UNAVAILABLE");

    *casino.line.lock() = Line::Up;
    until_none_is_pending(&bob).await;
    assert_eq!(casino.reconcile(&bob).await.len(), 1);
    let (stuck, other) = tokio::join!(spin(&ada, numbered(1)), spin(&ada, numbered(2)));
    assert_eq!(reason(stuck), "SPINS_PENDING");
    assert_eq!(other.unwrap().state(), SpinState::Settled);
}

async fn one_players_many_spins_hold_up_nobody_else(casino: Casino) {
    let replica = casino.replica().await;
    let (ada, bob) = (
        casino.high_roller(&replica).await,
        casino.guest(&replica).await,
    );
    *casino.line.lock() = Line::SlowFor(ada.player().player_id.parse().unwrap());
    let mut flood = tokio::task::JoinSet::new();
    for sent in 1..=8 {
        let player = ada.clone();
        flood.spawn(async move { spin(&player, classic()).await });
        let is_taken_up = async || history(&ada).await.len() >= sent.min(2);
        until("her first two spins are recorded", is_taken_up).await;
    }
    spin(&bob, classic()).await.unwrap();
    assert!(flood.try_join_next().is_none());

    *casino.line.lock() = Line::Up;
    assert!(flood.join_all().await.iter().all(Result::is_ok));
    assert_eq!(casino.reconcile(&ada).await.len(), 8);
}
