//! Tournaments from the start of play to the last prize.

use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tables::v1::{self as tables, ActionKind, LeaveReason, event, notice};
use croupier_api::tournaments::v1::tournament_admin_service_server::TournamentAdminService;
use croupier_api::tournaments::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;
use futures::future::join_all;
use tonic::Request;

use crate::casino::{Casino, eventually, in_time, join_request, next, reason_of, turn_of};
use crate::entrant::{Entrant, from_now, play_out, quick, seconds};

async fn people_play_to_a_winner(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let other = (casino.replica(&TablesArgs::defaults(), casino.accounts.channel())).await;
    let id = casino.schedule(quick(7, 2)).await;
    let mut field = casino.field(&id, 6).await;
    let (start, _) = field[0].chips().await;
    let mut notices = field[0].client.watch(tables::WatchTablesRequest {
        tournament_notices: true,
        ..Default::default()
    });
    let mut notice = async || loop {
        let message = next(&mut notices).await;
        if let Some(tables::watch_tables_response::Kind::Notice(it)) = message.kind {
            return (message.table_id, it.kind.expect("its kind"));
        }
    };
    field.push(Entrant::at(&other.url, casino.guest().await));
    assert!(
        !field[6]
            .register(&id)
            .await
            .expect("an answer")
            .table_id
            .is_empty()
    );

    let (table_id, seated) = notice().await;
    assert!(matches!(seated, notice::Kind::TournamentSeated(_)));
    assert_eq!(table_id, field[0].entry(&id).await.table_id);

    let departures = play_out(&id, &field).await;
    let standings = casino.result(&id).await;
    let prizes: Vec<_> = standings.iter().map(|entry| entry.prize).collect();
    assert_eq!((prizes[0], prizes.iter().sum::<i64>()), (350, 700));
    let reasons = departures.iter().flatten().map(|left| left.reason());
    assert!(reasons.clone().any(|it| it == LeaveReason::Moved));
    assert!(departures.iter().flatten().all(|it| it.cashed_out == 0));
    for (entrant, departures) in field.iter().zip(&departures) {
        let own = entrant.entry(&id).await;
        assert!(own.settled && standings.contains(&own));
        assert_eq!(entrant.chips().await, (start + own.prize, 0));
        let last = match own.place {
            1 => LeaveReason::TournamentEnded,
            _ => LeaveReason::KnockedOut,
        };
        let is_right = |it: &tables::SeatLeft| [last, LeaveReason::Moved].contains(&it.reason());
        assert!(departures.iter().all(is_right), "{departures:?}");
    }

    let own = field[0].entry(&id).await;
    let told = in_time(async {
        loop {
            if let (_, notice::Kind::TournamentFinished(told)) = notice().await {
                return told;
            }
        }
    })
    .await;
    assert_eq!(
        (told.place, told.amount, told.entries),
        (own.place, own.prize, 7)
    );
    let mine = field[0]
        .api()
        .list_my_tournaments(ListMyTournamentsRequest::default())
        .await;
    assert_eq!(
        mine.expect("an answer").get_ref().tournaments[0].my_entry,
        Some(own)
    );

    let client = &field[0].client;
    let hand = &client
        .list_hands(Default::default())
        .await
        .expect("an answer")
        .hands[0];
    assert_eq!(hand.tournament_id, id);
    let request = tables::GetHandRequest {
        hand_id: hand.hand_id.clone(),
        ..Default::default()
    };
    let record = client
        .get_hand(request)
        .await
        .expect("an answer")
        .hand
        .expect("an answer");
    assert!(record.proof.expect("an answer").openings.len() >= 2);
    let store = &*casino.store;
    let rooms = async || croupier_tables::audit::room_ids(store).await.ok();
    eventually(async || {
        rooms()
            .await
            .filter(|all| all.iter().all(|it| !it.contains(&id)))
    })
    .await;
}

