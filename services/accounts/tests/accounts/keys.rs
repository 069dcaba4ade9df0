//! Named keys, the admin log that names them, and what support staff may read.

use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::key_service_client::KeyServiceClient;
use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::relay_service_client::RelayServiceClient;
use croupier_api::accounts::v1::support_service_client::SupportServiceClient;
use croupier_api::accounts::v1::*;

use crate::casino::*;

on_both_databases!(
    a_key_works_on_every_replica_until_it_is_revoked,
    a_retry_gets_the_same_secret_and_nobody_else_does,
    the_log_names_the_key_of_every_action,
    support_finds_players_by_part_of_a_name_or_an_identity,
    support_reads_a_statement_and_a_mute
);

/// The log, sorted, as "kind, operator, key, subject".
async fn log(server: &Replica) -> Vec<String> {
    let page = call!(
        server.admin(),
        list_admin_actions,
        ListAdminActionsRequest {}
    )
    .unwrap();
    let line = |it: &AdminAction| {
        format!(
            "{:?}, {}, {}, {}",
            it.kind(),
            it.operator,
            it.key_name,
            it.subject
        )
    };
    let mut lines: Vec<_> = page.actions.iter().map(line).collect();
    lines.sort();
    lines
}

async fn a_key_works_on_every_replica_until_it_is_revoked(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (ada, secret) = (a.guest().await, a.key(" Store ", &[Scope::Grants]).await);
    let mut store = AdminServiceClient::new(b.with_key(&secret));
    let mut grant = async |amount| {
        let reply = call!(
            store,
            adjust_chips,
            AdjustChipsRequest {
                player: ada.id(),
                amount,
                reason: "order".into()
            }
        );
        reply.map(|reply| reply.balance.unwrap().wallet)
    };
    assert_eq!(grant(5).await.unwrap(), GRANT + 5);
    assert_eq!(reason(grant(-5).await), "SCOPE_MISSING");

    let mut keys = KeyServiceClient::new(a.internal.clone());
    call!(
        keys,
        revoke_key,
        RevokeKeyRequest {
            name: "STORE".into()
        }
    )
    .unwrap();
    assert_eq!(reason(grant(5).await), "TOKEN_INVALID");
    let listed = call!(keys, list_keys, ListKeysRequest {}).unwrap().keys;
    assert_eq!(
        (&*listed[0].name, &listed[0].scopes[..]),
        ("store", &[Scope::Grants as i32][..])
    );
    assert!(listed[0].revoke_time.is_some());

    let mut create = async |name: &str, scopes| {
        reason(call!(
            keys,
            create_key,
            CreateKeyRequest {
                name: name.into(),
                scopes
            }
        ))
    };
    assert_eq!(create("store", vec![1]).await, "KEY_NAME_TAKEN");
    for (name, scopes) in [
        ("a b", vec![1]),
        ("", vec![1]),
        ("new", vec![]),
        ("new", vec![64]),
    ] {
        assert_eq!(create(name, scopes).await, "FIELD_INVALID");
    }
    let unknown = call!(keys, revoke_key, RevokeKeyRequest { name: "new".into() });
    assert_eq!(reason(unknown), "KEY_NOT_FOUND");
}

async fn a_retry_gets_the_same_secret_and_nobody_else_does(casino: Casino) {
    let server = casino.replica().await;
    let other_admin = server.with_key(&server.key("other", &[Scope::Admin]).await);
    let request = CreateKeyRequest {
        name: "feed".into(),
        scopes: vec![Scope::Events.into()],
        request_id: "r1".into(),
        ..Default::default()
    };
    let create = async |channel, request| {
        let reply = KeyServiceClient::new(channel).create_key(request).await;
        reply.map(|reply| reply.into_inner().secret)
    };
    let own = || server.internal.clone();
    let first = create(own(), request.clone()).await.unwrap();
    assert_eq!(create(own(), request.clone()).await.unwrap(), first);
    assert_eq!(
        reason(create(other_admin, request.clone()).await),
        "REQUEST_ID_REUSED"
    );
    let wider = CreateKeyRequest {
        scopes: vec![Scope::Admin.into()],
        ..request.clone()
    };
    assert_eq!(reason(create(own(), wider).await), "REQUEST_ID_REUSED");
    casino
        .sql("UPDATE admin_actions SET created_at = created_at - 3600001")
        .await;
    assert_eq!(reason(create(own(), request).await), "REQUEST_ID_REUSED");
}

