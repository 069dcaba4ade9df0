//! Playing blackjack. Each case has a table of its own on one server.

#![allow(clippy::unwrap_used)]

use croupier_api::accounts::v1::GetReportRequest;
use croupier_api::blackjack::v1::Action::*;
use croupier_api::blackjack::v1::{ActRequest, GetHintRequest, Phase, PlaceBetRequest};
use croupier_api::error::parameter;
use croupier_api::house::v1::{RemovePlayerRequest, SitInRequest, TopUpRequest};
use croupier_api::sandbox::v1::DropNextReplyRequest;
use croupier_api::tables::v1::SeatStatus;
use croupier_client::house::{UnverifiedRound, verify_round};

use crate::casino::until;
use crate::house_floor::{CLOCK, Floor, refusal};
use crate::house_visitor::{Visitor, at_table, in_round};

#[tokio::test]
async fn blackjack_is_played() {
    let tables = [
        ("blackjack-alone", ""),
        ("blackjack-shared", ""),
        ("blackjack-refusals", "allow_hints = false"),
        ("blackjack-retries", ""),
        ("blackjack-leaving", ""),
        ("blackjack-clocks", ""),
        ("blackjack-hints", ""),
    ];
    let floor = &Floor::open(&tables, &["--sandbox"]);
    Box::pin(a_lone_player_is_dealt_to_at_once_and_checks_the_cards(
        floor,
    ))
    .await;
    Box::pin(three_players_insure_split_double_and_surrender(floor)).await;
    Box::pin(a_refused_move_changes_nothing(floor)).await;
    Box::pin(a_repeated_move_is_made_once(floor)).await;
    Box::pin(neither_leaving_nor_removal_escapes_a_loss(floor)).await;
    Box::pin(the_clocks_deal_and_stand_for_the_absent(floor)).await;
    Box::pin(the_hint_the_review_and_the_report_agree(floor)).await;
    floor.casino.audit();
}

fn nets(at: &Visitor) -> Vec<i64> {
    assert_eq!(at.blackjack().phase(), Phase::Ended);
    at.blackjack().players.iter().map(|it| it.net).collect()
}

async fn a_lone_player_is_dealt_to_at_once_and_checks_the_cards(floor: &Floor) {
    let mut ada = floor.player("blackjack-alone").await;
    let (commitment, entropy) = (ada.blackjack().commitment.clone(), ada.entropy());
    let early = verify_round(ada.table(), &commitment, &entropy);
    assert_eq!(early, Err(UnverifiedRound::NoProof));
    ada.bet(10).await.unwrap();
    assert_eq!(ada.blackjack().players[0].hands[0].cards.len(), 2);
    ada.stand_to_the_end().await;
    let net = nets(&ada)[0];
    assert_eq!(ada.stack(), 1000 + net);
    let check = |commitment: &[u8], entropy| verify_round(ada.table(), commitment, entropy);
    assert_eq!(check(&commitment, &entropy), Ok(()));
    assert_eq!(check(&[0; 32], &entropy), Err(UnverifiedRound::Commitment));
    assert_eq!(check(&commitment, b"other"), Err(UnverifiedRound::Entropy));

    floor.next_round(&mut ada).await;
    let next = ada.blackjack().commitment.clone();
    assert_ne!(next, commitment);
    floor.stack_shoe(&ada, "As 9d Kh 7c").await;
    ada.bet(15).await.unwrap();
    assert_eq!(nets(&ada), [22], "the odd half chip stays with the house");
    let scripted = verify_round(ada.table(), &next, &entropy);
    assert_eq!(scripted, Err(UnverifiedRound::Scripted));
    assert_eq!(ada.leave().await.unwrap(), Some(1022 + net));
    assert_eq!(ada.final_wallet().await, 10_022 + net);
}

