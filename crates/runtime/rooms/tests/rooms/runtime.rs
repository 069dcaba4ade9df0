//! Several replicas over one store.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use croupier_game::PlayerId;
use croupier_rooms::store::{LOG_LENGTH, MemoryStore};
use croupier_rooms::{
    ApplyError, Environment, Error, Request, RoomId, Rooms, Seen, Store, Version,
};
use futures::future::join_all;
use futures::stream::{BoxStream, StreamExt};

use crate::counter::{Command, Counter, CounterHost, replica};

crate::contract::on_every_store!(
    racing_replicas_lose_no_command,
    a_stale_cache_refuses_nothing,
    a_retry_gets_the_first_answer_from_any_replica,
    a_stream_resumes_with_no_gap_and_no_repeat,
    an_unknown_cursor_gets_a_snapshot,
    a_reader_that_stalls_is_resynchronised,
    a_whisper_reaches_one_player,
    another_replica_fires_a_dead_ones_timer,
    failed_work_is_retried,
    a_finished_room_is_removed,
    a_later_format_is_refused_and_an_earlier_one_read,
);

const ALICE: PlayerId = PlayerId::person(1);
const BOB: PlayerId = PlayerId::person(2);

type Replica = Arc<Rooms<CounterHost>>;

async fn two_replicas(store: &Arc<dyn Store>) -> (Replica, Replica, RoomId) {
    let (a, b, id) = (replica(store), replica(store), RoomId::from_bits(1));
    assert!(a.create(&id, Counter::default()).await.unwrap());
    assert!(!b.create(&id, Counter::default()).await.unwrap());
    (a, b, id)
}

async fn add(rooms: &Replica, id: &RoomId) -> Version {
    rooms.apply(id, None, Command::Add).await.unwrap().version
}

/// What `viewer` sees, in words.
async fn watch(
    rooms: &Replica,
    id: &RoomId,
    viewer: PlayerId,
    cursor: Option<Version>,
) -> BoxStream<'static, String> {
    let words = move |seen: Seen<Counter>| match seen {
        Seen::Snapshot(room) => Some(format!("snapshot {}", room.game.count)),
        Seen::CaughtUp(_) => Some("live".to_owned()),
        Seen::Gone => Some("gone".to_owned()),
        Seen::Update(update) => update
            .message(Some(viewer), |viewer| {
                update.events(viewer).flatten().copied().collect()
            })
            .map(|bytes| String::from_utf8(bytes.into()).unwrap()),
    };
    let seen = rooms.watch(id, cursor).await.unwrap();
    seen.filter_map(move |seen| std::future::ready(words(seen)))
        .boxed()
}

async fn expect(stream: &mut BoxStream<'static, String>, words: &[&str]) {
    let next = stream.take(words.len()).collect::<Vec<_>>();
    assert_eq!(
        tokio::time::timeout(Duration::from_secs(60), next)
            .await
            .unwrap(),
        words
    );
}

async fn racing_replicas_lose_no_command(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    let mut seen = watch(&b, &id, ALICE, None).await;
    join_all((0..15).flat_map(|_| [add(&a, &id), add(&b, &id)])).await;
    expect(&mut seen, &["snapshot 0", "live"]).await;
    for count in 1..=30 {
        expect(&mut seen, &[&count.to_string()]).await;
    }
}

async fn a_stale_cache_refuses_nothing(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    add(&a, &id).await;
    add(&b, &id).await;
    assert_eq!(
        a.apply(&id, None, Command::AddIfAt(2)).await.unwrap().reply,
        3
    );
    assert!(matches!(
        b.apply(&id, None, Command::AddIfAt(2)).await,
        Err(ApplyError::Refused(3))
    ));
}

async fn a_retry_gets_the_first_answer_from_any_replica(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    let request = |caller, contents| Some(Request::new(caller, "id", contents));
    let first = a
        .apply(&id, request(ALICE, b"add"), Command::Add)
        .await
        .unwrap();
    assert_eq!(
        a.apply(&id, request(BOB, b"add"), Command::Add)
            .await
            .unwrap()
            .reply,
        2
    );

    let retry = b
        .apply(&id, request(ALICE, b"add"), Command::Add)
        .await
        .unwrap();
    assert_eq!((retry.reply, retry.version), (1, first.version));
    let reused = b.apply(&id, request(ALICE, b"end"), Command::End).await;
    assert!(matches!(
        reused,
        Err(ApplyError::Failed(Error::RequestIdReused))
    ));
    assert_eq!(a.read(&id).await.unwrap().game.count, 2);
}

