//! Tournaments that lose a table, are paused or are cancelled.

use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::{self as tables, ActionKind, event};
use croupier_api::tournaments::v1::tournament_admin_service_server::TournamentAdminService;
use croupier_api::tournaments::v1::*;
use futures::future::join_all;
use tonic::Request;

use crate::casino::{Casino, Player, eventually, in_time, reason_of, turn_of};
use crate::entrant::{play_out, quick};

#[tokio::test]
async fn a_lost_table_is_rebuilt_with_the_stacks_of_its_last_hand() {
    let casino = Casino::open().await;
    let id = casino.schedule(quick(2, 2)).await;
    let field = casino.field(&id, 2).await;
    let mut players = join_all(field.iter().map(|it| it.sit(&id))).await;
    for player in &mut players {
        player.until(|table| turn_of(table).is_some()).await;
    }
    players.sort_by_key(|player| player.own_turn().is_none());
    players[0].act(ActionKind::Fold, 0).await;
    casino.progress_until(&id, |it| it.hands_played == 1).await;
    let stacks = |found: InspectTournamentResponse| -> Vec<_> {
        found.entries.iter().map(|it| it.stack).collect()
    };
    assert_eq!(stacks(casino.inspect(&id).await.1), [1_050, 950]);

    let room = players[0].table_id.parse().unwrap();
    eventually(async || {
        let version = casino.store.head(&room).await.ok()?;
        casino
            .store
            .remove(&room, version)
            .await
            .ok()
            .filter(|it| *it)
    })
    .await;
    let mut again = Player::watch(players[0].client.clone(), &players[0].table_id).await;
    again.until(|table| turn_of(table).is_some()).await;
    assert!(again.table().restore_time.is_some());
    let (hand, seats) = (again.hand(), &again.table().seats);
    assert_eq!(
        seats.iter().map(|it| it.stack).sum::<i64>() + hand.total_pot,
        2_000
    );
    assert_eq!(stacks(casino.inspect(&id).await.1), [1_050, 950]);

    // A failover voids the hand in progress, and the next is dealt from the same stacks.
    let voided = hand.hand_id.clone();
    casino.tables.void_hand(&again.table_id).await.unwrap();
    let is_next =
        |table: &tables::Table| table.hand.as_ref().is_some_and(|it| it.hand_id != voided);
    again.until(is_next).await;
    assert_eq!(casino.inspect(&id).await.0.hands_played, 1);
    play_out(&id, &field).await;
    assert_eq!(casino.result(&id).await[0].prize, 200);
}

#[tokio::test]
async fn pauses_and_maintenance_each_stop_the_clock_and_cancelling_shares_the_pool() {
    let casino = Casino::open().await;
    let id = casino.schedule(quick(3, 3)).await;
    let field = casino.field(&id, 3).await;
    let (start, _) = field[0].chips().await;
    let request = WatchTournamentRequest {
        tournament_id: id.clone(),
        ..Default::default()
    };
    let mut stream = field[0]
        .api()
        .watch_tournament(request)
        .await
        .unwrap()
        .into_inner();
    let first = stream.message().await.unwrap().unwrap().view.unwrap();
    assert!(first.tournament.is_some() && first.prizes.is_some());
    assert_eq!(first.my_entry.unwrap().state(), EntryState::Playing);
    let progress = first.progress.unwrap();
    assert_eq!(
        (
            progress.players_left,
            progress.average_stack,
            progress.leaders.len()
        ),
        (3, 1_000, 3)
    );
    let mut until_pauses = async |wanted: &[PauseReason]| {
        in_time(async {
            loop {
                let view = stream
                    .message()
                    .await
                    .unwrap()
                    .unwrap()
                    .view
                    .unwrap_or_default();
                assert!(
                    view.tournament.is_none() && view.prizes.is_none(),
                    "nothing is sent twice"
                );
                if let Some(progress) = view
                    .progress
                    .filter(|it| it.pauses().eq(wanted.iter().copied()))
                {
                    return progress.clock.unwrap().time.unwrap();
                }
            }
        })
        .await
    };
    let maintain = async |maintenance| {
        let request = Request::new(tables::SetMaintenanceRequest {
            maintenance,
            ..Default::default()
        });
        casino.tables.set_maintenance(request).await.unwrap();
    };

    let pause = Request::new(PauseTournamentRequest {
        tournament_id: id.clone(),
        ..Default::default()
    });
    casino.tournaments().pause_tournament(pause).await.unwrap();
    let stopped = until_pauses(&[PauseReason::Operator]).await;
    assert!(matches!(stopped, clock::Time::TimeLeft(_)));
    maintain(Some(Default::default())).await;
    until_pauses(&[PauseReason::Operator, PauseReason::Maintenance]).await;
    let resume = Request::new(ResumeTournamentRequest {
        tournament_id: id.clone(),
        ..Default::default()
    });
    casino
        .tournaments()
        .resume_tournament(resume)
        .await
        .unwrap();
    assert_eq!(until_pauses(&[PauseReason::Maintenance]).await, stopped);
    let other = casino.schedule(quick(2, 2)).await;
    assert_eq!(reason_of(field[0].register(&other).await), "MAINTENANCE");
    maintain(None).await;
    assert!(matches!(until_pauses(&[]).await, clock::Time::EndTime(_)));

    let mut at = field[0].sit(&id).await;
    at.until(|table| turn_of(table).is_some()).await;
    casino.cancel(&id).await.unwrap();
    casino.cancel(&id).await.unwrap();
    at.listen_for(|it| {
        crate::casino::events(it).any(|it| matches!(it, event::Kind::HandsVoided(_)))
    })
    .await;
    let standings = casino.result(&id).await;
    assert!(standings.iter().all(|it| (it.place, it.prize) == (1, 100)));
    assert_eq!(field[0].chips().await, (start + 100, 0));
}
