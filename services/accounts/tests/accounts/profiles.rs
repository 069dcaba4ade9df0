//! Changing one's name, the studio's fields, and what others see of a player.

use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::cards::v1::HandRank;
use tonic::Status;

use crate::casino::*;

on_both_databases!(
    a_name_changes_once_in_the_interval,
    only_the_studio_sets_its_fields,
    statistics_count_each_hand_once_and_go_with_the_account
);

async fn rename(server: &Replica, user: &User, name: &str) -> Result<Player, Status> {
    call!(
        server.account(user),
        change_name,
        ChangeNameRequest { name: name.into() }
    )
    .map(|reply| reply.player.unwrap())
}

async fn moderate(server: &Replica, user: &User) {
    let mut moderation = ModerationServiceClient::new(server.internal.clone());
    call!(
        moderation,
        rename_player,
        RenamePlayerRequest { player: user.id() }
    )
    .unwrap();
}

async fn look(server: &Replica, viewer: &User, user: &User) -> Result<GetPlayerResponse, Status> {
    call!(
        server.people(viewer),
        get_player,
        GetPlayerRequest {
            player_id: user.id()
        }
    )
}

async fn a_name_changes_once_in_the_interval(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (ada, guest) = (a.register("Ada").await.unwrap(), a.guest().await);
    assert_eq!(reason(rename(&a, &guest, " ADA").await), "NAME_TAKEN");
    for server in [&a, &b] {
        assert_eq!(
            rename(server, &ada, " Lady  A ").await.unwrap().name,
            "Lady A"
        );
    }
    assert_eq!(reason(rename(&b, &ada, "Ada").await), "RENAME_TOO_SOON");
    assert_eq!(b.log_in("lady a", PASSWORD).await.unwrap().id(), ada.id());
    assert!(rename(&a, &guest, "Ada").await.unwrap().guest);

    casino
        .sql("UPDATE renames SET renamed_at = renamed_at - 7 * 86400000")
        .await;
    rename(&b, &ada, "Ada").await.unwrap();
    moderate(&a, &guest).await;
    assert_eq!(reason(rename(&a, &guest, "Rude").await), "RENAME_TOO_SOON");
}

async fn only_the_studio_sets_its_fields(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    let fields = |value: &str| [("vip".to_owned(), value.to_owned())].into();
    let claim = async || {
        let profile = Some(Profile {
            avatar_key: "owl".into(),
            studio_fields: fields("gold"),
            ..Default::default()
        });
        call!(
            server.people(&ada),
            update_profile,
            UpdateProfileRequest { profile }
        )
        .unwrap();
    };
    let shown = async || {
        let profile = look(&server, &bob, &ada)
            .await
            .unwrap()
            .player
            .unwrap()
            .profile
            .unwrap();
        format!("{} {:?}", profile.avatar_key, profile.studio_fields)
    };
    claim().await;
    assert_eq!(shown().await, "owl {}");
    call!(
        server.admin(),
        set_studio_fields,
        SetStudioFieldsRequest {
            player: ada.id(),
            studio_fields: fields(" bronze ")
        }
    )
    .unwrap();
    claim().await;
    assert_eq!(shown().await, r#"owl {"vip": "bronze"}"#);
    moderate(&server, &ada).await;
    assert_eq!(shown().await, r#" {"vip": "bronze"}"#);
    server.ban(&ada).await;
    assert_eq!(reason(look(&server, &bob, &ada).await), "PLAYER_NOT_FOUND");
}

async fn statistics_count_each_hand_once_and_go_with_the_account(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    server.fund(ada.buys_in("a", 1000)).await.unwrap();
    let rank = |strength| HandRank {
        strength,
        description: format!("hand {strength}"),
        ..Default::default()
    };
    let played = |entered_pot, raised_preflop, pot_won, shown: Option<u32>| {
        let facts = PokerFacts {
            entered_pot,
            raised_preflop,
            pot_won,
            saw_showdown: shown.is_some(),
            shown_hand: shown.map(rank),
        };
        edited(hand(&[("a", 0)]), |hand| {
            hand.results[0].poker = Some(facts)
        })
    };
    let first = [
        played(true, true, 90, Some(7)),
        played(true, false, 0, Some(9)),
        played(false, false, 15, None),
    ];
    server.settle(&Chain::default(), &first).await.unwrap();
    let head = server.settle(&Chain::default(), &first).await.unwrap();
    let head = server
        .settle(&head, &[played(true, false, 0, Some(8))])
        .await
        .unwrap();

    let expected = PokerStatistics {
        hands_played: 4,
        hands_won: 2,
        vpip: 0.75,
        pfr: 0.25,
        showdowns: 3,
        showdowns_won: 1,
        biggest_pot: 90,
        best_hand: Some(rank(9)),
    };
    assert_eq!(
        look(&server, &bob, &ada).await.unwrap().poker,
        Some(expected.clone())
    );
    assert_eq!(server.export(&ada).await.poker, Some(expected));
    assert_eq!(
        look(&server, &ada, &bob).await.unwrap().poker,
        Some(Default::default())
    );

    call!(
        server.account(&ada),
        delete_account,
        DeleteAccountRequest {}
    )
    .unwrap();
    server
        .settle(&head, &[played(true, true, 5, None)])
        .await
        .unwrap();
    assert_eq!(
        casino.count("SELECT COUNT(*) FROM poker_statistics").await,
        0
    );
}
