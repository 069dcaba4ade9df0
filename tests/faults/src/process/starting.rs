//! A first install, where the services may be up before their stores are.

use croupier_api::tables::v1::ListTablesRequest;
use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_rig::{Postgres, Proxy, Redis, Scratch, binary, free_port};
use tonic::Code;

use crate::service::{READINESS, Service, accounts_flag, command, database_flag};

#[tokio::test(flavor = "multi_thread")]
async fn a_service_waits_for_each_store_live_and_unready_and_says_why() {
    let scratch = Scratch::new();
    let mut postgres = Postgres::start(&scratch).await;
    let mut redis = Redis::start(&scratch, "", None).await;
    postgres.crash().await;
    redis.process.kill();
    let to_accounts = Proxy::start(free_port()).await;
    let (sql, rooms) = (database_flag(&postgres.url()), redis.flags().remove(0));
    let spawn = |service, stores: &[&String]| {
        let flags = stores.iter().copied().cloned();
        let flags = Vec::from_iter(flags.chain([accounts_flag(to_accounts.port)]));
        Service::spawn(&scratch, command(service, &flags))
    };
    let mut accounts = Service::spawn(&scratch, command("accounts", std::slice::from_ref(&sql)));
    let mut tables = spawn("tables", &[&sql, &rooms]);
    let (mut slots, mut arcade) = (spawn("slots", &[&sql]), spawn("arcade", &[&rooms]));

    for service in [&mut accounts, &mut tables, &mut slots] {
        service.logs("waiting for the database").await;
        service.logs("Connection refused").await;
    }
    for service in [&mut tables, &mut arcade] {
        service.logs("waiting for Redis").await;
    }
    for service in [&accounts, &tables, &slots, &arcade] {
        service.reports("liveness", true).await;
        service.reports(READINESS, false).await;
    }
    let mut client = TableServiceClient::new(tables.channel());
    let early = client.list_tables(ListTablesRequest::default()).await;
    assert_eq!(early.unwrap_err().code(), Code::Unavailable);
    slots.process.stop("TERM").await;

    postgres.start_again().await;
    redis.start_again().await;
    accounts.reports(READINESS, true).await;
    let mut stranger = command(
        "slots",
        &[sql.clone(), accounts_flag(accounts.internal_port)],
    );
    stranger.env("CROUPIER_INTERNAL_SECRET", "x".repeat(32));
    let mut stranger = Service::spawn(&scratch, stranger);
    stranger.logs("refuses our --internal-secret").await;
    for service in [&mut tables, &mut arcade] {
        service.logs("waiting for the accounts service").await;
        service.reports(READINESS, false).await;
    }
    to_accounts.point_at(Some(accounts.internal_port));
    for service in [&mut tables, &mut arcade] {
        service.logs("listening").await;
        service.reports(READINESS, true).await;
    }
    // A connection that was made during the wait does not go on being refused.
    let later = client.list_tables(ListTablesRequest::default()).await;
    assert_eq!(later.unwrap_err().code(), Code::Unauthenticated);

    // Tables play on without the database, so they stay ready.
    postgres.crash().await;
    tables.reports("database", false).await;
    tables.reports(READINESS, true).await;
}

#[tokio::test]
async fn a_mistake_in_one_url_ends_a_service_while_the_other_store_is_down() {
    let scratch = Scratch::new();
    let no_postgres = Postgres::url_at(free_port());
    let no_redis = format!("redis://127.0.0.1:{}", free_port());
    for (sql, rooms, named) in [
        (&*no_postgres, "ftp://127.0.0.1", "--redis-url"),
        (&format!("{no_postgres}?sslmode=on"), &no_redis, "sslmode"),
    ] {
        let flags = [database_flag(sql), format!("--redis-url={rooms}")];
        let mut tables = command("tables", &flags);
        tables.arg(accounts_flag(free_port()));
        let mut serve = binary("croupier");
        let secrets = tables
            .get_envs()
            .map(|(name, value)| (name, value.unwrap()));
        serve.arg("serve").args(&flags).envs(secrets);
        serve.arg("--data-dir").arg(scratch.path("data"));
        for command in [tables, serve] {
            let log = Service::spawn(&scratch, command).process.fails().await;
            assert!(log.lines().last().unwrap().contains(named), "{log}");
        }
    }
}
