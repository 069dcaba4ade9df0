//! Finding, opening and getting into tables.

use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::*;
use croupier_client::Bearer;
use croupier_client::Client;
use tonic::transport::Endpoint;

use crate::casino::{Casino, Player, brisk, create, join_request, reason_of};

/// The big blind of every listed table, read two rows at a time.
async fn stakes(client: &Client, filter: TableFilter) -> Vec<i64> {
    let (mut found, mut page_token) = (Vec::new(), String::new());
    loop {
        let request = ListTablesRequest {
            filter: Some(filter),
            page_size: 2,
            page_token,
        };
        let page = client.list_tables(request).await.expect("a page");
        let settings = page.tables.into_iter().filter_map(|table| table.settings);
        found.extend(settings.map(|settings| settings.big_blind));
        page_token = page.next_page_token;
        if page_token.is_empty() {
            return found;
        }
    }
}

#[tokio::test]
async fn the_lobby_is_paged_and_filtered() {
    let casino = Casino::open().await;
    let player = casino.guest().await;
    let heads_up = Settings {
        big_blind: 4,
        ..brisk(2, 0)
    };
    let join = join_request(&create(&player, heads_up).await);
    player.join_table(join).await.unwrap();

    let filter = |structure: Structure, min_big_blind, max_big_blind, min_free_seats| TableFilter {
        structure: structure.into(),
        min_big_blind,
        max_big_blind,
        min_free_seats,
    };
    let any = Structure::Unspecified;
    for (filter, expected) in [
        (filter(any, 0, 0, 0), &[2, 4, 10, 10, 20][..]),
        (filter(any, 4, 10, 0), &[4, 10, 10]),
        (filter(any, 0, 0, 2), &[2, 10, 10, 20]),
        (filter(Structure::FixedLimit, 0, 0, 0), &[20]),
        (filter(any, i64::MAX, 0, 0), &[]),
    ] {
        assert_eq!(stakes(&player, filter).await, expected, "{filter:?}");
    }
}

#[tokio::test]
async fn quick_join_brings_people_together_or_opens_a_table() {
    let casino = Casino::open().await;
    let join = async |big_blind| {
        let request = QuickJoinRequest {
            big_blind,
            ..Default::default()
        };
        let joined = casino.guest().await.quick_join(request).await;
        joined.unwrap().table.unwrap()
    };
    assert_eq!(join(2).await.table_id, "beginners");
    let opened = join(50).await;
    assert_eq!(opened.seats.iter().filter(|seat| seat.bot).count(), 3);
    assert_eq!(join(50).await.table_id, opened.table_id);
    // The table with the most people is a player's, and dearer than a newcomer would expect.
    assert_eq!(join(0).await.table_id, "beginners");
}

#[tokio::test]
async fn a_private_table_is_hidden_from_all_but_those_with_its_code() {
    let casino = Casino::open().await;
    let (host, friend) = (casino.guest().await, casino.guest().await);
    let request = CreateTableRequest {
        settings: Some(Settings {
            invite_only: true,
            big_blind: 64,
            ..Settings::default()
        }),
        ..Default::default()
    };
    let created = host.create_table(request).await.unwrap();
    let table_id = created.table.unwrap().table_id;

    assert!(!stakes(&friend, TableFilter::default()).await.contains(&64));
    let uninvited = friend.join_table(join_request(&table_id)).await;
    assert_eq!(reason_of(uninvited), "TABLE_NOT_FOUND");
    let peek = Player::watch(friend.clone(), &table_id)
        .await
        .heard
        .remove(0);
    assert!(matches!(
        peek.kind,
        Some(watch_tables_response::Kind::Gone(_))
    ));

    let by_code = |invite_code: &str| WatchTablesRequest {
        tables: vec![WatchedTable {
            invite_code: invite_code.into(),
            ..Default::default()
        }],
        ..Default::default()
    };
    let link = format!("{}/#/table/{table_id}/{}", casino.url, created.invite_code);
    let channel = Endpoint::from_shared(casino.url.clone()).unwrap();
    let bearer = Bearer(friend.session().access_token);
    let mut bare = TableServiceClient::with_interceptor(channel.connect_lazy(), bearer);
    let mut stream = bare
        .watch_tables(by_code(&link))
        .await
        .unwrap()
        .into_inner();
    let first = stream.message().await.unwrap().unwrap();
    assert!(
        matches!(first.kind, Some(watch_tables_response::Kind::Snapshot(table)) if table.table_id == table_id)
    );
    let unknown = bare.watch_tables(by_code("0000000000")).await;
    assert_eq!(reason_of(unknown), "TABLE_NOT_FOUND");
    let mut watcher = friend.watch(by_code(&link));
    let cursor = watcher.next().await.unwrap().cursor;
    assert_eq!(watcher.cursor(&table_id), Some(&*cursor));

    let (front, back) = created.invite_code.split_at(5);
    let join = JoinTableRequest {
        invite_code: format!(" {front}-{back} ").to_lowercase(),
        ..Default::default()
    };
    let joined = friend.join_table(join).await.unwrap();
    assert_eq!(joined.table.unwrap().table_id, table_id);

    let add = AddBotRequest {
        table_id,
        ..Default::default()
    };
    assert_eq!(reason_of(friend.add_bot(add.clone()).await), "NOT_HOST");
    assert_eq!(host.add_bot(add).await.unwrap().seat, 2);
}

#[tokio::test]
async fn a_second_device_finds_the_players_tables() {
    let casino = Casino::open().await;
    let [player, _other] = casino.game(brisk(2, 0)).await;
    let (client, session) = (player.client.player().clone(), player.client.session());
    let device = Client::with_session(casino.options(), client, session);
    let listed = device.list_my_tables(Default::default()).await.unwrap();
    let [own] = &listed.tables[..] else {
        panic!("{listed:?}");
    };
    assert_eq!(own.table.as_ref().unwrap().table_id, player.table_id);
    assert_eq!(own.seat.as_ref(), player.seat());
    assert_eq!(own.turn.as_ref(), player.own_turn());
}