async fn the_log_names_the_key_of_every_action(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    let secret = server.key("night-shift", &[Scope::Moderation]).await;
    let mut moderator = AdminServiceClient::new(server.with_key(&secret));
    call!(
        moderator,
        ban_player,
        BanPlayerRequest {
            player: ada.id(),
            reason: "spam".into()
        }
    )
    .unwrap();
    call!(
        moderator,
        unban_player,
        UnbanPlayerRequest {
            player: ada.id(),
            operator: "desk 2".into()
        }
    )
    .unwrap();

    let mut relay = RelayServiceClient::new(server.internal.clone());
    let action = Some(AdminAction {
        kind: AdminActionKind::RemovePlayer.into(),
        key_name: "floor".into(),
        subject: "t1".into(),
        ..Default::default()
    });
    for _retry in 0..2 {
        let relayed = call!(
            relay,
            relay_admin_action,
            RelayAdminActionRequest {
                action_id: "a".into(),
                action: action.clone(),
                player: "ADA".into()
            }
        );
        assert_eq!(relayed.unwrap().player_id, ada.id());
    }
    let expected = [
        "BanPlayer, night-shift, night-shift, ",
        "CreateKey, internal secret, internal secret, night-shift",
        "RemovePlayer, floor, floor, t1",
        "UnbanPlayer, desk 2, night-shift, ",
    ];
    assert_eq!(log(&server).await, expected);
}

async fn support_finds_players_by_part_of_a_name_or_an_identity(casino: Casino) {
    let server = casino.replica().await;
    for name in ["Zoë Ray", "Lazoe", "100%", "Bob"] {
        call!(
            server.stranger(),
            create_guest,
            CreateGuestRequest { name: name.into() }
        )
        .unwrap();
    }
    let ada = server.register("Ada").await.unwrap();
    casino.sql("INSERT INTO identities SELECT 'https://id.example', 'Sub|42', id FROM players WHERE name = 'Ada'").await;
    let mut support =
        SupportServiceClient::new(server.with_key(&server.key("help", &[Scope::Support]).await));
    let mut search = async |query: &str| {
        let (mut names, mut page_token) = (Vec::new(), String::new());
        loop {
            let page = call!(
                support,
                search_players,
                SearchPlayersRequest {
                    query: query.into(),
                    page_size: 1,
                    page_token
                }
            )
            .unwrap();
            assert!(page.players.len() <= 1);
            names.extend(page.players.into_iter().map(|player| player.name));
            page_token = page.next_page_token;
            if page_token.is_empty() {
                names.sort();
                return names;
            }
        }
    };
    assert_eq!(search(" ZOE\u{308} ").await, ["Lazoe", "Zoë Ray"]);
    assert_eq!(search("%").await, ["100%"]);
    assert_eq!(search("Sub|42").await, ["Ada"]);
    assert_eq!(search(&ada.id().to_uppercase()).await, ["Ada"]);
    assert_eq!(search("nobody").await, [""; 0]);
    assert!(
        log(&server)
            .await
            .contains(&"SearchPlayers, help, help, Sub|42".to_owned())
    );
}

async fn support_reads_a_statement_and_a_mute(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    server.post_one(ada.wins(7)).await.unwrap();
    let mut support = SupportServiceClient::new(server.internal.clone());
    let page = call!(
        support,
        list_player_entries,
        ListPlayerEntriesRequest {
            player: "ada".into()
        }
    )
    .unwrap();
    let changes: Vec<_> = page
        .entries
        .iter()
        .map(|entry| entry.wallet_change)
        .collect();
    assert_eq!(changes, [7, GRANT]);
    assert_eq!(
        log(&server).await,
        ["ReadStatement, internal secret, internal secret, "]
    );

    let mute_end = async || {
        call!(
            server.admin(),
            find_player,
            FindPlayerRequest { player: ada.id() }
        )
        .unwrap()
        .mute_end_time
    };
    assert_eq!(mute_end().await, None);
    let duration = Some(prost_types::Duration {
        seconds: 3600,
        nanos: 0,
    });
    let mut moderation = ModerationServiceClient::new(server.internal.clone());
    let muted = call!(
        moderation,
        mute_player,
        MutePlayerRequest {
            player: ada.id(),
            duration
        }
    )
    .unwrap();
    assert_eq!(mute_end().await, muted.expire_time);
}
