//! `--guest-retention`.

use std::time::Duration;

use crate::casino::*;

on_both_databases!(only_idle_guests_are_pruned_and_the_books_still_balance);

async fn only_idle_guests_are_pruned_and_the_books_still_balance(mut casino: Casino) {
    let replica = casino.replica().await;
    let (idle, back, seated) = (
        replica.guest().await,
        replica.guest().await,
        replica.guest().await,
    );
    let registered = replica.register("Ada").await.unwrap();
    replica.fund(seated.buys_in("stake", 100)).await.unwrap();
    casino.sql("UPDATE players SET created_at = 0").await;
    casino.sql("UPDATE sessions SET refreshed_at = 0").await;
    let back = replica.refresh(&back).await.unwrap();
    let new = replica.guest().await;

    casino.settings.guest_retention = Some(Duration::from_hours(24));
    let pruner = casino.replica().await;
    eventually(async || pruner.chips(&idle).await.is_err(), true).await;
    assert!(pruner.refresh(&idle).await.is_err());
    for user in [back, seated, registered, new] {
        pruner.chips(&user).await.unwrap();
    }
    assert_eq!(
        casino.assert_balanced().await.wallets,
        i128::from(5 * GRANT - 100)
    );
}
