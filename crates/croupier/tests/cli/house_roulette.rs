//! Playing roulette. Each case has a table of its own on one server.

#![allow(clippy::unwrap_used)]

use croupier_api::accounts::v1::GetReportRequest;
use croupier_api::error::parameter;
use croupier_api::house::v1::*;
use croupier_api::roulette::v1::*;
use croupier_api::sandbox::v1::{CutStreamsRequest, DropNextReplyRequest};
use croupier_client::house::{verify_record, verify_round};
use tonic::Status;

use crate::casino::until;
use crate::house_floor::{CLOCK, Floor, refusal};
use crate::house_visitor::{Visitor, at_table, bets, in_round};

#[tokio::test]
async fn roulette_is_played() {
    let tables = [
        ("roulette-alone", ""),
        ("roulette-shared", "wheel = 'double-zero'"),
        ("roulette-refusals", "min_bet = 2"),
        ("roulette-slip", ""),
        ("roulette-leaving", ""),
        ("roulette-history", "wheel = 'la-partage'"),
    ];
    let floor = &Floor::open(&tables, &["--sandbox"]);
    Box::pin(a_lone_player_spins_at_once_and_checks_the_number(floor)).await;
    Box::pin(the_wheel_waits_for_everyone_or_for_the_clock(floor)).await;
    Box::pin(bets_are_taken_whole_or_not_at_all(floor)).await;
    Box::pin(bets_are_undone_cleared_and_repeated_once(floor)).await;
    Box::pin(neither_leaving_nor_removal_takes_a_bet_back(floor)).await;
    Box::pin(the_history_and_the_report_have_every_round(floor)).await;
    floor.casino.audit();
}

/// The visitor's own bets, in order of their names.
async fn slip(at: &mut Visitor) -> Vec<Bet> {
    let (id, round) = (at.id(), at.catch_up().await.roulette());
    let own = round.bettors.iter().find(|it| it.player_id == id);
    let mut bets = own.map(|it| it.bets.clone()).unwrap_or_default();
    bets.sort_by(|a, b| a.spot_id.cmp(&b.spot_id));
    bets
}

async fn undo(at: &Visitor) -> Result<UndoBetsResponse, Status> {
    at.house.undo_bets(in_round!(at, UndoBetsRequest)).await
}

async fn clear(at: &Visitor) -> Result<ClearBetsResponse, Status> {
    at.house.clear_bets(in_round!(at, ClearBetsRequest)).await
}

async fn repeat(at: &Visitor) -> Result<RepeatBetsResponse, Status> {
    at.house.repeat_bets(in_round!(at, RepeatBetsRequest)).await
}

async fn finish(at: &Visitor) -> Result<FinishBettingResponse, Status> {
    let request = in_round!(at, FinishBettingRequest);
    at.house.finish_betting(request).await
}

/// Why each change to a visitor's bets is refused.
async fn refusals(at: &Visitor) -> [String; 4] {
    [
        refusal(undo(at).await),
        refusal(clear(at).await),
        refusal(repeat(at).await),
        refusal(finish(at).await),
    ]
}

async fn a_lone_player_spins_at_once_and_checks_the_number(floor: &Floor) {
    let mut ada = floor.player("roulette-alone").await;
    let layout = ada.house.get_layout(at_table!(ada, GetLayoutRequest)).await;
    let (layout, commitment) = (layout.unwrap(), ada.roulette().commitment.clone());
    assert_eq!((layout.spots.len(), layout.pockets.len()), (157, 37));
    let everywhere = Vec::from_iter(layout.spots.iter().map(|spot| (&*spot.spot_id, 1)));
    ada.place(&everywhere, true).await.unwrap();

    let number = ada.roulette().result.as_ref().unwrap().number;
    let net = |spot: &Spot| match spot.numbers.contains(&number) {
        true => spot.pays,
        false => -1,
    };
    assert_eq!(
        ada.stack(),
        1000 + layout.spots.iter().map(net).sum::<i64>()
    );
    let (record, entropy) = (ada.record().await, ada.entropy());
    assert_eq!(verify_round(ada.table(), &commitment, &entropy), Ok(()));
    assert_eq!(verify_record(&record, &commitment, &entropy), Ok(()));
    assert_eq!(refusals(&ada).await, ["BETTING_CLOSED"; 4]);
    assert_eq!(
        refusal(ada.place(&[("1", 1)], true).await),
        "BETTING_CLOSED"
    );
}

