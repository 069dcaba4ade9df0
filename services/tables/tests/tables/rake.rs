//! Rake, from the operator's flags to the stream, the history and the wallets.

use croupier_api::tables::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::{RakeArgs, TablesArgs};
use tonic::Code;

use crate::casino::{Casino, Player, brisk, check_or_call, create, eventually};
use crate::tap::Tap;

/// 10%, up to 3 big blinds.
pub fn raked() -> TablesArgs {
    let rake = RakeArgs {
        rake: "10".parse().ok(),
        rake_cap: "3".parse().ok(),
        rake_without_flop: false,
    };
    TablesArgs {
        rake,
        ..TablesArgs::defaults()
    }
}

const AT_BLINDS_OF_10: Option<Rake> = Some(Rake {
    basis_points: 1_000,
    cap: 30,
    no_flop_no_drop: true,
});

fn rake_of(table: &Table) -> Option<Rake> {
    table.settings.as_ref()?.rake
}

#[tokio::test]
async fn a_raked_hand_is_streamed_archived_exported_and_settled_alike() {
    let casino = Casino::configured(Dialect::Sqlite, Default::default(), raked()).await;
    let mut asked = Settings {
        rake: Some(Rake::default()),
        ..brisk(2, 0)
    };
    asked.pacing.as_mut().unwrap().hand_pause = Some(prost_types::Duration {
        seconds: 1,
        nanos: 0,
    });
    let [mut player, mut other] = casino.game(asked).await;
    assert_eq!(rake_of(player.table()), AT_BLINDS_OF_10);
    tokio::join!(player.play(1, check_or_call), other.play(1, check_or_call));
    let won: i64 = player.hand().players.iter().map(|player| player.won).sum();
    let stacks: i64 = player.table().seats.iter().map(|seat| seat.stack).sum();
    assert_eq!((player.hand().rake, won, stacks), (2, 18, 1_998));
    player.leave().await;
    other.leave().await;

    let request = GetHandRequest {
        hand_id: player.hand().hand_id.clone(),
        ..Default::default()
    };
    let hand = eventually(async || player.client.get_hand(request.clone()).await.ok()?.hand).await;
    assert_eq!(hand.summary.as_ref().unwrap().rake, 2);
    let is_end =
        |event: &Event| matches!(&event.kind, Some(event::Kind::HandEnded(end)) if end.rake == 2);
    assert!(hand.events.iter().any(is_end));
    let exported = croupier_phh::sections(&hand.phh)
        .next()
        .unwrap()
        .read()
        .unwrap();
    exported.verify().unwrap();
    assert!(hand.phh.contains("_rake_taken = 2\n"));

    let wallets = eventually(async || {
        let (a, b) = (
            player.client.balance().await.ok()?,
            other.client.balance().await.ok()?,
        );
        (a.at_tables + b.at_tables == 0).then_some(a.wallet + b.wallet)
    });
    assert_eq!(wallets.await, 19_998);
    casino.audit().await;
}

#[tokio::test]
async fn no_table_is_raked_until_the_upgrade_switch_is_on_and_then_every_one_is() {
    let tap = Tap::default();
    tap.fail(Some(("GetControls", Code::Unimplemented)));
    let casino = Casino::tapped(&tap, Default::default(), raked()).await;
    let host = casino.guest().await;
    let own = create(&host, brisk(2, 0)).await;
    let mut viewers = [
        Player::watch(host.clone(), &own).await,
        Player::watch(host, "pot-limit").await,
    ];
    assert!(
        viewers
            .iter()
            .all(|viewer| rake_of(viewer.table()).is_none())
    );

    tap.fail(None);
    viewers[0]
        .until(|table| rake_of(table) == AT_BLINDS_OF_10)
        .await;
    casino.tables.reconcile().await.unwrap();
    viewers[1]
        .until(|table| rake_of(table) == AT_BLINDS_OF_10)
        .await;
}
