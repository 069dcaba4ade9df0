//! What every store must do. Each case runs on each store.

use std::sync::Arc;

use bytes::Bytes;
use croupier_game::{PlayerId, Timestamp};
use croupier_rooms::store::{Commit, LOG_LENGTH, RedisArgs, SqliteStore, Stored, Topic};
use croupier_rooms::{RoomId, Store, Version};
use futures::StreamExt;
use futures::future::join_all;

pub async fn sqlite() -> Arc<dyn Store> {
    Arc::new(SqliteStore::in_memory().await.unwrap())
}

pub async fn redis() -> Arc<dyn Store> {
    new_prefix().connect("rooms").await.unwrap().unwrap()
}

/// Two processes' connections to the same rooms.
pub async fn redis_pair() -> [Arc<dyn Store>; 2] {
    let args = new_prefix();
    let connect = async || args.connect("rooms").await.unwrap().unwrap();
    [connect().await, connect().await]
}

fn new_prefix() -> RedisArgs {
    let url = std::env::var("CROUPIER_TEST_REDIS_URL").unwrap();
    let seed = croupier_rooms::Environment::system().seed;
    let prefix = format!(
        "test-{:x}",
        u64::from_le_bytes(seed[..8].try_into().unwrap())
    );
    RedisArgs::new(&url, &prefix)
}

/// Runs each named `async fn(Arc<dyn Store>)` on each store.
macro_rules! on_every_store {
    ($($case:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[tokio::test]
            async fn $case() {
                super::$case(crate::contract::sqlite().await).await;
            })*
        }
        mod in_memory {
            $(#[tokio::test]
            async fn $case() {
                super::$case(std::sync::Arc::new(croupier_rooms::store::MemoryStore::default())).await;
            })*
        }
        mod on_redis {
            $(#[tokio::test]
            #[ignore = "needs Redis"]
            async fn $case() {
                super::$case(crate::contract::redis().await).await;
            })*
        }
    };
}
pub(crate) use on_every_store;

on_every_store!(
    a_commit_needs_the_number_and_the_tag,
    one_of_many_racing_commits_wins,
    every_state_is_loaded_as_it_was_written,
    the_log_keeps_the_latest_commits,
    a_due_timer_is_claimed_once_and_comes_back,
    the_directory_pages_in_byte_order,
    a_shard_is_listed_again_only_when_its_directory_has_changed,
    a_removed_room_leaves_no_trace,
    subscribers_get_commits_in_order,
    subscribers_come_and_go_without_disturbing_other_calls,
);

fn version(sequence: u64) -> Version {
    (sequence, sequence + 100).into()
}

pub fn commit(sequence: u64) -> Commit {
    Commit {
        expected: (sequence > 1).then(|| version(sequence - 1)),
        version: version(sequence),
        state: format!("state\0{sequence}").into(),
        previous: (sequence > 1).then(|| format!("state\0{}", sequence - 1).into()),
        record: sequence.to_string().into(),
        wake_at: None,
        listing: b"listing".to_vec(),
        resumes: false,
    }
}

fn at(millis: u64) -> Timestamp {
    Timestamp::from_millis(millis)
}

async fn a_commit_needs_the_number_and_the_tag(store: Arc<dyn Store>) {
    let id = RoomId::from_bits(1);
    assert_eq!(store.load(&id).await.unwrap(), None);
    assert!(!store.commit(&id, &commit(2)).await.unwrap());
    assert!(store.commit(&id, &commit(1)).await.unwrap());

    for expected in [None, Some((1, 7).into()), Some((2, 101).into())] {
        assert!(
            !store
                .commit(
                    &id,
                    &Commit {
                        expected,
                        ..commit(2)
                    }
                )
                .await
                .unwrap()
        );
    }
    assert_eq!(store.head(&id).await.unwrap(), Some(version(1)));

    assert!(store.commit(&id, &commit(2)).await.unwrap());
    assert!(
        store.commit(&id, &commit(2)).await.unwrap(),
        "a resent commit has succeeded"
    );
    assert_eq!(
        store.load(&id).await.unwrap(),
        Some(Stored {
            version: version(2),
            state: commit(2).state,
            interrupted: false
        })
    );
    assert_eq!(store.log(&id, 1).await.unwrap(), ["1", "2"]);
}

