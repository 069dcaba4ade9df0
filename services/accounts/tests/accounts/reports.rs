//! A player's report, and the house's take.

use croupier_api::accounts::v1::report_service_client::ReportServiceClient;
use croupier_api::accounts::v1::*;

use crate::casino::*;

on_both_databases!(
    a_report_adds_up_each_game,
    a_long_pause_is_not_time_played,
    a_report_covers_the_days_asked_for,
    the_house_s_take_is_public
);

async fn report(server: &Replica, user: &User, days: i32) -> GetReportResponse {
    let mut client = ReportServiceClient::with_interceptor(server.public.clone(), user.clone());
    call!(client, get_report, GetReportRequest { days }).unwrap()
}

fn spin(user: &User, amount: i64) -> Transfer {
    Transfer {
        game: "slots".into(),
        staked: 5,
        expected_amount: Some(-0.25),
        ..user.wins(amount)
    }
}

fn net_worths(report: &GetReportResponse) -> Vec<i64> {
    report
        .balances
        .iter()
        .map(|point| point.net_worth - GRANT)
        .collect()
}

async fn a_report_adds_up_each_game(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    let repeated = spin(&ada, 95);
    server
        .post(&[
            repeated.clone(),
            spin(&ada, -5),
            ada.wins(1000),
            spin(&bob, 7),
        ])
        .await
        .unwrap();
    server.post(&[repeated, spin(&ada, -50)]).await.unwrap();
    server.fund(ada.buys_in("a", 100)).await.unwrap();
    server
        .settle(
            &Chain::default(),
            &[hand(&[("a", 20)]), hand(&[("a", -70)])],
        )
        .await
        .unwrap();

    let report = report(&server, &ada, 0).await;
    let games = report.games.iter().chain(&report.total);
    let rows: Vec<_> = games
        .map(|g| {
            (
                g.game.as_str(),
                g.rounds,
                g.staked,
                g.won,
                g.net,
                g.expected_net,
            )
        })
        .collect();
    assert_eq!(
        rows,
        [
            ("holdem", 2, 90, 40, -50, None),
            ("slots", 3, 60, 100, 40, Some(-0.75)),
            ("", 5, 150, 140, -10, None)
        ]
    );
    assert_eq!(
        net_worths(&report),
        [0, 95, 90, 1090, 1040, 1040, 1060, 990]
    );
    let nonsense = Transfer {
        expected_amount: Some(f64::NAN),
        ..spin(&ada, 1)
    };
    assert_eq!(reason(server.post(&[nonsense]).await), "FIELD_INVALID");
}

async fn a_long_pause_is_not_time_played(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    server.post_one(spin(&ada, 0)).await.unwrap();
    for pause_ms in [120_000, 301_000, 180_000] {
        casino
            .sql(&format!(
                "UPDATE play_days SET last_at = last_at - {pause_ms}"
            ))
            .await;
        server.post_one(spin(&ada, 0)).await.unwrap();
    }
    let played = report(&server, &ada, 0)
        .await
        .total
        .unwrap()
        .time_played
        .unwrap()
        .seconds;
    assert!((300..400).contains(&played), "{played}");
}

async fn a_report_covers_the_days_asked_for(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    server
        .post(&Vec::from_iter((0..995).map(|_| spin(&ada, 1))))
        .await
        .unwrap();
    casino.sql("UPDATE play_days SET day = day - 7").await;
    casino
        .sql("UPDATE transfers SET created_at = created_at - 604800000")
        .await;
    assert_eq!(
        net_worths(&report(&server, &ada, 0).await),
        Vec::from_iter((0..=995).step_by(5))
    );
    let idle = report(&server, &ada, 7).await;
    assert_eq!((idle.games.len(), net_worths(&idle)), (0, vec![995]));

    server
        .post(&[spin(&ada, -5), spin(&ada, -5)])
        .await
        .unwrap();
    let week = report(&server, &ada, 7).await;
    assert_eq!(
        (week.games[0].net, net_worths(&week)),
        (-10, vec![995, 990, 985])
    );
    for days in [8, i32::MAX] {
        assert_eq!(report(&server, &ada, days).await.games[0].net, 985);
    }
}

async fn the_house_s_take_is_public(casino: Casino) {
    let server = casino.replica().await;
    let take = async || {
        let reply = call!(
            ReportServiceClient::new(server.public.clone()),
            get_house_take,
            GetHouseTakeRequest {}
        )
        .unwrap();
        let games = reply.games.iter().map(|g| {
            format!(
                "{} {} from {}, {} ahead",
                g.game, g.take, g.players, g.players_ahead
            )
        });
        (reply.take, games.collect::<Vec<_>>().join("; "))
    };
    assert_eq!(take().await, (0, String::new()));
    let (ada, bob) = (server.guest().await, server.guest().await);
    server
        .post(&[spin(&ada, -50), spin(&bob, 20), bob.wins(999)])
        .await
        .unwrap();
    server.fund(ada.buys_in("a", 100)).await.unwrap();
    server.fund(bob.buys_in("b", 100)).await.unwrap();
    server
        .settle(&Chain::default(), &[hand(&[("a", 40), ("b", -43)])])
        .await
        .unwrap();
    eventually(
        take,
        (
            33,
            "holdem 3 from 2, 1 ahead; slots 30 from 2, 1 ahead".to_owned(),
        ),
    )
    .await;
}
