//! Blackjack and roulette in `croupier admin`, `croupier audit` and the sandbox.

use std::time::Duration;

use croupier_accounts::DataDir;
use croupier_api::accounts::v1::{GetReportRequest, GetServerInfoRequest};
use croupier_api::blackjack::v1::{ActRequest, Action, PlaceBetRequest};
use croupier_api::error::reason;
use croupier_api::house::v1::{GetTableRequest, JoinTableRequest, Table, table::Round};
use croupier_api::roulette::v1::{Bet, PlaceBetsRequest};
use croupier_api::sandbox::v1::sandbox_service_client::SandboxServiceClient;
use croupier_api::sandbox::v1::*;
use croupier_client::Client;
use serde_json::{Value, json};
use tonic::Status;
use tonic::transport::Channel;

use crate::casino::{Casino, until};
use crate::rpc::connect;

const BLACKJACK: &str = "blackjack-classic";
const ROULETTE: &str = "roulette-european";

fn sandbox(casino: &Casino) -> SandboxServiceClient<Channel> {
    SandboxServiceClient::new(connect(format!("http://{}", casino.address)))
}

fn admin(casino: &Casino, line: &str) -> Vec<Value> {
    casino.admin(&Vec::from_iter(line.split(' ')))
}

async fn sit(player: &Client, table_id: &str) -> Result<(), Status> {
    let request = JoinTableRequest {
        table_id: table_id.into(),
        buy_in: 200,
        ..Default::default()
    };
    player.house().join_table(request).await.map(drop)
}

async fn look(player: &Client, table_id: &str) -> Table {
    let request = GetTableRequest {
        table_id: table_id.into(),
        ..Default::default()
    };
    let found = player.house().get_table(request).await.expect("an answer");
    found.table.expect("a table")
}

/// Bets 10 on the next round, and gives its id.
async fn bet(player: &Client, table_id: &str) -> String {
    until(async || look(player, table_id).await.round.is_some()).await;
    match look(player, table_id).await.round.expect("a round") {
        Round::Blackjack(round) => {
            let request = PlaceBetRequest {
                table_id: table_id.into(),
                round_id: round.round_id.clone(),
                amount: 10,
                ..Default::default()
            };
            player.house().place_bet(request).await.expect("a bet");
            round.round_id
        }
        Round::Roulette(round) => {
            let request = PlaceBetsRequest {
                table_id: table_id.into(),
                round_id: round.round_id.clone(),
                bets: vec![Bet {
                    spot_id: "red".into(),
                    amount: 10,
                    ..Default::default()
                }],
                ..Default::default()
            };
            player.house().place_bets(request).await.expect("a bet");
            round.round_id
        }
    }
}

/// Deals the player 20 against the dealer's 17.
async fn deal(casino: &Casino, player: &Client) -> String {
    let stack = StackShoeRequest {
        table_id: BLACKJACK.into(),
        cards: "Ks 9d Qh 8c 5s".into(),
    };
    sandbox(casino).stack_shoe(stack).await.expect("a shoe");
    bet(player, BLACKJACK).await
}

fn advance(table_id: &str, seconds: u64) -> AdvanceClockRequest {
    AdvanceClockRequest {
        table_id: table_id.into(),
        duration: Duration::from_secs(seconds).try_into().ok(),
    }
}

#[tokio::test]
async fn rounds_reach_the_operator_and_the_players_report() {
    let casino = Casino::open(&["--sandbox"]);
    let ada = casino.guest("Ada").await;
    let id = &ada.player().player_id;
    for table in [BLACKJACK, ROULETTE] {
        sit(&ada, table).await.unwrap();
    }
    let listed = admin(&casino, "tables list");
    let occupied = listed.iter().filter(|table| table["people"] == 1);
    assert_eq!(
        Value::from_iter(occupied.map(|it| json!([it["game"], it["table_id"]]))),
        json!([["blackjack", BLACKJACK], ["roulette", ROULETTE]])
    );
    assert_eq!(casino.audit()["tables"], listed.len());
    assert_eq!(admin(&casino, "tables list --game Roulette").len(), 3);

    let round_id = deal(&casino, &ada).await;
    let seen = admin(&casino, &format!("tables inspect {BLACKJACK}")).remove(0);
    assert_eq!(
        seen["round"],
        json!({ "round_id": round_id, "phase": "playing", "bettors": 1, "seat_to_act": seen["seats"][0]["seat"] })
    );
    let hit = ActRequest {
        table_id: BLACKJACK.into(),
        round_id,
        turn_id: 1,
        action: Action::Hit.into(),
        ..Default::default()
    };
    ada.house().act(hit).await.unwrap();
    let rounds = |filter| admin(&casino, &format!("rounds {id}{filter}"));
    until(async || rounds("").len() == 1).await;

    let next = SetNextNumberRequest {
        table_id: ROULETTE.into(),
        number: 19,
    };
    sandbox(&casino).set_next_number(next).await.unwrap();
    bet(&ada, ROULETTE).await;
    let window = advance(ROULETTE, 20);
    sandbox(&casino).advance_clock(window).await.unwrap();
    until(async || rounds("").len() == 2).await;
    let told = |it: &Value| json!([it["game"], it["result"], it["net"]]);
    assert_eq!(
        Value::from_iter(rounds("").iter().map(told)),
        json!([["roulette", "19", 10], ["blackjack", "25 against 17", -10]])
    );
    assert_eq!(rounds(" --game blackjack"), rounds("")[1..]);

    let report = async || ada.get_report(GetReportRequest::default()).await.unwrap();
    until(async || report().await.games.len() == 2).await;
    let games = report().await.games;
    // Hitting 20 against a 9 throws away about 1.6 bets.
    assert!(
        (15.5..16.5).contains(&games[0].mistakes_cost()),
        "{games:?}"
    );
    assert!((0.03..0.04).contains(&games[0].odds_cost()), "{games:?}");
    assert!((games[1].odds_cost() - 10.0 / 37.0).abs() < 1e-5);

    admin(&casino, &format!("tables remove-player {BLACKJACK} {id}"));
    admin(&casino, &format!("tables close {ROULETTE} --game roulette"));
    until(async || ada.balance().await.unwrap().wallet == 10_000).await;
    let log = admin(&casino, "log --limit 2");
    assert_eq!(
        [&log[0]["subject"], &log[1]["subject"]],
        [ROULETTE, BLACKJACK]
    );
    for wrong in [
        &["close", "roulette-nowhere"][..],
        &["close", BLACKJACK, "--game", "roulette"],
        &["close", BLACKJACK, "--game", "holdem"],
    ] {
        let refused = casino.run(&[&["admin", "tables"], wrong].concat());
        assert!(!refused.ok && refused.stderr.contains("no such table"));
    }
}

