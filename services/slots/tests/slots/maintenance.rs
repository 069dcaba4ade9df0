//! Spins while the operator has stopped play.

use croupier_api::accounts::v1::MaintenanceNotice;
use croupier_hosting::Controls;
use croupier_server::sql::Dialect;

use crate::casino::*;

on_both_databases!(maintenance_refuses_new_spins_and_answers_repeats);

async fn maintenance_refuses_new_spins_and_answers_repeats(casino: Casino) {
    let running = casino.replica().await;
    let ada = casino.high_roller(&running).await;
    let settled = spin(&ada, numbered("settled")).await.unwrap();
    *casino.line.lock() = Line::Deaf;
    assert_eq!(
        reason(spin(&ada, numbered("pending")).await),
        "LEDGER_UNAVAILABLE"
    );
    *casino.line.lock() = Line::Up;

    let controls = Controls::new(casino.accounts());
    let notice = MaintenanceNotice {
        message: "Back at noon".into(),
        end_time: None,
    };
    controls.relay_maintenance(Some(notice)).await.unwrap();
    let started_since = casino.replica().await;
    let refusal = spin(&casino.via(&started_since, &ada), classic()).await;
    assert!(
        refusal
            .as_ref()
            .unwrap_err()
            .message()
            .ends_with("Back at noon")
    );
    assert_eq!(reason(refusal), "MAINTENANCE");
    until("spins are refused", async || {
        spin(&ada, classic()).await.is_err()
    })
    .await;

    let spins = history(&ada).await.len();
    assert_eq!(reason(spin(&ada, numbered("refused")).await), "MAINTENANCE");
    assert_eq!(spin(&ada, numbered("settled")).await.unwrap(), settled);
    assert!(
        spin(&ada, numbered("pending"))
            .await
            .unwrap()
            .result
            .is_some()
    );
    assert_eq!(casino.reconcile(&ada).await.len(), spins);

    controls.relay_maintenance(None).await.unwrap();
    until("the refused spin is taken", async || {
        spin(&ada, numbered("refused")).await.is_ok()
    })
    .await;
}

#[tokio::test]
async fn disabled_slots_take_no_spin_even_on_a_replica_that_started_unaware() {
    let casino = Casino::without(Dialect::Sqlite, vec!["slots".into()]).await;
    *casino.line.lock() = Line::Down;
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    assert_eq!(reason(spin(&ada, classic()).await), "LEDGER_UNAVAILABLE");
    *casino.line.lock() = Line::Up;
    assert_eq!(reason(spin(&ada, classic()).await), "FEATURE_DISABLED");
    assert_eq!(history(&ada).await, []);
}
