//! Starting, alone and together.

use std::process::Command;

use futures::future::join_all;

use crate::casino::*;

on_both_databases!(
    replicas_that_start_at_once_migrate_once_and_share_a_key,
    the_wrong_secret_is_refused_at_the_start,
    a_schema_from_a_later_release_is_accepted,
    a_failed_migration_changes_nothing
);

async fn replicas_that_start_at_once_migrate_once_and_share_a_key(casino: Casino) {
    let replicas = join_all((0..6).map(|_| casino.replica())).await;
    let guest = replicas[0].guest().await;
    for replica in &replicas {
        assert_eq!(replica.verifier.keys().len(), 1);
        assert_eq!(replica.chips(&guest).await.unwrap(), (GRANT, 0));
    }
}

async fn the_wrong_secret_is_refused_at_the_start(mut casino: Casino) {
    casino.replica().await.stop().await;
    casino.secret = croupier_server::Secret::generate();
    let refusal = casino.try_replica().await.err().unwrap().to_string();
    assert!(refusal.contains("--accounts-secret"), "{refusal}");
}

async fn a_schema_from_a_later_release_is_accepted(casino: Casino) {
    casino.replica().await.stop().await;
    casino
        .sql("INSERT INTO schema_versions VALUES ('accounts', 99)")
        .await;
    assert!(casino.replica().await.guest().await.player.guest);
}

async fn a_failed_migration_changes_nothing(casino: Casino) {
    let first = "CREATE TABLE notes (id BIGINT)";
    let refusal = casino
        .db
        .migrate("notes", &[first, "not SQL"])
        .await
        .unwrap_err();
    assert!(
        refusal
            .to_string()
            .starts_with("cannot migrate the tables of notes")
    );
    casino.db.migrate("notes", &[first]).await.unwrap();
}

#[test]
fn the_service_has_no_default_secret() {
    let (one, other) = ("a".repeat(32), "b".repeat(32));
    for (flags, complaint) in [
        (vec!["--internal-secret", &one], "--accounts-secret"),
        (vec!["--accounts-secret", &one], "--internal-secret"),
        (
            vec!["--accounts-secret", "short", "--internal-secret", &other],
            "at least 32",
        ),
        (
            vec!["--accounts-secret", &one, "--internal-secret", &one],
            "must differ",
        ),
    ] {
        let output = Command::new(env!("CARGO_BIN_EXE_croupier-accounts"))
            .env_clear()
            .args(["--database-url", "none:", "--listen", "127.0.0.1:0"])
            .args(flags)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && said.lines().take(2).any(|line| line.contains(complaint)),
            "{said}"
        );
    }
}