async fn three_players_insure_split_double_and_surrender(floor: &Floor) {
    let id = "blackjack-shared";
    let (mut ada, mut bob) = (floor.player(id).await, floor.player(id).await);
    let (mut cyd, mut spectator) = (floor.player(id).await, floor.visitor(id).await);
    spectator.catch_up().await;
    let shoe = "8s Th 5c Ad  8h 6h 6c 7d  3s Ts 9h  2c";
    floor.stack_shoe(&ada, shoe).await;
    ada.bet(50).await.unwrap();
    ada.bet(20).await.unwrap();
    cyd.bet(30).await.unwrap();
    assert_eq!(
        (ada.stack(), cyd.blackjack().phase()),
        (980, Phase::Betting)
    );
    bob.bet(25).await.unwrap();
    assert_eq!(bob.blackjack().turn.as_ref().unwrap().insurance_cost, 10);
    ada.act(Insure).await.unwrap();
    bob.act(DeclineInsurance).await.unwrap();
    cyd.act(DeclineInsurance).await.unwrap();
    for action in [Split, Double, Stand] {
        ada.act(action).await.unwrap();
    }
    assert_eq!(ada.stack(), 1000 - 10 - 40 - 20);
    bob.act(Surrender).await.unwrap();
    cyd.act(Double).await.unwrap();

    let round = spectator.catch_up().await.blackjack();
    let hands = round.players.iter().flat_map(|player| &player.hands);
    let totals: Vec<_> = hands.chain(&round.dealer).map(|it| it.total).collect();
    assert_eq!(totals, [21, 17, 16, 13, 18]);
    assert_eq!(nets(&spectator), [40 - 20 - 10, -13, -60]);
    let stacks: Vec<_> = spectator.table().seats.iter().map(|it| it.stack).collect();
    assert_eq!(stacks, [1010, 987, 940]);
    let record = ada.record().await;
    assert_eq!((record.seat, record.staked, record.net), (1, 70, 10));
    let others = spectator.round(&record.round_id).await;
    assert_eq!(refusal(others), "ROUND_NOT_FOUND");
}

async fn a_refused_move_changes_nothing(floor: &Floor) {
    let id = "blackjack-refusals";
    let (mut ada, mut bob) = (floor.visitor(id).await, floor.player(id).await);
    assert_eq!(refusal(ada.bet(10).await), "NOT_SEATED");
    assert_eq!(refusal(ada.act(Hit).await), "NOT_SEATED");
    let hint = at_table!(ada, GetHintRequest);
    assert_eq!(
        refusal(ada.house.get_hint(hint.clone()).await),
        "NOT_SEATED"
    );
    ada.sit(100).await;
    let before = ada.catch_up().await.table().round.clone();
    for amount in [9, 501, -10, i64::MAX, i64::MIN] {
        assert_eq!(refusal(ada.bet(amount).await), "BET_OUT_OF_RANGE");
    }
    let limits = ada.bet(9).await.unwrap_err();
    let limits = ["min", "max"].map(|key| parameter(&limits, key).unwrap());
    assert_eq!(limits, ["10", "500"]);
    assert_eq!(refusal(ada.bet(101).await), "STACK_TOO_SMALL");
    assert_eq!(refusal(ada.act(Hit).await), "TURN_PASSED");
    for (round_id, entropy, reason) in [
        ("0".repeat(32), vec![], "BETTING_CLOSED"),
        ("soon".into(), vec![], "FIELD_INVALID"),
        (ada.round_id(), vec![1; 33], "FIELD_INVALID"),
    ] {
        let bet = at_table!(ada, PlaceBetRequest, round_id: round_id, amount: 10, entropy: entropy);
        assert_eq!(refusal(ada.house.place_bet(bet).await), reason);
    }
    assert_eq!(ada.catch_up().await.table().round, before);

    ada.bet(60).await.unwrap();
    ada.bet(0).await.unwrap();
    assert_eq!((&ada.table().round, ada.stack()), (&before, 100));
    floor.stack_shoe(&ada, "Ts 5s 9d 7s 5h 9c").await;
    bob.bet(10).await.unwrap();
    ada.bet(100).await.unwrap();
    assert_eq!(refusal(ada.bet(10).await), "BETTING_CLOSED");
    assert_eq!(refusal(ada.act(Stand).await), "NOT_YOUR_TURN");
    assert_eq!(refusal(bob.house.get_hint(hint).await), "HINTS_NOT_ALLOWED");
    for action in [Split, Insure, DeclineInsurance] {
        assert_eq!(refusal(bob.act(action).await), "ILLEGAL_ACTION");
    }
    assert_eq!(refusal(bob.act(Unspecified).await), "FIELD_INVALID");
    bob.act(Stand).await.unwrap();
    for unaffordable in [Split, Double] {
        assert_eq!(refusal(ada.act(unaffordable).await), "ILLEGAL_ACTION");
    }
    let stale = in_round!(ada, ActRequest, turn_id: 1, action: Hit.into());
    assert_eq!(refusal(ada.house.act(stale).await), "TURN_PASSED");
    ada.act(Stand).await.unwrap();
    assert_eq!(ada.blackjack().decisions.len(), 2);
    assert_eq!(nets(&ada), [-10, -100]);

    let sit_in = ada.house.sit_in(at_table!(ada, SitInRequest)).await;
    assert_eq!(refusal(sit_in), "NO_CHIPS");
    let top_up = |amount| {
        ada.house
            .top_up(at_table!(ada, TopUpRequest, amount: amount))
    };
    assert_eq!(refusal(top_up(99).await), "BUY_IN_INVALID");
    assert_eq!(top_up(0).await.unwrap().amount, 5000);
    assert_eq!(refusal(top_up(1).await), "STACK_FULL");
}

