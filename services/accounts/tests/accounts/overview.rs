//! The sums that operators read: the overview, and one-way flows of chips.

use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::overview_service_client::OverviewServiceClient;
use croupier_api::accounts::v1::*;
use tonic::Status;

use crate::casino::*;

on_both_databases!(
    the_overview_counts_players_chips_takes_and_stuck_stakes,
    only_pairs_whose_chips_keep_going_one_way_are_flows
);

async fn overview(server: &Replica, days: i32) -> Result<GetOverviewResponse, Status> {
    let mut client = OverviewServiceClient::new(server.internal.clone());
    call!(client, get_overview, GetOverviewRequest { days })
}

fn takes(overview: &GetOverviewResponse) -> Vec<(&str, i64, i64, i64)> {
    let takes = overview.takes.iter();
    Vec::from_iter(takes.map(|it| (&*it.game, it.take, it.rounds, it.players)))
}

async fn the_overview_counts_players_chips_takes_and_stuck_stakes(casino: Casino) {
    let server = casino.replica().await;
    let empty = overview(&server, 0).await.unwrap();
    assert_eq!((empty.players, empty.chips_in_wallets), (0, 0));

    let (seated, entered) = (server.guest().await, server.guest().await);
    let (spinner, debtor) = (server.guest().await, server.guest().await);
    server.fund(seated.buys_in("a", 1_000)).await.unwrap();
    let hands = [hand(&[("a", -300)]), hand(&[("a", 100)])];
    server.settle(&Chain::default(), &hands).await.unwrap();
    let entry = FundStakeRequest {
        table_id: "tournament:sunday".into(),
        ..entered.buys_in("e", 500)
    };
    server.fund(entry).await.unwrap();
    let spin = Transfer {
        game: "slots".into(),
        ..spinner.wins(40)
    };
    server.post_one(spin).await.unwrap();
    server.post_one(debtor.wins(-GRANT - 70)).await.unwrap();

    // A new replica has no sums to reuse.
    let now = overview(&casino.replica().await, 0).await.unwrap();
    assert_eq!((now.players, now.players_online), (4, 2));
    assert_eq!(
        (now.chips_in_wallets, now.chips_at_tables, now.chips_owed),
        (3 * GRANT - 1_500 + 40, 800 + 500, 70)
    );
    assert_eq!(takes(&now), [("holdem", 200, 2, 1), ("slots", -40, 1, 1)]);
    assert_eq!(now.stuck_stake_count, 0);

    // The spin becomes three days old, and everything in the ledger seven hours.
    let older = "UPDATE play_days SET day = day - 3, last_at = 0 WHERE game = 'slots'";
    casino.sql(older).await;
    let older = "UPDATE transfers SET created_at = created_at - 7 * 3600000";
    casino.sql(older).await;
    let server = casino.replica().await;
    let later = overview(&server, 5).await.unwrap();
    assert_eq!(takes(&later), [("slots", -40, 1, 1), ("holdem", 200, 2, 1)]);
    let lately = overview(&server, 3).await.unwrap();
    assert_eq!(takes(&lately), [("holdem", 200, 2, 1)]);
    assert_eq!((later.players_online, later.stuck_stake_count), (1, 1));
    let stuck = later.stuck_stakes[0].stake.as_ref().unwrap();
    assert_eq!((&stuck.player_id, stuck.balance), (&seated.id(), 800));

    server.fund(seated.buys_in("a", 1)).await.unwrap();
    // That use is found however much its owner has done since.
    let gifts = Vec::from_iter((0..250).map(|_| seated.wins(1)));
    server.post(&gifts).await.unwrap();
    let stuck = async || {
        let stakes = overview(&server, 5).await.unwrap().stuck_stakes;
        Vec::from_iter(stakes.iter().map(|it| it.owner_closed))
    };
    eventually(stuck, [false; 0]).await;
    server.ban(&seated).await;
    eventually(stuck, [true]).await;
    assert_eq!(overview(&server, 5).await.unwrap().takes, later.takes);
    for days in [-1, 91] {
        assert_eq!(reason(overview(&server, days).await), "FIELD_INVALID");
    }
}

async fn only_pairs_whose_chips_keep_going_one_way_are_flows(casino: Casino) {
    let server = casino.replica().await;
    let (mut users, mut hands) = (Vec::new(), Vec::new());
    // What the first of each pair lost to the second, hand by hand.
    let pairs: [(&str, &str, &[i64]); 5] = [
        ("small", "collector", &[50, 50, 50]),
        ("dumper", "collector", &[400, -10, 900, 300, -20]),
        ("unlucky", "lucky", &[2_000, 20, 20, -30]),
        ("twice", "lucky", &[500, 500]),
        ("even", "lucky", &[300, 300, 300, -250]),
    ];
    for name in [
        "small",
        "dumper",
        "collector",
        "unlucky",
        "twice",
        "even",
        "lucky",
    ] {
        let user = server.guest().await;
        server.fund(user.buys_in(name, 5_000)).await.unwrap();
        users.push(user.player);
    }
    for (loser, winner, losses) in pairs {
        for &chips in losses {
            let played = hand(&[(loser, -chips), (winner, chips)]);
            hands.push(edited(played, |it| it.hand_id = format!("{loser}{chips}")));
        }
    }
    // What bots take from one of them is not the other's gain.
    hands.push(hand(&[("dumper", -700), ("collector", 5)]));
    server.settle(&Chain::default(), &hands).await.unwrap();

    let find = async |days| {
        let mut client = ModerationServiceClient::new(server.internal.clone());
        call!(client, find_chip_flows, FindChipFlowsRequest { days }).map(|it| it.flows)
    };
    let flows = find(0).await.unwrap();
    let sums = flows.iter().map(|it| {
        assert_eq!(it.winner.as_ref(), Some(&users[2]));
        let loser = it.loser.as_ref().unwrap();
        (loser, it.chips, it.hands, it.chips_back, it.hands_back)
    });
    assert_eq!(
        Vec::from_iter(sums),
        [(&users[1], 1_605, 4, 30, 2), (&users[0], 150, 3, 0, 0)]
    );
    assert_eq!(flows[0].largest_hand_id, "dumper900");

    let older = "UPDATE transfers SET created_at = created_at - CAST(10 AS BIGINT) * 86400000";
    casino.sql(older).await;
    assert_eq!(find(7).await.unwrap(), []);
    assert_eq!(find(30).await.unwrap().len(), 2);
    assert_eq!(reason(find(31).await), "FIELD_INVALID");
}
