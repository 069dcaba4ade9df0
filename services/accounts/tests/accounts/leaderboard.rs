//! Rankings, read from a replica other than the one that is written to.

use croupier_api::accounts::v1::leaderboard_service_client::LeaderboardServiceClient;
use croupier_api::accounts::v1::*;
use tonic::Status;

use crate::casino::*;

on_both_databases!(
    registered_players_rank_by_net_worth,
    ties_keep_their_order_across_pages_and_replicas,
    winnings_rank_by_game_and_period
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
    let board = Some(Board {
        game: game.into(),
        period: period.into(),
    });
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
