//! A shard that waits holds up only its own rooms, and no wait is endless.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::store::{Commit, MemoryStore, StoreError, Stored, Topic};
use croupier_rooms::{
    Applied, ApplyError, Environment, Request, RoomId, Rooms, Seen, Store, Version,
};
use futures::future::join_all;
use futures::stream::{BoxStream, StreamExt};
use tokio::time::{Instant, sleep, timeout};

use crate::counter::{Command, Counter, CounterHost};

type Answer<T> = Result<T, StoreError>;

/// Room 0 in shard 0, which works, and room 1 in shard 1, where calls can be made to time out.
#[derive(Default)]
struct TwoShards {
    shards: [MemoryStore; 2],
    refuses_commits: AtomicBool,
    refuses_sweeps: AtomicBool,
}

impl TwoShards {
    fn home(&self, id: &RoomId) -> &MemoryStore {
        &self.shards[self.shard_of(id) as usize]
    }
}

async fn reach(shard: u32, refuses: &AtomicBool) -> Answer<()> {
    if shard == 1 && refuses.load(Ordering::SeqCst) {
        sleep(seconds(2)).await;
        return Err(StoreError("timed out".into()));
    }
    Ok(())
}

#[async_trait]
impl Store for TwoShards {
    fn shard_count(&self) -> u32 {
        2
    }
    fn shard_of(&self, id: &RoomId) -> u32 {
        (*id == RoomId::from_bits(1)).into()
    }
    async fn commit(&self, id: &RoomId, commit: &Commit) -> Answer<bool> {
        reach(self.shard_of(id), &self.refuses_commits).await?;
        self.home(id).commit(id, commit).await
    }
    async fn claim_due_in(
        &self,
        shard: u32,
        due: Timestamp,
        until: Timestamp,
        limit: usize,
    ) -> Answer<Vec<RoomId>> {
        reach(shard, &self.refuses_sweeps).await?;
        self.shards[shard as usize]
            .claim_due(due, until, limit)
            .await
    }
    async fn head(&self, id: &RoomId) -> Answer<Option<Version>> {
        self.home(id).head(id).await
    }
    async fn load(&self, id: &RoomId) -> Answer<Option<Stored>> {
        self.home(id).load(id).await
    }
    async fn remove(&self, id: &RoomId, expected: Option<Version>) -> Answer<bool> {
        self.home(id).remove(id, expected).await
    }
    async fn log(&self, id: &RoomId, from: u64) -> Answer<Vec<Bytes>> {
        self.home(id).log(id, from).await
    }
    async fn claim_due(&self, _: Timestamp, _: Timestamp, _: usize) -> Answer<Vec<RoomId>> {
        Err(StoreError("this would wait for every shard".into()))
    }
    async fn list(&self, _: &[u8], _: usize) -> Answer<Vec<Vec<u8>>> {
        Err(StoreError("this would wait for every shard".into()))
    }
    async fn publish(&self, _: &Topic, _: Bytes) -> Answer<()> {
        Err(StoreError("no right to channels".into()))
    }
    async fn subscribe(&self, _: &Topic) -> Answer<BoxStream<'static, Bytes>> {
        Err(StoreError("no right to channels".into()))
    }
}

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// Both rooms with an alarm due in 30 s that a dead replica set, and a replica that runs.
async fn two_rooms() -> (Arc<TwoShards>, Arc<Rooms<CounterHost>>, [RoomId; 2]) {
    let (store, start) = (Arc::new(TwoShards::default()), Instant::now());
    let [dead, live] = [1, 2].map(|seed| {
        let environment = Environment {
            clock: Arc::new(move || Timestamp::from_millis(1_000_000) + start.elapsed()),
            seed: [seed; 32],
        };
        Rooms::new(CounterHost::default(), store.clone(), environment)
    });
    let ids = [0, 1].map(RoomId::from_bits);
    for id in &ids {
        dead.create(id, Counter::default()).await.unwrap();
        let set_alarm = Command::SetAlarm(seconds(30));
        dead.apply(id, None, set_alarm).await.unwrap();
    }
    tokio::spawn(Arc::clone(&live).run());
    (store, live, ids)
}

