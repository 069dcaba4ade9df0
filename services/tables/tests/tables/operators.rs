//! What operators do: inspect, remove, close, pause, edit the tables file, and prune.

use std::time::Duration;

use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;
use tonic::{Request, Status};

use crate::casino::{Casino, Player, brisk, eventually, join_request, reason_of, turn_of};

async fn cashed_out(player: &Player) -> i64 {
    let wallet = async || {
        let balance = player.client.balance().await.ok()?;
        (balance.at_tables == 0).then_some(balance.wallet)
    };
    eventually(wallet).await
}

async fn inspect(casino: &Casino, table_id: &str) -> Result<Table, Status> {
    let table_id = table_id.to_owned();
    let found = casino
        .tables
        .inspect_table(Request::new(InspectTableRequest { table_id }));
    Ok(found.await?.into_inner().table.unwrap_or_default())
}

async fn switch(casino: &Casino, maintenance: Option<Maintenance>) {
    let request = Request::new(SetMaintenanceRequest {
        maintenance,
        ..Default::default()
    });
    casino
        .tables
        .set_maintenance(request)
        .await
        .expect("switched");
}

async fn busy_tables(casino: &Casino) -> i32 {
    let status = casino
        .tables
        .get_maintenance(Request::new(GetMaintenanceRequest {}));
    status.await.expect("a status").into_inner().busy_tables
}

#[tokio::test]
async fn an_operator_finds_a_private_table_and_sees_no_hidden_card() {
    let casino = Casino::open().await;
    let [first, _second] = casino.game(brisk(2, 0)).await;
    let hand = inspect(&casino, &first.table_id)
        .await
        .unwrap()
        .hand
        .unwrap();
    assert_eq!(hand.players.len(), 2);
    assert!(
        hand.players
            .iter()
            .all(|player| player.cards.is_empty() && player.best_hand.is_none())
    );
    assert_eq!(
        reason_of(inspect(&casino, "nowhere").await),
        "TABLE_NOT_FOUND"
    );

    let private = Settings {
        invite_only: true,
        ..brisk(2, 0)
    };
    let private = crate::casino::create(&first.client, private).await;
    let (mut ids, mut page_token) = (Vec::new(), String::new());
    for _ in 0..3 {
        let request = Request::new(ListAllTablesRequest {
            page_size: 2,
            page_token,
        });
        let page = casino
            .tables
            .list_all_tables(request)
            .await
            .unwrap()
            .into_inner();
        ids.extend(page.tables.into_iter().map(|table| table.table_id));
        page_token = page.next_page_token;
    }
    assert_eq!((ids.len(), &*page_token), (6, ""));
    assert!(ids.contains(&private));
}

#[tokio::test]
async fn a_removed_player_is_folded_and_paid() {
    let casino = Casino::open().await;
    let [removed, _other] = casino.game(brisk(2, 0)).await;
    let remove = async |request_id: &str| {
        let request = RemovePlayerRequest {
            table_id: removed.table_id.clone(),
            player_id: removed.client.player().player_id.clone(),
            request_id: request_id.to_owned(),
            ..Default::default()
        };
        casino.tables.remove_player(Request::new(request)).await
    };
    remove("first").await.unwrap();
    assert_eq!(cashed_out(&removed).await, 9_995);
    remove("first").await.unwrap();
    assert_eq!(reason_of(remove("second").await), "NOT_SEATED");
    casino.audit().await;
}

#[tokio::test]
async fn a_closed_table_finishes_its_hand_and_returns_every_stake() {
    let casino = Casino::open().await;
    let [mut folder, winner] = casino.game(brisk(3, 0)).await;
    let table_id = folder.table_id.clone();
    let request = CloseTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    casino
        .tables
        .close_table(Request::new(request))
        .await
        .unwrap();
    let late = casino
        .guest()
        .await
        .join_table(join_request(&table_id))
        .await;
    assert_eq!(reason_of(late), "TABLE_CLOSED");

    folder.act(ActionKind::Fold, 0).await;
    assert_eq!(
        (cashed_out(&folder).await, cashed_out(&winner).await),
        (9_995, 10_005)
    );
    eventually(async || inspect(&casino, &table_id).await.err()).await;
    casino.audit().await;
}

