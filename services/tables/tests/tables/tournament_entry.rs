//! Making tournaments, finding them, and paying to enter.

use croupier_api::accounts::v1::FundStakeRequest;
use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::error::parameter;
use croupier_api::tables::v1 as tables;
use croupier_api::tables::v1::table_admin_service_server::TableAdminService;
use croupier_api::tournaments::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;
use futures::future::join_all;
use tonic::{Code, Status};

use crate::casino::{Casino, eventually, reason_of};
use crate::entrant::{Entrant, from_now, quick, seconds};
use crate::tap::Tap;

async fn lobby(viewer: &Entrant, ended: bool) -> Vec<(Tournament, Option<Entry>)> {
    let (mut all, mut page_token) = (Vec::new(), String::new());
    loop {
        let request = ListTournamentsRequest {
            ended,
            page_size: 2,
            page_token,
        };
        let page = viewer.api().list_tournaments(request).await;
        let page = page.expect("a page").into_inner();
        let rows = page.tournaments.into_iter();
        all.extend(rows.map(|it| (it.tournament.unwrap_or_default(), it.my_entry)));
        page_token = page.next_page_token;
        if page_token.is_empty() {
            return all;
        }
    }
}

async fn open_in(viewer: &Entrant, series: &str) -> Vec<Tournament> {
    let all = lobby(viewer, false).await.into_iter().map(|(it, _)| it);
    all.filter(|it| it.series_id == series).collect()
}

async fn host(by: &Entrant, settings: Settings, request_id: &str) -> Result<Tournament, Status> {
    let request = CreateTournamentRequest {
        settings: Some(settings),
        request_id: request_id.into(),
    };
    let view = by.api().create_tournament(request).await?.into_inner().view;
    Ok(view.and_then(|it| it.tournament).unwrap_or_default())
}

fn homely(max_entries: i32) -> Settings {
    Settings {
        fee: 0,
        ..quick(max_entries, 9)
    }
}

#[tokio::test]
async fn registering_and_unregistering_move_the_chips_once_however_often_they_are_retried() {
    let settings = croupier_accounts::Settings {
        wallet_floor: Some(0),
        ..Default::default()
    };
    let casino = Casino::with(Dialect::Sqlite, settings).await;
    let (id, player) = (casino.schedule(quick(3, 3)).await, casino.entrant().await);
    let (start, _) = player.chips().await;
    assert_eq!(reason_of(player.unregister(&id, "").await), "NOT_ENTERED");
    let tries = join_all([(); 3].map(|()| player.register_as(&id, "in"))).await;
    assert!(tries.iter().all(Result::is_ok), "{tries:?}");
    assert_eq!(player.chips().await, (start - 110, 110));
    assert_eq!(reason_of(player.register(&id).await), "ALREADY_ENTERED");
    let listed = lobby(&player, false).await;
    let (_, own) = listed.iter().find(|it| it.0.tournament_id == id).unwrap();
    assert_eq!(own.as_ref().unwrap().state(), EntryState::Registered);

    assert_eq!(player.unregister(&id, "out").await.unwrap(), 110);
    assert_eq!(player.chips().await, (start, 0));
    let late_copy = player.register_as(&id, "in").await.unwrap();
    assert_eq!(late_copy.state(), EntryState::Refunded);
    player.register(&id).await.unwrap();
    assert_eq!(player.unregister(&id, "out").await.unwrap(), 110);
    assert_eq!(player.chips().await, (start - 110, 110));

    // Five race for the last two places, and those who lose keep their chips.
    let others = join_all([(); 5].map(|()| casino.entrant())).await;
    let entered = join_all(others.iter().map(|it| it.register(&id))).await;
    assert_eq!(entered.iter().filter(|it| it.is_ok()).count(), 2);
    for (loser, refusal) in others.iter().zip(entered).filter(|(_, it)| it.is_err()) {
        assert_eq!(reason_of(refusal), "TOURNAMENT_FULL");
        eventually(async || (loser.chips().await == (start, 0)).then_some(())).await;
    }

    let dear = Settings {
        buy_in: 100_000,
        ..quick(2, 2)
    };
    let dear = casino.schedule(dear).await;
    assert_eq!(
        reason_of(player.register(&dear).await),
        "INSUFFICIENT_CHIPS"
    );
    assert_eq!(casino.inspect(&dear).await.0.entries, 0);
    assert_eq!(
        reason_of(player.register("nowhere").await),
        "TOURNAMENT_NOT_FOUND"
    );
}