#[tokio::test]
async fn people_follow_their_moves_to_a_winner_and_are_paid_their_places() {
    people_play_to_a_winner(Dialect::Sqlite).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_same_on_postgres() {
    people_play_to_a_winner(Dialect::Postgres).await;
}

#[tokio::test]
async fn bots_fill_a_guaranteed_field_and_play_it_out_with_nobody_watching() {
    let casino = Casino::open().await;
    let settings = Settings {
        start_time: from_now(0),
        min_entries: 23,
        guarantee: 10_001,
        fill_with_bots: true,
        starting_stack: 400,
        ..quick(50, 4)
    };
    let id = casino.schedule(settings).await;
    let standings = casino.result(&id).await;
    assert_eq!(standings.iter().map(|it| it.prize).sum::<i64>(), 10_001);
    let names: std::collections::BTreeSet<_> = standings.iter().map(|it| &it.name).collect();
    assert_eq!((names.len(), standings.iter().all(|it| it.bot)), (23, true));

    let viewer = casino.entrant().await;
    let (mut paged, mut page_token) = (Vec::new(), String::new());
    while paged.is_empty() || !page_token.is_empty() {
        let request = ListStandingsRequest {
            tournament_id: id.clone(),
            page_size: 10,
            page_token,
            ..Default::default()
        };
        let page = viewer
            .api()
            .list_standings(request)
            .await
            .unwrap()
            .into_inner();
        paged.extend(page.entries);
        page_token = page.next_page_token;
    }
    assert_eq!(paged, standings);
}

#[tokio::test]
async fn an_absent_player_pays_the_blinds_is_folded_and_can_come_back() {
    let casino = Casino::open().await;
    let settings = Settings {
        starting_stack: 100_000,
        ..quick(2, 2)
    };
    let id = casino.schedule(settings).await;
    let field = casino.field(&id, 2).await;
    let (mut away, mut there) = (field[0].sit(&id).await, field[1].sit(&id).await);
    let table_id = away.table_id.clone();

    let stranger = casino.guest().await;
    assert_eq!(
        reason_of(stranger.join_table(join_request(&table_id)).await),
        "TOURNAMENT_TABLE"
    );
    let leave = tables::LeaveTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    assert_eq!(
        reason_of(away.client.leave_table(leave).await),
        "TOURNAMENT_TABLE"
    );
    let top_up = tables::TopUpRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    assert_eq!(
        reason_of(away.client.top_up(top_up).await),
        "TOURNAMENT_TABLE"
    );
    let close = Request::new(tables::CloseTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    });
    assert_eq!(
        reason_of(casino.tables.close_table(close).await),
        "TOURNAMENT_TABLE"
    );
    let lobby = stranger.list_tables(Default::default()).await.unwrap();
    assert!(lobby.tables.iter().all(|it| it.table_id != table_id));

    let remove = Request::new(tables::RemovePlayerRequest {
        table_id: table_id.clone(),
        player_id: field[0].id().into(),
        ..Default::default()
    });
    casino.tables.remove_player(remove).await.unwrap();
    // The other only limps, so the absent big blind could check, and is folded all the same.
    there.play(4, crate::casino::check_or_call).await;
    let own = away.seat().unwrap().seat;
    let choices = there.events().filter_map(|event| match event {
        event::Kind::Acted(acted) if acted.seat == own => Some(acted.kind()),
        _ => None,
    });
    let choices: Vec<_> = choices.collect();
    assert!(choices.contains(&ActionKind::BigBlind) && choices.contains(&ActionKind::Fold));
    assert!(!choices.contains(&ActionKind::Check));
    let entry = field[0].entry(&id).await;
    assert!(entry.stack < 100_000 && entry.rank == 2, "{entry:?}");

    let sit_in = tables::SitInRequest {
        table_id,
        ..Default::default()
    };
    away.client.sit_in(sit_in).await.unwrap();
    let playing = there.play(usize::MAX, crate::casino::check_or_call);
    let asked = away.until(|table| turn_of(table).is_some_and(|turn| turn.seat == own));
    tokio::select! {
        () = playing => {}
        () = asked => {}
    }
}

