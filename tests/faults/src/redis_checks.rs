//! What is checked of Redis at start, and which refusals are worth waiting out.

use croupier_rooms::store::{RedisArgs, RedisStore};
use croupier_rooms::{RoomId, Store};

use crate::redis_proxy::Proxy;
use crate::redis_settings::commit;
use croupier_rig::{Redis, Scratch, Tls, free_port};

/// The words of the refusal, and whether it is temporary.
async fn refusal(args: RedisArgs) -> (String, bool) {
    let error = args.connect("rooms").await.err().expect("a refusal");
    (error.to_string(), error.is_temporary())
}

/// A new user with these rights.
fn user(redis: &Redis, rights: &str) -> RedisArgs {
    redis.run(&format!("ACL SETUSER casino reset on >word {rights}"));
    let url = format!("redis://casino:word@127.0.0.1:{}", redis.port);
    RedisArgs::new(&url, "test")
}

#[tokio::test]
async fn a_user_who_lacks_a_right_is_refused_and_told_which() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    for (rights, lacking) in [
        ("~* +@all", "may not run SPUBLISH, SSUBSCRIBE;"),
        ("~* &other:* +@all", "the channels `&test:rooms:*`"),
        ("~* &* +@all -xadd", "may not run XADD;"),
        ("~other:* &* +@all", "the keys `~test:rooms:*`"),
        ("~* &* +@all -@scripting", "may not run scripts;"),
        ("~* &* +@all -info", "info"),
    ] {
        let (words, is_temporary) = refusal(user(&redis, rights)).await;
        assert!(words.contains(lacking) && !is_temporary, "{words}");
    }
    assert_eq!(redis.run("DBSIZE"), "0");

    let documented = "~test:* &test:* +@read +@write +@pubsub +@scripting +@connection +info";
    let store = RedisStore::connect(&user(&redis, documented), "rooms").await;
    assert_eq!(store.unwrap().risks().await.unwrap(), [""; 0]);

    let auditor = user(&redis, "~* +@read +info")
        .connect_to_read("rooms")
        .await;
    let listed = auditor.unwrap().unwrap().list(b"", 1).await;
    assert!(listed.unwrap().is_empty());
}

#[tokio::test]
async fn without_tracking_the_operator_is_warned_and_the_lobby_stays_current() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let args = user(&redis, "~* &* +@all -client");
    let store = RedisStore::connect(&args, "rooms").await.unwrap();
    assert!(store.risks().await.unwrap()[0].contains("CLIENT TRACKING"));

    let id = RoomId::from_bits(1);
    let list = async |known| {
        let listed = store.list_shard(store.shard_of(&id), "", 9, known).await;
        listed.unwrap().unwrap()
    };
    let (before, mut first) = (list(None).await, commit(1));
    first.listing = b"room".into();
    assert!(store.commit(&id, &first).await.unwrap());
    assert_eq!(list(before.revision).await.entries, [b"room"]);
}

#[tokio::test]
async fn an_old_server_is_refused_and_a_constant_run_id_is_warned_of() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let old = Proxy::start(&redis, Some(("redis_version:", "6.2"))).await;
    let (words, is_temporary) = refusal(RedisArgs::new(&old.url, "test")).await;
    assert!(words.contains("Redis 7.0 or later") && words.contains("is Redis 6.2"));
    assert!(!is_temporary);

    let constant = ("run_id:", "0000000000000000000000000000000000000000");
    let managed = Proxy::start(&redis, Some(constant)).await;
    for (url, is_constant) in [(managed.url.clone(), true), (redis.url(), false)] {
        let store = RedisStore::connect(&RedisArgs::new(&url, "test"), "rooms").await;
        let store = store.unwrap();
        let risks = store.risks().await.unwrap().concat();
        assert_eq!(risks.contains("constant `run_id`"), is_constant);
        assert_eq!(store.detects_rollbacks(), !is_constant);
    }
}

#[tokio::test]
async fn only_a_server_that_is_down_or_not_ready_is_worth_waiting_for() {
    let scratch = Scratch::new();
    let (tls, other) = (Tls::new(&scratch, "real"), Tls::new(&scratch, "other"));
    let secure = Redis::start(&scratch, "", Some(&tls)).await;
    let nowhere = free_port();
    let replica = Redis::start(&scratch, &format!("replicaof 127.0.0.1 {nowhere}"), None).await;
    let settings = format!("cluster-enabled yes\ncluster-port {}", free_port());
    let unformed = Redis::start(&scratch, &settings, None).await;

    let plain = |url: &str| RedisArgs::new(url, "test");
    let trusting = |url: &str, tls: &Tls| RedisArgs {
        redis_ca_file: Some(tls.certificate.clone().into()),
        ..plain(url)
    };
    for (args, expected) in [
        (plain(&format!("redis://127.0.0.1:{nowhere}")), true),
        (plain(&replica.url()), true),
        (plain(&unformed.url()), true),
        (plain("ftp://127.0.0.1"), false),
        (plain(&replica.url().replace('@', "-wrong@")), false),
        (trusting(&secure.url(), &other), false),
    ] {
        let (words, is_temporary) = refusal(args).await;
        assert_eq!(is_temporary, expected, "{words}");
    }
}