#[tokio::test]
async fn payments_that_the_ledger_missed_are_finished_and_a_stray_stake_is_refunded() {
    let tap = Tap::default();
    let casino = Casino::tapped(&tap, Default::default(), TablesArgs::defaults()).await;
    let (id, player) = (casino.schedule(quick(3, 3)).await, casino.entrant().await);
    let (start, _) = player.chips().await;
    tap.fail(Some(("FundStake", Code::Unavailable)));
    assert_eq!(reason_of(player.register(&id).await), "LEDGER_UNAVAILABLE");
    assert_eq!(reason_of(player.register(&id).await), "BUY_IN_PENDING");
    tap.fail(Some(("SettleTables", Code::Unavailable)));
    casino.progress_until(&id, |it| it.entries == 1).await;
    casino.cancel(&id).await.unwrap();
    assert_eq!(player.chips().await, (start - 110, 110));
    assert!(!player.entry(&id).await.settled);
    tap.fail(None);
    casino.result(&id).await;
    assert_eq!(player.chips().await, (start, 0));

    // As after the tables' database was restored from a backup.
    let stray = format!("tournament:{id}:00000000000000ab");
    let request = FundStakeRequest {
        transfer_id: stray.clone(),
        table_id: stray.clone(),
        stake_id: stray,
        player_id: player.id().into(),
        amount: 7,
        ..Default::default()
    };
    let mut ledger = LedgerServiceClient::new(casino.accounts.channel());
    ledger.fund_stake(request).await.unwrap();
    let kept = casino.schedule(quick(3, 3)).await;
    player.register(&kept).await.unwrap();
    casino.tournaments().reconcile(String::new()).await.unwrap();
    assert_eq!(player.chips().await, (start - 110, 110));
}

#[tokio::test]
async fn a_hosted_tournament_and_its_tables_need_the_invite_code() {
    let casino = Casino::open().await;
    let [owner, guest, stranger] = [
        casino.entrant().await,
        casino.entrant().await,
        casino.entrant().await,
    ];
    let made = host(&owner, homely(2), "mine").await.unwrap();
    assert_eq!(host(&owner, homely(2), "mine").await.unwrap(), made);
    assert_eq!(
        reason_of(host(&owner, homely(3), "mine").await),
        "REQUEST_ID_REUSED"
    );
    let (id, code) = (&made.tournament_id, &made.invite_code);
    assert!(
        lobby(&stranger, false)
            .await
            .iter()
            .all(|it| it.0.tournament_id != *id)
    );
    assert_eq!(
        reason_of(stranger.view(id, "").await),
        "TOURNAMENT_NOT_FOUND"
    );
    assert_eq!(
        reason_of(stranger.register(id).await),
        "TOURNAMENT_NOT_FOUND"
    );
    let report = casino.inspect(id).await.1.report.unwrap();
    assert_eq!(report.view.unwrap().tournament.unwrap().invite_code, "");

    let request = RegisterRequest {
        invite_code: format!(
            "https://casino.example/#/tournament/{id}/{}",
            code.to_lowercase()
        ),
        ..Default::default()
    };
    guest.api().register(request).await.unwrap();
    let call_off = async |by: &Entrant, id: &str| {
        let tournament_id = id.to_owned();
        by.api()
            .cancel_hosted_tournament(CancelHostedTournamentRequest { tournament_id })
            .await
    };
    assert_eq!(reason_of(call_off(&guest, id).await), "NOT_HOST");
    let table_id = owner.register(id).await.unwrap().table_id;
    assert_eq!(reason_of(call_off(&owner, id).await), "ALREADY_STARTED");
    let look = async |by: &Entrant, invite_code: &str| {
        let (table_id, invite_code) = (table_id.clone(), invite_code.to_owned());
        by.client
            .get_table(tables::GetTableRequest {
                table_id,
                invite_code,
            })
            .await
    };
    assert_eq!(reason_of(look(&stranger, "").await), "TABLE_NOT_FOUND");
    assert!(look(&stranger, code).await.is_ok() && look(&guest, "").await.is_ok());

    let with_bots = Settings {
        fill_with_bots: true,
        ..homely(20)
    };
    let id = host(&owner, with_bots, "").await.unwrap().tournament_id;
    assert_eq!(
        owner.register(&id).await.unwrap().state(),
        EntryState::Playing
    );
    let mut last = String::new();
    for _ in 2..10 {
        last = host(&owner, homely(9), "").await.unwrap().tournament_id;
    }
    assert_eq!(
        reason_of(host(&owner, homely(9), "").await),
        "TOO_MANY_TOURNAMENTS"
    );
    call_off(&owner, &last).await.unwrap();
    let at_once = join_all([(); 5].map(|()| host(&owner, homely(9), ""))).await;
    assert!(at_once.iter().filter(|it| it.is_ok()).count() <= 1);
    let again = host(&owner, homely(9), "").await;
    assert_eq!(again.is_ok(), at_once.iter().all(Result::is_err));
}

