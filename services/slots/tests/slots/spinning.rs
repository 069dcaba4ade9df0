//! Spins, repeats and refusals.

use croupier_api::accounts::v1::*;
use croupier_api::slots::v1::*;
use futures::future::join_all;

use crate::casino::*;

on_both_databases!(
    a_result_agrees_with_the_machine_and_the_ledger,
    a_long_pause_starts_a_new_session,
    duplicates_on_two_replicas_make_one_spin,
    a_request_id_cannot_be_used_for_another_spin,
    the_floor_refuses_whatever_was_spun,
    a_player_s_own_limits_refuse_a_spin,
    bad_requests_spin_nothing
);

async fn a_result_agrees_with_the_machine_and_the_ledger(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.high_roller(&replica).await;
    let machine = ada
        .list_machines(ListMachinesRequest::default())
        .await
        .unwrap()
        .machines
        .remove(0);
    let (mut told, mut total, mut staked) = (Vec::new(), 0, 0);
    for counter in 0..40 {
        let spin = spin(
            &ada,
            SpinRequest {
                machine_id: " Classic".into(),
                ..classic()
            },
        )
        .await
        .unwrap();
        let result = spin.result.as_ref().unwrap();
        let matches = |line: &&croupier_api::slots::v1::Line| {
            let showing = |id: &String| {
                result
                    .reels
                    .iter()
                    .filter(|reel| reel.symbol_id == *id)
                    .count()
            };
            line.symbol_ids
                .iter()
                .any(|id| showing(id) >= line.count as usize)
        };
        assert_eq!(result.line.as_ref(), machine.lines.iter().find(matches));
        let (pays, count) = result
            .line
            .as_ref()
            .map_or((0, 0), |line| (line.pays, line.count));
        assert_eq!(
            result.reels.iter().filter(|reel| reel.matched).count(),
            count as usize
        );
        assert!(
            result
                .reels
                .iter()
                .map(|reel| reel.stop_after.unwrap().to_string())
                .eq(["1.200s", "2.300s", "3.400s"])
        );
        (total, staked) = (total + pays - 5, staked + 5 - pays.min(0));
        assert_eq!(
            (spin.counter, result.net, result.session_net, result.wallet),
            (counter, pays - 5, total, 1_000_000 + total)
        );
        told.push(spin);
    }
    assert_eq!(casino.reconcile(&ada).await, told);
    assert_eq!(history(&casino.guest(&replica).await).await, []);

    let report = ada
        .get_report(GetReportRequest::default())
        .await
        .unwrap()
        .games
        .remove(0);
    assert_eq!(
        (
            report.game.as_str(),
            report.rounds,
            report.staked,
            report.net
        ),
        ("slots", 40, staked, total)
    );
    assert!((report.expected_net.unwrap() + 40.0 * 6.39).abs() < 1e-9);
    assert_eq!(
        ada.get_house_take(GetHouseTakeRequest {})
            .await
            .unwrap()
            .take,
        -total
    );
}

async fn a_long_pause_starts_a_new_session(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.high_roller(&replica).await;
    let after = async |minutes: i64| {
        let pause = "UPDATE slot_players SET session_start = session_start - $1, session_end = session_end - $1";
        sqlx::query(pause)
            .bind(minutes * 60_000)
            .execute(casino.db.pool())
            .await
            .unwrap();
        let result = spin(&ada, classic()).await.unwrap().result.unwrap();
        (
            result.session_elapsed.unwrap().seconds / 600,
            result.session_net != result.net,
        )
    };
    assert_eq!(
        [after(0).await, after(20).await, after(31).await],
        [(0, false), (2, true), (0, false)]
    );
}

async fn duplicates_on_two_replicas_make_one_spin(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let players = join_all((0..4).map(|_| casino.high_roller(&a))).await;
    join_all(players.iter().map(async |player| {
        let tabs = [player, &casino.via(&b, player)];
        for round in 0..3 {
            let twice_at_each = async |id| {
                join_all((0..4).map(async |tab| spin(tabs[tab % 2], numbered(id)).await.unwrap()))
                    .await
            };
            for answers in join_all((round * 5..round * 5 + 5).map(twice_at_each)).await {
                assert!(answers.iter().all(|answer| *answer == answers[0]));
            }
        }
        let spins = casino.reconcile(player).await;
        assert!(spins.iter().map(|spin| spin.counter).eq(0..15));
        let total = player.balance().await.unwrap().wallet - 1_000_000;
        assert!(
            spins
                .iter()
                .any(|spin| spin.result.as_ref().unwrap().session_net == total)
        );
    }))
    .await;
}