async fn a_repeated_move_is_made_once(floor: &Floor) {
    let mut ada = floor.player("blackjack-retries").await;
    floor.stack_shoe(&ada, "2s 9d 3s 9c 2h 4h").await;
    let bet = in_round!(ada, PlaceBetRequest, amount: 10, request_id: "bet".into());
    let first = ada.house.place_bet(bet.clone()).await.unwrap();
    assert_eq!(ada.house.place_bet(bet.clone()).await.unwrap(), first);
    let other = PlaceBetRequest { amount: 20, ..bet };
    let reused = ada.house.place_bet(other).await;
    assert_eq!(refusal(reused), "REQUEST_ID_REUSED");

    let lost = DropNextReplyRequest {
        player_id: ada.id(),
        method: "Act".into(),
    };
    floor.sandbox().drop_next_reply(lost).await.unwrap();
    ada.act(Hit).await.unwrap();
    assert_eq!(ada.blackjack().players[0].hands[0].total, 7);
}

async fn neither_leaving_nor_removal_escapes_a_loss(floor: &Floor) {
    let id = "blackjack-leaving";
    let (mut ada, mut bob) = (floor.player(id).await, floor.player(id).await);
    let (mut cyd, mut dee) = (floor.player(id).await, floor.player(id).await);
    floor
        .stack_shoe(&ada, "Ts Th Tc Td Kd 6s 6h 6c 6d Qd")
        .await;
    // Ada leaves before the deal, Cyd before her turn, and Bob is removed during his.
    ada.bet(100).await.unwrap();
    assert_eq!(ada.leave().await.unwrap(), None);
    assert_eq!(refusal(ada.bet(0).await), "LEAVING");
    let sit_in = ada.house.sit_in(at_table!(ada, SitInRequest)).await;
    assert_eq!(refusal(sit_in), "LEAVING");
    bob.bet(200).await.unwrap();
    cyd.bet(300).await.unwrap();
    dee.bet(10).await.unwrap();
    assert_eq!(cyd.leave().await.unwrap(), None);
    let removal = at_table!(bob, RemovePlayerRequest, player_id: bob.id(), operator: "Pat".into());
    let mut operator = floor.operator();
    operator.remove_player(removal.clone()).await.unwrap();
    assert_eq!(dee.catch_up().await.table().seats.len(), 4);
    dee.act(Stand).await.unwrap();

    let automatic = dee.blackjack().decisions.iter().map(|it| it.automatic);
    assert_eq!(Vec::from_iter(automatic), [true, true, true, false]);
    assert_eq!(dee.table().seats.len(), 1);
    for (player, wallet) in [(&ada, 9900), (&bob, 9800), (&cyd, 9700)] {
        assert_eq!(player.final_wallet().await, wallet);
    }
    assert_eq!(refusal(operator.remove_player(removal).await), "NOT_SEATED");
}

