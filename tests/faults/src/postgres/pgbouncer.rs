//! Services and the audit behind a real PgBouncer, in transaction mode.

use croupier_rig::{PgBouncer, Postgres, Redis, Scratch, output, psql};

use super::{Casino, audit};
use crate::service::{Service, command, database_flag};

/// Everything that a client has left behind in the session that serves this.
const LEFT_BEHIND: &str = "SELECT name FROM pg_prepared_statements
    UNION ALL SELECT name FROM pg_settings WHERE source = 'session'
        AND name NOT IN ('application_name', 'client_encoding', 'DateStyle', 'TimeZone')";

async fn plays_through(scratch: &Scratch, url: &str, redis: &Redis) -> Casino {
    let casino = Casino::open(scratch, url).await;
    casino.recovers("behind PgBouncer").await;
    for _ in 0..3 {
        output(&mut audit(url, redis)).unwrap();
        casino.play().await.unwrap();
    }
    casino
}

#[tokio::test(flavor = "multi_thread")]
async fn play_and_the_audit_share_pgbouncer_and_leave_nothing_in_its_sessions() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let postgres = Postgres::start(&scratch).await;

    let usual = PgBouncer::start(&scratch, &postgres, "").await;
    let mut casino = plays_through(&scratch, &usual.url(), &redis).await;
    casino.accounts.logs("behind a connection pooler").await;
    drop(casino);

    let flags = [database_flag(&usual.url_with_password("hunter2"))];
    let mut mistaken = Service::spawn(&scratch, command("accounts", &flags));
    let log = mistaken.process.fails().await;
    assert!(log.contains("authentication failed"), "{log}");
    assert!(!log.contains("hunter2"), "{log}");

    // With one session for everyone, whatever is left in it is sure to be found.
    let narrow = PgBouncer::start(&scratch, &postgres, "default_pool_size = 1").await;
    let casino = plays_through(&scratch, &narrow.url(), &redis).await;
    assert_eq!(psql(&narrow.url(), LEFT_BEHIND).unwrap(), "");
    drop(casino);

    if PgBouncer::can_prepare() {
        let settings = "default_pool_size = 1\nmax_prepared_statements = 200";
        let preparing = PgBouncer::start(&scratch, &postgres, settings).await;
        let url = format!("{}?statement-cache-capacity=100", preparing.url());
        let _casino = plays_through(&scratch, &url, &redis).await;
        let left = psql(&preparing.url(), LEFT_BEHIND).unwrap();
        assert!(left.contains("PGBOUNCER_"), "{left}");
    }
}
