//! Rankings, read from a replica other than the one that is written to.

use croupier_api::accounts::v1::leaderboard_service_client::LeaderboardServiceClient;
use croupier_api::accounts::v1::*;
use tonic::Status;

use crate::casino::*;

on_both_databases!(
    registered_players_rank_by_net_worth,
    ties_keep_their_order_across_pages_and_replicas,
    winnings_rank_by_game_and_period,
    ranked_boards_leave_out_players_tables,
    chips_that_are_handed_back_can_be_left_off_ranked_boards,
    past_periods_keep_their_winners
);

async fn list(
    server: &Replica,
    request: ListStandingsRequest,
) -> Result<ListStandingsResponse, Status> {
    let mut anyone = LeaderboardServiceClient::new(server.public.clone());
    Ok(anyone.list_standings(request).await?.into_inner())
}

/// A whole board, as "name score" for each rank.
async fn board(server: &Replica, game: &str, period: Period) -> Vec<String> {
    rows(server, named(game, period, false)).await
}

fn named(game: &str, period: Period, ranked: bool) -> Board {
    Board {
        game: game.into(),
        period: period.into(),
        ranked,
        time: None,
    }
}

async fn rows(server: &Replica, board: Board) -> Vec<String> {
    let board = Some(board);
    let page = list(
        server,
        ListStandingsRequest {
            board,
            ..Default::default()
        },
    )
    .await
    .unwrap_or_default();
    assert_eq!(page.total_size, page.standings.len() as i64);
    page.standings
        .iter()
        .map(|row| format!("{} {}", row.name, row.score))
        .collect()
}

async fn registered_players_rank_by_net_worth(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (ada, bob, cy) =
        tokio::try_join!(a.register("Ada"), a.register("Bob"), a.register("Cy")).unwrap();
    let guest = a.guest().await;
    a.post(&[ada.wins(-GRANT - 7), bob.wins(1), guest.wins(9)])
        .await
        .unwrap();
    a.fund(cy.buys_in("s", 5000)).await.unwrap();
    a.settle(&Chain::default(), &[hand(&[("s", 2)])])
        .await
        .unwrap();
    let net_worth = async || board(&b, "", Period::Unspecified).await;
    eventually(net_worth, ["Cy 10002", "Bob 10001", "Ada -7"]).await;
    let unranked = call!(
        b.leaderboard(&guest),
        get_my_standing,
        GetMyStandingRequest {}
    )
    .unwrap();
    assert_eq!((unranked.standing, unranked.total_size), (None, 3));

    a.ban(&cy).await;
    call!(
        a.account(&bob),
        delete_account,
        DeleteAccountRequest {
            password: PASSWORD.into()
        }
    )
    .unwrap();
    call!(
        a.account(&guest),
        register,
        RegisterRequest {
            name: "Di".into(),
            password: PASSWORD.into()
        }
    )
    .unwrap();
    eventually(net_worth, ["Di 10009", "Ada -7"]).await;
}

async fn ties_keep_their_order_across_pages_and_replicas(casino: Casino) {
    let first = casino.replica().await;
    let mut users = futures::future::join_all((0..9).map(|_| first.guest())).await;
    users.sort_by_key(User::id);
    casino.sql("UPDATE players SET name_key = name").await;
    let replicas = [casino.replica().await, casino.replica().await];

    let (mut rows, mut page_token) = (Vec::new(), String::new());
    for page in 0..3 {
        let page = list(
            &replicas[page % 2],
            ListStandingsRequest {
                page_size: 3,
                page_token,
                ..Default::default()
            },
        )
        .await
        .unwrap();
        rows.extend(page.standings);
        page_token = page.next_page_token;
    }
    assert_eq!(page_token, "");
    assert!(
        rows.iter()
            .map(|row| (row.rank, row.player_id.clone()))
            .eq((1..).zip(users.iter().map(User::id)))
    );
    let skip = async |skip| {
        list(
            &replicas[0],
            ListStandingsRequest {
                skip,
                ..Default::default()
            },
        )
        .await
    };
    assert_eq!(skip(7).await.unwrap().standings, rows[7..]);
    assert_eq!(skip(i32::MAX).await.unwrap().standings, []);
    assert_eq!(reason(skip(-1).await), "FIELD_INVALID");

    for (me, around) in [(0, 0..3), (4, 2..7), (8, 6..9)] {
        let mine = call!(
            replicas[1].leaderboard(&users[me]),
            get_my_standing,
            GetMyStandingRequest { radius: Some(2) }
        )
        .unwrap();
        assert_eq!(
            (mine.standing.as_ref(), &mine.around[..]),
            (Some(&rows[me]), &rows[around])
        );
    }
}

