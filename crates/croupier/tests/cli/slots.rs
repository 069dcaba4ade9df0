//! `croupier slots`, `croupier verify` on spins, and the report of a real hand.

use croupier_api::accounts::v1::GetReportRequest;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Options};
use croupier_reels::CLASSIC;
use serde_json::json;

use crate::casino::{Casino, in_time};
use crate::command::run;

#[test]
fn odds_are_exact_and_a_wrong_file_is_explained() {
    let odds = run(&["slots", "odds", "--json"], "").objects().remove(0);
    assert_eq!(
        json!([odds["expected_win"], odds["expected_loss"]]),
        json!([72.325, 78.715])
    );
    assert!(
        run(&["slots", "odds"], "")
            .stdout
            .contains("loses 6.39 a spin")
    );
    assert!(
        run(&["slots", "odds", "bells"], "")
            .stdout
            .contains("95.3% of the price")
    );

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("generous.toml");
    let odds_of = |text: String| {
        std::fs::write(&path, text.replace("7777", "77777")).unwrap();
        run(&["slots", "odds", path.to_str().unwrap()], "")
    };
    let refused = odds_of(CLASSIC.into());
    assert!(
        !refused.ok
            && refused.stderr.contains("generous.toml: line ")
            && refused.stderr.contains("63.61"),
        "{}",
        refused.stderr
    );
    assert!(
        odds_of(format!("favours_player = true\n{CLASSIC}"))
            .stdout
            .contains("wins 63.61 a spin")
    );
    assert!(
        run(&["slots", "odds", "absent.toml"], "")
            .stderr
            .contains("absent.toml: ")
    );
}

#[test]
fn a_simulation_repeats_from_its_seed_and_tends_to_the_odds() {
    let simulate = |flags: &str| {
        run(
            &format!("slots simulate {flags}")
                .split(' ')
                .collect::<Vec<_>>(),
            "",
        )
    };
    let flags = "bells --players 200 --spins 2000 --balance 0 --seed 1 --json";
    let first = simulate(flags);
    assert_eq!(first.stdout, simulate(flags).stdout);
    let checkpoints = first.objects()[0]["checkpoints"]
        .as_array()
        .unwrap()
        .clone();
    let (start, end) = (&checkpoints[0], &checkpoints[60]);
    assert_eq!(json!([start["max"], end["spins"]]), json!([0, 2000]));
    // The standard error of this mean is about 120.
    let [mean, expected] = ["mean", "expected"].map(|key| end[key].as_f64().unwrap());
    assert!(
        (expected + 469.67).abs() < 0.01 && (mean - expected).abs() < 360.0,
        "{end}"
    );

    for flags in ["--players 1 --spins 1", "--players 50 --spins 100"] {
        let plot = simulate(flags);
        assert!(
            plot.ok
                && plot.stdout.matches('│').count() == 21
                && plot.stdout.matches('●').count() == 62,
            "{}{}",
            plot.stdout,
            plot.stderr
        );
    }
}

#[test]
fn a_spin_is_settled_and_its_proof_verifies_offline() {
    let mut casino = Casino::open(&[]);
    let path = format!("{}/proof.json", casino.data_dir());
    let spun = run(
        &[
            "slots",
            "spin",
            "--server",
            &casino.address,
            "--player-seed",
            "lucky",
            "--proof",
            &path,
            "--json",
        ],
        "",
    );
    assert!(spun.ok, "{}", spun.stderr);
    let spin = spun.objects().remove(0);
    assert_eq!(
        casino.audit()["wallets"],
        10_000 + spin["net"].as_i64().unwrap()
    );
    let shown = run(&["slots", "spin", "bells", "--server", &casino.address], "");
    assert!(
        shown.stdout.matches("[ ").count() == 3 && shown.stdout.contains("Verified"),
        "{}",
        shown.stdout
    );
    assert!(
        run(&["slots", "spin", "nope", "--server", &casino.address], "")
            .stderr
            .contains("no such machine")
    );
    casino.kill();

    let (commitment, lucky) = (spin["commitment"].as_str().unwrap(), hex::encode("lucky"));
    let verify = |commitment: &str, entropy: &str| {
        run(
            &[
                "verify",
                &path,
                "--commitment",
                commitment,
                "--entropy",
                entropy,
            ],
            "",
        )
    };
    assert!(verify(commitment, &lucky).stdout.contains(": verified: "));
    assert!(
        run(&["verify", &path], "")
            .stdout
            .contains(": consistent: ")
    );
    assert_eq!(
        run(&["verify", &path, "--json"], "").objects()[0]["net"],
        spin["net"]
    );
    let forged = std::fs::read_to_string(&path)
        .unwrap()
        .replace(&format!("\"net\":{}", spin["net"]), "\"net\":1");
    for (failed, cause) in [
        (verify(commitment, "00"), "no spin used your seed"),
        (
            verify(&"0".repeat(64), &lucky),
            "no seed in it has the commitment",
        ),
        (run(&["verify", "-"], &forged), "spin 0 is given as"),
    ] {
        assert!(
            !failed.ok && failed.stderr.contains(cause),
            "{}",
            failed.stderr
        );
    }
}

#[tokio::test]
async fn a_report_has_what_a_hand_staked() {
    let casino = Casino::open(&[]);
    let guest = async || {
        Client::guest(Options::new(&casino.address).unwrap(), "")
            .await
            .unwrap()
    };
    let players = [guest().await, guest().await];
    let settings = Some(Settings {
        small_blind: 5,
        big_blind: 10,
        ante: 2,
        ..Settings::default()
    });
    let table = players[0]
        .create_table(CreateTableRequest {
            settings,
            ..Default::default()
        })
        .await;
    let table_id = &table.unwrap().table.unwrap().table_id;
    let mut watchers = Vec::new();
    for player in &players {
        player
            .join_table(JoinTableRequest {
                table_id: table_id.clone(),
                ..Default::default()
            })
            .await
            .unwrap();
        watchers.push(player.watch_table(table_id));
    }
    in_time(async {
        while watchers[0]
            .table(table_id)
            .is_none_or(|table| table.hand.is_none())
        {
            watchers[0].next().await.unwrap();
        }
    })
    .await;
    // Both leave, so the small blind folds, and half of the big blind is never called.
    let mut results = Vec::new();
    for player in &players {
        player
            .leave_table(LeaveTableRequest {
                table_id: table_id.clone(),
                ..Default::default()
            })
            .await
            .ok();
    }
    for player in &players {
        for _ in 0..600 {
            if let Some(game) = player
                .get_report(GetReportRequest::default())
                .await
                .unwrap()
                .games
                .pop()
            {
                results.push((game.staked, game.won));
                break;
            }
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    }
    results.sort_unstable();
    assert_eq!(results, [(7, 0), (7, 14)]);
}