#[tokio::test]
async fn a_late_entry_gets_a_full_stack_and_a_break_waits_for_the_hand_before_blinds_rise() {
    let casino = Casino::open().await;
    let level = |big_blind, length, pause| Level {
        big_blind,
        duration: seconds(length),
        break_duration: seconds(pause),
        ..Default::default()
    };
    let settings = Settings {
        start_time: from_now(0),
        fill_with_bots: true,
        starting_stack: 1_000_000,
        late_entry_levels: 1,
        levels: vec![level(10, 3_600, 0)],
        // No hand starts, so the stacks stay as they are.
        pacing: Some(tables::Pacing {
            hand_pause: seconds(60),
            ..Default::default()
        }),
        ..quick(9, 9)
    };
    let id = casino.schedule(settings).await;
    casino
        .progress_until(&id, |it| it.stage() == Stage::Running)
        .await;
    let late = casino.entrant().await;
    let entry = late.register(&id).await.unwrap();
    assert_eq!(
        (entry.state(), entry.stack),
        (EntryState::Playing, 1_000_000)
    );
    assert_eq!(late.sit(&id).await.seat().unwrap().stack, 1_000_000);
    assert_eq!(reason_of(late.unregister(&id, "").await), "ALREADY_STARTED");

    let settings = Settings {
        levels: vec![level(10, 1, 1), level(40, 3_600, 0)],
        ..quick(2, 2)
    };
    let id = casino.schedule(settings).await;
    let field = casino.field(&id, 2).await;
    let mut players = join_all(field.iter().map(|it| it.sit(&id))).await;
    let period = |it: &Progress| {
        it.clock
            .as_ref()
            .map(|clock| (clock.level_number, clock.period()))
    };
    casino
        .progress_until(&id, |it| period(it) == Some((1, Period::BreakDue)))
        .await;
    assert_eq!(reason_of(late.register(&id).await), "TOURNAMENT_FULL");
    for player in &mut players {
        player.until(|table| turn_of(table).is_some()).await;
    }
    players.sort_by_key(|player| player.own_turn().is_none());
    players[0].act(ActionKind::Fold, 0).await;
    let is_raised =
        |table: &tables::Table| table.hand.as_ref().is_some_and(|it| it.total_pot == 60);
    players[0].until(is_raised).await;
    let settings = players[0].table().settings.clone().unwrap();
    assert_eq!(
        (settings.big_blind, settings.tournament.unwrap().level),
        (40, 2)
    );
}

#[tokio::test]
async fn a_player_who_is_out_enters_again_and_each_entry_gets_its_own_place() {
    let casino = Casino::open().await;
    let settings = Settings {
        start_time: from_now(2),
        late_entry_levels: 1,
        reentries: 1,
        ..quick(4, 9)
    };
    // An operator's pause holds the start until everyone has entered.
    let id = casino.schedule(settings).await;
    let pause = Request::new(PauseTournamentRequest {
        tournament_id: id.clone(),
        ..Default::default()
    });
    casino.tournaments().pause_tournament(pause).await.unwrap();
    let field = casino.field(&id, 3).await;
    let (start, _) = field[0].chips().await;
    let resume = Request::new(ResumeTournamentRequest {
        tournament_id: id.clone(),
        ..Default::default()
    });
    casino
        .tournaments()
        .resume_tournament(resume)
        .await
        .unwrap();

    // Two go all-in, while the third folds, until one of the two is out.
    let mut seats = join_all(field.iter().map(|it| it.sit(&id))).await;
    let mut careful = seats.pop().unwrap();
    let shoving = field
        .iter()
        .zip(seats)
        .map(|(it, at)| Box::pin(it.shove(&id, at)));
    let loser = tokio::select! {
        (_, loser, _) = futures::future::select_all(shoving) => &field[loser],
        () = careful.play(usize::MAX, |_| ActionKind::Fold) => unreachable!(),
    };
    assert_eq!(loser.entry(&id).await.state(), EntryState::Out);
    let again = loser.register(&id).await.unwrap();
    assert_eq!((again.reentry, again.stack), (1, 1_000));

    play_out(&id, &field).await;
    let standings = casino.result(&id).await;
    let last = &standings[3];
    assert_eq!(
        (&*last.player_id, last.reentry, last.place),
        (loser.id(), 0, 4)
    );
    let won = loser.entry(&id).await.prize;
    assert_eq!(loser.chips().await, (start - 110 + won, 0));
}