#[tokio::test]
async fn bots_take_no_place_while_a_pause_holds_the_start() {
    let casino = Casino::open().await;
    let maintain = async |maintenance| {
        let request = tonic::Request::new(tables::SetMaintenanceRequest {
            maintenance,
            ..Default::default()
        });
        casino.tables.set_maintenance(request).await.unwrap();
    };
    maintain(Some(Default::default())).await;
    let settings = Settings {
        start_time: from_now(0),
        fill_with_bots: true,
        ..quick(4, 4)
    };
    let id = casino.schedule(settings).await;
    let paused = casino.progress_until(&id, |it| !it.pauses.is_empty()).await;
    assert_eq!((paused.stage(), paused.entries), (Stage::Registering, 0));
    maintain(None).await;
    assert_eq!(casino.result(&id).await.len(), 2);
}

#[tokio::test]
async fn each_wrong_setting_is_named() {
    let casino = Casino::open().await;
    let player = casino.entrant().await;
    let level = |big_blind| Level {
        big_blind,
        ..Default::default()
    };
    type Edit = fn(&mut Settings);
    let cases: [(&str, Edit); 18] = [
        ("fee", |it| it.fee = 1),
        ("guarantee", |it| it.guarantee = 1),
        ("buy_in", |it| it.buy_in = -1),
        ("buy_in", |it| it.buy_in = i64::MAX),
        ("seat_count", |it| it.seat_count = 10),
        ("starting_stack", |it| it.starting_stack = -5),
        ("max_entries", |it| it.max_entries = 1),
        ("max_entries", |it| {
            (it.max_entries, it.fill_with_bots) = (55, true)
        }),
        ("min_entries", |it| it.min_entries = 2),
        ("late_entry_levels", |it| it.late_entry_levels = 1),
        ("level_duration", |it| it.level_duration = seconds(20_000)),
        ("level_duration", |it| {
            (it.level_duration, it.fill_with_bots) = (seconds(2_000), true)
        }),
        ("buy_in", |it| {
            (it.buy_in, it.fill_with_bots) = (1_001, true)
        }),
        ("max_entries", |it| {
            (it.max_entries, it.seat_count, it.fill_with_bots) = (13, 2, true)
        }),
        ("payout_tiers", |it| {
            let (from_entries, shares) = (9, vec![2_000; 5]);
            (it.payout_tiers, it.fill_with_bots) = (
                vec![PayoutTier {
                    from_entries,
                    shares,
                }],
                true,
            );
        }),
        ("bot_wait", |it| it.bot_wait = seconds(5)),
        ("start_time", |it| it.start_time = from_now(0)),
        ("payout_tiers", |it| {
            it.payout_tiers = vec![PayoutTier {
                from_entries: 2,
                shares: vec![6_000, 3_000],
            }]
        }),
    ];
    let falling = Settings {
        levels: vec![level(100), level(50)],
        ..homely(9)
    };
    let edited = cases.map(|(field, edit)| {
        let mut settings = homely(9);
        edit(&mut settings);
        (field, settings)
    });
    for (field, settings) in edited.into_iter().chain([("levels", falling)]) {
        let refusal = host(&player, settings, "").await.unwrap_err();
        assert_eq!(
            parameter(&refusal, "field").as_deref(),
            Some(field),
            "{refusal}"
        );
        assert_eq!(reason_of(Err::<(), _>(refusal)), "SETTINGS_INVALID");
    }
}