async fn one_of_many_racing_commits_wins(store: Arc<dyn Store>) {
    let id = RoomId::from_bits(1);
    let rivals: Vec<_> = (0..20)
        .map(|tag| Commit {
            version: (1, tag).into(),
            ..commit(1)
        })
        .collect();
    let results = join_all(rivals.iter().map(|rival| store.commit(&id, rival))).await;
    assert_eq!(
        results
            .into_iter()
            .filter(|won| *won.as_ref().unwrap())
            .count(),
        1
    );
}

async fn every_state_is_loaded_as_it_was_written(store: Arc<dyn Store>) {
    let (id, mut previous) = (RoomId::from_bits(1), None);
    for sequence in 1..=50 {
        // From nothing to more than a patch can refer back across.
        let lines = (0..sequence % 11 * 1_500).map(|line| format!("{}\n", line + sequence / 3));
        let state = Bytes::from(lines.collect::<String>());
        let change = Commit {
            state: state.clone(),
            previous: previous
                .replace(state.clone())
                .filter(|_| sequence % 19 != 0),
            ..commit(sequence)
        };
        assert!(store.commit(&id, &change).await.unwrap());
        assert!(
            store.load(&id).await.unwrap().unwrap().state == state,
            "{sequence}"
        );
    }
}

async fn the_log_keeps_the_latest_commits(store: Arc<dyn Store>) {
    let (id, last) = (RoomId::from_bits(1), LOG_LENGTH * 2);
    for sequence in 1..=last {
        assert!(store.commit(&id, &commit(sequence)).await.unwrap());
    }
    let kept = store.log(&id, 0).await.unwrap().len() as u64;
    assert!((LOG_LENGTH..last).contains(&kept), "{kept}");
    assert_eq!(store.log(&id, last - 1).await.unwrap(), ["511", "512"]);
    assert!(store.log(&id, u64::MAX).await.unwrap().is_empty());
}

async fn a_due_timer_is_claimed_once_and_comes_back(store: Arc<dyn Store>) {
    let id = RoomId::from_bits(1);
    let claim = async |due| store.claim_due(at(due), at(due + 1000), 100).await.unwrap();
    store
        .commit(
            &id,
            &Commit {
                wake_at: Some(at(50)),
                ..commit(1)
            },
        )
        .await
        .unwrap();
    assert_eq!(claim(49).await, []);
    assert_eq!(claim(50).await, std::slice::from_ref(&id));
    assert_eq!(claim(1049).await, []);
    assert_eq!(claim(1050).await, std::slice::from_ref(&id));
    store.commit(&id, &commit(2)).await.unwrap();
    assert_eq!(claim(9999).await, []);
}

async fn the_directory_pages_in_byte_order(store: Arc<dyn Store>) {
    for room in 0..40u8 {
        let id = RoomId::from_bits(room.into());
        store
            .commit(
                &id,
                &Commit {
                    listing: vec![1, room],
                    ..commit(1)
                },
            )
            .await
            .unwrap();
        store
            .commit(
                &id,
                &Commit {
                    listing: vec![0, room * 6],
                    ..commit(2)
                },
            )
            .await
            .unwrap();
    }
    let mut listed = store.list(&[], 25).await.unwrap();
    assert_eq!(listed.len(), 25);
    listed.extend(store.list(&listed[24], 25).await.unwrap());
    assert_eq!(
        listed,
        (0..40).map(|room| vec![0, room * 6]).collect::<Vec<_>>()
    );
}

async fn a_shard_is_listed_again_only_when_its_directory_has_changed(store: Arc<dyn Store>) {
    let shard = store.shard_of(&RoomId::from_bits(0));
    let mut neighbours = (0..).map(RoomId::from_bits);
    let mut neighbour = || neighbours.find(|id| store.shard_of(id) == shard).unwrap();
    let write = async |id: &RoomId, sequence, listing: &str| {
        let change = Commit {
            listing: listing.into(),
            ..commit(sequence)
        };
        assert!(store.commit(id, &change).await.unwrap());
    };
    let list = async |limit, known| store.list_shard(shard, "L", limit, known).await.unwrap();
    let empty = list(usize::MAX, None).await.unwrap();
    assert!(empty.entries.is_empty());

    let id = neighbour();
    write(&id, 1, "Lb").await;
    for listing in ["K", "La", "M"] {
        write(&neighbour(), 1, listing).await;
    }
    let first = list(usize::MAX, empty.revision).await.unwrap();
    assert_eq!(first.entries, [b"La", b"Lb"]);
    assert_eq!(list(1, None).await.unwrap().entries, [b"La"]);
    let everything = store.list_shard(shard, "", usize::MAX, None).await;
    assert_eq!(everything.unwrap().unwrap().entries.len(), 4);

    write(&id, 2, "Lb").await;
    let again = list(usize::MAX, first.revision).await;
    assert_eq!(again.is_none(), first.revision.is_some());

    write(&id, 3, "Lc").await;
    let edited = list(usize::MAX, first.revision).await.unwrap();
    assert_eq!(edited.entries, [b"La", b"Lc"]);
    assert!(store.remove(&id, Some(version(3))).await.unwrap());
    let last = list(usize::MAX, edited.revision).await.unwrap();
    assert_eq!(last.entries, [b"La"]);
}

