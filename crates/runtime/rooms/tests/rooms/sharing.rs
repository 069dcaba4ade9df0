//! What replicas with connections of their own tell each other through Redis.

use std::sync::Arc;
use std::time::Duration;

use croupier_rooms::store::Topic;
use croupier_rooms::{RoomId, Seen, Store};
use futures::{Stream, StreamExt};
use tokio::time::timeout;

use crate::contract::{commit, redis_pair};
use crate::counter::{Command, Counter, replica};

const PATIENCE: Duration = Duration::from_secs(60);

async fn subscribed(store: &Arc<dyn Store>, topic: &Topic, count: u32) {
    let counting = async { while store.subscribers(topic).await.unwrap() != count {} };
    timeout(PATIENCE, counting).await.unwrap();
}

async fn reach(seen: &mut (impl Stream<Item = Seen<Counter>> + Unpin), sequence: u64) {
    let is_it = |seen| matches!(seen, Seen::Update(it) if it.version().sequence == sequence);
    let waiting = async { while !is_it(seen.next().await.unwrap()) {} };
    timeout(PATIENCE, waiting).await.unwrap();
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_commit_is_published_only_for_those_who_have_not_been_told() {
    let ([own, other], id) = (redis_pair().await, RoomId::from_bits(1));
    let topic = Topic::Room(id.clone());
    let mut heard_here = own.subscribe(&topic).await.unwrap();
    for (sequence, is_told_here) in [(1, true), (2, false)] {
        let commit = commit(sequence);
        assert!(
            own.commit_and_share(&id, &commit, is_told_here)
                .await
                .unwrap()
        );
    }
    assert!(
        heard_here
            .next()
            .await
            .unwrap()
            .starts_with(&commit(2).record)
    );

    let mut heard_there = other.subscribe(&topic).await.unwrap();
    assert!(own.commit_and_share(&id, &commit(3), true).await.unwrap());
    assert!(
        heard_there
            .next()
            .await
            .unwrap()
            .starts_with(&commit(3).record)
    );
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn replicas_that_take_turns_learn_the_state_from_what_they_hear() {
    let (stores, id) = (redis_pair().await, RoomId::from_bits(1));
    let replicas = stores.each_ref().map(replica);
    assert!(replicas[0].create(&id, Counter::default()).await.unwrap());
    let mut viewers = Vec::new();
    for rooms in &replicas {
        viewers.push(rooms.watch(&id, None).await.unwrap().boxed());
    }
    subscribed(&stores[0], &Topic::Room(id.clone()), 2).await;

    // Past a whole state and through the patches on either side. The host counts each attempt.
    let attempts = || -> u32 { replicas.iter().map(|it| it.host().attempts()).sum() };
    let mut settled = 0;
    for count in 1..=40 {
        let added = replicas[count % 2]
            .apply(&id, None, Command::Add)
            .await
            .unwrap();
        assert_eq!(added.reply as usize, count);
        for viewer in &mut viewers {
            reach(viewer, added.version.sequence).await;
        }
        if count == 4 {
            settled = attempts();
        }
    }
    assert_eq!(attempts() - settled, 36);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn running_replicas_count_each_other() {
    let stores = redis_pair().await;
    let running = stores.each_ref().map(|it| tokio::spawn(replica(it).run()));
    subscribed(&stores[0], &Topic::Sweepers, 2).await;
    running[1].abort();
    subscribed(&stores[0], &Topic::Sweepers, 1).await;
}
