//! What operators do at tables, in the casino's admin log.

use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::{AdminAction, AdminActionKind as Kind, ListAdminActionsRequest};
use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;
use tonic::{Code, Request};

use crate::casino::{Casino, brisk, eventually, reason_of};
use crate::tap::Tap;

/// Oldest first.
async fn log(casino: &Casino) -> Vec<AdminAction> {
    let mut admin = AdminServiceClient::new(casino.accounts.channel());
    let listed = admin
        .list_admin_actions(ListAdminActionsRequest::default())
        .await;
    listed
        .expect("the log")
        .into_inner()
        .actions
        .into_iter()
        .rev()
        .collect()
}

async fn each_action_is_logged_once_however_often_it_is_retried(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let [removed, _other] = casino.game(brisk(2, 0)).await;
    let (table_id, player_id) = (&removed.table_id, &removed.client.player().player_id);
    let removal = RemovePlayerRequest {
        table_id: table_id.clone(),
        player_id: player_id.clone(),
        operator: "Ada".into(),
        reason: "abuse".into(),
        request_id: "once".into(),
    };
    for _ in 0..2 {
        casino
            .tables
            .remove_player(Request::new(removal.clone()))
            .await
            .expect("removed");
    }
    let refused = RemovePlayerRequest {
        request_id: "again".into(),
        ..removal
    };
    assert_eq!(
        reason_of(casino.tables.remove_player(Request::new(refused)).await),
        "NOT_SEATED"
    );
    let notice = |end_time| {
        Some(Maintenance {
            message: "Back soon".into(),
            end_time,
        })
    };
    let (open_ended, timed) = (
        notice(None),
        notice(Some(prost_types::Timestamp {
            seconds: 9,
            nanos: 0,
        })),
    );
    for maintenance in [open_ended, timed, None] {
        let request = SetMaintenanceRequest {
            maintenance,
            ..Default::default()
        };
        casino
            .tables
            .set_maintenance(Request::new(request))
            .await
            .expect("switched");
    }

    let log = eventually(async || Some(log(&casino).await).filter(|log| log.len() >= 4)).await;
    assert!(
        log.iter()
            .all(|action| action.key_name == "internal secret")
    );
    let mut found: Vec<_> = (log.iter())
        .map(|it| {
            (
                it.kind(),
                &*it.subject,
                &*it.player_id,
                &*it.operator,
                &*it.reason,
            )
        })
        .collect();
    found.sort();
    let started = (
        Kind::StartMaintenance,
        "",
        "",
        "internal secret",
        "Back soon",
    );
    let ended = (Kind::EndMaintenance, "", "", "internal secret", "");
    assert_eq!(
        found,
        [
            (
                Kind::RemovePlayer,
                &**table_id,
                &**player_id,
                "Ada",
                "abuse"
            ),
            started,
            started,
            ended
        ]
    );
}

#[tokio::test]
async fn each_action_is_logged_once_on_sqlite() {
    each_action_is_logged_once_however_often_it_is_retried(Dialect::Sqlite).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_action_is_logged_once_on_postgres() {
    each_action_is_logged_once_however_often_it_is_retried(Dialect::Postgres).await;
}

#[tokio::test]
async fn a_table_closes_while_the_log_is_out_of_reach_and_is_logged_later() {
    let tap = Tap::default();
    let casino = Casino::tapped(&tap, Default::default(), TablesArgs::defaults()).await;
    tap.fail(Some(("RelayAdminAction", Code::Unimplemented)));
    let request = CloseTableRequest {
        table_id: "main".into(),
        ..Default::default()
    };
    casino
        .tables
        .close_table(Request::new(request))
        .await
        .unwrap();
    assert_eq!(log(&casino).await, []);
    tap.fail(None);
    let action = eventually(async || log(&casino).await.pop()).await;
    assert_eq!(
        (action.kind(), &*action.subject),
        (Kind::CloseTable, "main")
    );
}

#[tokio::test]
async fn support_sees_what_the_player_saw_and_only_once_the_look_is_logged() {
    let tap = Tap::default();
    let casino = Casino::tapped(&tap, Default::default(), TablesArgs::defaults()).await;
    let [mut player, _other] = casino.game(brisk(2, 0)).await;
    let (hand_id, id) = (
        player.hand().hand_id.clone(),
        player.client.player().player_id.clone(),
    );
    player.act(ActionKind::Fold, 0).await;
    let own = GetHandRequest {
        hand_id: hand_id.clone(),
        ..Default::default()
    };
    let own = eventually(async || player.client.get_hand(own.clone()).await.ok()?.hand).await;

    let list = async |player: &str| {
        let request = ListPlayerHandsRequest {
            player: player.into(),
            ..Default::default()
        };
        casino.tables.list_player_hands(Request::new(request)).await
    };
    let get = async |player: &str| {
        let request = GetPlayerHandRequest {
            player: player.into(),
            hand_id: hand_id.clone(),
            operator: "Ada".into(),
        };
        casino.tables.get_player_hand(Request::new(request)).await
    };
    assert_eq!(
        list(&id).await.unwrap().into_inner().hands,
        [own.summary.clone().unwrap()]
    );
    assert_eq!(get(&id).await.unwrap().into_inner().hand, Some(own));
    let mut looks: Vec<_> = (log(&casino).await.into_iter())
        .map(|it| (it.kind(), it.player_id, it.subject))
        .collect();
    looks.sort();
    assert_eq!(
        looks,
        [String::new(), hand_id.clone()].map(|subject| (Kind::ReadHands, id.clone(), subject))
    );

    let stranger = casino.guest().await.player().player_id.clone();
    assert_eq!(reason_of(get(&stranger).await), "HAND_NOT_FOUND");
    assert_eq!(reason_of(list("Nobody").await), "PLAYER_NOT_FOUND");
    assert_eq!(reason_of(list(" ").await), "FIELD_INVALID");
    for (code, reason) in [
        (Code::Unavailable, "LEDGER_UNAVAILABLE"),
        (Code::Unimplemented, "UPGRADE_NOT_FINISHED"),
    ] {
        tap.fail(Some(("RelayAdminAction", code)));
        assert_eq!(
            [reason_of(list(&id).await), reason_of(get(&id).await)],
            [reason; 2]
        );
    }
}
