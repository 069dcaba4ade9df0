//! Rounds of blackjack and roulette, wherever the service counts play.

use std::time::Duration;

use croupier_api::accounts::v1::limit_service_client::LimitServiceClient;
use croupier_api::accounts::v1::report_service_client::ReportServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::events::v1::event::Detail;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_api::events::v1::{EventKind, WatchEventsRequest};
use tonic::Status;

use crate::casino::*;

on_both_databases!(
    a_report_tells_odds_from_mistakes_and_luck,
    a_repeat_may_have_other_odds_and_counts_once,
    rounds_count_wherever_play_does,
    the_house_is_no_bot,
    a_full_wheel_settles
);

const GAMES: [&str; 2] = ["blackjack", "roulette"];

/// A player's first sitting at a game's table, whose stake has the game's name.
async fn sit(server: &Replica, user: &User, game: &str, chips: i64) {
    let request = FundStakeRequest {
        table_id: format!("{game}:{game}-a"),
        ..user.buys_in(game, chips)
    };
    server.fund(request).await.unwrap();
}

fn round(game: &str, net: i64, expected: f64, mistakes_cost: f64) -> TableEntry {
    edited(hand(&[(game, net)]), |round| {
        round.results[0].expected = Some(expected);
        round.results[0].mistakes_cost = mistakes_cost;
    })
}

/// Ships a table's entries from its first.
async fn ship(server: &Replica, game: &str, entries: &[TableEntry]) -> Result<Chain, Status> {
    let reply = call!(
        server.ledger(),
        settle_table,
        SettleTableRequest {
            table_id: format!("{game}:{game}-a"),
            game: game.into(),
            ranked: true,
            entries: entries.to_vec()
        }
    )?;
    match reply.outcome.unwrap() {
        settle_table_response::Outcome::Settled(chain) => Ok(chain),
        diverged => panic!("{diverged:?}"),
    }
}

async fn report(server: &Replica, user: &User) -> GetReportResponse {
    let mut client = ReportServiceClient::with_interceptor(server.public.clone(), user.clone());
    call!(client, get_report, GetReportRequest {}).unwrap()
}

/// The expected net, what the odds cost, what mistakes cost, and luck.
fn parts(game: &GameReport) -> [Option<f64>; 4] {
    [
        game.expected_net,
        game.odds_cost,
        game.mistakes_cost,
        game.luck,
    ]
}

async fn a_report_tells_odds_from_mistakes_and_luck(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    assert_eq!(
        parts(&report(&server, &ada).await.total.unwrap()),
        [None; 4]
    );
    for game in GAMES {
        sit(&server, &ada, game, 500).await;
    }
    let rounds = [
        round("blackjack", 30, -0.25, 0.0),
        round("blackjack", -20, -4.25, 4.0),
        round("blackjack", -20, -1.75, 1.5),
        round("blackjack", 0, -2.25, 2.0),
    ];
    for count in [1, 3, 4] {
        ship(&server, "blackjack", &rounds[..count]).await.unwrap();
    }
    let spin = [round("roulette", 37, -1.0, 0.0)];
    ship(&server, "roulette", &spin).await.unwrap();
    let pull = Transfer {
        game: "slots".into(),
        expected_amount: Some(-0.5),
        ..ada.wins(-5)
    };
    server.post_one(pull).await.unwrap();

    let known = report(&server, &ada).await;
    assert_eq!(
        Vec::from_iter(known.games.iter().chain(&known.total).map(parts)),
        [
            [-8.5, 1.0, 7.5, -1.5],
            [-1.0, 1.0, 0.0, 38.0],
            [-0.5, 0.5, 0.0, -4.5],
            [-10.0, 2.5, 7.5, 32.0]
        ]
        .map(|row| row.map(Some))
    );
    assert_eq!(server.export(&ada).await.games, known.games);

    // Poker has no odds, so neither has a total with poker in it.
    server.fund(ada.buys_in("a", 100)).await.unwrap();
    let poker = [hand(&[("a", 5)])];
    server.settle(&Chain::default(), &poker).await.unwrap();
    let mixed = report(&server, &ada).await;
    assert_eq!(parts(&mixed.games[1]), [None; 4]);
    assert_eq!(parts(&mixed.total.unwrap()), [None; 4]);
    casino.assert_balanced().await;
}