async fn series_keep_one_open(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let viewer = casino.entrant().await;
    let repeating = |settings, repeat_interval| ScheduleTournamentRequest {
        settings: Some(settings),
        repeat: true,
        repeat_interval,
        ..Default::default()
    };
    let series_of = async |id: &str| {
        viewer
            .view(id, "")
            .await
            .expect("a view")
            .tournament
            .expect("its rules")
    };

    let first = casino
        .try_schedule(repeating(quick(2, 2), None))
        .await
        .expect("a series");
    let series = series_of(&first).await.series_id;
    casino.field(&first, 2).await;
    let both = open_in(&viewer, &series).await;
    assert_eq!(both.len(), 2);
    let next = both
        .iter()
        .find(|it| it.tournament_id != first)
        .expect("the next");
    casino.cancel(&next.tournament_id).await.expect("cancelled");
    assert_eq!(open_in(&viewer, &series).await.len(), 1);

    // Nobody comes, so it is called off at its time, and the next is an hour later to the millisecond.
    let hourly = Settings {
        start_time: from_now(0),
        fill_with_bots: true,
        ..quick(9, 9)
    };
    let first = casino
        .try_schedule(repeating(hourly, seconds(3_600)))
        .await
        .expect("a series");
    let progress = casino
        .progress_until(&first, |it| it.end_time.is_some())
        .await;
    assert_eq!(
        (progress.stage(), progress.entries),
        (Stage::TooFewEntries, 0)
    );
    let first = series_of(&first).await;
    let start = |it: &Tournament| {
        it.settings
            .as_ref()
            .and_then(|it| it.start_time)
            .expect("a start")
    };
    let next = start(&open_in(&viewer, &first.series_id).await[0]);
    assert_eq!(
        (next.seconds - start(&first).seconds, next.nanos),
        (3_600, start(&first).nanos)
    );
    assert!(
        lobby(&viewer, true).await.is_empty(),
        "those that nobody used are not listed"
    );

    // A cancelled start of the file's is skipped, and an edit replaces only what nobody has entered.
    let tournaments = casino.tournaments();
    let before = open_in(&viewer, "freeroll").await.remove(0);
    casino
        .cancel(&before.tournament_id)
        .await
        .expect("cancelled");
    tournaments.sync_series().await.expect("a sync");
    let after = open_in(&viewer, "freeroll").await.remove(0);
    assert_eq!(start(&after).seconds - start(&before).seconds, 86_400);
    viewer
        .register(&after.tournament_id)
        .await
        .expect("a free entry");
    let file = tempfile::NamedTempFile::new().expect("a file");
    std::fs::write(&file, "[tournaments.sit-and-go]\nname = 'Edited'").expect("written");
    let edited =
        croupier_tables::tournaments::load_schedule(Some(file.path())).expect("a schedule");
    let names = eventually(async || {
        tournaments.adopt(edited.clone().into());
        tournaments.sync_series().await.ok()?;
        let mut names = Vec::new();
        for series in ["sit-and-go", "hourly", "freeroll"] {
            let open = open_in(&viewer, series).await.into_iter();
            names.extend(open.filter_map(|it| Some(it.settings?.name)));
        }
        Some(names).filter(|names| names.len() == 2 && names[0] == "Edited")
    });
    assert_eq!(names.await, ["Edited", "Daily freeroll"]);
}

#[tokio::test]
async fn a_series_keeps_one_tournament_open() {
    series_keep_one_open(Dialect::Sqlite).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_same_on_postgres() {
    series_keep_one_open(Dialect::Postgres).await;
}
