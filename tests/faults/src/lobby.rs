//! The lobby over a real Redis: while a slot is left half moved, and under a crowd of streams.

use std::collections::BTreeSet;
use std::time::Instant;

use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Watcher};
use futures::future::join_all;

use croupier_rig::crowd::{open_tables, table_id};
use croupier_rig::{Cluster, Deployment, Redis, Scratch, until};

/// The ids in the lobby.
async fn listed(client: &Client) -> BTreeSet<String> {
    let request = ListTablesRequest {
        page_size: 100,
        ..Default::default()
    };
    let tables = client.list_tables(request).await.unwrap().tables;
    tables.into_iter().map(|table| table.table_id).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slot_left_migrating_holds_up_only_its_own_rooms() {
    const TABLES: usize = 50;
    const SHARD: u32 = 3;
    let scratch = Scratch::new();
    let redis = Cluster::start(&scratch).await;
    let stuck = redis.start_move(SHARD);
    let deployment = Deployment::start(&scratch, redis.nodes[0].flags()).await;
    let tables = open_tables(&scratch, &deployment, (1, TABLES), "").await;
    let arcade = deployment.add("arcade", 1, redis.nodes[0].flags()).await;
    let mut options = deployment.options(&tables, 0);
    options.patience /= 6;
    let player = Client::guest(options, "").await.unwrap();
    let reachable = listed(&player).await;
    let matches = player.arcade_at(&[&arcade[0].url]).unwrap();
    matches.list_matches(Default::default()).await.unwrap();

    stuck.finish();
    let all: BTreeSet<_> = (0..TABLES).map(table_id).collect();
    until("every table is open", async || listed(&player).await == all).await;
    let prefix = format!("croupier:tables:{{{SHARD}}}:room:");
    let keys = redis
        .nodes
        .iter()
        .map(|node| node.run(&format!("KEYS {prefix}*")));
    let keys = keys.collect::<Vec<_>>().join("\n").replace(&prefix, "");
    let in_shard: BTreeSet<_> = keys.split_whitespace().map(str::to_owned).collect();
    assert!(!in_shard.is_empty());
    assert_eq!(reachable, &all - &in_shard);

    let mut invitations = Vec::new();
    for _ in 0..6 {
        let request = CreateTableRequest {
            settings: Some(Settings {
                invite_only: true,
                ..Settings::default()
            }),
            ..Default::default()
        };
        invitations.push(player.create_table(request).await.unwrap());
    }
    let stuck = redis.start_move(SHARD);
    stuck.move_keys();
    let lacks_the_shard = async || listed(&player).await == reachable;
    until(
        "the lobby has only the tables that can be joined",
        lacks_the_shard,
    )
    .await;
    let moved = redis
        .nodes
        .iter()
        .map(|node| node.run(&format!("KEYS {prefix}*")));
    let moved: String = moved.collect();
    invitations.retain(|created| !moved.contains(&created.table.as_ref().unwrap().table_id));
    let join = JoinTableRequest {
        invite_code: invitations.remove(0).invite_code,
        ..Default::default()
    };
    player.join_table(join).await.unwrap();
}

async fn next_lobby(watcher: &mut Watcher) -> Lobby {
    loop {
        if let Some(Kind::Lobby(lobby)) = watcher.next().await.unwrap().kind {
            return lobby;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn streams_share_the_lobby_and_hear_of_rooms_whoever_wrote_them() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let deployment = Deployment::start(&scratch, redis.flags()).await;
    let tables = open_tables(&scratch, &deployment, (1, 20), "").await;
    let guests = join_all((0..8).map(|_| Client::guest(deployment.options(&tables, 0), ""))).await;
    // The slow log then holds every command.
    redis.run("CONFIG SET slowlog-log-slower-than 0 slowlog-max-len 100000");
    let start = Instant::now();

    // No table has this many free seats.
    let watch = |number: usize| {
        guests[number % 8]
            .as_ref()
            .unwrap()
            .watch(WatchTablesRequest {
                lobby: Some(TableFilter {
                    min_free_seats: 20 + number as i32,
                    ..Default::default()
                }),
                ..Default::default()
            })
    };
    let mut watchers: Vec<_> = (0..64).map(watch).collect();
    let mut all_show = async |count: usize| {
        let lobbies = join_all(watchers.iter_mut().map(next_lobby)).await;
        assert!(lobbies.iter().all(|lobby| lobby.tables.len() == count));
    };
    all_show(0).await;

    // This is all that a replica of any release does to the directory. The row has 99 free seats.
    let entry = r#"croupier:tables:{5}:directory 0 "L0000000010wide\x00\x0a\x04wide\x30\x63""#;
    redis.run(&format!("--quoted-input ZADD {entry}"));
    all_show(1).await;
    redis.run("FLUSHALL");
    all_show(0).await;

    let scans = redis.run("SLOWLOG GET -1").matches("BYLEX").count() / 16;
    let seconds = start.elapsed().as_secs() as usize;
    println!("{scans} scans of the directory in {seconds} s");
    // The first read, the one after the flush, and upkeep's every five seconds.
    assert!((2..=4 + seconds / 5).contains(&scans));
}