#[tokio::test]
async fn sqlite_tells_when_its_directory_is_unchanged() {
    let listed = sqlite().await.list_shard(0, "", 1, None).await;
    assert!(listed.unwrap().unwrap().revision.is_some());
}

async fn a_removed_room_leaves_no_trace(store: Arc<dyn Store>) {
    let id = RoomId::from_bits(1);
    store
        .commit(
            &id,
            &Commit {
                wake_at: Some(at(1)),
                ..commit(1)
            },
        )
        .await
        .unwrap();
    assert!(!store.remove(&id, None).await.unwrap());
    assert!(!store.remove(&id, Some(version(2))).await.unwrap());
    assert!(store.remove(&id, Some(version(1))).await.unwrap());

    assert_eq!(store.head(&id).await.unwrap(), None);
    assert!(store.log(&id, 0).await.unwrap().is_empty());
    assert!(store.list(&[], 10).await.unwrap().is_empty());
    assert_eq!(store.claim_due(at(9), at(9), 100).await.unwrap(), []);
    assert!(store.commit(&id, &commit(1)).await.unwrap());
}

async fn subscribers_get_commits_in_order(store: Arc<dyn Store>) {
    let id = RoomId::from_bits(1);
    let (room, player) = (Topic::Room(id.clone()), Topic::Player(PlayerId::person(1)));
    let leaver = store.subscribe(&room).await.unwrap();
    let commits = store.subscribe(&room).await.unwrap();
    let mut notes = store.subscribe(&player).await.unwrap();
    drop(leaver);

    store.publish(&player, Bytes::from("note")).await.unwrap();
    store.commit(&id, &commit(1)).await.unwrap();
    store.commit(&id, &commit(2)).await.unwrap();
    store.remove(&id, Some(version(2))).await.unwrap();
    assert_eq!(commits.take(3).collect::<Vec<_>>().await, ["1", "2", ""]);
    assert_eq!(notes.next().await.unwrap(), "note");
}

async fn subscribers_come_and_go_without_disturbing_other_calls(store: Arc<dyn Store>) {
    let churn = async |number| {
        let id = RoomId::from_bits(number);
        for sequence in 1..=20 {
            let mut messages = store.subscribe(&Topic::Room(id.clone())).await.unwrap();
            assert!(store.commit(&id, &commit(sequence)).await.unwrap());
            assert_eq!(messages.next().await, Some(commit(sequence).record));
            drop(messages);
            assert_eq!(store.head(&id).await.unwrap(), Some(version(sequence)));
        }
    };
    join_all((0..8).map(churn)).await;
}

/// The names and the patch are written out, as rooms that are in Redis now must keep opening.
#[tokio::test]
#[ignore = "needs Redis"]
async fn a_room_in_the_first_layout_opens_from_redis() {
    let url = std::env::var("CROUPIER_TEST_REDIS_URL").unwrap();
    let client = redis::Client::open(&*url).unwrap();
    let mut connection = client.get_multiplexed_async_connection().await.unwrap();
    let patch = b"\x0d\0\0\0\x04\x0b\0\x50after";
    let mut write = redis::cmd("HSET");
    write
        .arg("layout-1:rooms:{7}:room:kept")
        .arg(&["version", "11.ab", "base", "16"]);
    write
        .arg(&["state", "written now", "2", "stale", "1"])
        .arg(&patch[..]);
    write.exec_async(&mut connection).await.unwrap();

    let store = RedisArgs::new(&url, "layout-1").connect("rooms").await;
    let stored = store.unwrap().unwrap().load(&"kept".parse().unwrap()).await;
    let Stored { version, state, .. } = stored.unwrap().unwrap();
    assert_eq!(
        (version, &state[..]),
        ((17, 0xab).into(), &b"written after"[..])
    );
}
