//! Figures for `tests/run bench failover`.

use std::time::Duration;

use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Watcher};
use futures::future::join_all;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::task::AbortOnDropHandle;

use croupier_rig::crowd::{open_tables, table_id};
use croupier_rig::{Deployment, Redis, Scratch};

const TABLES: usize = 50;

/// The longest that a spectator hears nothing of a table, over the next few seconds.
async fn longest_silence(watcher: &mut Watcher) -> Duration {
    let (mut heard_at, mut longest) = (Instant::now(), Duration::ZERO);
    let end = heard_at + Duration::from_secs(4);
    loop {
        let message = timeout_at(end, watcher.next())
            .await
            .ok()
            .map(Result::unwrap);
        let is_live = |message: &WatchTablesResponse| matches!(&message.kind, Some(Kind::Events(batch)) if !batch.events.is_empty());
        if message.as_ref().is_none_or(is_live) {
            longest = longest.max(heard_at.elapsed());
            heard_at = Instant::now();
        }
        if message.is_none() {
            return longest;
        }
    }
}

/// Bots move on a replica's timers alone, so their tables show how soon another replica takes over.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "a benchmark"]
async fn failover() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let deployment = Deployment::start(&scratch, redis.flags()).await;
    let settings =
        "bot_count = 5\nbot_delay = '100ms'\nrun_out_pause = '100ms'\nhand_pause = '100ms'";
    let mut replicas = open_tables(&scratch, &deployment, (3, TABLES), settings).await;
    let mut watchers = Vec::new();
    for table in 0..TABLES {
        let player = Client::guest(deployment.options(&replicas, table), "")
            .await
            .unwrap();
        watchers.push(sit_and_fold(player, table).await);
    }
    let mut worst = async || {
        let silences = join_all(
            watchers
                .iter_mut()
                .map(|(watcher, _)| longest_silence(watcher)),
        )
        .await;
        silences.into_iter().max().unwrap().as_millis()
    };
    worst().await;
    let (undisturbed, mut after_kills) = (worst().await, Vec::new());
    for round in 0..6 {
        let replica = &mut replicas[round % 3];
        let kill = async {
            sleep(Duration::from_secs(1)).await;
            replica.process.kill();
        };
        after_kills.push(tokio::join!(worst(), kill).0);
        replica.start_again().await;
        worst().await;
    }
    println!(
        "\n{}",
        json!({ "longest_silence_ms": after_kills, "undisturbed_ms": undisturbed })
    );
}

/// Seats someone who folds at once, as bots alone pause for a second between hands.
async fn sit_and_fold(player: Client, table: usize) -> (Watcher, impl Sized) {
    let table_id = table_id(table);
    let join = JoinTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    let seat = player.join_table(join).await.unwrap().seat;
    let (spectator, mut own) = (player.watch_table(&table_id), player.watch_table(&table_id));
    let folding = tokio::spawn(async move {
        while own.next().await.is_ok() {
            let hand = own.table(&table_id).and_then(|table| table.hand.as_ref());
            if let Some(turn) = hand
                .and_then(|hand| hand.turn.as_ref())
                .filter(|turn| turn.seat == seat)
            {
                let (table_id, turn_id, kind) =
                    (table_id.clone(), turn.turn_id, ActionKind::Fold.into());
                let _ = player
                    .act(ActRequest {
                        table_id,
                        turn_id,
                        kind,
                        ..Default::default()
                    })
                    .await;
            }
        }
    });
    (spectator, AbortOnDropHandle::new(folding))
}