#[tokio::test(start_paused = true)]
async fn a_shard_that_waits_stops_only_its_own_timers_and_turn_clocks() {
    for refuses_sweeps in [true, false] {
        let (store, rooms, [healthy, stuck]) = two_rooms().await;
        let has_rung = async |id| rooms.read(id).await.unwrap().game.alarm.is_none();
        let uptime = async |id| rooms.apply(id, None, Command::Uptime).await.unwrap().reply;
        store.refuses_commits.store(true, Ordering::SeqCst);
        store.refuses_sweeps.store(refuses_sweeps, Ordering::SeqCst);
        sleep(Duration::from_millis(30_500)).await;
        assert!(has_rung(&healthy).await && !has_rung(&stuck).await);

        sleep(seconds(10)).await;
        store.refuses_commits.store(false, Ordering::SeqCst);
        store.refuses_sweeps.store(false, Ordering::SeqCst);
        sleep(seconds(5)).await;
        assert!(has_rung(&stuck).await);
        assert!(uptime(&healthy).await >= 45);
        assert!(uptime(&stuck).await <= 7);
    }
}

#[tokio::test(start_paused = true)]
async fn commands_that_queue_for_a_silent_store_share_one_deadline() {
    let (store, rooms, [_, stuck]) = two_rooms().await;
    store.refuses_commits.store(true, Ordering::SeqCst);
    let start = Instant::now();
    let answers = join_all((0..100).map(|_| rooms.apply(&stuck, None, Command::Add))).await;
    assert!(answers.iter().all(Result::is_err));
    assert!(start.elapsed() <= seconds(12), "{:?}", start.elapsed());
}

#[tokio::test(start_paused = true)]
async fn a_viewer_follows_the_log_while_subscriptions_are_refused() {
    let (_, rooms, [id, _]) = two_rooms().await;
    let seen = rooms.watch(&id, None).await.unwrap();
    let added = rooms.apply(&id, None, Command::Add).await.unwrap();
    let mut after_snapshot = seen.skip(2).boxed();
    let next = timeout(seconds(5), after_snapshot.next()).await.unwrap();
    assert!(matches!(next, Some(Seen::Update(update)) if update.version() == added.version));
}

#[tokio::test(start_paused = true)]
async fn requests_that_wait_share_a_commit_whatever_becomes_of_those_ahead() {
    let (store, rooms, [_, id]) = two_rooms().await;
    let ask = |name: &str, command| {
        let request = Request::new(PlayerId::person(1), name, b"");
        rooms.apply(&id, Some(request), command)
    };
    store.refuses_commits.store(true, Ordering::SeqCst);
    let waiting = [
        ask("a", Command::Add),
        ask("b", Command::AddIfAt(0)),
        ask("c", Command::Add),
        ask("c", Command::Add),
        ask("d", Command::AddIfAt(2)),
    ];
    // The first commit fails, and the second, which has taken the others along, is given up.
    let (failed, given_up, withdrawn, answers, ()) = tokio::join!(
        biased;
        ask("fails", Command::Add),
        timeout(seconds(3), ask("gives up", Command::Add)),
        timeout(seconds(1), ask("withdraws", Command::Add)),
        join_all(waiting),
        async {
            sleep(Duration::from_millis(2_500)).await;
            store.refuses_commits.store(false, Ordering::SeqCst);
        }
    );
    assert!(failed.is_err() && given_up.is_err() && withdrawn.is_err());

    let room = rooms.read(&id).await.unwrap();
    let reply = |answer: Result<Applied<u32>, _>| match answer {
        Ok(applied) if applied.version == room.version => Ok(applied.reply),
        Err(ApplyError::Refused(count)) => Err(count),
        other => panic!("{other:?}"),
    };
    let replies: Vec<_> = answers.into_iter().map(reply).collect();
    assert_eq!(replies, [Ok(1), Err(1), Ok(2), Ok(2), Ok(3)]);
    assert_eq!(room.game.count, 3);
}

#[tokio::test(start_paused = true)]
async fn a_commit_takes_no_more_of_one_callers_requests_than_it_can_remember() {
    let (store, rooms, [_, id]) = two_rooms().await;
    let ask = |number: u32| {
        let request = Request::new(PlayerId::person(1), &number.to_string(), b"");
        rooms.apply(&id, Some(request), Command::Add)
    };
    store.refuses_commits.store(true, Ordering::SeqCst);
    let (_, answers, ()) = tokio::join!(biased; ask(0), join_all((1..=20).map(ask)), async {
        sleep(Duration::from_millis(500)).await;
        store.refuses_commits.store(false, Ordering::SeqCst);
    });
    let versions: Vec<_> = answers.into_iter().map(|it| it.unwrap().version).collect();
    let largest = versions.chunk_by(PartialEq::eq).map(<[_]>::len).max();
    assert!(matches!(largest, Some(7 | 8)), "{versions:?}");
}
