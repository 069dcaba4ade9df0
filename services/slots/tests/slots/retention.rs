//! `--spin-retention`.

use std::time::Duration;

use croupier_reels::proof::verify;

use crate::casino::*;

on_both_databases!(old_spins_are_pruned_and_the_rest_still_verify);

async fn old_spins_are_pruned_and_the_rest_still_verify(mut casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.high_roller(&replica).await;
    let commitment = seed(&ada).await.commitment;
    for _ in 0..11 {
        spin(&ada, classic()).await.unwrap();
    }
    rotate(&ada, &commitment).await.unwrap();
    // Replicas' clocks differ, so times need not be in the order of the numbers.
    sqlx::query("UPDATE slot_spins SET created_at = 0 WHERE number IN (0, 1, 4)")
        .execute(casino.db.pool())
        .await
        .unwrap();
    let balance = ada.balance().await.unwrap();

    casino.spin_retention = Some(Duration::from_hours(24));
    let _pruner = casino.replica().await;
    until("five spins are pruned", async || {
        history(&ada).await.len() == 6
    })
    .await;
    let (_, proven) = verify(&export(&ada, &commitment).await.unwrap())
        .unwrap()
        .remove(0);
    let counters = proven.spins.iter().map(|spin| spin.counter);
    assert_eq!(Vec::from_iter(counters), [5, 6, 7, 8, 9, 10]);
    assert_eq!(ada.balance().await.unwrap(), balance);
    assert!(
        croupier_accounts::audit(&casino.db)
            .await
            .unwrap()
            .balanced()
    );
}
