//! Connections that go silent or lead to a standby, and statements that are only slow.

use std::process::Command;

use croupier_rig::{Postgres, Process, Proxy, Redis, Scratch, output, psql, until};

use super::{Casino, audit};
use crate::service::{READINESS, Service, command, database_flag};

#[tokio::test(flavor = "multi_thread")]
async fn silent_connections_are_closed_and_health_follows_the_database() {
    let scratch = Scratch::new();
    let postgres = Postgres::start(&scratch).await;
    let proxy = Proxy::start(postgres.port).await;
    let mut casino = Casino::open(&scratch, &Postgres::url_at(proxy.port)).await;
    casino.recovers("at first").await;

    proxy.silence();
    casino.recovers("after connections went silent").await;
    for service in casino.services() {
        service.logs("no answer in").await;
    }
    until("the silent connections are closed", async || {
        proxy.silent_connections() == 0
    })
    .await;

    proxy.point_at(None);
    proxy.silence();
    for service in casino.services() {
        service.reports(READINESS, false).await;
        service.reports("database", false).await;
        service.reports("liveness", true).await;
        service.logs("the database is down").await;
    }
    proxy.point_at(Some(postgres.port));
    casino.recovers("after the database was back").await;
    for service in casino.services() {
        service.reports(READINESS, true).await;
        service.logs("the database is back").await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_connection_stays_on_a_standby() {
    let scratch = Scratch::new();
    let primary = Postgres::start(&scratch).await;
    let proxy = Proxy::start(primary.port).await;
    let mut casino = Casino::open(&scratch, &Postgres::url_at(proxy.port)).await;
    let standby = primary.add_standby(&scratch).await;
    casino.recovers("at first").await;

    proxy.point_at(Some(standby.port));
    proxy.cut();
    until("a write meets the standby", async || {
        casino.play().await.is_err() && casino.slots.process.log().contains("read-only")
    })
    .await;
    proxy.point_at(Some(primary.port));
    casino.recovers("after the address left the standby").await;
    casino.play().await.unwrap();

    // A server can also stop taking writes under connections that are open.
    let set_read_only = |setting| {
        let change = format!("ALTER SYSTEM SET default_transaction_read_only = {setting}");
        psql(&primary.url(), &change).unwrap();
        psql(&primary.url(), "SELECT pg_reload_conf()").unwrap();
    };
    set_read_only("on");
    casino.slots.reports(READINESS, false).await;
    casino.accounts.logs("read-only").await;
    set_read_only("off");
    casino.recovers("after the server took writes again").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_migration_audit_or_call_is_not_taken_for_a_dead_one() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let postgres = Postgres::start(&scratch).await;
    let url = postgres.url();
    let casino = Casino::open(&scratch, &url).await;
    let count = |sessions: &str| -> usize {
        let sql = format!("SELECT COUNT(*) FROM pg_stat_activity WHERE {sessions}");
        psql(&url, &sql).unwrap().parse().unwrap()
    };

    let mut locker = Command::new("psql");
    let locks = "LOCK TABLE schema_versions, entries, slot_spins; SELECT pg_sleep(600)";
    locker.args(["-d", &url, "-c", locks]);
    let _locker = Process::start(&scratch, "locker", locker);
    until("the tables are locked", async || {
        count("wait_event = 'PgSleep'") == 1
    })
    .await;
    let named = |name| format!("{url}?application_name={name}");
    let mut auditor = Process::start(&scratch, "audit", audit(&named("slow"), &redis));
    let flags = [database_flag(&named("slow"))];
    let mut starting = Service::spawn(&scratch, command("accounts", &flags));

    // The sweep for pending spins is the call.
    until("all three have waited past the deadline", async || {
        let waiting = "wait_event_type = 'Lock' AND query_start < now() - INTERVAL '7s'";
        count(&format!("{waiting} AND application_name = 'slow'")) == 2
            && count(&format!("{waiting} AND query LIKE '%slot_spins%'")) > 0
    })
    .await;
    starting.reports("liveness", true).await;
    starting.reports(READINESS, false).await;
    let unlock =
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    psql(&url, unlock).unwrap();

    auditor.succeeds().await;
    starting.logs("listening").await;
    for service in [&starting, &casino.slots] {
        let log = service.process.log();
        assert!(!log.contains("no answer in"), "{log}");
    }
    casino.play().await.unwrap();
    output(&mut audit(&url, &redis)).unwrap();
}
