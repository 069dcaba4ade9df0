//! A backlog that Redis frees, a connection that goes silent, and rights that are taken away.

use croupier_rooms::store::{RedisArgs, RedisStore, Topic};
use croupier_rooms::{RoomId, Store};
use futures::future::join_all;
use futures::{FutureExt, StreamExt};

use crate::redis_proxy::Proxy;
use crate::redis_settings::commit;
use croupier_rig::{Redis, Scratch, until};

async fn connect(url: &str) -> RedisStore {
    let args = RedisArgs::new(url, "test");
    RedisStore::connect(&args, "rooms").await.unwrap()
}

/// Does what otherwise happens an hour after a promotion.
async fn free_backlog(redis: &Redis) {
    assert_ne!(redis.info("master_replid2"), "0".repeat(40));
    redis.run("CONFIG SET repl-backlog-ttl 1");
    let is_zeroed = async || redis.info("master_replid2") == "0".repeat(40);
    until("master_replid2 is zeroed", is_zeroed).await;
    redis.run("CONFIG SET repl-backlog-ttl 3600");
}

async fn is_interrupted(store: &RedisStore, id: &RoomId) -> bool {
    store.load(id).await.unwrap().unwrap().interrupted
}

#[tokio::test]
async fn a_zeroed_replid2_voids_nothing_and_hides_no_rollback() {
    let scratch = Scratch::new();
    let first = Redis::start(&scratch, "", None).await;
    let promoted = first.add_replica(&scratch).await;
    promoted.run("REPLICAOF NO ONE");
    let running = connect(&promoted.url()).await;
    let ids = [1, 2, 3].map(RoomId::from_bits);
    for id in &ids {
        assert!(running.commit(id, &commit(1)).await.unwrap());
    }
    free_backlog(&promoted).await;
    let started_since = connect(&promoted.url()).await;
    for (id, stores) in ids
        .iter()
        .zip([[&started_since, &running], [&running, &started_since]])
    {
        for (sequence, store) in (2..).zip(stores) {
            assert!(!is_interrupted(store, id).await);
            // One try may cross the moment at which the store sees the change.
            let taken = store.commit(id, &commit(sequence)).await.unwrap()
                || (!is_interrupted(store, id).await
                    && store.commit(id, &commit(sequence)).await.unwrap());
            assert!(taken);
        }
    }

    // The same run of the server is now rolled back, and promoted again, with no replica looking.
    let lagging = promoted.add_replica(&scratch).await;
    let has_room = async || lagging.info("master_link_status") == "up";
    until("the replica has the rooms", has_room).await;
    lagging.run("REPLICAOF NO ONE");
    promoted.run("SET lost write");
    drop((running, started_since));
    promoted.run(&format!("REPLICAOF 127.0.0.1 {}", lagging.port));
    let is_synced = async || promoted.info("master_link_status") == "up";
    until("the master has become a replica", is_synced).await;
    promoted.run("REPLICAOF NO ONE");
    assert_eq!(promoted.run("EXISTS lost"), "0");
    free_backlog(&promoted).await;
    assert!(is_interrupted(&connect(&promoted.url()).await, &ids[2]).await);
}

#[tokio::test]
async fn a_silent_subscription_is_ended_and_its_connection_closed() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let proxy = Proxy::start(&redis, None).await;
    let store = connect(&proxy.url).await;
    let topic = |number| Topic::Room(RoomId::from_bits(number));

    let mut silent = store.subscribe(&topic(0)).await.unwrap();
    proxy.silence_subscribers();
    let has_ended = async || silent.next().now_or_never() == Some(None);
    until("the subscription has ended", has_ended).await;
    until("its socket is closed", async || proxy.silent_closed() == 1).await;

    let is_back = async || store.head(&RoomId::from_bits(0)).await.is_ok();
    until("Redis is reached again", is_back).await;
    let mut renewed = store.subscribe(&topic(0)).await.unwrap();
    store.publish(&topic(0), "news".into()).await.unwrap();
    assert_eq!(renewed.next().await.unwrap(), "news");

    // One after another, their deadlines would add up to more than half an hour.
    proxy.silence_subscribers();
    let topics: Vec<_> = (1..1_000).map(topic).collect();
    let queue = join_all(topics.iter().map(|topic| store.subscribe(topic)));
    tokio::select! {
        answers = queue => assert!(answers[0].is_err()),
        () = until("every subscriber has an answer", async || false) => {}
    }
}

#[tokio::test]
async fn a_commit_that_may_not_be_published_is_not_reported_as_failed() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let (store, id) = (connect(&redis.url()).await, RoomId::from_bits(1));
    redis.run("ACL SETUSER default resetchannels");
    assert!(store.commit(&id, &commit(1)).await.unwrap());
    assert!(store.remove(&id, Some(commit(1).version)).await.unwrap());
}
