//! The procedures in docs/operators/operations.md.

use std::process::Command;

use croupier_client::Client;

use super::house_games::sit_at_both;
use super::pods::{Pods, Ports};
use super::{Production, fold, join, open_table, own_turn, play};
use croupier_rig::{Postgres, Redis, Scratch, output, until};

#[tokio::test]
async fn a_backup_taken_during_play_restores_into_empty_servers() {
    let production = Production::new().await;
    let pods = Pods::start(
        &production.scratch,
        &production.manifests,
        Ports::default(),
        &[],
    )
    .await;
    let (client, table_id) = play(&pods).await;
    sit_at_both(&pods, &client).await;
    own_turn(&client, &table_id).await;
    let before = client.balance().await.unwrap();
    assert!(before.at_tables > 0);
    let dump = production.scratch.write("croupier.dump", "");
    let url = production.postgres.url();
    output(Command::new("pg_dump").args(["--format", "custom", "--file", &dump, &url])).unwrap();
    let at_dump = client.balance().await.unwrap();
    drop(pods);

    let scratch = Scratch::new();
    let (postgres, redis) = (
        Postgres::start(&scratch).await,
        Redis::start(&scratch, "", None).await,
    );
    let flags = [
        "--no-owner",
        "--single-transaction",
        "--dbname",
        &postgres.url(),
        &dump,
    ];
    output(Command::new("pg_restore").args(flags)).unwrap();
    let urls = [
        ("CROUPIER_DATABASE_URL", postgres.url()),
        ("CROUPIER_REDIS_URL", redis.url()),
    ];
    let pods = Pods::start(&scratch, &production.manifests, Ports::default(), &urls).await;
    until("the audit passes", async || pods.command("audit").is_ok()).await;

    let client = Client::with_session(pods.options(), client.player().clone(), client.session());
    let after = client.balance().await.unwrap();
    // A hand in which the bot folded first may have reached the ledger around the dump.
    let totals = [before, at_dump].map(|balance| balance.wallet + balance.at_tables);
    assert!((totals[0]..=totals[1]).contains(&after.wallet) && after.at_tables == 0);
    assert!(
        !client
            .list_hands(Default::default())
            .await
            .unwrap()
            .hands
            .is_empty()
    );
    let table_id = open_table(&client).await;
    client.join_table(join(&table_id)).await.unwrap();
    fold(&client, &table_id).await;
    pods.command("audit").unwrap();
}

#[tokio::test]
async fn a_leaked_accounts_secret_can_be_replaced() {
    let production = Production::new().await;
    let (manifests, again) = (&production.manifests, Scratch::new());
    let pods = Pods::start(&production.scratch, manifests, Ports::default(), &[]).await;
    let (old, _) = play(&pods).await;
    drop(pods);

    let url = production.postgres.url();
    output(Command::new("psql").args(["--command", "DELETE FROM signing_keys", &url])).unwrap();
    let secret = [("CROUPIER_ACCOUNTS_SECRET", "new".repeat(11))];
    let pods = Pods::start(&again, manifests, Ports::default(), &secret).await;
    let old = Client::with_session(pods.options(), old.player().clone(), old.session());
    assert_eq!(
        old.balance().await.unwrap_err().code(),
        tonic::Code::Unauthenticated
    );
    play(&pods).await;
    pods.command("audit").unwrap();
}