async fn a_stream_resumes_with_no_gap_and_no_repeat(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    let cursor = add(&a, &id).await;
    add(&a, &id).await;
    let mut seen = watch(&b, &id, ALICE, Some(cursor)).await;
    add(&a, &id).await;
    expect(&mut seen, &["2", "live", "3"]).await;
}

async fn an_unknown_cursor_gets_a_snapshot(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    let real = add(&a, &id).await;
    for cursor in [
        (real.sequence, !real.tag),
        (real.sequence + 5, real.tag),
        (0, 0),
    ] {
        expect(
            &mut watch(&b, &id, ALICE, Some(cursor.into())).await,
            &["snapshot 1", "live"],
        )
        .await;
    }
}

async fn a_reader_that_stalls_is_resynchronised(store: Arc<dyn Store>) {
    let (a, _, id) = two_replicas(&store).await;
    let (mut stalled, mut keen) = (
        watch(&a, &id, ALICE, None).await,
        watch(&a, &id, BOB, None).await,
    );
    expect(&mut keen, &["snapshot 0", "live"]).await;
    for count in 1..=LOG_LENGTH * 2 {
        add(&a, &id).await;
        expect(&mut keen, &[&count.to_string()]).await;
    }
    expect(&mut stalled, &["snapshot 0", "live", "snapshot 512"]).await;
}

async fn a_whisper_reaches_one_player(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    let (mut alice, mut bob) = (
        watch(&b, &id, ALICE, None).await,
        watch(&b, &id, BOB, None).await,
    );
    a.apply(&id, None, Command::Whisper(ALICE)).await.unwrap();
    add(&a, &id).await;
    expect(&mut alice, &["snapshot 0", "live", "secret", "1"]).await;
    expect(&mut bob, &["snapshot 0", "live", "1"]).await;
}

async fn another_replica_fires_a_dead_ones_timer(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    let mut seen = watch(&b, &id, ALICE, None).await;
    a.apply(&id, None, Command::SetAlarm(Duration::from_millis(20)))
        .await
        .unwrap();
    drop(a);
    tokio::spawn(b.run());
    expect(&mut seen, &["snapshot 0", "live", "ring"]).await;
}

async fn failed_work_is_retried(store: Arc<dyn Store>) {
    let (a, _, id) = two_replicas(&store).await;
    a.host().failures_left.store(2, Ordering::SeqCst);
    let mut seen = watch(&a, &id, ALICE, None).await;
    tokio::spawn(Arc::clone(&a).run());
    a.apply(&id, None, Command::Ship(true)).await.unwrap();
    expect(&mut seen, &["snapshot 0", "live", "shipping", "shipped"]).await;
    assert_eq!(a.host().failures_left.load(Ordering::SeqCst), 0);
}

async fn a_finished_room_is_removed(store: Arc<dyn Store>) {
    let (a, b, id) = two_replicas(&store).await;
    let mut seen = watch(&b, &id, ALICE, None).await;
    tokio::spawn(Arc::clone(&a).run());
    a.apply(&id, None, Command::End).await.unwrap();
    expect(&mut seen, &["snapshot 0", "live", "gone"]).await;
    assert!(matches!(
        a.apply(&id, None, Command::Add).await,
        Err(ApplyError::Failed(Error::NotFound))
    ));
}

async fn a_later_format_is_refused_and_an_earlier_one_read(store: Arc<dyn Store>) {
    let (old, _, id) = two_replicas(&store).await;
    let new = Rooms::new(CounterHost::<2>::default(), store, Environment::system());
    new.apply(&id, None, Command::Add).await.unwrap();
    assert!(matches!(
        old.read(&id).await,
        Err(Error::NewerFormat {
            found: 2,
            supported: 1
        })
    ));
}

#[tokio::test]
async fn work_that_was_done_for_a_lost_commit_is_done_again() {
    for (loses_writes, works) in [(false, 1), (true, 2)] {
        let memory = Arc::new(MemoryStore::default());
        let (a, _, id) = two_replicas(&(Arc::clone(&memory) as Arc<dyn Store>)).await;
        a.apply(&id, None, Command::Ship(true)).await.unwrap();
        let checkpoint = memory.checkpoint();
        a.apply(&id, None, Command::Add).await.unwrap();

        let gate = a.host().gate.lock().await;
        let meanwhile = async {
            while a.host().works.load(Ordering::SeqCst) == 0 {
                tokio::task::yield_now().await;
            }
            if loses_writes {
                memory.roll_back(checkpoint);
            }
            a.apply(&id, None, Command::Add).await.unwrap();
            drop(gate);
        };
        tokio::join!(a.flush(&id), meanwhile).0.unwrap();
        assert_eq!(a.host().works.load(Ordering::SeqCst), works);
        assert!(!a.read(&id).await.unwrap().game.unshipped);
    }
}