async fn winnings_rank_by_game_and_period(casino: Casino) {
    let a = casino.replica().await;
    let (ada, bob) = tokio::try_join!(a.register("Ada"), a.register("Bob")).unwrap();
    let dice = |user: &User, amount| Transfer {
        game: "dice".into(),
        ..user.wins(amount)
    };
    a.post(&[dice(&ada, 100), dice(&bob, 30)]).await.unwrap();
    casino
        .sql("UPDATE winnings SET day = day - 7, week = week - 1")
        .await;
    let b = casino.replica().await;
    a.fund(bob.buys_in("s", 100)).await.unwrap();
    a.settle(&Chain::default(), &[hand(&[("s", 8)]), cash_out("s")])
        .await
        .unwrap();
    a.post(&[dice(&ada, -80), ada.wins(999)]).await.unwrap();

    eventually(
        async || board(&b, "Dice", Period::AllTime).await,
        ["Bob 30", "Ada 20"],
    )
    .await;
    assert_eq!(board(&b, "dice", Period::Week).await, ["Ada -80"]);
    assert_eq!(board(&b, "dice", Period::Day).await, ["Ada -80"]);
    assert_eq!(board(&b, "holdem", Period::AllTime).await, ["Bob 8"]);
    assert_eq!(board(&b, "chess", Period::Day).await, [""; 0]);
}

/// Ada wins 5,000 from Bob at a table of their own, and loses 30 to him at one of the house's. Cy
/// plays only at the first, and Bob loses 7 at slots.
async fn farm(server: &Replica) -> [User; 3] {
    let (ada, bob, cy) = tokio::try_join!(
        server.register("Ada"),
        server.register("Bob"),
        server.register("Cy")
    )
    .unwrap();
    for (table, ranked, results) in [
        ("own", false, vec![(&ada, 5000), (&bob, -5001), (&cy, 1)]),
        ("house", true, vec![(&ada, -30), (&bob, 30)]),
    ] {
        let stakes: Vec<_> = results
            .iter()
            .map(|(user, _)| format!("{table}/{}", user.id()))
            .collect();
        for ((user, _), stake) in results.iter().zip(&stakes) {
            server
                .fund(FundStakeRequest {
                    table_id: table.into(),
                    ..user.buys_in(stake, 6000)
                })
                .await
                .unwrap();
        }
        let results: Vec<_> = stakes
            .iter()
            .zip(results)
            .map(|(stake, (_, net))| (&**stake, net))
            .collect();
        call!(
            server.ledger(),
            settle_table,
            SettleTableRequest {
                table_id: table.into(),
                ranked,
                entries: vec![hand(&results)]
            }
        )
        .unwrap();
    }
    server
        .post_one(Transfer {
            game: "slots".into(),
            ..bob.wins(-7)
        })
        .await
        .unwrap();
    [ada, bob, cy]
}