async fn a_repeat_may_have_other_odds_and_counts_once(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    sit(&server, &ada, "blackjack", 500).await;
    let first = round("blackjack", -10, -3.0, 2.0);
    let with = |expected, mistakes_cost| {
        [edited(first.clone(), |round| {
            round.results[0].expected = expected;
            round.results[0].mistakes_cost = mistakes_cost;
        })]
    };
    for nonsense in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300] {
        for entries in [with(Some(nonsense), 0.0), with(Some(-1.0), nonsense)] {
            let refusal = ship(&server, "blackjack", &entries).await;
            assert_eq!(reason(refusal), "FIELD_INVALID");
        }
    }
    let head = ship(&server, "blackjack", &with(Some(-3.0), 2.0)).await;
    let head = head.unwrap();
    for repeat in [with(Some(-3.1), 2.1), with(None, 0.0)] {
        assert_eq!(ship(&server, "blackjack", &repeat).await.unwrap(), head);
    }
    let counted = &report(&server, &ada).await.games[0];
    assert_eq!(parts(counted), [-3.0, 1.0, 2.0, -7.0].map(Some));
}

async fn rounds_count_wherever_play_does(mut casino: Casino) {
    casino.settings.event_retention = Some(Duration::from_hours(24));
    let server = casino.replica().await;
    let (ada, bob) = (server.register("Ada").await.unwrap(), server.guest().await);
    server.befriend(&ada, &bob).await;
    let mut friends = server.friends(&ada);
    call!(
        friends,
        share_presence,
        SharePresenceRequest { shared: true }
    )
    .unwrap();
    let venues = GAMES.map(|game| Venue {
        game: game.into(),
        id: format!("{game}-a"),
    });
    let nets = [("blackjack", -70), ("roulette", 20)];
    for ((game, net), venue) in nets.into_iter().zip(&venues) {
        sit(&server, &ada, game, 100).await;
        let entries = [round(game, net, -1.0, 0.0)];
        ship(&server, game, &entries).await.unwrap();

        let invite = InviteFriendRequest {
            player_id: bob.id(),
            venue: Some(venue.clone()),
            ..Default::default()
        };
        friends.invite_friend(invite).await.unwrap();
        let seen = call!(server.friends(&bob), get_friends, GetFriendsRequest {});
        let seen = seen.unwrap().friends.unwrap();
        assert_eq!(seen.invitations[0].venue.as_ref(), Some(venue));
        let presence = seen.friends[0].presence.as_ref().unwrap();
        assert_eq!(presence.tables.last(), Some(venue));

        let board = Some(Board {
            game: game.into(),
            period: Period::Day.into(),
            ranked: true,
            time: None,
        });
        let scores = async || {
            let (mut client, board) = (server.leaderboard(&ada), board.clone());
            let page = call!(client, list_standings, ListStandingsRequest { board });
            Vec::from_iter((page.unwrap_or_default().standings.iter()).map(|row| row.score))
        };
        eventually(scores, [net]).await;
    }

    // She has lost 50, and has 150 at tables.
    let mut limits = LimitServiceClient::with_interceptor(server.public.clone(), ada.clone());
    let limit = SetLossLimitRequest {
        period: LimitPeriod::Day.into(),
        amount: Some(210),
        ..Default::default()
    };
    limits.set_loss_limit(limit).await.unwrap();
    let refusal = server.fund(ada.buys_in("a", 11)).await;
    assert_eq!(refusal.unwrap_err(), "LOSS_LIMIT_REACHED");
    server.fund(ada.buys_in("a", 10)).await.unwrap();

    let mut anyone = ReportServiceClient::new(server.public.clone());
    let take = call!(anyone, get_house_take, GetHouseTakeRequest {}).unwrap();
    assert_eq!(
        Vec::from_iter(take.games.iter().map(|it| (&*it.game, -it.take))),
        nets
    );

    let expected = [
        "blackjack at blackjack-a: -70",
        "roulette at roulette-a: 20",
    ];
    let request = WatchEventsRequest {
        kinds: vec![EventKind::RoundSettled.into()],
        ..Default::default()
    };
    let mut events = EventServiceClient::new(server.internal.clone());
    let mut feed = events.watch_events(request).await.unwrap().into_inner();
    let mut told = Vec::new();
    while told.len() < expected.len() {
        for event in next(&mut feed).await.unwrap().events {
            let Some(Detail::RoundSettled(it)) = event.detail else {
                panic!("not a round")
            };
            let net = it.results[0].net;
            told.push(format!("{} at {}: {net}", it.game, it.table_id));
        }
    }
    assert_eq!(told, expected);

    let mut export = call!(
        server.account(&ada),
        export_account,
        ExportAccountRequest {}
    )
    .unwrap();
    let mut exported = Vec::new();
    while let Some(part) = export.message().await.unwrap() {
        let rounds = part.entries.iter().filter(|it| !it.game.is_empty());
        exported.extend(
            rounds.map(|it| format!("{} at {}: {}", it.game, it.table_id, it.at_tables_change)),
        );
    }
    assert_eq!(exported, expected);
}

