//! Queues, invitations, lists and limits.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_api::arcade::v1::watch_matches_response::Kind;
use croupier_api::arcade::v1::*;
use futures::future::join_all;

use crate::hall::{Hall, against, eventually, in_time, reason_of};

async fn a_crowd_is_paired_off(hall: Hall) {
    for size in [2, 2, 2, 2, 2, 2, 2, 2, 40] {
        let crowd: Vec<_> = (0..size).map(|_| hall.player()).collect();
        let mut sizes = BTreeMap::new();
        for id in join_all(crowd.iter().map(|player| player.queue("tic-tac-toe"))).await {
            *sizes.entry(id).or_insert(0) += 1;
        }
        assert_eq!(sizes.into_values().collect::<Vec<_>>(), vec![2; size / 2]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn those_who_queue_at_once_are_paired_on_sqlite() {
    a_crowd_is_paired_off(Hall::open().await).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Redis"]
async fn those_who_queue_at_once_are_paired_on_redis() {
    a_crowd_is_paired_off(Hall::on_redis().await).await;
}

#[tokio::test]
async fn queueing_twice_takes_one_seat_but_a_finished_wait_starts_another() {
    let hall = Hall::open().await;
    let (a, b) = (hall.player(), hall.player());
    let request = || QuickMatchRequest {
        game_id: "reflex".to_owned(),
        request_id: "one".to_owned(),
    };
    let queue = async || {
        a.quick_match(request())
            .await
            .unwrap()
            .r#match
            .unwrap()
            .match_id
    };
    let id = queue().await;
    assert_eq!(
        [
            a.queue("reflex").await,
            b.queue("reflex").await,
            queue().await
        ],
        [&*id; 3]
    );
    assert_ne!(a.queue("reflex").await, id);
}

#[tokio::test]
async fn a_seat_that_is_given_up_goes_back_to_the_queue() {
    let hall = Hall::open().await;
    let [a, b] = hall.pair("reflex").await;
    a.leave(&a.match_id).await.unwrap();
    assert_eq!(a.own_matches().await, [""; 0]);
    assert_eq!(hall.player().queue("reflex").await, b.match_id);
}

#[tokio::test]
async fn an_invite_only_match_is_hidden_from_those_without_its_code() {
    let hall = Hall::open().await;
    let (mut host, friend, stranger) = (hall.player(), hall.player(), hall.player());
    let request = CreateMatchRequest {
        invite_only: true,
        ..against("tic-tac-toe", &[])
    };
    let code = host.host(request).await.invite_code;
    let id = &host.match_id.clone();

    let mut invited = friend.watch("", &format!("https://casino.example/#/match/{id}/{code}"));
    invited.next().await.unwrap();
    assert_eq!(&invited.state().unwrap().match_id, id);
    assert_eq!(
        stranger
            .list_matches(Default::default())
            .await
            .unwrap()
            .matches,
        []
    );
    assert_ne!(&stranger.queue("tic-tac-toe").await, id);
    assert_eq!(reason_of(stranger.get(id).await), "MATCH_NOT_FOUND");
    assert_eq!(
        reason_of(stranger.join(id, "0000000000").await),
        "MATCH_NOT_FOUND"
    );
    assert_eq!(
        reason_of(stranger.join("", "0000000000").await),
        "MATCH_NOT_FOUND"
    );
    assert_eq!(reason_of(stranger.leave(id).await), "MATCH_NOT_FOUND");
    assert!(matches!(
        stranger.watch(id, "").next().await.unwrap().kind,
        Some(Kind::Gone(_))
    ));

    let typed = format!(" {}-{} ", &code[..5], code[5..].to_lowercase());
    assert_eq!(friend.join("", &typed).await.unwrap().seat, 2);
    host.until(|state| (state.phase() == Phase::Playing).then_some(()))
        .await;
    assert!(matches!(
        stranger.watch(id, &code).next().await.unwrap().kind,
        Some(Kind::Snapshot(_))
    ));
}

#[tokio::test]
async fn a_retried_creation_opens_one_match() {
    let hall = Hall::open().await;
    let host = hall.player();
    let request = |level| CreateMatchRequest {
        request_id: "one".to_owned(),
        ..against("tic-tac-toe", &[level])
    };
    let (first, again) = tokio::join!(
        host.create_match(request(Level::Random)),
        host.create_match(request(Level::Random))
    );
    assert_eq!(first.unwrap(), again.unwrap());
    assert_eq!(
        reason_of(host.create_match(request(Level::Expert)).await),
        "REQUEST_ID_REUSED"
    );
    assert_eq!(host.own_matches().await.len(), 1);
}

#[tokio::test]
async fn lists_page_without_gaps_and_filter_by_game() {
    let hall = Hall::open().await;
    let (host, mut ids) = (hall.player(), Vec::new());
    for request in [
        against("trio", &[Level::Random; 2]),
        against("trio", &[]),
        against("blitz", &[]),
    ] {
        hall.skip(Duration::from_millis(2));
        let created = host.create_match(request).await.unwrap();
        ids.push(created.r#match.unwrap().match_id);
    }
    macro_rules! all {
        ($call:ident, $request:ident { $($field:ident: $value:expr)? }, $rows:ident . $id:ident) => {{
            let (mut found, mut page_token) = (Vec::new(), String::new());
            loop {
                let page = host.$call($request { page_size: 1, page_token, $($field: $value.to_owned())? }).await.unwrap();
                found.extend(page.$rows.into_iter().map(|row| row.$id));
                page_token = page.next_page_token;
                if page_token.is_empty() {
                    break found;
                }
            }
        }};
    }
    let newest_first = [&*ids[2], &*ids[1], &*ids[0]];
    assert_eq!(
        all!(list_my_matches, ListMyMatchesRequest {}, matches.match_id),
        newest_first
    );
    assert_eq!(
        all!(
            list_matches,
            ListMatchesRequest { game_id: "" },
            matches.match_id
        ),
        newest_first
    );
    assert_eq!(
        all!(
            list_matches,
            ListMatchesRequest { game_id: "Trio" },
            matches.match_id
        ),
        newest_first[1..]
    );
    let games = all!(list_games, ListGamesRequest {}, games.game_id).join(" ");
    assert_eq!(games, "blitz marathon reflex tic-tac-toe touchy trio");
}

#[tokio::test]
async fn a_player_holds_twenty_matches_and_finished_ones_give_way() {
    let hall = Hall::open().await;
    let host = hall.player();
    let create = || host.create_match(against("tic-tac-toe", &[Level::Random]));
    for _ in 0..20 {
        create().await.unwrap();
    }
    assert_eq!(reason_of(create().await), "TOO_MANY_MATCHES");
    assert_eq!(
        host.list_matches(Default::default())
            .await
            .unwrap()
            .matches
            .len(),
        20
    );

    let match_id = host.own_matches().await.remove(7);
    host.resign(ResignRequest {
        match_id: match_id.clone(),
        bout: 1,
        ..Default::default()
    })
    .await
    .unwrap();
    assert_eq!(reason_of(host.join("nowhere", "").await), "MATCH_NOT_FOUND");
    assert!(host.own_matches().await.contains(&match_id));
    create().await.unwrap();
    assert!(!host.own_matches().await.contains(&match_id));
}

#[tokio::test]
async fn nothing_is_left_in_the_store_once_everyone_has_gone() {
    let hall = Hall::open().await;
    let [mut a, _] = hall.pair("reflex").await;
    a.create_match(against("tic-tac-toe", &[Level::Random]))
        .await
        .unwrap();
    eventually(async || {
        hall.skip(Duration::from_secs(8 * 24 * 3_600));
        hall.store.list(b"", 10).await.unwrap().is_empty()
    })
    .await;
    let watcher = a.watcher.as_mut().unwrap();
    in_time(async { while !matches!(watcher.next().await.unwrap().kind, Some(Kind::Gone(_))) {} })
        .await;
}

#[tokio::test]
async fn a_match_is_listed_only_while_someone_is_connected() {
    let hall = Hall::open().await;
    let mut host = hall.player();
    host.host(against("tic-tac-toe", &[Level::Random])).await;
    let other = hall.player();
    let listed = async || {
        other
            .list_matches(Default::default())
            .await
            .unwrap()
            .matches
            .len()
    };
    assert_eq!(listed().await, 1);
    host.watcher = None;
    eventually(async || listed().await == 0).await;
    assert_eq!(host.own_matches().await.len(), 1);
}

#[tokio::test]
async fn a_late_repeat_of_leaving_does_not_hide_a_seat_taken_since() {
    let hall = Hall::open().await;
    let [a, _b] = hall.pair("reflex").await;
    let request = LeaveMatchRequest {
        match_id: a.match_id.clone(),
        request_id: "one".to_owned(),
    };
    a.leave_match(request.clone()).await.unwrap();
    a.join(&a.match_id, "").await.unwrap();
    a.leave_match(request).await.unwrap();
    assert_eq!(a.own_matches().await, [&*a.match_id]);
}

#[tokio::test]
async fn reloading_the_page_keeps_a_place_in_the_queue() {
    let hall = Hall::open().await;
    let (mut a, mut b) = (hall.player(), hall.player());
    a.host(against("reflex", &[])).await;
    b.follow(&a.match_id).await;
    a.watcher = None;
    b.until(|state| state.seats[0].reconnect_deadline).await;
    assert_eq!(b.queue("reflex").await, a.match_id);
}

#[tokio::test]
async fn matches_between_computers_are_rationed() {
    let hall = Hall::open().await;
    let host = hall.player();
    let create = |levels| host.create_match(against("tic-tac-toe", levels));
    for _ in 0..10 {
        create(&[Level::Random; 2]).await.unwrap();
    }
    assert_eq!(reason_of(create(&[Level::Random; 2]).await), "RATE_LIMITED");
    create(&[Level::Random]).await.unwrap();
}
