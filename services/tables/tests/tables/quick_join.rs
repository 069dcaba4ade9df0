//! People who want the same game meet, and a request id buys in once.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::*;
use croupier_client::{Bearer, Client};
use croupier_server::sql::Dialect;
use croupier_server::{Defaults, InternalChannel};
use croupier_tables::TablesArgs;
use futures::future::join_all;
use tonic::transport::Endpoint;
use tonic::{Request, Status};
use tower::{ServiceExt, service_fn};

use crate::casino::{Casino, brisk, create, eventually, join_request, reason_of};

/// One try at one replica, which gives the table's id.
async fn quick_join(url: &str, player: &Client, big_blind: i64) -> Result<String, Status> {
    let channel = Endpoint::from_shared(url.to_owned())
        .expect("a URL")
        .connect_lazy();
    let request = Request::new(QuickJoinRequest {
        big_blind,
        request_id: "once".into(),
        ..Default::default()
    });
    let token = Bearer(player.session().access_token);
    let joined = TableServiceClient::with_interceptor(channel, token)
        .quick_join(request)
        .await?;
    Ok(joined.into_inner().table.unwrap_or_default().table_id)
}

/// A table for two at 25/50, with one seat left.
async fn last_seat(casino: &Casino) -> String {
    let (owner, big_blind) = (casino.guest().await, 50);
    let id = create(
        &owner,
        Settings {
            big_blind,
            ..brisk(2, 0)
        },
    )
    .await;
    owner.join_table(join_request(&id)).await.expect("a seat");
    id
}

/// The accounts service, with `FundStake` failing while `is_down`.
fn without_funding(accounts: InternalChannel, is_down: Arc<AtomicBool>) -> InternalChannel {
    let service = service_fn(move |request: http::Request<axum::body::Body>| {
        let fails = is_down.load(Ordering::SeqCst) && request.uri().path().ends_with("/FundStake");
        let accounts = accounts.clone();
        async move {
            Ok(match fails {
                true => Status::unavailable("down").into_http::<tonic::body::Body>(),
                false => (accounts.oneshot(request.map(tonic::body::Body::new)).await)
                    .expect("an answer"),
            })
        }
    });
    InternalChannel::in_process(axum::Router::new().fallback_service(service).into())
}

async fn a_retry_goes_to_the_table_whose_last_seat_it_reserved(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let is_down = Arc::new(AtomicBool::new(true));
    let accounts = without_funding(casino.accounts.channel(), Arc::clone(&is_down));
    let replica = casino.replica(&TablesArgs::defaults(), accounts).await;
    let (table, player) = (last_seat(&casino).await, casino.guest().await);

    assert_eq!(
        reason_of(quick_join(&replica.url, &player, 50).await),
        "LEDGER_UNAVAILABLE"
    );
    is_down.store(false, Ordering::SeqCst);
    assert_eq!(
        quick_join(&replica.url, &player, 50).await.expect("a seat"),
        table
    );
    assert_eq!(player.balance().await.expect("a balance").wallet, 5_000);
    assert_eq!(
        reason_of(quick_join(&replica.url, &player, 60).await),
        "REQUEST_ID_REUSED"
    );
    casino.audit().await;
}

async fn copies_that_race_across_replicas_buy_in_once(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let replica = casino
        .replica(&TablesArgs::defaults(), casino.accounts.channel())
        .await;
    let (casino, mut players) = (&casino, Vec::new());
    for _ in 0..4 {
        last_seat(casino).await;
        players.push(casino.guest().await);
    }
    let urls = [&casino.url, &replica.url].repeat(2);
    let copies = |player| {
        let copy = move |url: &&String| {
            let url = (*url).clone();
            eventually(async move || quick_join(&url, player, 50).await.ok())
        };
        join_all(urls.iter().map(copy))
    };
    for (player, tables) in players
        .iter()
        .zip(join_all(players.iter().map(copies)).await)
    {
        assert_eq!(BTreeSet::from_iter(tables).len(), 1);
        assert_eq!(player.balance().await.expect("a balance").wallet, 5_000);
    }
    casino.audit().await;
}

#[tokio::test]
async fn a_request_id_leads_to_one_table_on_sqlite() {
    a_retry_goes_to_the_table_whose_last_seat_it_reserved(Dialect::Sqlite).await;
    copies_that_race_across_replicas_buy_in_once(Dialect::Sqlite).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_request_id_leads_to_one_table_on_postgres() {
    a_retry_goes_to_the_table_whose_last_seat_it_reserved(Dialect::Postgres).await;
    copies_that_race_across_replicas_buy_in_once(Dialect::Postgres).await;
}

#[tokio::test]
async fn people_who_ask_at_once_meet_whatever_else_is_in_the_lobby() {
    let args = TablesArgs {
        new_table_rate: "off".parse().unwrap(),
        ..TablesArgs::defaults()
    };
    let casino = Casino::configured(Dialect::Sqlite, Default::default(), args.clone()).await;
    let replica = casino.replica(&args, casino.accounts.channel()).await;
    // More than a page of tables at the same stakes, none of which will do.
    let dear = Settings {
        big_blind: 50,
        min_buy_in: 9_000,
        ..Settings::default()
    };
    let owner = casino.guest().await;
    join_all((0..110).map(|_| create(&owner, dear.clone()))).await;

    let players = join_all((0..4).map(|_| casino.guest())).await;
    let asks = (players.iter().zip([&casino.url, &replica.url].repeat(2)))
        .map(|(player, url)| eventually(async || quick_join(url, player, 50).await.ok()));
    let tables = BTreeSet::from_iter(join_all(asks).await);
    assert_eq!(tables, ["quick-no-limit-50-1".to_owned()].into());
}
