//! The event feed, read from a replica other than the one that is written to.

use std::collections::HashMap;
use std::time::Duration;

use croupier_api::accounts::v1::key_service_client::KeyServiceClient;
use croupier_api::accounts::v1::relay_service_client::RelayServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::events::v1::event::Detail;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_api::events::v1::{Event, EventKind, WatchEventsRequest, WatchEventsResponse};
use croupier_server::InternalChannel;
use croupier_server::sql::Dialect;
use futures::StreamExt;
use futures::future::join_all;
use tonic::{Status, Streaming};

use crate::casino::*;

on_both_databases!(
    a_players_life_is_told_in_order,
    a_round_has_each_result_and_a_refusal_has_no_event,
    a_stream_is_filtered_and_resumes,
    racing_writers_keep_each_players_order,
    an_expired_cursor_is_an_error,
    nothing_is_written_while_the_feed_is_off,
    revoking_its_key_ends_a_stream
);

type Feed = Streaming<WatchEventsResponse>;

async fn replicas(casino: &mut Casino) -> (Replica, Replica) {
    casino.settings.event_retention = Some(Duration::from_hours(24));
    (casino.replica().await, casino.replica().await)
}

async fn open(channel: &InternalChannel, request: WatchEventsRequest) -> Result<Feed, Status> {
    let reply = EventServiceClient::new(channel.clone())
        .watch_events(request)
        .await;
    reply.map(tonic::Response::into_inner)
}

/// The events from `cursor` to the present, and the cursor after them.
async fn read(
    server: &Replica,
    cursor: &str,
    kinds: &[EventKind],
) -> Result<(Vec<Event>, String), Status> {
    let request = WatchEventsRequest {
        cursor: cursor.into(),
        kinds: kinds.iter().map(|&kind| kind.into()).collect(),
        from_now: false,
    };
    let (mut feed, mut events) = (open(&server.internal, request).await?, Vec::new());
    loop {
        let message = next(&mut feed).await?;
        events.extend(message.events);
        if message.caught_up {
            return Ok((events, message.cursor));
        }
    }
}

fn granted(event: &Event) -> i64 {
    match &event.detail {
        Some(Detail::ChipsGranted(granted)) => granted.amount,
        other => panic!("{other:?}"),
    }
}

async fn a_players_life_is_told_in_order(mut casino: Casino) {
    use EventKind::*;
    let (a, b) = replicas(&mut casino).await;
    let (ada, bob) = (a.register("Ada").await.unwrap(), a.guest().await);
    call!(
        a.account(&ada),
        change_name,
        ChangeNameRequest {
            name: "Lady A".into()
        }
    )
    .unwrap();
    for _retry in 0..2 {
        call!(
            a.admin(),
            adjust_chips,
            AdjustChipsRequest {
                player: ada.id(),
                amount: 50,
                reason: "order".into(),
                request_id: "order-1".into()
            }
        )
        .unwrap();
    }
    a.befriend(&bob, &ada).await;
    let venue = Some(Venue {
        game: "holdem".into(),
        id: "t".into(),
    });
    call!(
        a.friends(&bob),
        invite_friend,
        InviteFriendRequest {
            player_id: ada.id(),
            venue: venue.clone(),
            invite_code: "SECRETCODE".into()
        }
    )
    .unwrap();
    for _again in 0..2 {
        call!(
            a.people(&bob),
            report_player,
            ReportPlayerRequest {
                player_id: ada.id()
            }
        )
        .unwrap();
    }
    let turns = vec![WaitingTurn {
        player_id: ada.id(),
        venue,
        deadline: None,
    }];
    call!(
        RelayServiceClient::new(a.internal.clone()),
        relay_turns,
        RelayTurnsRequest { turns }
    )
    .unwrap();
    a.ban(&ada).await;
    a.ban(&ada).await;
    call!(
        a.admin(),
        unban_player,
        UnbanPlayerRequest { player: ada.id() }
    )
    .unwrap();

    let own = async || {
        let mut events = read(&b, "", &[]).await.unwrap().0;
        events.retain(|event| event.player_id == ada.id());
        events
    };
    let before = own().await;
    assert_eq!(before[2].player_name, "Lady A");
    let Some(Detail::ChipsGranted(grant)) = &before[3].detail else {
        panic!("{before:?}")
    };
    assert_eq!(
        (grant.amount, grant.kind(), &*grant.request_id),
        (50, EntryKind::Adjustment, "order-1")
    );

    let ada = a.refresh(&ada).await.unwrap();
    call!(
        a.account(&ada),
        delete_account,
        DeleteAccountRequest {
            password: PASSWORD.into()
        }
    )
    .unwrap();
    let after = own().await;
    let kinds: Vec<_> = after.iter().map(Event::kind).collect();
    let expected = [
        ChipsGranted,
        PlayerRegistered,
        PlayerRenamed,
        ChipsGranted,
        FriendRequested,
        InvitationSent,
        ReportFiled,
        TurnWaiting,
        PlayerBanned,
        PlayerUnbanned,
        PlayerDeleted,
    ];
    assert_eq!(kinds, expected);
    assert_eq!(after[2].event_id, before[2].event_id);
    let all = format!("{after:?}");
    assert!(
        !all.contains("Lady") && !all.contains("SECRETCODE"),
        "{all}"
    );
}

