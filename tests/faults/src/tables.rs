//! Fifty tables on three replicas, through each kind of failure.

use croupier_api::accounts::v1::fund_stake_response::Outcome;
use croupier_api::accounts::v1::{FundStakeRequest, GetTableBooksRequest};
use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Bearer, Client, apply_event};
use futures::future::join_all;
use tonic::Streaming;
use tonic::transport::Endpoint;

use croupier_rig::crowd::{Crowd, open_tables, table_id};
use croupier_rig::{Cluster, Deployment, FeedReader, Redis, Replica, Scratch, Sentinel, until};

const TABLES: usize = 50;

async fn busy_casino<'a>(
    scratch: &'a Scratch,
    redis_flags: Vec<String>,
    (replicas, tables): (usize, usize),
) -> (Deployment<'a>, Vec<Replica>, Crowd) {
    let deployment = Deployment::start(scratch, redis_flags).await;
    let replicas = open_tables(scratch, &deployment, (replicas, tables), Crowd::SETTINGS).await;
    let crowd = Crowd::gather(&deployment, &replicas, tables).await;
    (deployment, replicas, crowd)
}

#[tokio::test(flavor = "multi_thread")]
async fn one_table_is_played_through_two_replicas() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let (deployment, _replicas, crowd) = busy_casino(&scratch, redis.flags(), (2, 1)).await;
    crowd.acts(20).await;
    crowd.disperse(&deployment, false).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_hand_is_lost_when_replicas_or_postgres_fail() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let mut deployment = Deployment::start_with_feed(&scratch, redis.flags()).await;
    let feed = FeedReader::start(&deployment);
    let mut tables = open_tables(&scratch, &deployment, (3, TABLES), Crowd::SETTINGS).await;
    let crowd = Crowd::gather(&deployment, &tables, TABLES).await;

    tables[0].process.kill();
    deployment.accounts[0].process.kill();
    crowd
        .plays_on("with a replica of each service killed")
        .await;
    tables[0].start_again().await;
    deployment.accounts[0].start_again().await;

    for replica in [&tables[1], &deployment.accounts[1]] {
        replica.process.signal("STOP");
    }
    crowd
        .plays_on("with a replica of each service paused")
        .await;
    for replica in [&tables[1], &deployment.accounts[1]] {
        replica.process.signal("CONT");
    }

    for replica in tables.iter_mut().chain(&mut deployment.accounts) {
        crowd.acts(TABLES).await;
        replica.restart().await;
    }
    crowd.plays_on("after a rolling restart").await;

    deployment.postgres.crash().await;
    crowd.acts(TABLES).await;
    deployment.postgres.start_again().await;
    for _ in 0..3 {
        until("a subscriber is cut off", async || {
            redis.run("CLIENT KILL TYPE pubsub") != "0"
        })
        .await;
        crowd.acts(TABLES).await;
    }
    crowd
        .plays_on("after PostgreSQL crashed and subscriptions were cut")
        .await;
    crowd.disperse(&deployment, false).await;
    feed.check_against_ledger(&deployment).await;
}

/// Where each table is now.
async fn cursors(viewer: &Client) -> Vec<WatchedTable> {
    let latest = async |table| {
        let request = GetTableRequest {
            table_id: table_id(table),
            ..Default::default()
        };
        let cursor = viewer.get_table(request).await.unwrap().cursor;
        WatchedTable {
            table_id: table_id(table),
            cursor,
            ..Default::default()
        }
    };
    join_all((0..TABLES).map(latest)).await
}

