//! `ControlService`: the upgrade switch, maintenance, and the feed of changed accounts.

use croupier_api::accounts::v1::bonus_service_client::BonusServiceClient;
use croupier_api::accounts::v1::control_service_client::ControlServiceClient;
use croupier_api::accounts::v1::info_service_client::InfoServiceClient;
use croupier_api::accounts::v1::key_service_client::KeyServiceClient;
use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::events::v1::WatchEventsRequest;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_server::InternalChannel;
use futures::future::join_all;

use crate::casino::*;

on_both_databases!(
    the_switch_is_on_for_an_empty_database,
    the_switch_is_off_after_the_first_release_until_an_operator_turns_it_on,
    what_the_first_release_would_mishandle_waits_for_the_switch,
    maintenance_is_relayed_to_games_and_front_ends,
    renames_bans_and_deletions_are_listed_in_order,
    a_reader_misses_no_change_that_races_another,
    a_reader_misses_no_change_after_a_backup_is_restored
);

/// What a replica of the first release does as it starts.
async fn migrate_as_first_release(casino: &Casino) {
    let scripts = [
        include_str!("../../migrations/0001_accounts.sql"),
        include_str!("../../migrations/0002_play.sql"),
        include_str!("../../migrations/0003_people.sql"),
    ];
    casino.db.migrate("accounts", &scripts).await.unwrap();
}

fn client(replica: &Replica) -> ControlServiceClient<InternalChannel> {
    ControlServiceClient::new(replica.internal.clone())
}

async fn controls(replica: &Replica) -> Controls {
    let mut in_process = ControlServiceClient::new(replica.accounts.channel());
    let reply = call!(in_process, get_controls, GetControlsRequest {});
    reply.unwrap().controls.unwrap()
}

async fn changes(replica: &Replica, after_sequence: i64) -> Vec<PlayerChange> {
    let request = ListPlayerChangesRequest { after_sequence };
    let reply = client(replica).list_player_changes(request).await;
    reply.unwrap().into_inner().changes
}

async fn rename(replica: &Replica, user: &User, name: &str) {
    let request = RenamePlayerRequest {
        player: user.id(),
        name: name.into(),
        ..Default::default()
    };
    let mut moderation = ModerationServiceClient::new(replica.internal.clone());
    moderation.rename_player(request).await.unwrap();
}

async fn the_switch_is_on_for_an_empty_database(mut casino: Casino) {
    casino.settings.max_stake = 1234;
    let replicas = join_all((0..3).map(|_| casino.replica())).await;
    migrate_as_first_release(&casino).await;
    let expected = Controls {
        upgrade_finished: true,
        maintenance: None,
        max_stake: 1234,
        player_tables: Some(PlayerTableLimits::default()),
        ..Controls::default()
    };
    assert_eq!(controls(&replicas[2]).await, expected);
}

async fn the_switch_is_off_after_the_first_release_until_an_operator_turns_it_on(casino: Casino) {
    migrate_as_first_release(&casino).await;
    casino.replica().await.stop().await;
    migrate_as_first_release(&casino).await;
    let replica = casino.replica().await;
    assert!(!controls(&replica).await.upgrade_finished);

    let finish = async |_| {
        let request = FinishUpgradeRequest {
            reason: "rolled out".into(),
            operator: "Ada".into(),
            request_id: String::new(),
        };
        client(&replica).finish_upgrade(request).await.unwrap()
    };
    join_all((0..3).map(finish)).await;
    assert!(controls(&casino.replica().await).await.upgrade_finished);
    let log = call!(
        replica.admin(),
        list_admin_actions,
        ListAdminActionsRequest {}
    )
    .unwrap();
    let entries: Vec<_> = (log.actions.iter())
        .map(|action| (action.kind(), &*action.operator, &*action.reason))
        .collect();
    assert_eq!(
        entries,
        [(AdminActionKind::FinishUpgrade, "Ada", "rolled out")]
    );
}

async fn what_the_first_release_would_mishandle_waits_for_the_switch(mut casino: Casino) {
    migrate_as_first_release(&casino).await;
    casino.assert_balanced().await;
    casino.settings.economy.daily_bonus = 1;
    casino.settings.event_retention = Some(std::time::Duration::from_hours(24));
    let replica = casino.replica().await;
    let ada = replica.guest().await;
    let attempts = async || {
        let mut bonuses = BonusServiceClient::with_interceptor(replica.public.clone(), ada.clone());
        let mut keys = KeyServiceClient::new(replica.internal.clone());
        let mut events = EventServiceClient::new(replica.internal.clone());
        let board = Some(Board {
            ranked: true,
            ..Board::default()
        });
        [
            call!(replica.friends(&ada), get_friends, GetFriendsRequest {}).map(drop),
            call!(
                replica.account(&ada),
                change_name,
                ChangeNameRequest { name: "Ada".into() }
            )
            .map(drop),
            call!(
                replica.leaderboard(&ada),
                list_standings,
                ListStandingsRequest { board }
            )
            .map(drop),
            call!(
                replica.admin(),
                set_studio_fields,
                SetStudioFieldsRequest { player: ada.id() }
            )
            .map(drop),
            call!(
                bonuses,
                claim_bonus,
                ClaimBonusRequest {
                    kind: BonusKind::Daily.into()
                }
            )
            .map(drop),
            call!(
                keys,
                create_key,
                CreateKeyRequest {
                    name: "k".into(),
                    scopes: vec![1]
                }
            )
            .map(drop),
            events
                .watch_events(WatchEventsRequest::default())
                .await
                .map(drop),
        ]
    };
    assert_eq!(attempts().await.map(reason), ["UPGRADE_NOT_FINISHED"; 7]);
    let gone = replica.guest().await;
    rename(&replica, &gone, "Gone").await;
    casino
        .sql("UPDATE players SET state = 3 WHERE name = 'Gone'")
        .await;
    call!(
        client(&casino.replica().await),
        finish_upgrade,
        FinishUpgradeRequest {}
    )
    .unwrap();
    let left = "SELECT (SELECT COUNT(*) FROM events) + (SELECT COUNT(*) FROM renames)";
    assert_eq!(casino.count(left).await, 0);
    assert_eq!(attempts().await.map(|outcome| outcome.is_ok()), [true; 7]);
}