async fn a_round_has_each_result_and_a_refusal_has_no_event(mut casino: Casino) {
    casino.settings.wallet_floor = Some(0);
    let (a, b) = replicas(&mut casino).await;
    let (ada, bob) = (a.guest().await, a.guest().await);
    a.fund(ada.buys_in("a", 100)).await.unwrap();
    a.fund(bob.buys_in("b", 100)).await.unwrap();
    let entries = [raked(hand(&[("a", 38), ("b", -40)]), 2), cash_out("a")];
    for _retry in 0..2 {
        a.settle(&Chain::default(), &entries).await.unwrap();
    }
    let spin = |amount| Transfer {
        game: "slots".into(),
        staked: 10,
        ..ada.wins(amount)
    };
    a.post_one(spin(-GRANT * 2)).await.unwrap_err();
    a.post_one(spin(5)).await.unwrap();

    let events = read(&b, "", &[]).await.unwrap().0;
    let told = |event: &Event| {
        let Some(Detail::RoundSettled(round)) = &event.detail else {
            panic!("{event:?}")
        };
        let results: Vec<_> = (round.results.iter())
            .map(|it| (it.player_id.clone(), it.net, it.staked))
            .collect();
        (
            format!("{} {}", round.game, round.table_id),
            round.ranked,
            results,
            round.house,
            round.rake,
        )
    };
    let expected = [
        (
            "holdem t".to_owned(),
            false,
            vec![(ada.id(), 38, 38), (bob.id(), -40, 40)],
            2,
            2,
        ),
        ("slots ".to_owned(), true, vec![(ada.id(), 5, 10)], -5, 0),
    ];
    assert_eq!(events[2..].iter().map(told).collect::<Vec<_>>(), expected);
}

async fn a_stream_is_filtered_and_resumes(mut casino: Casino) {
    let (a, b) = replicas(&mut casino).await;
    let ada = a.register("Ada").await.unwrap();
    let (registered, cursor) = read(&b, "", &[EventKind::PlayerRegistered]).await.unwrap();
    assert_eq!(registered.len(), 1);
    a.post_one(ada.wins(1)).await.unwrap();

    let from_now = WatchEventsRequest {
        from_now: true,
        ..Default::default()
    };
    let mut live = open(&b.internal, from_now).await.unwrap();
    assert_eq!(next(&mut live).await.unwrap().events, []);
    a.post_one(ada.wins(2)).await.unwrap();
    assert_eq!(granted(&next(&mut live).await.unwrap().events[0]), 2);
    let missed = read(&a, &cursor, &[]).await.unwrap().0;
    assert_eq!(missed.iter().map(granted).collect::<Vec<_>>(), [1, 2]);

    assert_eq!(reason(read(&b, "nonsense", &[]).await), "FIELD_INVALID");
    assert_eq!(
        reason(read(&b, "", &[EventKind::Unspecified]).await),
        "FIELD_INVALID"
    );
    b.stop().await;
    assert_eq!(reason(next(&mut live).await), "SHUTTING_DOWN");
}

