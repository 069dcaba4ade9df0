//! Limits that players set for themselves, as the ledger enforces them.

use croupier_api::accounts::v1::limit_service_client::LimitServiceClient;
use croupier_api::accounts::v1::*;
use futures::future::join_all;
use tonic::Status;

use crate::casino::*;

on_both_databases!(
    a_loss_limit_must_cover_the_worst_result,
    chips_at_tables_count_against_a_limit,
    each_period_counts_its_own_days,
    a_limit_holds_under_concurrency,
    loosening_waits_a_day,
    a_break_stops_play_but_not_cashing_out,
    bad_limits_are_refused
);

const DAY: i64 = 86_400;

fn client(server: &Replica, user: &User) -> LimitServiceClient<Wire> {
    LimitServiceClient::with_interceptor(server.public.clone(), user.clone())
}

async fn limit(
    server: &Replica,
    user: &User,
    period: LimitPeriod,
    amount: Option<i64>,
    id: &str,
) -> Result<Limits, Status> {
    let reply = call!(
        client(server, user),
        set_loss_limit,
        SetLossLimitRequest {
            period: period.into(),
            amount,
            request_id: id.into()
        }
    )?;
    Ok(reply.limits.unwrap())
}

async fn limits(server: &Replica, user: &User) -> Limits {
    call!(client(server, user), get_limits, GetLimitsRequest {})
        .unwrap()
        .limits
        .unwrap()
}

async fn take_break(server: &Replica, user: &User, seconds: i64) -> Result<Limits, Status> {
    let duration = Some(prost_types::Duration { seconds, nanos: 0 });
    Ok(call!(
        client(server, user),
        take_break,
        TakeBreakRequest { duration }
    )?
    .limits
    .unwrap())
}

fn spin(user: &User, amount: i64, at_risk: i64) -> Transfer {
    Transfer {
        game: "slots".into(),
        at_risk,
        ..user.wins(amount)
    }
}

/// Has the moment that a player's limits wait for be long past.
async fn pass(casino: &Casino, moment: Option<prost_types::Timestamp>) {
    let millis = croupier_server::clock::from_proto(moment.unwrap()).as_millis();
    casino
        .sql(&format!(
            "UPDATE players SET limits = REPLACE(limits, '{millis}', '1')"
        ))
        .await;
}

async fn a_loss_limit_must_cover_the_worst_result(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    server.post_one(spin(&ada, -30, 30)).await.unwrap();
    limit(&server, &ada, LimitPeriod::Day, Some(100), "")
        .await
        .unwrap();
    let dodged = spin(&ada, 500, 71);
    let batch = [
        dodged.clone(),
        spin(&ada, -60, 70),
        spin(&ada, 5, 11),
        spin(&ada, 5, 10),
        ada.wins(900),
        spin(&ada, 0, 16),
        spin(&bob, -500, 0),
    ];
    let outcomes: Vec<_> = server
        .post(&batch)
        .await
        .unwrap()
        .into_iter()
        .map(|outcome| outcome.err().unwrap_or_default())
        .collect();
    const REFUSED: &str = "LOSS_LIMIT_REACHED";
    assert_eq!(outcomes, [REFUSED, "", REFUSED, "", "", REFUSED, ""]);
    let daily = limits(&server, &ada).await.loss_limits[0];
    assert_eq!((daily.lost, daily.remaining), (85, 15));

    server.post_one(spin(&ada, 1000, 15)).await.unwrap();
    assert_eq!(server.post_one(dodged).await.unwrap_err(), REFUSED);
    casino.assert_balanced().await;
}

async fn chips_at_tables_count_against_a_limit(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    limit(&server, &ada, LimitPeriod::Week, Some(100), "")
        .await
        .unwrap();
    server.fund(ada.buys_in("a", 80)).await.unwrap();
    assert_eq!(
        server.fund(ada.buys_in("b", 21)).await.unwrap_err(),
        "LOSS_LIMIT_REACHED"
    );
    assert_eq!(
        server.post_one(spin(&ada, 0, 21)).await.unwrap_err(),
        "LOSS_LIMIT_REACHED"
    );

    let head = server
        .settle(&Chain::default(), &[hand(&[("a", -30)])])
        .await
        .unwrap();
    assert_eq!(limits(&server, &ada).await.loss_limits[0].remaining, 20);
    limit(&server, &ada, LimitPeriod::Day, Some(0), "")
        .await
        .unwrap();
    server
        .settle(&head, &[hand(&[("a", -10)]), cash_out("a")])
        .await
        .unwrap();
    let remaining: Vec<_> = limits(&server, &ada)
        .await
        .loss_limits
        .iter()
        .map(|limit| limit.remaining)
        .collect();
    assert_eq!(remaining, [0, 60]);
}

