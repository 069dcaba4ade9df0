//! Blackjack and roulette as a Deployment of their own.

use croupier_api::accounts::v1::GetReportRequest;
use croupier_api::house::v1::JoinTableRequest;
use croupier_api::roulette::v1::{Bet, PlaceBetsRequest};
use croupier_client::Client;
use croupier_client::house::House;
use croupier_rig::until;
use serde_json::Value;

use super::Production;
use super::pods::{Pods, Ports};

const BLACKJACK: &str = "blackjack-classic";
const ROULETTE: &str = "roulette-european";

pub async fn sit_at_both(pods: &Pods<'_>, client: &Client) -> House {
    let house = client.house_at(&[pods.address("house-games", 7777)]);
    let house = house.unwrap();
    for table_id in [BLACKJACK, ROULETTE] {
        let request = JoinTableRequest {
            table_id: table_id.into(),
            buy_in: 200,
            ..Default::default()
        };
        house.join_table(request).await.unwrap();
    }
    house
}

#[tokio::test]
async fn a_round_is_played_and_an_operator_reaches_it_at_the_services_own_address() {
    let production = Production::as_shipped().await;
    let (scratch, manifests) = (&production.scratch, &production.manifests);
    let pods = Pods::start(scratch, manifests, Ports::default(), &[]).await;
    let ada = pods.guest().await;
    let house = sit_at_both(&pods, &ada).await;
    let mut wheel = house.watch_table(ROULETTE);
    while wheel.roulette().is_none() {
        wheel.next().await.unwrap();
    }
    let round_id = wheel.roulette().unwrap().round_id.clone();
    let request = PlaceBetsRequest {
        table_id: ROULETTE.into(),
        round_id: round_id.clone(),
        bets: vec![Bet {
            spot_id: "red".into(),
            amount: 37,
            ..Default::default()
        }],
        finish: true,
        ..Default::default()
    };
    house.place_bets(request).await.unwrap();
    until("the round is in the report", async || {
        let report = ada.get_report(GetReportRequest::default()).await.unwrap();
        (report.games.iter()).any(|game| (game.odds_cost() - 1.0).abs() < 1e-4)
    })
    .await;

    let key = pods.command("admin keys create staff --scopes support,tables --json");
    let key: Value = serde_json::from_str(&key.unwrap()).unwrap();
    let as_staff = |words: &str| format!("admin {words} --key {}", key["secret"].as_str().unwrap());
    let rounds = as_staff(&format!("rounds {}", ada.player().player_id));
    until("the round is archived", async || {
        pods.command(&rounds).unwrap().contains(&round_id)
    })
    .await;
    let listed = pods.command(&as_staff("tables list")).unwrap();
    assert!(listed.contains("beginners") && listed.contains(BLACKJACK));
    pods.command(&as_staff("maintenance on --wait")).unwrap();
    let inspect = as_staff(&format!("tables inspect {BLACKJACK}"));
    assert!(pods.command(&inspect).unwrap().contains("): maintenance"));
    pods.command("audit").unwrap();

    // As in a casino that does not run the service.
    let poker_only = |words: &str| pods.command_with(&[("CROUPIER_TABLES_URL", "tables")], words);
    let listed = poker_only(&as_staff("tables list")).unwrap();
    assert!(listed.contains("beginners") && !listed.contains(BLACKJACK));
    poker_only("admin maintenance on --wait").unwrap();
    for words in [&inspect, &rounds] {
        assert!(poker_only(words).unwrap_err().contains("--house-games-url"));
    }

    let house_only = [("CROUPIER_HOUSE_GAMES_URL", "house-games")];
    let seen = pods.command_with(&house_only, &format!("{inspect} --game blackjack"));
    assert!(seen.unwrap().contains(&ada.player().player_id));
}