async fn a_request_id_cannot_be_used_for_another_spin(casino: Casino) {
    casino.write("other.toml", croupier_reels::CLASSIC);
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    let first = spin(&ada, numbered(1)).await.unwrap();
    for other in [
        SpinRequest {
            machine_id: "other".into(),
            ..numbered(1)
        },
        SpinRequest {
            player_seed: vec![1],
            commitment: first.commitment.clone(),
            ..numbered(1)
        },
    ] {
        assert_eq!(reason(spin(&ada, other).await), "REQUEST_ID_REUSED");
    }
    rotate(&ada, &[]).await.unwrap();
    assert_eq!(
        spin(
            &ada,
            SpinRequest {
                commitment: first.commitment.clone(),
                ..numbered(1)
            }
        )
        .await
        .unwrap(),
        first
    );
}

async fn the_floor_refuses_whatever_was_spun(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    casino.set_wallet(&ada, WORST - 1).await;
    // Among this many, some would have won.
    for id in 0..50 {
        assert_eq!(reason(spin(&ada, numbered(id)).await), "INSUFFICIENT_CHIPS");
    }
    casino.set_wallet(&ada, WORST).await;
    assert_eq!(reason(spin(&ada, numbered(0)).await), "INSUFFICIENT_CHIPS");
    let repeat = spin(&ada, numbered(0)).await.unwrap_err();
    assert_eq!(
        croupier_api::error::parameter(&repeat, "floor").as_deref(),
        Some("0")
    );
    let needed = croupier_api::error::parameter(&repeat, "needed");
    assert_eq!(needed, Some(WORST.to_string()));
    assert!(repeat.message().contains("needs 5005"), "{repeat}");
    assert_eq!(spin(&ada, classic()).await.unwrap().counter, 50);
    for refused in &casino.reconcile(&ada).await[..50] {
        assert_eq!(
            (refused.state(), &refused.result, refused.refusal.as_str()),
            (SpinState::Refused, &None, "INSUFFICIENT_CHIPS")
        );
    }
}

async fn a_player_s_own_limits_refuse_a_spin(casino: Casino) {
    casino.write("bells.toml", croupier_reels::BUILT_IN[0].1);
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    let limit = SetLossLimitRequest {
        period: LimitPeriod::Day.into(),
        amount: Some(WORST - 1),
        ..Default::default()
    };
    ada.set_loss_limit(limit).await.unwrap();
    assert_eq!(reason(spin(&ada, classic()).await), "LOSS_LIMIT_REACHED");
    let bells = SpinRequest {
        machine_id: "bells".into(),
        ..classic()
    };
    spin(&ada, bells.clone()).await.unwrap();
    ada.take_break(TakeBreakRequest {
        duration: "3600s".parse().ok(),
        ..Default::default()
    })
    .await
    .unwrap();
    assert_eq!(reason(spin(&ada, bells).await), "ON_BREAK");
    casino.reconcile(&ada).await;
}

async fn bad_requests_spin_nothing(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    let commitment = seed(&ada).await.commitment;
    for (request, expected) in [
        (SpinRequest::default(), "FIELD_INVALID"),
        (
            SpinRequest {
                machine_id: "a\0".into(),
                ..classic()
            },
            "FIELD_INVALID",
        ),
        (
            SpinRequest {
                machine_id: "other".into(),
                ..classic()
            },
            "MACHINE_NOT_FOUND",
        ),
        (
            SpinRequest {
                machine_version: "0".repeat(64),
                ..classic()
            },
            "MACHINE_CHANGED",
        ),
        (
            SpinRequest {
                commitment: vec![0; 32],
                ..classic()
            },
            "COMMITMENT_PASSED",
        ),
        (
            SpinRequest {
                player_seed: vec![1],
                ..classic()
            },
            "FIELD_INVALID",
        ),
        (
            SpinRequest {
                player_seed: vec![1; 65],
                commitment,
                ..classic()
            },
            "FIELD_INVALID",
        ),
    ] {
        assert_eq!(reason(spin(&ada, request).await), expected);
    }
    assert_eq!(
        (
            seed(&ada).await.spin_count,
            ada.balance().await.unwrap().wallet
        ),
        (0, GRANT)
    );
}
