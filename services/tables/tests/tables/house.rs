//! House tables: copies, invite codes, and replicas that hold different files.

use std::fs::File;
use std::time::{Duration, SystemTime};

use croupier_api::error::parameter;
use croupier_api::tables::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;
use tempfile::TempDir;

use crate::casino::{Casino, eventually, join_request, reason_of};

/// Flags that name a tables file, which was written this many hours ago.
pub fn with_file(folder: &TempDir, hours_old: u64, text: &str) -> TablesArgs {
    let path = folder.path().join(format!("{hours_old}.toml"));
    std::fs::write(&path, text).expect("a file");
    let written_at = SystemTime::now() - Duration::from_hours(hours_old);
    (File::open(&path).and_then(|file| file.set_modified(written_at))).expect("a time");
    TablesArgs {
        tables_file: Some(path),
        ..TablesArgs::defaults()
    }
}

async fn open_with(text: &str) -> (Casino, TempDir) {
    let folder = tempfile::tempdir().expect("a folder");
    let args = with_file(&folder, 1, text);
    (
        Casino::configured(Dialect::Sqlite, Default::default(), args).await,
        folder,
    )
}

async fn listed(casino: &Casino) -> Vec<String> {
    let tables = casino.guest().await.list_tables(Default::default()).await;
    let tables = tables.expect("a lobby").tables.into_iter();
    tables.map(|table| table.table_id).collect()
}

async fn an_older_file_neither_closes_a_table_nor_brings_one_back(dialect: Dialect) {
    let folder = tempfile::tempdir().expect("a folder");
    let old_text = "[tables.both]\n[tables.old]";
    let old = with_file(&folder, 2, old_text);
    let new = with_file(&folder, 1, "[tables.both]\n[tables.new]");
    let casino = Casino::configured(dialect, Default::default(), old).await;
    let _newer = casino.replica(&new, casino.accounts.channel()).await;
    assert_eq!(listed(&casino).await, ["both", "new"]);
    let player = casino.guest().await;
    player
        .join_table(join_request("new"))
        .await
        .expect("a seat");
    eventually(async || {
        (casino
            .store
            .head(&"old".parse().ok()?)
            .await
            .ok()?
            .is_none())
        .then_some(())
    })
    .await;

    // One pod has the old file freshly mounted, and another has a file from before any replica.
    let ancient = with_file(&folder, 3, "[tables.ancient]");
    for args in [with_file(&folder, 0, old_text), ancient] {
        let restarted = casino.replica(&args, casino.accounts.channel()).await;
        for tables in [&casino.tables, &restarted.tables] {
            tables.reconcile().await.expect("upkeep");
        }
        assert_eq!(listed(&casino).await, ["both", "new"]);
    }
    assert_eq!(player.balance().await.expect("a balance").at_tables, 1_000);

    // An operator who edits a file back to how it was means it.
    std::fs::write(new.tables_file.expect("a path"), old_text).expect("an edit");
    eventually(async || (listed(&casino).await == ["both", "old"]).then_some(())).await;
}

#[tokio::test]
async fn the_newest_file_is_in_force_on_sqlite() {
    an_older_file_neither_closes_a_table_nor_brings_one_back(Dialect::Sqlite).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_newest_file_is_in_force_on_postgres() {
    an_older_file_neither_closes_a_table_nor_brings_one_back(Dialect::Postgres).await;
}

#[tokio::test]
async fn a_table_opens_copies_of_itself_as_it_fills() {
    let (casino, _folder) = open_with("[tables.pair]\nseat_count = 2\ncopies = 1").await;
    let mut tables = Vec::new();
    for count in 1..=5 {
        let joined = casino.guest().await.quick_join(Default::default()).await;
        tables.push(joined.unwrap().table.unwrap().table_id);
        assert_eq!(
            listed(&casino).await.contains(&"pair-2".to_owned()),
            count >= 2
        );
    }
    assert_eq!(
        tables,
        ["pair", "pair", "pair-2", "pair-2", "quick-no-limit-10-1"]
    );
    casino.audit().await;
}

#[tokio::test]
async fn a_house_table_can_be_invite_only() {
    let text = "[tables.vip]\ninvite_code = 'k7q2m-9xwtb'\nseat_count = 2\nbot_count = 1";
    let (casino, _folder) = open_with(text).await;
    assert_eq!(listed(&casino).await, [""; 0]);
    let uninvited = casino.guest().await.join_table(join_request("vip")).await;
    assert_eq!(reason_of(uninvited), "TABLE_NOT_FOUND");
    let join = JoinTableRequest {
        invite_code: "K7Q2M9XWTB".into(),
        ..Default::default()
    };
    let guest = casino.guest().await;
    let table = guest.join_table(join).await.unwrap().table.unwrap();
    let look = GetTableRequest {
        table_id: "vip".into(),
        ..Default::default()
    };
    assert_eq!(guest.get_table(look).await.unwrap().invite_code, "");
    assert_eq!(
        (&*table.table_id, table.settings.unwrap().invite_only),
        ("vip", true)
    );
}

#[tokio::test]
async fn no_table_opens_at_which_nobody_could_sit() {
    let settings = croupier_accounts::Settings {
        max_stake: 300,
        ..Default::default()
    };
    let casino = Casino::with(Dialect::Sqlite, settings).await;
    assert_eq!(listed(&casino).await, ["beginners", "main", "pot-limit"]);
    let (player, big_blind) = (casino.guest().await, 20);
    let create = CreateTableRequest {
        settings: Some(Settings {
            big_blind,
            ..Settings::default()
        }),
        ..Default::default()
    };
    let refusal = player.create_table(create).await.unwrap_err();
    let parameters = ["field", "max"].map(|key| parameter(&refusal, key).unwrap());
    assert_eq!(parameters, ["min_buy_in", "300"]);
    let quick = player.quick_join(QuickJoinRequest {
        big_blind,
        ..Default::default()
    });
    assert_eq!(reason_of(quick.await), "SETTINGS_INVALID");
}