async fn each_period_counts_its_own_days(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    for period in [LimitPeriod::Month, LimitPeriod::Week, LimitPeriod::Day] {
        limit(&server, &ada, period, Some(100), "").await.unwrap();
    }
    server.post_one(spin(&ada, -1, 0)).await.unwrap();
    // A chip is lost on each of the 40 days before.
    casino.sql("INSERT INTO play_days (player_id, day, game, rounds, staked, net, expected, played_ms, last_at)
                WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
                SELECT player_id, day - i, game, 1, 1, -1, expected, 0, 0 FROM play_days, n").await;
    let limits = limits(&server, &ada).await;
    let now = limits.server_time.unwrap();
    let (weekday, day_of_month) = (
        (now.seconds / DAY + 3) % 7 + 1,
        now.to_string()[8..10].parse().unwrap(),
    );
    assert_eq!(
        Vec::from_iter(limits.loss_limits.iter().map(|limit| limit.lost)),
        [1, weekday, day_of_month]
    );
    assert!(
        limits.loss_limits[2]
            .reset_time
            .unwrap()
            .to_string()
            .ends_with("-01T00:00:00Z")
    );
}

async fn a_limit_holds_under_concurrency(casino: Casino) {
    let replicas = [casino.replica().await, casino.replica().await];
    let ada = replicas[0].guest().await;
    limit(&replicas[0], &ada, LimitPeriod::Month, Some(100), "")
        .await
        .unwrap();
    let risk = async |n: usize| match n % 4 {
        0 | 1 => replicas[n % 2].post_one(spin(&ada, -10, 10)).await,
        _ => {
            replicas[n % 2]
                .fund(FundStakeRequest {
                    table_id: format!("t{n}"),
                    ..ada.buys_in(&format!("s{n}"), 10)
                })
                .await
        }
    };
    assert_eq!(
        join_all((0..32).map(risk)).await.iter().flatten().count(),
        10
    );
}

async fn loosening_waits_a_day(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    let daily = async |amount, id| limit(&server, &ada, LimitPeriod::Day, amount, id).await;
    daily(Some(10), "first").await.unwrap();
    let asked = daily(None, "second").await.unwrap();
    let pending = asked.loss_limits[0].pending.unwrap();
    let wait = pending.effective_time.unwrap().seconds - asked.server_time.unwrap().seconds;
    assert!(pending.amount.is_none() && (DAY - 60..=DAY).contains(&wait));
    assert_eq!(
        server.post_one(spin(&ada, 0, 11)).await.unwrap_err(),
        "LOSS_LIMIT_REACHED"
    );

    assert_eq!(
        daily(Some(10), "first").await.unwrap().loss_limits[0].pending,
        Some(pending)
    );
    assert_eq!(reason(daily(Some(11), "first").await), "REQUEST_ID_REUSED");
    pass(&casino, pending.effective_time).await;
    server.post_one(spin(&ada, 0, 11)).await.unwrap();
    assert_eq!(limits(&server, &ada).await.loss_limits, []);
}

async fn a_break_stops_play_but_not_cashing_out(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    server.fund(ada.buys_in("a", 80)).await.unwrap();
    take_break(&server, &ada, 30 * DAY).await.unwrap();
    let cut_short = take_break(&server, &ada, 0).await.unwrap();
    let left = cut_short.break_end_time.unwrap().seconds - cut_short.server_time.unwrap().seconds;
    assert!((DAY - 60..=DAY).contains(&left));

    assert_eq!(
        server.post_one(spin(&ada, 5, 0)).await.unwrap_err(),
        "ON_BREAK"
    );
    assert_eq!(
        server.fund(ada.buys_in("a", 1)).await.unwrap_err(),
        "ON_BREAK"
    );
    server
        .settle(&Chain::default(), &[hand(&[("a", -30)]), cash_out("a")])
        .await
        .unwrap();
    assert_eq!(server.post_one(ada.wins(1)).await, Ok(GRANT - 29));
    let mut export = call!(
        server.account(&ada),
        export_account,
        ExportAccountRequest {}
    )
    .unwrap();
    let summary = next(&mut export).await.unwrap().summary.unwrap();
    assert_eq!(
        (summary.limits.unwrap().break_end_time, summary.games[0].net),
        (cut_short.break_end_time, -30)
    );

    pass(&casino, cut_short.break_end_time).await;
    server.post_one(spin(&ada, 5, 0)).await.unwrap();
    assert_eq!(limits(&server, &ada).await.break_end_time, None);
}

async fn bad_limits_are_refused(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    for outcome in [
        limit(&server, &ada, LimitPeriod::Unspecified, Some(1), "").await,
        limit(&server, &ada, LimitPeriod::Day, Some(-1), "").await,
        take_break(&server, &ada, -1).await,
        take_break(&server, &ada, i64::MAX).await,
    ] {
        assert_eq!(reason(outcome), "FIELD_INVALID");
    }
    assert_eq!(
        reason(call!(
            client(&server, &ada),
            take_break,
            TakeBreakRequest {}
        )),
        "FIELD_INVALID"
    );
}