async fn maintenance_finishes_hands_and_says_why(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let [mut folder, _winner] = casino.game(brisk(3, 0)).await;
    let notice = Maintenance {
        message: "Back at noon".to_owned(),
        end_time: None,
    };
    switch(&casino, Some(notice.clone())).await;
    folder
        .until(|table| table.maintenance.as_ref() == Some(&notice))
        .await;
    assert_eq!(busy_tables(&casino).await, 1);

    let late = casino.guest().await;
    assert_eq!(
        reason_of(late.join_table(join_request(&folder.table_id)).await),
        "MAINTENANCE"
    );
    assert_eq!(
        reason_of(late.quick_join(Default::default()).await),
        "MAINTENANCE"
    );
    assert_eq!(
        reason_of(late.create_table(Default::default()).await),
        "MAINTENANCE"
    );
    let top_up = TopUpRequest {
        table_id: folder.table_id.clone(),
        ..Default::default()
    };
    assert_eq!(reason_of(folder.client.top_up(top_up).await), "MAINTENANCE");
    let lobby = late
        .list_tables(Default::default())
        .await
        .expect("a lobby")
        .tables;
    assert!(
        lobby
            .iter()
            .all(|table| table.maintenance.as_ref() == Some(&notice))
    );

    folder.act(ActionKind::Fold, 0).await;
    // The commit that clears a hand would also deal the next.
    folder.until(|table| table.hand.is_none()).await;
    eventually(async || (busy_tables(&casino).await == 0).then_some(())).await;
    assert_eq!(folder.snapshot().await.table.as_ref(), Some(folder.table()));

    switch(&casino, None).await;
    folder
        .until(|table| table.maintenance.is_none() && turn_of(table).is_some())
        .await;
    assert_eq!(folder.hand().number, 2);
    casino.audit().await;
}

#[tokio::test]
async fn an_edited_tables_file_takes_effect_between_hands() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("tables.toml");
    let edit = |big_blind: &str, other: &str| {
        let rules = "hand_pause = '0s'\nturn_timeout = '10m'";
        let text = format!("[tables.kept]\nbig_blind = {big_blind}\n{rules}\n[tables.{other}]");
        std::fs::write(&path, text).unwrap();
    };
    let big_blind = |table: &Table| table.settings.as_ref().unwrap().big_blind;
    edit("10", "old");
    let args = TablesArgs {
        tables_file: Some(path.clone()),
        ..TablesArgs::defaults()
    };
    let casino = Casino::configured(Dialect::Sqlite, Default::default(), args).await;
    let evicted = Player::join(casino.guest().await, "old").await;
    let mut player = Player::join(casino.guest().await, "kept").await;
    let other = Player::join(casino.guest().await, "kept").await;
    player.until(|table| turn_of(table).is_some()).await;

    edit("'lots'", "new");
    let is_refused = || {
        let mut metrics = prometheus::gather().into_iter();
        let refused = metrics.find(|metric| metric.name() == "croupier_tables_file_refused");
        refused.unwrap().get_metric()[0].get_gauge().get_value() == 1.0
    };
    eventually(async || is_refused().then_some(())).await;
    assert!(inspect(&casino, "old").await.is_ok() && inspect(&casino, "new").await.is_err());

    edit("20", "new");
    eventually(async || inspect(&casino, "new").await.ok()).await;
    assert!(!is_refused());
    assert_eq!(cashed_out(&evicted).await, 10_000);
    assert_eq!(big_blind(&inspect(&casino, "kept").await.unwrap()), 10);
    other.leave().await;
    if player.own_turn().is_some() {
        // The leaver's fold may already have ended the hand.
        let _ = player.client.act(player.action(ActionKind::Fold, 0)).await;
    }
    player.until(|table| big_blind(table) == 20).await;
    casino.audit().await;
}

async fn old_hands_are_pruned_and_the_books_still_balance(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let [mut first, mut second] = casino.game(brisk(2, 0)).await;
    let old = first.hand().hand_id.clone();
    first.act(ActionKind::Fold, 0).await;
    second
        .until(|table| {
            table
                .hand
                .as_ref()
                .is_some_and(|hand| hand.number == 2 && hand.turn.is_some())
        })
        .await;
    let recent = second.hand().hand_id.clone();
    second.act(ActionKind::Fold, 0).await;
    let history = async || {
        let hands = first
            .client
            .list_hands(Default::default())
            .await
            .expect("hands")
            .hands;
        hands
            .into_iter()
            .map(|hand| hand.hand_id)
            .collect::<Vec<_>>()
    };
    eventually(async || (history().await.len() == 2).then_some(())).await;
    sqlx::query("UPDATE hands SET started_at = started_at - 25 * 3600000 WHERE id = $1")
        .bind(old)
        .execute(casino.database.pool())
        .await
        .expect("backdated");

    tokio::select! {
        () = casino.tables.clone().prune_hands(Some(Duration::from_hours(24))) => {}
        () = eventually(async || (history().await.len() < 2).then_some(())) => {}
    }
    assert_eq!(history().await, [recent]);
    casino.audit().await;
}

#[tokio::test]
async fn maintenance_and_pruning_on_sqlite() {
    maintenance_finishes_hands_and_says_why(Dialect::Sqlite).await;
    old_hands_are_pruned_and_the_books_still_balance(Dialect::Sqlite).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn maintenance_and_pruning_on_postgres() {
    maintenance_finishes_hands_and_says_why(Dialect::Postgres).await;
    old_hands_are_pruned_and_the_books_still_balance(Dialect::Postgres).await;
}
