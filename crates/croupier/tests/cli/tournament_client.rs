//! The Rust client in a tournament.

use std::collections::BTreeSet;

use croupier_api::evaluator::v1::CalculateIcmRequest;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::{ActRequest, ActionKind, Notice, notice};
use croupier_api::tournaments::v1::{Entry, RegisterRequest};
use croupier_client::tournaments::{Follower, Update};
use croupier_client::{Client, Watcher};
use futures::future::join_all;

use crate::casino::{Casino, in_time};

fn hand_id(follower: &Follower) -> Option<String> {
    Some(follower.table()?.hand.as_ref()?.hand_id.clone())
}

/// Goes all-in at every turn. Gives the result, and each table that showed the player in a seat.
async fn play(client: &Client, follower: &mut Follower) -> (Entry, BTreeSet<String>) {
    let (mut tables, mut has_table) = (BTreeSet::new(), true);
    loop {
        if let Some((table, seat)) = follower.table().zip(follower.seat()) {
            tables.insert(table.table_id.clone());
            let turn = table.hand.as_ref().and_then(|hand| hand.turn.as_ref());
            if let Some(turn) = turn.filter(|turn| turn.seat == seat.seat) {
                let may_shove = turn.legal_actions().any(|it| it == ActionKind::AllIn);
                let request = ActRequest {
                    table_id: table.table_id.clone(),
                    turn_id: turn.turn_id,
                    kind: if may_shove {
                        ActionKind::AllIn
                    } else {
                        ActionKind::Call
                    }
                    .into(),
                    ..ActRequest::default()
                };
                let _unless_the_turn_has_passed = client.act(request).await;
            }
        }
        has_table &= !matches!(follower.next().await.expect("news"), Update::Unseated);
        match &follower.view().my_entry {
            Some(entry) if entry.settled && !has_table => return (entry.clone(), tables),
            _ => {}
        }
    }
}

async fn next_notice(notices: &mut Watcher) -> notice::Kind {
    loop {
        let message = notices.next().await.expect("a stream");
        if let Some(Kind::Notice(Notice { kind: Some(kind) })) = message.kind {
            return kind;
        }
    }
}

#[tokio::test]
async fn players_are_followed_through_a_crash_lost_tables_and_a_move() {
    let mut casino = Casino::open(&[]);
    let flags = "tournaments schedule --invite-only --max-entries 4 --seats 2 --buy-in 50 \
                 --turn-timeout 10m --hand-pause 0s --run-out-pause 0s";
    let made = casino.admin(&Vec::from_iter(flags.split(' '))).remove(0);
    let code = made["invite_code"].as_str().unwrap().to_lowercase();
    let mut players = Vec::new();
    for _ in 0..4 {
        let client = casino.guest("").await;
        let request = RegisterRequest {
            invite_code: code.clone(),
            ..RegisterRequest::default()
        };
        client.tournaments().register(request).await.unwrap();
        players.push((client.tournaments().follow("", &code), client));
    }
    let mut dealt = BTreeSet::from([None]);
    let mut wait_for_new_hands = async |players: &mut Vec<(Follower, Client)>| {
        let old = &dealt;
        let waits = players.iter_mut().map(async |(follower, _)| {
            while old.contains(&hand_id(follower)) {
                follower.next().await.unwrap();
            }
            hand_id(follower)
        });
        let hands = in_time(join_all(waits)).await;
        dealt.extend(hands);
    };
    wait_for_new_hands(&mut players).await;

    casino.kill();
    for ending in ["", "-wal", "-shm"] {
        std::fs::remove_file(format!("{}/tables-rooms.db{ending}", casino.data_dir())).unwrap();
    }
    casino.start();
    wait_for_new_hands(&mut players).await;

    let mut notices = players[0].1.tournaments().watch_notices();
    let first = in_time(next_notice(&mut notices)).await;
    assert!(
        matches!(first, notice::Kind::TournamentSeated(_)),
        "{first:?}"
    );
    let playing = players
        .iter_mut()
        .map(|(follower, client)| play(client, follower));
    let results = in_time(join_all(playing)).await;
    let places = BTreeSet::from_iter(results.iter().map(|(entry, _)| entry.place));
    assert!(places.is_superset(&[1, 2, 3].into()), "{results:?}");
    assert!(
        results.iter().any(|(_, tables)| tables.len() > 1),
        "{results:?}"
    );
    for ((follower, client), (entry, _)) in players.iter().zip(&results) {
        assert_eq!(
            client.balance().await.unwrap().wallet,
            10_000 - 50 + entry.prize
        );
        assert_eq!(follower.view().prizes.as_ref().unwrap().bands[0].prize, 200);
    }
    let told = in_time(async {
        loop {
            if let notice::Kind::TournamentFinished(told) = next_notice(&mut notices).await {
                return told;
            }
        }
    });
    assert_eq!(told.await.place, results[0].0.place);
    casino.audit();

    let request = CalculateIcmRequest {
        stacks: vec![3.0, 1.0],
        prizes: vec![100.0],
    };
    let worth = players[0].1.evaluator().calculate_icm(request).await;
    assert_eq!(worth.unwrap().equities, [75.0, 25.0]);
}