async fn the_wheel_waits_for_everyone_or_for_the_clock(floor: &Floor) {
    let id = "roulette-shared";
    let (mut ada, mut bob) = (floor.player(id).await, floor.player(id).await);
    let mut spectator = floor.visitor(id).await;
    spectator.catch_up().await;
    floor.set_number(&ada, 37).await;
    bob.place(&[("00 0", 10), ("Red", 20)], true).await.unwrap();
    let cut = CutStreamsRequest {
        player_id: spectator.id(),
    };
    floor.sandbox().cut_streams(cut).await.unwrap();
    ada.place(&[("00", 1)], false).await.unwrap();
    bob.place(&[("dozen-1", 5)], false).await.unwrap();
    finish(&ada).await.unwrap();
    let round = spectator.catch_up().await.roulette();
    let bettors = round.bettors.iter().map(|it| (it.bets.len(), it.finished));
    assert_eq!(Vec::from_iter(bettors), [(1, true), (3, false)]);
    assert_eq!(round.result, None);
    finish(&bob).await.unwrap();
    let round = spectator.catch_up().await.roulette();
    assert_eq!(round.result.as_ref().unwrap().label, "00");
    let nets = Vec::from_iter(round.bettors.iter().map(|it| it.net));
    assert_eq!(nets, [35, 170 - 20 - 5]);
    let is_snapshot =
        |it: &&WatchTableResponse| matches!(it.kind, Some(watch_table_response::Kind::Snapshot(_)));
    let snapshots = spectator.heard.iter().filter(is_snapshot).count();
    assert_eq!(snapshots, 1, "a cut stream goes on from its cursor");

    floor.next_round(&mut ada).await;
    assert_eq!(ada.roulette().earlier_results[0].label, "00");
    floor.set_number(&ada, 2).await;
    ada.place(&[("black", 10)], false).await.unwrap();
    floor.advance(&mut ada, CLOCK / 2).await;
    assert_eq!(ada.roulette().result, None);
    floor.advance(&mut ada, CLOCK / 2).await;
    assert_eq!(ada.stack(), 1045);
}

async fn bets_are_taken_whole_or_not_at_all(floor: &Floor) {
    let id = "roulette-refusals";
    let (_keeps_it_open, mut ada) = (floor.player(id).await, floor.visitor(id).await);
    assert_eq!(refusal(ada.place(&[("1", 2)], false).await), "NOT_SEATED");
    assert_eq!(refusals(&ada).await, ["NOT_SEATED"; 4]);
    ada.sit(1000).await;
    assert_eq!(refusals(&ada).await, ["NO_BETS"; 4]);
    ada.place(&[("17", 99)], false).await.unwrap();
    for (last, reason, key, value) in [
        (("1-5", 2), "NO_SUCH_SPOT", "field", "bets[1].spot_id"),
        (("00", 2), "NO_SUCH_SPOT", "field", "bets[1].spot_id"),
        (("17", 2), "BET_OUT_OF_RANGE", "max", "100"),
        (("18", 1), "BET_OUT_OF_RANGE", "min", "2"),
        (("17", -2), "BET_OUT_OF_RANGE", "spot_id", "17"),
        (("odd", i64::MAX), "BET_OUT_OF_RANGE", "max", "1800"),
        (("odd", 900), "STACK_TOO_SMALL", "stack", "1000"),
    ] {
        let refused = ada.place(&[("red", 2), last], true).await.unwrap_err();
        assert_eq!(parameter(&refused, key).as_deref(), Some(value));
        assert_eq!(refusal::<()>(Err(refused)), reason);
    }
    let too_many = ada.place(&[("red", 2); 200], true).await;
    assert_eq!(refusal(too_many), "TOO_MANY_BETS");
    assert_eq!(refusal(ada.place(&[], true).await), "FIELD_INVALID");
    assert_eq!(slip(&mut ada).await, bets(&[("17", 99)]));
    assert!(ada.stack() == 901 && !ada.roulette().bettors[0].finished);
    ada.place(&[("red", 2); 199], false).await.unwrap();
}

