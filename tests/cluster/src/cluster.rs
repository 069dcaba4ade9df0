//! The operator's manual, followed on a real Kubernetes cluster with people playing.
//!
//! It is one scenario, as each step needs the cluster that the last one left. The Deployments are
//! read from the cluster, so a new service is rolled, killed and restored with the rest.
#![allow(clippy::unwrap_used)]

mod backup;
mod failures;
mod game_files;
mod gateway;
mod install;
mod kubectl;
mod operator;
mod players;
mod rollouts;
mod web_players;

use self::operator::Operator;
use self::players::Players;

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn the_manual_works_on_a_cluster_with_people_playing() {
    let operator = &Operator::new();
    install::first_install(operator).await;
    gateway::grpcurl_plays(operator).await;
    gateway::grpcurl_plays_behind_the_compose_routes(operator).await;
    game_files::open_tables(operator).await;

    let mut players = Players::gather(operator).await;
    rollouts::roll_each_deployment(operator, &mut players).await;
    game_files::edit_with_no_restart(operator, &mut players).await;
    game_files::edit_with_a_rollout(operator, &mut players).await;
    rollouts::scale_tables(operator, &mut players).await;
    failures::kill_pods(operator, &mut players).await;
    install::no_probe_has_timed_out(operator);
    failures::restart_postgres(operator, &mut players).await;
    let mut misses = players.disperse(operator).await;

    let mut players = Players::gather(operator).await;
    failures::restart_redis(operator, &mut players).await;
    let backup = backup::take(operator).await;
    misses.extend(players.disperse(operator).await);
    backup.restore(operator).await;
    Players::gather(operator).await.disperse(operator).await;

    assert!(misses.is_empty(), "{misses:#?}");
    install::uninstall(operator);
}