async fn ranked_boards_leave_out_players_tables(casino: Casino) {
    let (a, following) = (casino.replica().await, casino.replica().await);
    farm(&a).await;
    for server in [following, casino.replica().await] {
        let worth = async || rows(&server, named("", Period::AllTime, true)).await;
        eventually(worth, ["Bob 10023", "Cy 10000", "Ada 9970"]).await;
        for period in [Period::Day, Period::Week, Period::AllTime] {
            assert_eq!(
                rows(&server, named("holdem", period, true)).await,
                ["Bob 30", "Ada -30"]
            );
            assert_eq!(
                rows(&server, named("slots", period, true)).await,
                ["Bob -7"]
            );
            assert_eq!(
                board(&server, "holdem", period).await,
                ["Ada 4970", "Cy 1", "Bob -4971"]
            );
        }
    }
    casino.assert_balanced().await;
}

async fn chips_that_are_handed_back_can_be_left_off_ranked_boards(mut casino: Casino) {
    casino.settings.economy.ranked_offsets_losses = true;
    let server = casino.replica().await;
    farm(&server).await;
    let ranked = async |game, period| rows(&server, named(game, period, true)).await;
    eventually(
        async || ranked("", Period::AllTime).await,
        ["Cy 10000", "Bob 9993", "Ada 9970"],
    )
    .await;
    assert_eq!(ranked("holdem", Period::Week).await, ["Bob 0", "Ada -30"]);

    casino.sql("UPDATE play_days SET day = 100").await;
    let time = Some(prost_types::Timestamp {
        seconds: 100 * 86_400,
        nanos: 0,
    });
    let that_day = Board {
        time,
        ..named("holdem", Period::Day, true)
    };
    assert_eq!(rows(&server, that_day).await, ["Bob 0", "Ada -30"]);
}

async fn past_periods_keep_their_winners(casino: Casino) {
    let server = casino.replica().await;
    let [ada, bob, _] = farm(&server).await;
    casino.sql("UPDATE play_days SET day = day - 15").await;
    let played = casino.count("SELECT MIN(day) FROM play_days").await * 86_400;
    let mut anyone = LeaderboardServiceClient::new(server.public.clone());

    for (period, ranked, winners) in [
        (Period::Day, true, "Bob Ada"),
        (Period::Week, false, "Ada Cy Bob"),
    ] {
        let (mut periods, mut page_token) = (Vec::new(), String::new());
        while periods.is_empty() || !page_token.is_empty() {
            let board = Some(named("holdem", period, ranked));
            let page = call!(
                anyone,
                list_past_periods,
                ListPastPeriodsRequest { board, page_token }
            )
            .unwrap();
            periods.extend(page.periods);
            page_token = page.next_page_token;
        }
        assert!(
            periods
                .windows(2)
                .all(|pair| pair[0].start_time == pair[1].end_time)
        );
        let oldest = periods.pop().unwrap();
        assert!(
            (oldest.start_time.unwrap().seconds..oldest.end_time.unwrap().seconds)
                .contains(&played)
        );
        let names: Vec<_> = oldest.winners.iter().map(|row| &*row.name).collect();
        assert_eq!(names.join(" "), winners);
        assert!(periods.iter().all(|later| later.winners.is_empty()));
    }

    let time = Some(prost_types::Timestamp {
        seconds: played + 5,
        nanos: 0,
    });
    let that_day = Board {
        time,
        ..named("holdem", Period::Day, false)
    };
    assert_eq!(
        rows(&server, that_day.clone()).await,
        ["Ada 4970", "Cy 1", "Bob -4971"]
    );
    server.ban(&ada).await;
    let own = call!(
        server.leaderboard(&bob),
        get_my_standing,
        GetMyStandingRequest {
            board: Some(that_day)
        }
    )
    .unwrap();
    assert_eq!((own.standing.unwrap().rank, own.total_size), (2, 2));
    let board = Some(Board {
        time,
        ..Board::default()
    });
    assert_eq!(
        reason(call!(
            anyone,
            list_standings,
            ListStandingsRequest { board }
        )),
        "FIELD_INVALID"
    );
}
