//! A room that is lost or rolled back is rebuilt from the ledger, with no operator.

use std::sync::{Arc, OnceLock};

use croupier_api::accounts::v1::FundStakeRequest;
use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Options};
use croupier_rooms::store::{Commit, Stored};
use croupier_rooms::{RoomId, Store};
use croupier_server::{Defaults, InternalChannel};
use croupier_tables::TablesArgs;
use tonic::Request;
use tower::{ServiceExt, service_fn};

use crate::casino::{Casino, Player, brisk, check_or_call, create, eventually, in_time, turn_of};

async fn chips(player: &Player) -> (i64, i64) {
    let balance = player.client.balance().await.expect("a balance");
    (balance.wallet, balance.at_tables)
}

async fn wipe(casino: &Casino, id: &RoomId) {
    eventually(async || {
        let head = casino.store.head(id).await.ok()?;
        casino.store.remove(id, head).await.ok()?.then_some(())
    })
    .await;
}

/// The commit that would make a room as it is now, from nothing.
async fn as_it_is(store: &dyn Store, id: &RoomId) -> Commit {
    let Stored { version, state, .. } = store.load(id).await.expect("a store").expect("a room");
    let mut log = store.log(id, version.sequence).await.expect("a log");
    Commit {
        previous: None,
        expected: None,
        version,
        state,
        record: log.remove(0),
        wake_at: None,
        listing: Vec::new(),
        resumes: false,
    }
}

#[tokio::test]
async fn a_rolled_back_buy_in_whose_sitting_is_over_puts_no_chips_on_the_seat() {
    let casino = Casino::open().await;
    let table_id = create(&casino.guest().await, brisk(2, 0)).await;
    let (id, reserved): (RoomId, _) = (table_id.parse().unwrap(), Arc::new(OnceLock::new()));
    let seen = (
        casino.accounts.channel(),
        Arc::clone(&casino.store),
        id.clone(),
        Arc::clone(&reserved),
    );
    let ledger = service_fn(move |request: http::Request<axum::body::Body>| {
        let (accounts, store, id, reserved) = seen.clone();
        async move {
            if request.uri().path().ends_with("/FundStake") {
                let _only_the_first = reserved.set(as_it_is(&*store, &id).await);
            }
            let answer = accounts.oneshot(request.map(tonic::body::Body::new)).await;
            Ok(answer.expect("an answer"))
        }
    });
    let ledger = InternalChannel::in_process(axum::Router::new().fallback_service(ledger).into());
    let replica = casino.replica(&TablesArgs::defaults(), ledger).await;
    let options = Options::split(&[&casino.url], &[&replica.url]).unwrap();
    let player = Player::join(Client::guest(options, "").await.unwrap(), &table_id).await;
    player.leave().await;
    eventually(async || (chips(&player).await == (10_000, 0)).then_some(())).await;

    wipe(&casino, &id).await;
    let past = reserved.get().unwrap();
    assert!(casino.store.commit(&id, past).await.unwrap());
    let mut viewer = Player::watch(casino.guest().await, &table_id).await;
    viewer
        .until(|table| {
            table
                .seats
                .iter()
                .all(|seat| seat.status() != SeatStatus::Reserved)
        })
        .await;
    assert_eq!(viewer.table().seats, []);
    casino.audit().await;
}

#[tokio::test]
async fn the_stakes_of_a_lost_room_go_back_to_their_wallets() {
    let casino = Casino::open().await;
    let [mut folder, winner] = casino.game(brisk(2, 0)).await;
    folder.act(ActionKind::Fold, 0).await;
    eventually(async || (chips(&folder).await == (9_000, 995)).then_some(())).await;

    wipe(&casino, &folder.table_id.parse().unwrap()).await;
    casino.tables.reconcile().await.unwrap();
    assert_eq!(chips(&folder).await, (9_995, 0));
    assert_eq!(chips(&winner).await, (10_005, 0));
    folder
        .listen_for(|message| matches!(message.kind, Some(watch_tables_response::Kind::Gone(_))))
        .await;
    casino.audit().await;
}

