//! What `WatchTables` carries, and how it resumes.

use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Watcher};
use croupier_server::clock;

use crate::casino::{
    Casino, Player, brisk, check_or_call, create, eventually, in_time, join_request, next,
    reason_of,
};

fn watch(client: &Client, tables: &[(&str, &str)]) -> Watcher {
    let watched = |(table_id, cursor): &(&str, &str)| WatchedTable {
        table_id: (*table_id).into(),
        cursor: (*cursor).into(),
        ..Default::default()
    };
    client.watch(WatchTablesRequest {
        tables: tables.iter().map(watched).collect(),
        ..Default::default()
    })
}

#[tokio::test]
async fn a_stream_resumes_with_no_gap_and_no_repeat() {
    let casino = Casino::open().await;
    let [mut player] = casino.game(brisk(3, 2)).await;
    let (cut, cursor) = (
        player.heard.len(),
        player.heard.last().unwrap().cursor.clone(),
    );
    player.play(2, check_or_call).await;

    let mut resumed = watch(&player.client, &[(&player.table_id, &cursor)]);
    for live in &player.heard[cut..] {
        assert_eq!(&next(&mut resumed).await, live);
    }
    in_time(async { while !matches!(next(&mut resumed).await.kind, Some(Kind::CaughtUp(_))) {} })
        .await;
}

#[tokio::test]
async fn a_cursor_that_is_unknown_gets_a_snapshot() {
    let casino = Casino::open().await;
    let viewer = casino.guest().await;
    for cursor in ["nonsense", "1.1", "ffffffffffffffff.1", "0.0"] {
        let first = next(&mut watch(&viewer, &[("main", cursor)])).await;
        assert!(matches!(first.kind, Some(Kind::Snapshot(_))), "{cursor}");
    }
}

#[tokio::test]
async fn one_stream_carries_several_tables() {
    let casino = Casino::open().await;
    let tables = [("main", ""), ("beginners", ""), ("nowhere", "")];
    let mut watcher = watch(&casino.guest().await, &tables);
    let mut gone = None;
    in_time(async {
        while watcher
            .table("main")
            .and(watcher.table("beginners"))
            .and(gone.as_ref())
            .is_none()
        {
            let message = next(&mut watcher).await;
            if let Some(Kind::Gone(_)) = message.kind {
                gone = Some(message.table_id);
            }
        }
    })
    .await;
    assert_eq!(gone.unwrap(), "nowhere");
}

#[tokio::test]
async fn the_client_carries_a_stream_past_its_tokens_expiry() {
    let casino = Casino::open().await;
    let guest = casino.guest().await;
    let id = create(&guest, brisk(2, 0)).await;
    let mut session = guest.session();
    let soon = clock::now() + std::time::Duration::from_secs(1);
    let short = casino
        .accounts
        .reissue(&session.access_token, soon)
        .await
        .unwrap();
    session.access_token.clone_from(&short);
    let client = Client::with_session(casino.options(), guest.player().clone(), session);

    let mut viewer = Player::watch(client.clone(), &id).await;
    let join_later = async {
        eventually(async || (client.session().access_token != short).then_some(())).await;
        casino
            .guest()
            .await
            .join_table(join_request(&id))
            .await
            .unwrap();
    };
    tokio::join!(viewer.until(|table| !table.seats.is_empty()), join_later);
    let is_snapshot =
        |message: &&WatchTablesResponse| matches!(message.kind, Some(Kind::Snapshot(_)));
    assert_eq!(viewer.heard.iter().filter(is_snapshot).count(), 1);
}

#[tokio::test]
async fn the_lobby_is_sent_again_when_it_changes() {
    let casino = Casino::open().await;
    let viewer = casino.guest().await;
    let mut watcher = viewer.watch(WatchTablesRequest {
        lobby: Some(TableFilter::default()),
        ..Default::default()
    });
    let mut rows = async || match next(&mut watcher).await.kind {
        Some(Kind::Lobby(lobby)) => lobby.tables.len(),
        other => panic!("{other:?}"),
    };
    assert_eq!(rows().await, 4);
    create(&viewer, brisk(2, 0)).await;
    assert_eq!(rows().await, 5);
}

#[tokio::test]
async fn notices_follow_a_player_to_tables_that_the_stream_does_not_name() {
    let casino = Casino::open().await;
    let [player, _other] = casino.game(brisk(2, 0)).await;
    let mut watcher = player.client.watch(WatchTablesRequest {
        notices: true,
        ..Default::default()
    });
    let mut notice = async || {
        let message = next(&mut watcher).await;
        match message.kind {
            Some(Kind::Notice(Notice { kind: Some(kind) })) => (message.table_id, kind),
            other => panic!("{other:?}"),
        }
    };
    assert!(matches!(notice().await.1, notice::Kind::Seated(_)));
    let turn = notice::Kind::YourTurn(player.own_turn().unwrap().clone());
    assert_eq!(notice().await, (player.table_id.clone(), turn));

    let elsewhere = create(&player.client, brisk(2, 0)).await;
    player
        .client
        .join_table(join_request(&elsewhere))
        .await
        .unwrap();
    assert_eq!(notice().await.0, elsewhere);

    player.leave().await;
    let notice::Kind::CashedOut(left) = notice().await.1 else {
        panic!("no notice of the cash-out");
    };
    assert_eq!(
        (left.cashed_out, left.reason()),
        (995, LeaveReason::Requested)
    );
}

#[tokio::test]
async fn chat_reaches_spectators_as_one_line_of_text() {
    let casino = Casino::open().await;
    let [player, _other] = casino.game(brisk(2, 0)).await;
    let mut spectator = Player::watch(casino.guest().await, &player.table_id).await;
    let say = |text: &str| {
        player.client.send_chat(SendChatRequest {
            table_id: player.table_id.clone(),
            text: text.into(),
            ..Default::default()
        })
    };
    for refused in ["", "\u{1b}[2J", &"a".repeat(201)] {
        assert_eq!(reason_of(say(refused).await), "FIELD_INVALID");
    }
    let cursor = say(" <b>cafe\u{301}</b>\n\u{200f}\u{f8ff} ")
        .await
        .unwrap()
        .cursor;
    spectator
        .listen_for(|message| message.cursor == cursor)
        .await;
    let said = spectator.events().find_map(|kind| match kind {
        event::Kind::ChatMessage(chat) => Some(&chat.text),
        _ => None,
    });
    assert_eq!(said.unwrap(), "<b>caf\u{e9}</b> \u{200f}\u{f8ff}");
}