async fn the_clocks_deal_and_stand_for_the_absent(floor: &Floor) {
    let id = "blackjack-clocks";
    let (mut ada, mut bob) = (floor.player(id).await, floor.player(id).await);
    floor.stack_shoe(&ada, "Ts Ad 9s 7c").await;
    assert_eq!(ada.blackjack().close_time, None);
    ada.bet(10).await.unwrap();
    floor.advance(&mut ada, CLOCK / 2).await;
    assert!(ada.blackjack().close_time.is_some());
    floor.advance(&mut ada, CLOCK / 2).await;
    assert_eq!(refusal(bob.bet(10).await), "BETTING_CLOSED");
    floor.advance(&mut ada, CLOCK).await;
    floor.advance(&mut ada, CLOCK).await;
    let made = ada.blackjack().decisions.iter();
    let made = Vec::from_iter(made.map(|it| (it.action(), it.automatic)));
    assert_eq!(made, [(DeclineInsurance, true), (Stand, true)]);
    assert_eq!(nets(&ada), [10]);
    assert_eq!(ada.seat().unwrap().status(), SeatStatus::TimedOut);

    // Nobody waits for her now.
    floor.next_round(&mut bob).await;
    floor.stack_shoe(&bob, "As 9d Kh 7c").await;
    bob.bet(10).await.unwrap();
    assert_eq!(nets(&bob), [15]);
}

async fn the_hint_the_review_and_the_report_agree(floor: &Floor) {
    let id = "blackjack-hints";
    let (mut ada, mut bob) = (floor.player(id).await, floor.player(id).await);
    let request = at_table!(ada, GetHintRequest);
    let hint = async |who: &Visitor| who.house.get_hint(request.clone()).await;
    assert_eq!(refusal(hint(&ada).await), "TURN_PASSED");
    floor.stack_shoe(&ada, "Ts Tc 6d Kh 9c Td As 2c").await;
    ada.bet(100).await.unwrap();
    bob.bet(10).await.unwrap();
    assert_eq!(refusal(hint(&bob).await), "NOT_YOUR_TURN");
    let advice = hint(&ada).await.unwrap().advice.unwrap();
    let (best, mut values) = (advice.values[0], advice.values.iter());
    let hit = values.find(|it| it.action() == Hit).unwrap().expected_net;
    // Standing on 20 against a 6 wins about 0.70 of the bet, and a hit loses about 0.85.
    assert_eq!((best.action(), advice.values.len()), (Stand, 5));
    assert!((best.expected_net - 70.0).abs() < 2.0 && (hit + 85.0).abs() < 2.0);
    ada.act(Hit).await.unwrap();
    bob.act(Stand).await.unwrap();

    let (record, mistake) = (ada.catch_up().await.record().await, best.expected_net - hit);
    assert_eq!((record.net, &record.advice[..]), (100, &[advice][..]));
    assert!((record.mistakes_cost - mistake).abs() < 1e-9);
    assert!((record.odds_cost - 0.33).abs() < 0.01);
    assert_eq!(bob.record().await.mistakes_cost, 0.0);

    let games = async || {
        let report = ada.client.get_report(GetReportRequest::default()).await;
        report.unwrap().games
    };
    until(async || !games().await.is_empty()).await;
    let report = games().await.remove(0);
    let counted = (&*report.game, report.rounds, report.staked, report.net);
    assert_eq!(counted, ("blackjack", 1, 100, 100));
    for (reported, due) in [
        (report.odds_cost, record.odds_cost),
        (report.mistakes_cost, mistake),
        (report.expected_net, -record.odds_cost - mistake),
        (report.luck, 100.0 + record.odds_cost + mistake),
    ] {
        assert!((reported.unwrap() - due).abs() < 0.001, "{report:?}");
    }
}
