//! The operator's off switches, and the limits on players' tables.

use std::time::Duration;

use croupier_api::error::parameter;
use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::*;
use croupier_client::{Bearer, Client};
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;
use tonic::transport::Endpoint;
use tonic::{Code, Status};

use crate::casino::{Casino, brisk, eventually, join_request, reason_of};
use crate::tap::Tap;

fn without(feature: &str) -> croupier_accounts::Settings {
    croupier_accounts::Settings {
        disabled: vec![feature.to_owned()],
        ..Default::default()
    }
}

/// What a call was refused for being switched off.
fn disabled<T: std::fmt::Debug>(outcome: Result<T, Status>) -> String {
    let status = outcome.expect_err("a refusal");
    let feature = parameter(&status, "feature");
    assert_eq!(reason_of(Err::<(), _>(status)), "FEATURE_DISABLED");
    feature.expect("a feature")
}

async fn open(host: &Client, settings: Settings) -> Result<Table, Status> {
    let request = CreateTableRequest {
        settings: Some(settings),
        ..Default::default()
    };
    Ok(host.create_table(request).await?.table.expect("a table"))
}

async fn quick_join(casino: &Casino, big_blind: i64) -> Result<Table, Status> {
    let request = QuickJoinRequest {
        big_blind,
        ..Default::default()
    };
    Ok(casino
        .guest()
        .await
        .quick_join(request)
        .await?
        .table
        .expect("a table"))
}

fn private(bot_count: i32) -> Settings {
    Settings {
        invite_only: true,
        ..brisk(3, bot_count)
    }
}

fn adding_a_bot(table_id: &str) -> AddBotRequest {
    AddBotRequest {
        table_id: table_id.to_owned(),
        ..Default::default()
    }
}

#[tokio::test]
async fn disabled_poker_finishes_the_hand_and_takes_nothing_new() {
    let tap = Tap::default();
    let casino = Casino::tapped(&tap, Default::default(), TablesArgs::defaults()).await;
    let [mut first, second] = casino.game(brisk(2, 0)).await;
    let late = casino.guest().await;
    let own = open(&late, private(0)).await.unwrap().table_id;
    let added = AddBotRequest {
        request_id: "before".into(),
        ..adding_a_bot(&own)
    };
    let first_answer = late.add_bot(added.clone()).await.unwrap();

    tap.restart_with(without("holdem")).await;
    let table_id = first.table_id.clone();
    let waiting = JoinWaitingListRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    let too_much = TopUpRequest {
        table_id,
        amount: 1_000_000,
        ..Default::default()
    };
    let top_up = async || first.client.top_up(too_much.clone()).await;
    eventually(async || (reason_of(top_up().await) != "BUY_IN_INVALID").then_some(())).await;
    for refusal in [
        top_up().await.map(drop),
        late.join_table(join_request("main")).await.map(drop),
        late.join_waiting_list(waiting).await.map(drop),
        late.add_bot(adding_a_bot(&own)).await.map(drop),
        open(&late, brisk(2, 0)).await.map(drop),
        quick_join(&casino, 0).await.map(drop),
    ] {
        assert_eq!(disabled(refusal), "holdem");
    }
    assert_eq!(late.add_bot(added).await.unwrap(), first_answer);

    first.act(ActionKind::Fold, 0).await;
    first.until(|table| table.hand.is_none()).await;
    second.leave().await;
    let hands = eventually(async || {
        let hands = second
            .client
            .list_hands(Default::default())
            .await
            .ok()?
            .hands;
        (second.client.balance().await.ok()?.wallet == 10_005 && !hands.is_empty()).then_some(hands)
    });
    assert_eq!(hands.await.len(), 1);
}

#[tokio::test]
async fn a_replica_that_has_not_read_the_controls_starts_no_play() {
    let tap = Tap::default();
    tap.fail(Some(("GetControls", Code::Unavailable)));
    let casino = Casino::tapped(&tap, without("holdem"), TablesArgs::defaults()).await;
    let token = Bearer(casino.guest().await.session().access_token);
    let channel = Endpoint::from_shared(casino.url.clone())
        .unwrap()
        .connect_lazy();
    let mut once = TableServiceClient::with_interceptor(channel, token);
    assert_eq!(
        reason_of(once.join_table(join_request("main")).await),
        "LEDGER_UNAVAILABLE"
    );
    assert_eq!(
        reason_of(once.create_table(CreateTableRequest::default()).await),
        "LEDGER_UNAVAILABLE"
    );
    tap.fail(None);
    assert_eq!(
        disabled(once.join_table(join_request("main")).await),
        "holdem"
    );
}

#[tokio::test]
async fn each_switch_for_players_tables_refuses_just_its_own() {
    let casino = Casino::with(Dialect::Sqlite, without("player-tables")).await;
    assert_eq!(
        disabled(open(&casino.guest().await, private(0)).await),
        "player-tables"
    );
    assert_eq!(disabled(quick_join(&casino, 50).await), "player-tables");
    assert_eq!(quick_join(&casino, 10).await.unwrap().table_id, "main");

    let casino = Casino::with(Dialect::Sqlite, without("listed-player-tables")).await;
    let host = casino.guest().await;
    assert_eq!(
        disabled(open(&host, brisk(2, 0)).await),
        "listed-player-tables"
    );
    assert_eq!(
        disabled(quick_join(&casino, 50).await),
        "listed-player-tables"
    );
    assert_eq!(open(&host, private(2)).await.unwrap().seats.len(), 2);

    let casino = Casino::with(Dialect::Sqlite, without("player-table-bots")).await;
    let host = casino.guest().await;
    assert_eq!(
        disabled(open(&host, brisk(2, 1)).await),
        "player-table-bots"
    );
    let own = open(&host, private(0)).await.unwrap().table_id;
    assert_eq!(
        disabled(host.add_bot(adding_a_bot(&own)).await),
        "player-table-bots"
    );
    assert_eq!(quick_join(&casino, 50).await.unwrap().seats.len(), 1);
}

#[tokio::test]
async fn players_tables_keep_to_the_limits_and_house_tables_need_not() {
    let mut settings = croupier_accounts::Settings::default();
    settings.economy.player_table_max_big_blind = Some(8);
    settings.economy.player_table_min_hand_pause = Some(Duration::from_secs(5));
    settings.economy.player_table_min_bot_delay = Some(Duration::from_secs(1));
    let casino = Casino::with(Dialect::Sqlite, settings).await;
    let host = casino.guest().await;
    let kept = |table: Table| {
        let settings = table.settings.unwrap();
        let pacing = settings.pacing.unwrap();
        (
            settings.big_blind,
            pacing.hand_pause.unwrap().seconds,
            pacing.bot_delay.unwrap().seconds,
        )
    };
    assert_eq!(
        kept(open(&host, Settings::default()).await.unwrap()),
        (8, 5, 1)
    );
    assert_eq!(kept(quick_join(&casino, 4).await.unwrap()), (4, 5, 1));
    assert_eq!(quick_join(&casino, 10).await.unwrap().table_id, "main");

    let high = Settings {
        big_blind: 10,
        ..Settings::default()
    };
    for (refusal, field, bound, value) in [
        (open(&host, high).await, "big_blind", "max", "8"),
        (quick_join(&casino, 50).await, "big_blind", "max", "8"),
        (open(&host, brisk(2, 0)).await, "bot_delay", "min", "1s"),
    ] {
        let named =
            ["field", bound].map(|key| parameter(refusal.as_ref().unwrap_err(), key).unwrap());
        assert_eq!(named, [field, value]);
        assert_eq!(reason_of(refusal), "SETTINGS_INVALID");
    }
}
