//! Each mistake has a reason of its own, and changes nothing.

use croupier_api::error::parameter;
use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::*;
use croupier_client::Bearer;
use croupier_game::Timestamp;
use croupier_server::sql::Dialect;
use tonic::transport::Endpoint;

use crate::casino::{Casino, brisk, create, join_request, reason_of};

#[tokio::test]
async fn a_refused_call_has_its_own_reason_and_changes_nothing() {
    let casino = Casino::open().await;
    let [mut first, second] = casino.game(brisk(2, 0)).await;
    let (call, stranger) = (first.action(ActionKind::Call, 0), casino.guest().await);
    let before = first.snapshot().await.table;

    let channel = Endpoint::from_shared(casino.url.clone()).unwrap();
    let channel = channel.connect_lazy();
    let token = first.client.session().access_token;
    let expired = casino.accounts.reissue(&token, Timestamp::from_millis(1));
    let expired = Bearer(expired.await.unwrap());
    let mut late = TableServiceClient::with_interceptor(channel.clone(), expired);
    let act = async |kind, amount| first.client.act(first.action(kind, amount)).await;
    let reasons = [
        reason_of(second.client.act(call.clone()).await),
        reason_of(act(ActionKind::Raise, 19).await),
        reason_of(act(ActionKind::Raise, 1001).await),
        reason_of(act(ActionKind::Raise, i64::MIN).await),
        reason_of(act(ActionKind::Check, 0).await),
        reason_of(act(ActionKind::Ante, 0).await),
        reason_of(stranger.act(call.clone()).await),
        reason_of(stranger.join_table(join_request(&first.table_id)).await),
        reason_of(stranger.join_table(join_request("nowhere")).await),
        reason_of(first.client.join_table(join_request(&first.table_id)).await),
        reason_of(TableServiceClient::new(channel).act(call.clone()).await),
        reason_of(late.act(call.clone()).await),
    ];
    let expected = [
        "NOT_YOUR_TURN",
        "ILLEGAL_AMOUNT",
        "ILLEGAL_AMOUNT",
        "ILLEGAL_AMOUNT",
        "ILLEGAL_ACTION",
        "FIELD_INVALID",
        "NOT_SEATED",
        "TABLE_FULL",
        "TABLE_NOT_FOUND",
        "ALREADY_SEATED",
        "TOKEN_MISSING",
        "TOKEN_EXPIRED",
    ];
    assert_eq!(reasons, expected);
    let check = act(ActionKind::Check, 0).await.unwrap_err();
    let parameters = ["problem", "to_call"].map(|key| parameter(&check, key).unwrap());
    assert_eq!(parameters, ["cannot_check", "5"]);
    assert_eq!(first.snapshot().await.table, before);
    assert_eq!(stranger.balance().await.unwrap().wallet, 10_000);

    first.act(ActionKind::Call, 0).await;
    let before = first.snapshot().await.table;
    assert_eq!(reason_of(first.client.act(call).await), "TURN_PASSED");
    assert_eq!(first.snapshot().await.table, before);
}

#[tokio::test]
async fn a_retry_gets_the_first_answer_and_is_carried_out_once() {
    let casino = Casino::open().await;
    let player = casino.guest().await;
    let request = CreateTableRequest {
        request_id: "open".into(),
        ..Default::default()
    };
    let created = player.create_table(request.clone()).await.unwrap();
    assert_eq!(player.create_table(request).await.unwrap(), created);

    let mut join = join_request(&created.table.unwrap().table_id);
    join.request_id = "sit".into();
    let (one, other) = tokio::join!(
        player.join_table(join.clone()),
        player.join_table(join.clone())
    );
    assert_eq!(one.unwrap().seat, other.unwrap().seat);
    let balance = player.balance().await.unwrap();
    assert_eq!((balance.wallet, balance.at_tables), (9_000, 1_000));

    join.buy_in = 500;
    let reused = player.join_table(join).await;
    assert_eq!(reason_of(reused), "REQUEST_ID_REUSED");
}

#[tokio::test]
async fn a_buy_in_that_the_ledger_refuses_leaves_no_seat() {
    let settings = croupier_accounts::Settings {
        wallet_floor: Some(9_500),
        ..Default::default()
    };
    let casino = Casino::with(Dialect::Sqlite, settings).await;
    let player = casino.guest().await;
    let mut join = join_request(&create(&player, brisk(2, 0)).await);
    let refused = player.join_table(join.clone()).await;
    let needed = parameter(refused.as_ref().unwrap_err(), "needed");
    assert_eq!(needed.as_deref(), Some("10500"));
    assert_eq!(reason_of(refused), "INSUFFICIENT_CHIPS");
    join.buy_in = 500;
    let seats = player.join_table(join).await.unwrap().table.unwrap().seats;
    assert_eq!((seats.len(), seats[0].stack), (1, 500));
    casino.audit().await;
}

#[tokio::test]
async fn wrong_settings_are_named() {
    let casino = Casino::open().await;
    let request = CreateTableRequest {
        settings: Some(brisk(10, 0)),
        ..Default::default()
    };
    let refusal = casino.guest().await.create_table(request).await;
    let message = "seat_count must be from 2 to 9, not 10";
    let refusal = refusal.unwrap_err();
    assert_eq!(refusal.message(), message);
    let parameters = ["field", "min", "max"].map(|key| parameter(&refusal, key).unwrap());
    assert_eq!(parameters, ["seat_count", "2", "9"]);
}
