//! Passwords, TLS, the start-up check and waiting for replicas.

use croupier_rooms::store::{Commit, RedisArgs, RedisStore};
use croupier_rooms::{RoomId, Store};

use croupier_rig::{Redis, Scratch, Tls, until};

async fn refusal(args: &RedisArgs) -> String {
    args.connect("rooms")
        .await
        .err()
        .expect("a refusal")
        .to_string()
}

pub fn commit(sequence: u64) -> Commit {
    Commit {
        previous: None,
        expected: (sequence > 1).then(|| (sequence - 1, 0).into()),
        version: (sequence, 0).into(),
        state: "state".into(),
        record: "record".into(),
        wake_at: None,
        listing: Vec::new(),
        resumes: false,
    }
}

#[tokio::test]
async fn a_wrong_password_or_certificate_is_refused_and_no_password_is_shown() {
    let scratch = Scratch::new();
    let (tls, other) = (Tls::new(&scratch, "real"), Tls::new(&scratch, "other"));
    let redis = Redis::start(&scratch, "", Some(&tls)).await;
    let args = |url: &str, tls: &Tls| RedisArgs {
        redis_ca_file: Some(tls.certificate.clone().into()),
        ..RedisArgs::new(url, "test")
    };
    assert!(args(&redis.url(), &tls).connect("rooms").await.is_ok());
    for (args, expected) in [
        (args(&redis.url(), &other), "certificate"),
        (
            args(&redis.url().replace('@', "-secret@"), &tls),
            "password",
        ),
        (
            args(&redis.url().replace("rediss", "ftp"), &tls),
            "expected URLs",
        ),
        (args(&format!("{0},{0}", redis.url()), &tls), "several URLs"),
    ] {
        let message = refusal(&args).await.to_lowercase();
        assert!(
            message.contains(&expected.to_lowercase()) && !message.contains("secret"),
            "{message}"
        );
    }
}

#[tokio::test]
async fn eviction_and_missing_persistence_are_warned_of() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let store = RedisStore::connect(&RedisArgs::new(&redis.url(), "test"), "rooms")
        .await
        .unwrap();
    assert_eq!(store.risks().await.unwrap(), [""; 0]);
    redis.run("CONFIG SET maxmemory-policy allkeys-lru appendonly no");
    let risks = store.risks().await.unwrap();
    assert!(
        risks[0].contains("noeviction") && risks[1].contains("appendonly yes"),
        "{risks:?}"
    );

    let args = RedisArgs {
        redis_wait_disk: true,
        ..RedisArgs::new(&redis.url(), "test")
    };
    assert!(refusal(&args).await.contains("--redis-wait-disk needs"));
}

#[tokio::test]
async fn a_write_is_confirmed_only_once_a_replica_has_it() {
    let scratch = Scratch::new();
    let master = Redis::start(&scratch, "", None).await;
    let replica = master.add_replica(&scratch).await;
    let args = RedisArgs {
        redis_wait_replicas: 1,
        ..RedisArgs::new(&master.url(), "test")
    };
    let (store, id) = (
        RedisStore::connect(&args, "rooms").await.unwrap(),
        RoomId::from_bits(1),
    );

    replica.process.signal("STOP");
    assert!(store.commit(&id, &commit(1)).await.unwrap());
    assert!(store.confirm(&id).await.is_err());
    replica.process.signal("CONT");
    until("the write is confirmed", async || {
        store.confirm(&id).await.is_ok()
    })
    .await;
    assert!(replica.run("KEYS *").contains(id.as_str()));
}

#[tokio::test]
async fn after_a_restart_a_room_takes_no_commit_until_its_game_is_told() {
    let scratch = Scratch::new();
    let mut redis = Redis::start(&scratch, "appendfsync always", None).await;
    let store = RedisStore::connect(&RedisArgs::new(&redis.url(), "test"), "rooms")
        .await
        .unwrap();
    let id = RoomId::from_bits(1);
    let is_interrupted = async || store.load(&id).await.unwrap().unwrap().interrupted;
    assert!(store.commit(&id, &commit(1)).await.unwrap());
    let _replica = redis.add_replica(&scratch).await;
    assert!(!is_interrupted().await);

    redis.start_again().await;
    until("Redis is reached again", async || {
        store.head(&id).await.is_ok()
    })
    .await;
    assert!(is_interrupted().await);
    assert!(!store.commit(&id, &commit(2)).await.unwrap());
    assert!(
        store
            .commit(
                &id,
                &Commit {
                    resumes: true,
                    ..commit(2)
                }
            )
            .await
            .unwrap()
    );
    assert!(!is_interrupted().await);
}