async fn bets_are_undone_cleared_and_repeated_once(floor: &Floor) {
    let mut ada = floor.player("roulette-slip").await;
    let lose_reply = async |player_id, method: &str| {
        let method = method.into();
        let request = DropNextReplyRequest { player_id, method };
        floor.sandbox().drop_next_reply(request).await.unwrap();
    };
    let first = [("1-2", 5), ("red", 10)];
    lose_reply(ada.id(), "PlaceBets").await;
    ada.place(&first, false).await.unwrap();
    ada.place(&[("2-1", 1), ("7", 2)], false).await.unwrap();
    let both = bets(&[("1-2", 6), ("7", 2), ("red", 10)]);
    assert_eq!(slip(&mut ada).await, both);
    lose_reply(ada.id(), "UndoBets").await;
    undo(&ada).await.unwrap();
    assert_eq!((slip(&mut ada).await, ada.stack()), (bets(&first), 985));
    clear(&ada).await.unwrap();
    assert_eq!((slip(&mut ada).await, ada.stack()), (vec![], 1000));
    assert!(ada.roulette().bettors.is_empty() && ada.roulette().close_time.is_none());

    floor.set_number(&ada, 1).await;
    let spin =
        in_round!(ada, PlaceBetsRequest, bets: bets(&first), finish: true, request_id: "a".into());
    let answer = ada.house.place_bets(spin.clone()).await.unwrap();
    floor.next_round(&mut ada).await;
    assert_eq!(ada.house.place_bets(spin).await.unwrap(), answer);
    assert_eq!((slip(&mut ada).await, ada.stack()), (vec![], 1095));
    lose_reply(ada.id(), "RepeatBets").await;
    repeat(&ada).await.unwrap();
    assert_eq!(slip(&mut ada).await, bets(&first));
    repeat(&ada).await.unwrap();
    assert_eq!(slip(&mut ada).await, bets(&[("1-2", 10), ("red", 20)]));
    undo(&ada).await.unwrap();
    assert_eq!(slip(&mut ada).await, bets(&first));
}

async fn neither_leaving_nor_removal_takes_a_bet_back(floor: &Floor) {
    let id = "roulette-leaving";
    let (mut ada, mut bob) = (floor.player(id).await, floor.player(id).await);
    let mut cyd = floor.player(id).await;
    floor.set_number(&ada, 0).await;
    ada.place(&[("red", 100)], false).await.unwrap();
    bob.place(&[("even", 200)], false).await.unwrap();
    assert_eq!(ada.leave().await.unwrap(), None);
    let removal = at_table!(bob, RemovePlayerRequest, player_id: bob.id(), operator: "Pat".into());
    floor.operator().remove_player(removal).await.unwrap();
    for leaver in [&mut ada, &mut bob] {
        assert_eq!(refusal(clear(leaver).await), "LEAVING");
        assert_eq!(refusal(undo(leaver).await), "LEAVING");
        assert_eq!(refusal(leaver.place(&[("0", 1)], false).await), "LEAVING");
    }
    cyd.place(&[("0", 1)], true).await.unwrap();
    assert_eq!((cyd.table().seats.len(), cyd.stack()), (1, 1035));
    assert_eq!(ada.final_wallet().await, 9900);
    assert_eq!(bob.final_wallet().await, 9800);
}

async fn the_history_and_the_report_have_every_round(floor: &Floor) {
    let mut ada = floor.player("roulette-history").await;
    let mut played = Vec::new();
    for (number, net) in [(0, -37), (1, 74), (2, -74)] {
        floor.set_number(&ada, number).await;
        ada.place(&[("red", 74)], true).await.unwrap();
        played.insert(0, ada.record().await);
        assert_eq!((played[0].staked, played[0].net), (74, net));
        assert!((played[0].odds_cost - 1.0).abs() < 1e-9);
        floor.next_round(&mut ada).await;
    }
    let page = async |game: Game, page_token: &str| {
        let request = ListRoundsRequest {
            game: game.into(),
            page_size: 2,
            page_token: page_token.into(),
        };
        ada.house.list_rounds(request).await
    };
    let first = page(Game::Roulette, "").await.unwrap();
    let second = page(Game::Roulette, &first.next_page_token).await.unwrap();
    assert_eq!((first.rounds.len(), &*second.next_page_token), (2, ""));
    assert_eq!([first.rounds, second.rounds].concat(), played);
    assert_eq!(page(Game::Blackjack, "").await.unwrap().rounds, []);
    assert_eq!(refusal(page(Game::Unspecified, "").await), "FIELD_INVALID");
    assert_eq!(
        refusal(page(Game::Roulette, "?").await),
        "PAGE_TOKEN_INVALID"
    );
    assert_eq!(refusal(ada.round(&ada.round_id()).await), "ROUND_NOT_FOUND");

    let look = async |player: String| {
        let request = ListPlayerRoundsRequest {
            player,
            game: ada.game(),
            operator: "Pat".into(),
            ..Default::default()
        };
        floor.operator().list_player_rounds(request).await
    };
    assert_eq!(look(ada.id()).await.unwrap().into_inner().rounds, played);
    assert_eq!(refusal(look("nobody".into()).await), "PLAYER_NOT_FOUND");

    let total = async || {
        let report = ada.client.get_report(GetReportRequest::default()).await;
        report.unwrap().games.pop().unwrap_or_default()
    };
    until(async || total().await.rounds == 3).await;
    let report = total().await;
    assert_eq!((&*report.game, report.net), ("roulette", -37));
    let parts = [report.odds_cost, report.mistakes_cost, report.luck];
    let parts = parts.map(|chips| (chips.unwrap() * 1000.0).round());
    assert_eq!(parts, [3000.0, 0.0, -34_000.0]);
}