async fn racing_writers_keep_each_players_order(mut casino: Casino) {
    let (a, b) = replicas(&mut casino).await;
    let users = join_all((0..3).map(|_| a.guest())).await;
    let write = |amount: i64| {
        let server = if amount % 2 == 0 { &a } else { &b };
        server.post_one(users[amount as usize % 3].wins(amount))
    };
    let follow = async {
        let (mut feed, mut events) = (
            open(&b.internal, Default::default()).await.unwrap(),
            Vec::new(),
        );
        while events.len() < 3 + 120 {
            events.extend(next(&mut feed).await.unwrap().events);
        }
        events
    };
    // More at once would only wait for a connection, and on a slow machine for too long.
    let writes = futures::stream::iter(1..=120).map(write);
    let writes = writes.buffer_unordered(16).count();
    let (_, events) = tokio::join!(writes, follow);
    let mut told = HashMap::<_, Vec<_>>::new();
    for event in &events {
        told.entry(event.player_id.clone())
            .or_default()
            .push(granted(event));
    }
    for user in &users {
        let page = call!(
            a.wallet(user),
            list_statement_entries,
            ListStatementEntriesRequest {}
        )
        .unwrap();
        let changes: Vec<_> = page
            .entries
            .iter()
            .rev()
            .map(|it| it.wallet_change)
            .collect();
        assert_eq!(told[&user.id()], changes);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_event_that_commits_after_a_later_one_is_not_skipped() {
    let mut casino = Casino::new(Dialect::Postgres).await;
    let (a, b) = replicas(&mut casino).await;
    let ada = a.guest().await;
    let mut slow = casino.db.write().await.unwrap();
    let copy =
        sqlx::query("INSERT INTO events (created_at, body) SELECT created_at, body FROM events");
    copy.execute(&mut *slow).await.unwrap();
    a.post_one(ada.wins(1)).await.unwrap();
    let (events, cursor) = read(&b, "", &[]).await.unwrap();
    assert_eq!(events.iter().map(granted).collect::<Vec<_>>(), [GRANT, 1]);

    slow.commit().await.unwrap();
    let late = read(&b, &cursor, &[]).await.unwrap().0;
    assert_eq!(late.iter().map(granted).collect::<Vec<_>>(), [GRANT]);
}

async fn an_expired_cursor_is_an_error(mut casino: Casino) {
    let (a, b) = replicas(&mut casino).await;
    let ada = a.guest().await;
    let behind = read(&b, "", &[]).await.unwrap().1;
    a.post_one(ada.wins(1)).await.unwrap();
    let current = read(&b, "", &[]).await.unwrap().1;
    casino
        .sql("UPDATE events SET created_at = created_at - 86400001")
        .await;
    a.post_one(ada.wins(2)).await.unwrap();

    let _prunes_as_it_starts = casino.replica().await;
    eventually(async || read(&b, &behind, &[]).await.is_err(), true).await;
    assert_eq!(reason(read(&b, &behind, &[]).await), "CURSOR_EXPIRED");
    for cursor in [&*current, ""] {
        let kept = read(&b, cursor, &[]).await.unwrap().0;
        assert_eq!(kept.iter().map(granted).collect::<Vec<_>>(), [2]);
    }
}

async fn nothing_is_written_while_the_feed_is_off(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    server.post_one(ada.wins(1)).await.unwrap();
    server.ban(&ada).await;
    assert_eq!(reason(read(&server, "", &[]).await), "FEATURE_DISABLED");
    assert_eq!(casino.count("SELECT COUNT(*) FROM events").await, 0);
}

async fn revoking_its_key_ends_a_stream(mut casino: Casino) {
    let (a, b) = replicas(&mut casino).await;
    let secret = a.key("missions", &[Scope::Events]).await;
    let mut feed = open(&b.with_key(&secret), Default::default())
        .await
        .unwrap();
    assert!(next(&mut feed).await.unwrap().caught_up);
    call!(
        KeyServiceClient::new(a.internal.clone()),
        revoke_key,
        RevokeKeyRequest {
            name: "missions".into()
        }
    )
    .unwrap();
    a.guest().await;
    assert_eq!(reason(next(&mut feed).await), "TOKEN_INVALID");
}