/// Winning from the house uses none of the limit on winnings from bots, and losing to it frees none.
async fn the_house_is_no_bot(mut casino: Casino) {
    casino.settings.economy.daily_bot_winnings = Some(100);
    let server = casino.replica().await;
    let ada = server.guest().await;
    let with_bots = |stake| FundStakeRequest {
        against_bots: true,
        ..ada.buys_in(stake, 100)
    };
    for game in GAMES {
        sit(&server, &ada, game, 1000).await;
    }
    let win = [round("blackjack", 300, -1.0, 0.0)];
    ship(&server, "blackjack", &win).await.unwrap();
    server.fund(with_bots("a")).await.unwrap();

    let poker = [hand(&[("a", 100)])];
    server.settle(&Chain::default(), &poker).await.unwrap();
    let loss = [round("roulette", -900, -1.0, 0.0)];
    ship(&server, "roulette", &loss).await.unwrap();
    let refusal = server.fund(with_bots("b")).await;
    assert_eq!(refusal.unwrap_err(), "BOT_WINNINGS_LIMIT_REACHED");
}

async fn a_full_wheel_settles(casino: Casino) {
    const SEATS: i64 = 250;
    let server = casino.replica().await;
    let mut stakes = Vec::new();
    for _ in 0..SEATS {
        let user = server.guest().await;
        let request = FundStakeRequest {
            table_id: "roulette:roulette-a".into(),
            ..user.buys_in(&user.id(), 100)
        };
        server.fund(request).await.unwrap();
        stakes.push(user.id());
    }
    let losses = Vec::from_iter(stakes.iter().map(|stake| (stake.as_str(), -37)));
    let spin = edited(hand(&losses), |round| {
        for result in &mut round.results {
            result.expected = Some(-1.0);
        }
    });
    let mut entries = vec![spin];
    entries.extend(stakes.iter().map(|stake| cash_out(stake)));
    ship(&server, "roulette", &entries).await.unwrap();
    let counted = "SELECT COUNT(*) FROM play_days WHERE net = -37 AND expected = -1";
    assert_eq!(casino.count(counted).await, SEATS);
    let audit = casino.assert_balanced().await;
    assert_eq!(audit.wallets, i128::from(SEATS * (GRANT - 37)));
}
