//! Blackjack and roulette beside poker, on one Redis and one ledger.

use croupier_rig::crowd::{Crowd, open_tables};
use croupier_rig::{Deployment, FeedReader, Gamblers, Postgres, Redis, Scratch, free_port, psql};

use crate::redis_proxy::Proxy;
use crate::service::{Service, accounts_flag, command, database_flag};

#[tokio::test(flavor = "multi_thread")]
async fn no_chip_is_lost_and_no_seed_is_played_twice_beside_poker() {
    let scratch = Scratch::new();
    // With no append-only file, it comes back as of its last SAVE.
    let mut redis = Redis::start(&scratch, "appendonly no", None).await;
    let mut deployment = Deployment::start_with_feed(&scratch, redis.flags()).await;
    let feed = FeedReader::start(&deployment);
    let (poker, mut house) = tokio::join!(
        open_tables(&scratch, &deployment, (1, 1), Crowd::SETTINGS),
        deployment.add_house_games(2, Gamblers::TABLES_FILE)
    );
    let (crowd, mut gamblers) = tokio::join!(
        Crowd::gather(&deployment, &poker, 1),
        Gamblers::gather(&deployment, &house)
    );

    house[0].process.kill();
    deployment.accounts[0].process.kill();
    gamblers.play_on("with replicas killed").await;
    tokio::join!(house[0].start_again(), deployment.accounts[0].start_again());
    house[1].process.kill();

    // The rounds that are open now will have been played, and their seeds shown, by the rollback.
    redis.run("SAVE");
    gamblers.play_on("with the other replica killed").await;
    assert_eq!(gamblers.saw_recovery(), [false; 4]);
    redis.process.kill();
    tokio::join!(redis.start_again(), house[1].start_again());
    let when = "after a rollback";
    tokio::join!(crowd.plays_on(when), gamblers.play_on(when));
    assert_eq!(gamblers.saw_recovery(), [true; 4]);

    redis.run("FLUSHALL");
    let when = "after a flush";
    tokio::join!(crowd.plays_on(when), gamblers.play_on(when));

    gamblers.disperse().await;
    crowd.disperse(&deployment, true).await;
    feed.check_against_ledger(&deployment).await;
    let games = "SELECT count(DISTINCT game) FROM transfers WHERE game <> ''";
    assert_eq!(psql(&deployment.postgres.url(), games).unwrap(), "3");
}

#[tokio::test]
async fn a_redis_whose_rollbacks_cannot_be_detected_is_refused() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let constant = ("run_id:", "0000000000000000000000000000000000000000");
    let managed = Proxy::start(&redis, Some(constant)).await;
    let flags = [
        format!("--redis-url={}", managed.url),
        database_flag(&Postgres::url_at(free_port())),
        accounts_flag(free_port()),
    ];
    let mut service = Service::spawn(&scratch, command("house-games", &flags));
    let log = service.process.fails().await;
    assert!(
        log.contains("players could bet on a round whose result they have seen"),
        "{log}"
    );
}
