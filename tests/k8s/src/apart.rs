//! The manual's commands for running the services with no Kubernetes.

use croupier_api::slots::v1::SpinRequest;
use croupier_client::{Client, Options};
use croupier_rig::{Postgres, Process, Redis, Scratch, free_port, manual, repository};

use super::{fold, join, open_table};

#[tokio::test]
async fn the_manual_starts_every_service_apart() {
    let scratch = Scratch::new();
    let postgres = Postgres::start(&scratch).await;
    let redis = Redis::start(&scratch, "", None).await;
    let mut commands = manual::commands("operators/reliability.md", "croupier-accounts ");
    let mut address = |port: u16| {
        let free = format!("127.0.0.1:{}", free_port());
        commands = commands.replace(&format!("127.0.0.1:{port}"), &free);
        [free]
    };
    let [accounts, tables, slots, ..] =
        [7701, 7702, 7703, 7704, 7705, 7706, 7707, 7801, 7805].map(&mut address);
    let commands = commands
        .replace("postgres://croupier@db/croupier", &postgres.url())
        .replace("redis://redis:6379", &redis.url());

    let mut shell = manual::shell(&(commands + "wait"));
    shell.current_dir(scratch.path(""));
    let mut shell = Terminated(Process::start(&scratch, "apart", shell));
    let services = std::fs::read_dir(repository("services")).unwrap().count();
    let all_listen = async |shell: &Process| shell.log().matches("listening").count() == services;
    shell.0.ready(all_listen).await;

    let options = Options::split(&accounts, &tables).unwrap();
    let client = Client::guest(options.with_slots(&slots).unwrap(), "")
        .await
        .unwrap();
    let table_id = open_table(&client).await;
    client.join_table(join(&table_id)).await.unwrap();
    fold(&client, &table_id).await;
    let spin = SpinRequest {
        machine_id: "bells".into(),
        ..Default::default()
    };
    client.spin(spin).await.unwrap();
}

/// A shell that is killed outright would leave its jobs running.
struct Terminated(Process);

impl Drop for Terminated {
    fn drop(&mut self) {
        self.0.terminate();
    }
}
