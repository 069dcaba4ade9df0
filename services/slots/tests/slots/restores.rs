//! A backup that is restored after its seeds were revealed.

use croupier_api::slots::v1::SpinRequest;
use croupier_reels::proof::verify;
use croupier_server::sql::Dialect;

use crate::casino::*;

on_both_databases!(
    a_restored_seed_is_never_spun_again,
    a_restart_keeps_seeds_until_the_operator_says_otherwise
);

const TABLES: [&str; 4] = ["slot_players", "slot_seeds", "slot_spins", "slot_epoch"];

fn for_each_table(script: &str) -> String {
    TABLES.map(|table| script.replace('@', table)).join(";")
}

async fn a_restored_seed_is_never_spun_again(casino: Casino) {
    let replica = casino.replica().await;
    let (ada, bob) = (
        casino.high_roller(&replica).await,
        casino.high_roller(&replica).await,
    );
    let hers = spin(&ada, classic()).await.unwrap().commitment;
    let his = seed(&bob).await.commitment;
    let back_up = for_each_table("CREATE TABLE saved_@ AS SELECT * FROM @");
    casino.sql(&back_up).await;
    rotate(&ada, &hers).await.unwrap();
    rotate(&bob, &his).await.unwrap();

    // PostgreSQL can be restored under a running replica, and SQLite cannot.
    let (empty, restart) = match casino.db.dialect() {
        Dialect::Postgres => ("TRUNCATE @", false),
        Dialect::Sqlite => ("DELETE FROM @", true),
    };
    let restore = for_each_table(&format!("{empty}; INSERT INTO @ SELECT * FROM saved_@"));
    casino.sql(&restore).await;
    let replica = match restart {
        true => casino.replica().await,
        false => replica,
    };
    let (ada, bob) = (casino.via(&replica, &ada), casino.via(&replica, &bob));

    let foreseen = SpinRequest {
        commitment: hers.clone(),
        ..classic()
    };
    assert_eq!(reason(spin(&ada, foreseen).await), "COMMITMENT_PASSED");
    let proof = verify(&export(&ada, &hers).await.unwrap()).unwrap();
    assert_eq!(proof[0].1.spins.len(), 1);
    let first = spin(&bob, classic()).await.unwrap();
    assert_ne!(first.commitment, his);
    let second = spin(&bob, classic()).await.unwrap();
    assert_eq!((second.commitment, second.counter), (first.commitment, 1));
}

async fn a_restart_keeps_seeds_until_the_operator_says_otherwise(casino: Casino) {
    let first = casino.replica().await;
    let ada = casino.guest(&first).await;
    let in_use = rotate(&ada, &[]).await.unwrap().seed.unwrap();
    drop(first);
    let second = casino.replica().await;
    let ada = casino.via(&second, &ada);
    assert_eq!(seed(&ada).await, in_use);

    casino.sql("UPDATE slot_epoch SET epoch = epoch + 1").await;
    assert_ne!(seed(&ada).await, in_use);
}