#[tokio::test]
async fn a_lost_house_table_reopens_and_refunds_its_players() {
    let casino = Casino::open().await;
    let mut player = Player::join(casino.guest().await, "main").await;
    player.until(|table| table.seats.len() == 6).await;
    wipe(&casino, &"main".parse().unwrap()).await;
    casino.tables.reconcile().await.unwrap();
    player.until(|table| table.seats.len() == 5).await;
    eventually(async || (chips(&player).await == (10_000, 0)).then_some(())).await;
    casino.audit().await;
}

#[tokio::test]
async fn a_rolled_back_room_takes_the_ledgers_stacks() {
    let casino = Casino::open().await;
    let [mut folder, mut winner] = casino.game(brisk(2, 0)).await;
    let (id, first_hand) = (
        folder.table_id.parse().unwrap(),
        folder.hand().hand_id.clone(),
    );
    let past = as_it_is(&*casino.store, &id).await;
    folder.act(ActionKind::Fold, 0).await;
    eventually(async || (chips(&folder).await == (9_000, 995)).then_some(())).await;

    wipe(&casino, &id).await;
    assert!(casino.store.commit(&id, &past).await.unwrap());
    casino.tables.reconcile().await.unwrap();

    // The first hand is in the room again, and is played to another end.
    folder = Player::watch(folder.client, &folder.table_id).await;
    winner = Player::watch(winner.client, &winner.table_id).await;
    assert_eq!(folder.hand().hand_id, first_hand);
    tokio::join!(folder.play(1, check_or_call), winner.play(1, check_or_call));
    let voids_it = |kind: &event::Kind| match kind {
        event::Kind::HandsVoided(voided) => voided.hand_ids.contains(&first_hand),
        _ => false,
    };
    in_time(async {
        while !folder.events().any(voids_it) {
            folder.listen().await;
        }
    })
    .await;
    folder.until(|table| turn_of(table).is_some()).await;
    let seat = folder.seat().unwrap();
    let bet = folder
        .hand()
        .players
        .iter()
        .find(|p| p.seat == seat.seat)
        .unwrap()
        .bet;
    assert_eq!(seat.stack + bet, 995);
    casino.audit().await;
}

#[tokio::test]
async fn a_house_table_that_is_wiped_again_and_again_ends_an_epoch_each_time() {
    let casino = Casino::open().await;
    let mut last = 0;
    for _ in 0..3 {
        let epoch = eventually(async || {
            casino.tables.reconcile().await.ok()?;
            let table_id = "main".to_owned();
            let found =
                (casino.tables).inspect_table(Request::new(InspectTableRequest { table_id }));
            let found = found.await.ok()?.into_inner();
            (!found.recovering).then_some(found.epoch)
        })
        .await;
        assert!(epoch > last, "epoch {epoch} follows {last}");
        last = epoch;
        wipe(&casino, &"main".parse().unwrap()).await;
    }
}

#[tokio::test]
async fn poker_leaves_the_stakes_of_another_game_alone() {
    let casino = Casino::open().await;
    let player = casino.guest().await;
    let funding = FundStakeRequest {
        against_bots: false,
        may_be_free: false,
        transfer_id: "dice:main/1".into(),
        table_id: "dice:main".into(),
        stake_id: "dice:main/0000000000000001".into(),
        player_id: player.player().player_id.clone(),
        amount: 100,
        epoch: 0,
    };
    let mut ledger = LedgerServiceClient::new(casino.accounts.channel());
    ledger.fund_stake(funding).await.unwrap();
    casino.tables.reconcile().await.unwrap();
    assert_eq!(player.balance().await.unwrap().at_tables, 100);
    let listed = player.list_my_tables(Default::default()).await.unwrap();
    assert_eq!(listed.tables, []);
}
