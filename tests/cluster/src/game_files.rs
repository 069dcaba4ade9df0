//! Edits of each kind of game file, and of a setting.

use std::collections::BTreeSet;

use croupier_api::arcade::v1::ListGamesRequest;
use croupier_api::slots::v1::ListMachinesRequest;
use croupier_api::tables::v1::{GetTableRequest, Table};
use croupier_client::Client;
use croupier_rig::crowd::{Crowd, table_id};
use croupier_rig::manual;

use crate::kubectl::{ensure, eventually, name};
use crate::operator::Operator;
use crate::players::{Expect, Players};

const TABLES: &str = "deploy/k8s/overlays/dev/tables.toml";

async fn table(guest: &Client, table_id: &str) -> Result<Table, String> {
    let request = GetTableRequest {
        table_id: table_id.to_owned(),
        ..Default::default()
    };
    let reply = guest.get_table(request).await;
    Ok(reply.map_err(|status| status.to_string())?.table.unwrap())
}

async fn table_opens(guest: &Client, id: &str) {
    eventually("the new table is open", async || table(guest, id).await).await;
}

fn pods(operator: &Operator, selector: &str) -> BTreeSet<String> {
    let pods = operator.kubectl.list(&format!("pods -l {selector}"));
    pods.iter().map(name).collect()
}

/// Gives the overlay a tables file of its own, with the players' tables.
pub async fn open_tables(operator: &Operator) {
    let ids = Players::table_ids();
    let section = |id| format!("[tables.{id}]\n{}\n", Crowd::SETTINGS);
    let file: String = ids.iter().map(section).collect();
    operator.home.write(TABLES, &file);
    let entry = manual::block("operators/operations.md", "yaml", "files: [tables.toml]");
    operator.edit_overlay("images:", &format!("configMapGenerator:\n{entry}\nimages:"));
    operator.apply();
    let guest = operator.guest().await;
    for id in &ids {
        table_opens(&guest, id).await;
    }
}

pub async fn edit_with_no_restart(operator: &Operator, players: &mut Players) {
    let (guest, before) = (
        operator.guest().await,
        pods(operator, "app.kubernetes.io/name"),
    );
    operator.edit(TABLES, "[tables.", "[tables.added]\n[tables.");
    operator.edit(
        "deploy/games/machines/bells.toml",
        "Bells and Bars",
        "Edited",
    );
    operator.apply();
    table_opens(&guest, "added").await;
    eventually("the machine has its new name", async || {
        let reply = guest.list_machines(ListMachinesRequest::default()).await;
        let names = Vec::from_iter(reply.unwrap().machines.into_iter().map(|it| it.name));
        ensure(names.iter().any(|name| name == "Edited"), names)
    })
    .await;
    assert_eq!(pods(operator, "app.kubernetes.io/name"), before);
    players
        .after("editing tables and machines", Expect::Unseen)
        .await;
}

/// Every pod has the settings, so this rolls all the Deployments at once, as an upgrade does.
pub async fn edit_with_a_rollout(operator: &Operator, players: &mut Players) {
    let ours = "app.kubernetes.io/part-of=croupier";
    let before = pods(operator, ours);
    operator.edit("deploy/games/games.toml", r#""Gomoku""#, r#""Edited""#);
    let style = |style| format!("styles.{style}.names = ['Edited']\n");
    let styles = ["balanced", "tight", "loose", "aggressive"].map(style);
    operator
        .home
        .write("deploy/games/bots.toml", &styles.concat());
    let setting = "- {name: settings, behavior: merge, literals: [CROUPIER_MAX_STREAM_AGE=10s]}";
    operator.edit_overlay(
        "configMapGenerator:",
        &format!("configMapGenerator:\n{setting}"),
    );
    operator.apply();
    operator.kubectl.settled().await;
    assert!(pods(operator, ours).is_disjoint(&before));

    let guest = operator.guest().await;
    eventually("the bots have their new names", async || {
        let seats = table(&guest, &table_id(0)).await?.seats;
        ensure(seats.iter().any(|seat| seat.name.contains("Edited")), seats)
    })
    .await;
    let arcade = guest.arcade();
    let games = arcade
        .list_games(ListGamesRequest::default())
        .await
        .unwrap();
    assert!(games.games.iter().any(|game| game.name == "Edited"));
    players
        .after("rolling everything at once", Expect::Brief)
        .await;
}