async fn maintenance_is_relayed_to_games_and_front_ends(casino: Casino) {
    let (one, other) = (casino.replica().await, casino.replica().await);
    let relay = async |maintenance| {
        call!(
            client(&one),
            relay_maintenance,
            RelayMaintenanceRequest { maintenance }
        )
    };
    let notice = |message: &str, seconds: Option<i64>| MaintenanceNotice {
        message: message.into(),
        end_time: seconds.map(|seconds| prost_types::Timestamp { seconds, nanos: 0 }),
    };
    for relayed in [
        None,
        Some(notice("Back soon", Some(2_000_000_000))),
        Some(notice("", None)),
        None,
    ] {
        relay(relayed.clone()).await.unwrap();
        assert_eq!(controls(&other).await.maintenance, relayed);
        let mut info = InfoServiceClient::new(other.public.clone());
        let info = call!(info, get_server_info, GetServerInfoRequest {}).unwrap();
        assert_eq!(info.maintenance, relayed);
    }
    let too_long = notice(&"x".repeat(201), None);
    assert_eq!(reason(relay(Some(too_long)).await), "FIELD_INVALID");
}

async fn renames_bans_and_deletions_are_listed_in_order(casino: Casino) {
    let replica = casino.replica().await;
    let (guest, joiner) = (replica.guest().await, replica.guest().await);
    let (cheat, leaver) = (
        replica.register("Cheat").await.unwrap(),
        replica.guest().await,
    );
    let member = replica.register("Rude").await.unwrap();
    assert_eq!(changes(&replica, 0).await, [], "a new account has no seat");

    rename(&replica, &guest, "Visitor").await;
    replica.ban(&cheat).await;
    rename(&replica, &member, "Polite").await;
    call!(
        replica.account(&leaver),
        delete_account,
        DeleteAccountRequest {}
    )
    .unwrap();
    let (name, password) = ("Ada".into(), PASSWORD.into());
    call!(
        replica.account(&joiner),
        register,
        RegisterRequest { name, password }
    )
    .unwrap();

    let listed = changes(&replica, 0).await;
    let facts: Vec<_> = (listed.iter())
        .map(|change| (change.player_id.clone(), &*change.name, change.closed))
        .collect();
    let expected = [
        (guest.id(), "Visitor", false),
        (cheat.id(), "Cheat", true),
        (member.id(), "Polite", false),
        (leaver.id(), "", true),
        (joiner.id(), "Ada", false),
    ];
    assert_eq!(facts, expected);
    assert_eq!(changes(&replica, listed[2].sequence).await, listed[3..]);
    assert_eq!(changes(&replica, listed[4].sequence).await, []);

    call!(
        replica.admin(),
        unban_player,
        UnbanPlayerRequest { player: cheat.id() }
    )
    .unwrap();
    let replayed = changes(&replica, 0).await;
    assert!(
        !replayed[1].closed,
        "a replay would remove a player whose ban was lifted"
    );
}

async fn a_reader_misses_no_change_that_races_another(casino: Casino) {
    let replica = casino.replica().await;
    let users = join_all((0..20).map(|_| replica.guest())).await;
    let (mut after, mut seen) = (0, 0);
    let read = async || {
        let new = changes(&replica, after).await;
        after = new.last().map_or(after, |change| change.sequence);
        seen += new.len();
        seen
    };
    let bans = join_all(users.iter().map(|user| replica.ban(user)));
    tokio::join!(bans, eventually(read, users.len()));
}

async fn a_reader_misses_no_change_after_a_backup_is_restored(casino: Casino) {
    let replica = casino.replica().await;
    let users = join_all((0..4).map(|_| replica.guest())).await;
    replica.ban(&users[0]).await;
    let read_so_far = changes(&replica, 0).await[0].sequence;
    casino.sql("DELETE FROM account_changes").await;
    casino.sql("UPDATE controls SET last_change = 0").await;
    // No restore is over within the millisecond of the last change.
    let now = async || croupier_server::clock::to_sql(croupier_server::clock::now());
    eventually(async || now().await > read_so_far / 1000, true).await;

    for user in &users[1..] {
        replica.ban(user).await;
    }
    for cursor in [read_so_far, i64::MAX] {
        assert_eq!(changes(&replica, cursor).await.len(), 3);
    }
}
