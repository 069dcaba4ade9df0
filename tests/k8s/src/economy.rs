//! The production overlay with nothing taken out: its economy, its feed, and keys between pods.

use std::time::Duration;

use croupier_api::accounts::v1::GetServerInfoRequest;
use croupier_api::error::reason;
use croupier_api::tables::v1::*;
use croupier_rig::until;
use serde_json::Value;

use super::pods::{Pods, Ports};
use super::{Production, fold, join};

#[tokio::test]
async fn production_limits_the_economy_feeds_a_key_and_refuses_it_once_revoked() {
    let production = Production::as_shipped().await;
    let (scratch, manifests) = (&production.scratch, &production.manifests);
    let pods = Pods::start(scratch, manifests, Ports::default(), &[]).await;
    let (ada, bo) = (pods.guest().await, pods.guest().await);

    let info = ada.get_server_info(GetServerInfoRequest {}).await.unwrap();
    let limits = info.limits.unwrap();
    assert_eq!(
        (limits.wallet_floor, limits.guest_wallet_floor),
        (Some(0), Some(0))
    );
    assert_eq!(limits.daily_bot_winnings, Some(20_000));

    let create = async |edit: fn(&mut Settings)| {
        let mut settings = Settings::default();
        edit(&mut settings);
        let request = CreateTableRequest {
            settings: Some(settings),
            ..Default::default()
        };
        let made = ada.create_table(request).await;
        made.map(|made| made.table.unwrap())
            .map_err(|status| reason(&status).unwrap())
    };
    let with_bots = create(|it| it.bot_count = 1).await;
    assert_eq!(with_bots.unwrap_err(), "FEATURE_DISABLED");
    let too_high = create(|it| it.big_blind = 102).await;
    assert_eq!(too_high.unwrap_err(), "SETTINGS_INVALID");
    let too_fast = create(|it| {
        it.pacing.get_or_insert_default().hand_pause = Duration::from_secs(1).try_into().ok();
    });
    assert_eq!(too_fast.await.unwrap_err(), "SETTINGS_INVALID");
    let table = create(|it| it.big_blind = 100).await.unwrap();
    let rake = table.settings.unwrap().rake.unwrap();
    assert_eq!(
        (rake.basis_points, rake.cap, rake.no_flop_no_drop),
        (500, 300, true)
    );

    let id = &table.table_id;
    for player in [&ada, &bo] {
        player.join_table(join(id)).await.unwrap();
    }
    let hand = tokio::select! {
        hand = fold(&ada, id) => hand,
        hand = fold(&bo, id) => hand,
    };

    let made = pods.command("admin keys create studio --scopes events,tables --json");
    let made: Value = serde_json::from_str(&made.unwrap()).unwrap();
    let with_key = |words| {
        pods.command(&format!(
            "admin {words} --key {}",
            made["secret"].as_str().unwrap()
        ))
    };
    let line = format!("holdem {} (not ranked)", hand.hand_id);
    until("the hand is in the feed", async || {
        with_key("events").unwrap().contains(&line)
    })
    .await;
    assert!(with_key("tables list").unwrap().contains(id));
    assert!(with_key("hands Ada").unwrap_err().contains("SCOPE_SUPPORT"));
    pods.command("admin keys revoke studio").unwrap();
    for words in ["events", "tables list"] {
        assert!(with_key(words).unwrap_err().contains("unknown or revoked"));
    }
}
