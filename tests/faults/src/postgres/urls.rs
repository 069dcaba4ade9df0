//! URLs and TLS modes, tried on a real server, with libpq's own client to compare.

use std::time::Duration;

use croupier_client::{Client, Options};
use croupier_rig::{Postgres, Proxy, Scratch, Tls, free_port, psql};

use super::Casino;
use crate::service::{Service, command, database_flag};

const ACCESS: &str = "hostssl all secure 127.0.0.1/32 trust
hostnossl all plain 127.0.0.1/32 trust
host all croupier 127.0.0.1/32 trust";

/// Starts accounts, which must serve, or else end with `refusal` in its message.
async fn starts(scratch: &Scratch, url: &str, system_roots: &Tls, refusal: Option<&str>) {
    let mut command = command("accounts", &[database_flag(url)]);
    command.env("SSL_CERT_FILE", &system_roots.certificate);
    let mut service = Service::spawn(scratch, command);
    match refusal {
        None => service.logs("listening").await,
        Some(cause) => {
            let log = service.process.fails().await;
            assert!(log.contains(cause), "{url}: {log}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn tls_modes_accept_and_refuse_what_libpq_does() {
    let scratch = Scratch::new();
    let (real, other) = (Tls::new(&scratch, "real"), Tls::new(&scratch, "other"));
    let postgres = Postgres::start_with_tls(&scratch, &real, ACCESS).await;
    let roles = "CREATE ROLE secure LOGIN SUPERUSER; CREATE ROLE plain LOGIN SUPERUSER";
    psql(&postgres.url(), roles).unwrap();
    let url = |query: &str| {
        let query = query.replace("REAL", &real.certificate);
        let query = query.replace("OTHER", &other.certificate);
        format!("{}?{query}", postgres.url())
    };
    let (certificate, access) = (Some("certificate"), Some("pg_hba.conf"));
    for (query, refusal) in [
        ("sslmode=require&sslrootcert=OTHER", certificate),
        ("sslmode=require&sslrootcert=REAL&host=localhost", None),
        ("sslmode=require&user=secure", None),
        ("sslmode=require&user=plain", access),
        ("sslmode=verify-ca&sslrootcert=OTHER", certificate),
        ("sslmode=verify-full&sslrootcert=REAL", None),
        (
            "sslmode=verify-full&sslrootcert=REAL&host=localhost",
            certificate,
        ),
        (
            "sslmode=verify-full&sslrootcert=missing.crt",
            Some("missing.crt"),
        ),
        ("sslmode=allow&user=secure", None),
        ("sslmode=prefer&user=plain", None),
        ("sslmode=disable&user=secure", access),
        ("ssl=true&user=plain", access),
        ("dbname=casino", Some("\"casino\" does not exist")),
    ] {
        starts(&scratch, &url(query), &other, refusal).await;
        let by_libpq = psql(&url(query), "SELECT 1");
        assert_eq!(by_libpq.is_ok(), refusal.is_none(), "{query}: {by_libpq:?}");
    }
    // libpq has had `system` only since version 16, and lets the last of these through unverified.
    for (query, system_roots, refusal) in [
        ("sslrootcert=system", &real, None),
        ("sslrootcert=system", &other, certificate),
        ("sslrootcert=system&host=localhost", &real, certificate),
        (
            "sslrootcert=system&sslmode=require",
            &real,
            Some("verify-full"),
        ),
        (
            "sslmode=require&sslrootcert=missing.crt",
            &real,
            Some("missing.crt"),
        ),
    ] {
        starts(&scratch, &url(query), system_roots, refusal).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn of_several_hosts_the_one_that_takes_writes_is_found_and_followed() {
    let scratch = Scratch::new();
    let mut primary = Postgres::start(&scratch).await;
    let standby = primary.add_standby(&scratch).await;
    let first = Proxy::start(primary.port).await;
    let hosts = [free_port(), standby.port, first.port].map(|port| format!("127.0.0.1:{port}"));
    let url = format!("postgres://croupier@{}/postgres", hosts.join(","));
    let casino = Casino::open(&scratch, &url).await;
    casino.recovers("at first").await;

    // A clean handover: the standby has every write when the primary's machine goes dark.
    let written = psql(&primary.url(), "SELECT pg_current_wal_flush_lsn()").unwrap();
    let caught_up = format!("SELECT pg_last_wal_replay_lsn() >= '{written}'");
    croupier_rig::until("the standby has caught up", async || {
        psql(&standby.url(), &caught_up).unwrap() == "t"
    })
    .await;
    first.point_at(None);
    first.silence();
    primary.crash().await;
    psql(&standby.url(), "SELECT pg_promote()").unwrap();
    casino.recovers("after the standby was promoted").await;
}

/// To try both hosts takes longer than the pool waits, so no attempt ever runs to its end.
#[tokio::test(flavor = "multi_thread")]
async fn health_stays_down_while_every_host_is_silent() {
    let scratch = Scratch::new();
    let postgres = Postgres::start(&scratch).await;
    let proxies = [
        Proxy::start(postgres.port).await,
        Proxy::start(postgres.port).await,
    ];
    let [a, b] = [proxies[0].port, proxies[1].port];
    let url = format!("postgres://croupier@127.0.0.1:{a},127.0.0.1:{b}/postgres");
    let mut accounts = Service::start(&scratch, command("accounts", &[database_flag(&url)])).await;
    for proxy in &proxies {
        proxy.point_at(None);
        proxy.silence();
    }
    accounts.logs("the database is down").await;
    let player = Options::split(&[accounts.url()], &[accounts.url()]).map(|mut options| {
        (options.patience, options.timeout) = (Duration::ZERO, Duration::from_secs(60));
        options
    });
    // Each of these waits out the pool, as a check of health does.
    for _ in 0..3 {
        assert!(Client::guest(player.clone().unwrap(), "").await.is_err());
    }
    assert!(!accounts.process.log().contains("the database is back"));
    proxies[1].point_at(Some(postgres.port));
    accounts.logs("the database is back").await;
}