#[tokio::test]
async fn a_poker_table_may_have_an_id_like_a_blackjack_tables() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "[tables.blackjack-x]\nname = 'Poker'").unwrap();
    let casino = Casino::open(&["--sandbox", "--tables-file", file.path().to_str().unwrap()]);
    let ada = casino.guest("Ada").await;
    sit(&ada, BLACKJACK).await.unwrap();
    deal(&casino, &ada).await;
    let mut sandbox = sandbox(&casino);
    for (id, expected) in [
        ("blackjack-x", None),
        (BLACKJACK, None),
        (ROULETTE, None),
        ("blackjack-y", Some("TABLE_NOT_FOUND")),
    ] {
        let table_id = || id.to_owned();
        let snapshot = ForceSnapshotRequest {
            table_id: table_id(),
        };
        let void = VoidHandRequest {
            table_id: table_id(),
        };
        for refusal in [
            sandbox.advance_clock(advance(id, 1)).await.err(),
            sandbox.force_snapshot(snapshot).await.err(),
            sandbox.void_hand(void).await.err(),
        ] {
            assert_eq!(
                refusal.as_ref().map(|it| reason(it).unwrap()).as_deref(),
                expected,
                "{id}"
            );
        }
    }
    until(async || look(&ada, BLACKJACK).await.restore_time.is_some()).await;
    assert_eq!(look(&ada, BLACKJACK).await.seats[0].stack, 200);
    let seen = admin(&casino, "tables inspect blackjack-x");
    assert_eq!(seen[0]["name"], "Poker");
}

#[tokio::test]
async fn maintenance_waits_for_a_round_and_the_audit_finds_lost_rooms() {
    let mut casino = Casino::open(&["--sandbox"]);
    let ada = casino.guest("Ada").await;
    sit(&ada, BLACKJACK).await.unwrap();
    deal(&casino, &ada).await;
    admin(&casino, "maintenance on");
    until(async || look(&ada, ROULETTE).await.maintenance.is_some()).await;
    until(async || admin(&casino, "maintenance status")[0]["busy_tables"] == 1).await;

    // The service at an address of its own, and then at an address that lacks it.
    let url = DataDir::new(casino.data_dir()).internal_url().unwrap();
    let own = format!("maintenance status --house-games-url {url}");
    assert_eq!(admin(&casino, &own)[0]["busy_tables"], 1);
    let public = ["--house-games-url", &casino.address];
    let status = casino.run(&[&["admin", "maintenance", "status"], &public[..]].concat());
    assert!(
        status.ok
            && status
                .stderr
                .contains("Blackjack and roulette are left out")
    );
    let wait = casino.run(&[&["admin", "maintenance", "on", "--wait"], &public[..]].concat());
    assert!(!wait.ok && wait.stderr.contains("--house-games-url"));

    let turn = advance(BLACKJACK, 20);
    sandbox(&casino).advance_clock(turn).await.unwrap();
    assert_eq!(admin(&casino, "maintenance on --wait")[0]["busy_tables"], 0);
    assert_eq!(casino.audit()["at_tables"], 210);

    casino.kill();
    let home = std::path::Path::new(casino.data_dir());
    // As in a directory that the first release made.
    std::fs::remove_file(home.join("roulette-rooms.db")).unwrap();
    casino.audit();
    std::fs::remove_file(home.join("blackjack-rooms.db")).unwrap();
    let audit = casino.run(&["audit"]);
    assert!(!audit.ok && audit.stdout.contains("holds 210 chips that no seat has"));
}

#[tokio::test]
async fn each_game_is_on_offer_unless_it_is_switched_off() {
    for (off, on) in [(BLACKJACK, ROULETTE), (ROULETTE, BLACKJACK)] {
        let game = |table: &'static str| table.split('-').next().unwrap().to_owned();
        let casino = Casino::open(&["--disable", &game(off)]);
        let ada = casino.guest("Ada").await;
        let info = ada.get_server_info(GetServerInfoRequest {}).await.unwrap();
        assert!(info.features.contains(&game(on)) && !info.features.contains(&game(off)));
        assert_eq!(info.disabled, [game(off)]);
        let refusal = sit(&ada, off).await.unwrap_err();
        assert_eq!(reason(&refusal).unwrap(), "FEATURE_DISABLED");
        sit(&ada, on).await.unwrap();
    }
}
