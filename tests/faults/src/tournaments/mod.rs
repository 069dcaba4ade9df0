//! Two tournaments on three replicas and a Redis Cluster, through each kind of failure in turn.

mod field;
mod mid_move;

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use croupier_api::tables::v1::Pacing;
use croupier_api::tournaments::v1::clock::Time;
use croupier_api::tournaments::v1::*;
use croupier_rig::{Cluster, Deployment, Replica, Scratch, until};

use self::field::Field;

/// Redis loses writes this often.
const LOSSES: usize = 2;

fn house_rules() -> Settings {
    let millis = |count| Duration::from_millis(count).try_into().ok();
    Settings {
        buy_in: 101,
        fee: 7,
        seat_count: 4,
        fill_with_bots: true,
        pacing: Some(Pacing {
            bot_delay: millis(20),
            run_out_pause: millis(0),
            hand_pause: millis(250),
            ..Pacing::default()
        }),
        ..Settings::default()
    }
}

/// Its stacks are deep and its blinds do not rise, so it lasts until its people choose to gamble. It
/// has no bot, as one would wait for aces.
fn lasting() -> Settings {
    Settings {
        max_entries: 23,
        starting_stack: 100_000,
        levels: vec![Level {
            big_blind: 100,
            duration: Duration::from_hours(1).try_into().ok(),
            ..Level::default()
        }],
        ..house_rules()
    }
}

/// It is mostly of bots, and takes the failures wherever its rising blinds have got to.
fn quick() -> Settings {
    Settings {
        max_entries: 14,
        guarantee: 2_001,
        level_duration: Duration::from_secs(2).try_into().ok(),
        ..house_rules()
    }
}

/// Plays a short tournament of people and bots to its end, and checks its results.
pub async fn play_one(deployment: &Deployment<'_>, replicas: &[Replica]) {
    let field = Field::gather(deployment, replicas, quick(), 6).await;
    field.finish(&deployment.postgres.url(), 0).await;
}

/// When the level ends, or else what is left of it; and the server's time.
async fn clock(field: &Field) -> (Progress, Time, SystemTime) {
    let found = field.inspect().await;
    let progress = found.report.unwrap().view.unwrap().progress.unwrap();
    let time = progress.clock.unwrap().time.unwrap();
    (
        progress,
        time,
        found.server_time.unwrap().try_into().unwrap(),
    )
}

async fn level_ends(field: &Field) -> SystemTime {
    let mut end = None;
    until("the clock runs", async || {
        if let (_, Time::EndTime(time), _) = clock(field).await {
            end = time.try_into().ok();
        }
        end.is_some()
    })
    .await;
    end.unwrap()
}

/// Waits for the pause, and gives a length of time for which the clock was then seen to stand still.
async fn clock_stops(field: &Field) -> Duration {
    const WATCHED: Duration = Duration::from_secs(2);
    until("an outage has paused it", async || {
        clock(field).await.0.pauses().eq([PauseReason::Outage])
    })
    .await;
    let (_, left, since) = clock(field).await;
    assert!(matches!(left, Time::TimeLeft(_)));
    until("time has passed", async || {
        let (_, still_left, now) = clock(field).await;
        assert_eq!(still_left, left);
        now >= since + WATCHED
    })
    .await;
    WATCHED
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tournament_finishes_and_pays_once_whatever_fails() {
    let scratch = Scratch::new();
    let mut redis = Cluster::start(&scratch).await;
    let mut deployment = Deployment::start(&scratch, redis.nodes[0].flags()).await;
    let mut replicas = deployment
        .add("tables", 3, deployment.storage_flags())
        .await;
    let database = deployment.postgres.url();
    let field = Field::gather(&deployment, &replicas, lasting(), 23).await;
    let beside = Field::gather(&deployment, &replicas, quick(), 3).await;
    field.plays_on("at the start").await;

    let trap = mid_move::Trap::set(&database, &field.id);
    field.gamble_at(field.tables().await.first());
    trap.catches_a_move().await;
    field.gamble_at(None);
    replicas.iter_mut().for_each(|it| it.process.kill());
    trap.lets_it_commit().await;
    for replica in &mut replicas {
        replica.start_again().await;
    }
    field.plays_on("after the replicas died in mid-move").await;

    deployment.postgres.crash().await;
    deployment.postgres.start_again().await;
    let before_any_loss = field.hands_dealt();
    field.plays_on("after PostgreSQL crashed").await;

    let rooms = |node: &usize| {
        redis.nodes[*node]
            .run(&format!("KEYS *{}-t*", field.id))
            .len()
    };
    let busiest = (0..3).max_by_key(rooms).unwrap();
    let lagging = redis.add_lagging_replica(&scratch, busiest).await;
    field.plays_on("with writes that will be lost").await;
    assert_eq!(field.restored_tables(), BTreeSet::new());
    let first_end = level_ends(&field).await;
    redis.nodes[busiest].process.kill();
    let stopped_for = clock_stops(&field).await;
    redis.promote(lagging, busiest).await;
    // The first node may be the one that died.
    deployment.redis_flags = redis.nodes[0].flags();
    field.plays_on("after one shard rolled back").await;
    assert!(level_ends(&field).await >= first_end + stopped_for);
    assert_ne!(field.restored_tables(), BTreeSet::new());

    redis
        .nodes
        .iter()
        .for_each(|node| drop(node.run("FLUSHALL")));
    field.plays_on("after Redis was wiped").await;
    assert!(field.restored_tables().is_superset(&field.tables().await));

    field.gamble_everywhere();
    let void = field.finish(&database, LOSSES).await;
    assert!(void.is_disjoint(&before_any_loss), "{void:?} are void");
    beside.gamble_everywhere();
    beside.finish(&database, LOSSES).await;
    let report = deployment.audit().unwrap();
    assert_eq!(report["at_tables"], 0, "{report}");
}