#[tokio::test(flavor = "multi_thread")]
async fn no_chip_is_lost_when_redis_loses_writes() {
    let scratch = Scratch::new();
    let mut redis = Sentinel::start(&scratch).await;
    let (deployment, tables, crowd) = busy_casino(&scratch, redis.flags(), (3, TABLES)).await;

    redis.master.process.kill();
    redis.master.start_again().await;
    crowd.plays_on("after Redis was killed").await;
    assert!(crowd.tally.lock().recoveries >= TABLES);

    until("the replica is back", async || {
        redis
            .master
            .run("INFO replication")
            .contains("state=online")
    })
    .await;
    let viewer = Client::guest(deployment.options(&tables, 0), "")
        .await
        .unwrap();
    redis.cut_replication();
    let kept = cursors(&viewer).await;
    crowd.acts(4 * TABLES).await;
    let latest = cursors(&viewer).await;
    let mut ledger = deployment.ledger();
    let books = ledger
        .get_table_books(GetTableBooksRequest {
            table_id: table_id(0),
        })
        .await;
    let epoch = books
        .unwrap()
        .into_inner()
        .books
        .unwrap()
        .chain
        .unwrap()
        .epoch;
    redis.fail_over().await;
    crowd
        .plays_on("after a failover to a lagging replica")
        .await;

    // The tables have since used the same numbers for other commits.
    let lost: Vec<_> = latest
        .into_iter()
        .filter(|table| !kept.contains(table))
        .collect();
    assert!(!lost.is_empty());
    for table in lost {
        let request = WatchTablesRequest {
            tables: vec![table],
            ..Default::default()
        };
        let first = viewer.watch(request).next().await.unwrap();
        assert!(
            matches!(first.kind, Some(Kind::Snapshot(_))),
            "a lost cursor was resumed"
        );
    }
    let late_buy_in = FundStakeRequest {
        transfer_id: "late".into(),
        table_id: table_id(0),
        epoch,
        stake_id: format!("{}/1", table_id(0)),
        player_id: viewer.player().player_id.clone(),
        amount: 100,
        ..Default::default()
    };
    let outcome = ledger
        .fund_stake(late_buy_in)
        .await
        .unwrap()
        .into_inner()
        .outcome;
    assert!(
        matches!(outcome, Some(Outcome::Fenced(_))),
        "a write from before the failover was taken"
    );

    assert_eq!(
        crowd.tally.lock().missing,
        0,
        "an outage was taken for a missing table"
    );
    redis.master.run("FLUSHALL");
    crowd.plays_on("after a flush").await;
    crowd.disperse(&deployment, true).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_hand_is_lost_while_cluster_slots_move() {
    let scratch = Scratch::new();
    let redis = Cluster::start(&scratch).await;
    let (deployment, _tables, crowd) =
        busy_casino(&scratch, redis.nodes[0].flags(), (3, TABLES)).await;
    let moved: usize = (0..16).map(|tag| redis.move_slot(tag)).sum();
    assert!(moved >= 2 * TABLES, "only {moved} keys moved");
    crowd.plays_on("after every shard has moved").await;
    crowd.disperse(&deployment, false).await;
}

/// A stream with so small a window that the server is soon unable to send.
async fn narrow_stream(
    viewer: &Client,
    replica: &Replica,
    table: usize,
) -> Streaming<WatchTablesResponse> {
    let endpoint = Endpoint::from_shared(replica.url.clone()).unwrap();
    let channel = endpoint.initial_stream_window_size(256).connect_lazy();
    let mut client =
        TableServiceClient::with_interceptor(channel, Bearer(viewer.session().access_token));
    let tables = vec![WatchedTable {
        table_id: table_id(table),
        ..Default::default()
    }];
    client
        .watch_tables(WatchTablesRequest {
            tables,
            ..Default::default()
        })
        .await
        .unwrap()
        .into_inner()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reader_that_stops_delays_nobody_and_catches_up() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let (deployment, tables, crowd) = busy_casino(&scratch, redis.flags(), (3, TABLES)).await;
    let viewer = Client::guest(deployment.options(&tables, 0), "")
        .await
        .unwrap();
    let mut stalled = Vec::new();
    for table in 0..12 {
        stalled.push(narrow_stream(&viewer, &tables[table % 3], table).await);
    }
    crowd.acts(15 * TABLES).await;
    crowd.plays_on("while readers are stalled").await;

    crowd.disperse(&deployment, false).await;

    for (table, mut stream) in stalled.into_iter().enumerate() {
        let request = GetTableRequest {
            table_id: table_id(table),
            ..Default::default()
        };
        let latest = async || {
            viewer
                .get_table(request.clone())
                .await
                .unwrap()
                .table
                .unwrap()
        };
        until("the table is at rest", async || {
            latest().await.hand.is_none()
        })
        .await;
        let (latest, mut mirror) = (latest().await, Table::default());
        let mut patience = 0..8;
        while mirror != latest {
            match stream.message().await.unwrap().unwrap().kind {
                Some(Kind::Snapshot(table)) => mirror = table,
                Some(Kind::Events(batch)) => batch
                    .events
                    .iter()
                    .for_each(|event| apply_event(&mut mirror, "", event)),
                _ => assert!(
                    patience.next().is_some(),
                    "events gave {mirror:?}, not {latest:?}"
                ),
            }
        }
    }
}
