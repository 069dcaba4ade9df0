//! A rolling upgrade from the release before, as docs/operators/operations.md describes it.
#![allow(clippy::unwrap_used)]

mod casino;
mod grid_match;
mod new_games;
mod private_table;
mod studio;

use croupier_rig::{Redis, Scratch, until};

use crate::casino::Casino;
use crate::studio::Studio;

impl Casino<'_> {
    async fn plays_on_before_the_switch(&mut self, when: &str) {
        self.private_table.check_new_calls_are_refused().await;
        self.plays_on(when).await;
        assert!(
            self.tables_are_in_format(1).await,
            "a table left format 1 {when}"
        );
    }

    fn upgrade_switch(&self, action: &str) -> bool {
        self.deployment.admin(&["upgrade", action])["upgrade_finished"]
            .as_bool()
            .unwrap()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn play_goes_on_through_a_rolling_upgrade_and_the_switch() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let mut casino = Casino::open(&scratch, &redis).await;
    let studio = Studio::open(&casino.deployment).await;
    casino.plays_on("on the release before").await;

    casino.tables[0].upgrade().await;
    casino.arcade[0].upgrade().await;
    casino
        .plays_on_before_the_switch("with old and new games, on old accounts")
        .await;

    casino.deployment.accounts[0].upgrade().await;
    studio.check_all_is_refused(&casino.deployment).await;
    casino
        .plays_on_before_the_switch("with old and new replicas of every service")
        .await;

    casino.deployment.accounts[1].restart().await;
    casino.tables[1].restart().await;
    casino.arcade[1].restart().await;
    casino
        .plays_on_before_the_switch("after the old replicas restarted")
        .await;

    casino.deployment.accounts[1].upgrade().await;
    casino.tables[1].upgrade().await;
    casino.arcade[1].upgrade().await;
    let tables_file = format!("--tables-file={}", scratch.path("tables.toml").display());
    let mut all_in_one = casino.deployment.serve(&[tables_file]).await;
    casino
        .plays_on_before_the_switch("after the rollout, beside `croupier serve`")
        .await;
    new_games::check_nobody_can_play(&all_in_one).await;
    all_in_one.stop("TERM").await;

    casino.go_back().await;
    casino.plays_on("after going back").await;
    casino.upgrade_all().await;
    casino
        .plays_on_before_the_switch("after the second rollout")
        .await;

    studio.check_all_is_refused(&casino.deployment).await;
    assert!(!casino.upgrade_switch("status"));
    assert!(casino.upgrade_switch("finish"));
    casino.private_table.check_new_calls_work().await;
    until("every table is in format 2", async || {
        casino.tables_are_in_format(2).await
    })
    .await;
    let feed = studio.check_all_works(&casino.deployment).await;
    casino.plays_on("after the switch").await;
    studio.check_feed(&feed).await;
    casino.close().await;
}
