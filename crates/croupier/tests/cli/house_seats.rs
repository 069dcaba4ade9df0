//! What blackjack and roulette share: the lobby, seats, buy-ins, chat and the operator's limits.

#![allow(clippy::unwrap_used)]

use std::time::Duration;

use croupier_api::accounts::v1::{
    GetServerInfoRequest, LimitPeriod, SetLossLimitRequest, TakeBreakRequest,
};
use croupier_api::blackjack::v1::GetHintRequest;
use croupier_api::house::v1::event::Kind;
use croupier_api::house::v1::*;
use croupier_api::roulette::v1::GetLayoutRequest;
use croupier_api::tables::v1::{AutoTopUp, Emote, SeatStatus};
use croupier_client::{Client, Options};

use crate::casino::until;
use crate::house_floor::{Floor, refusal};
use crate::house_visitor::{Visitor, at_table};

const CODE: &str = "K7Q2M9XWTB";

#[tokio::test]
async fn seats_are_taken_and_refused() {
    let invite_code = format!("invite_code = '{CODE}'");
    let many = Vec::from_iter((0..30).map(|number| format!("roulette-many{number}")));
    let mut tables = vec![
        ("blackjack-pair", "seat_count = 2"),
        ("blackjack-dear", "min_bet = 20"),
        ("roulette-hidden", &invite_code),
        ("roulette-talk", ""),
    ];
    tables.extend(many.iter().map(|id| (&**id, "")));
    let flags = [
        "--max-stake=4000",
        "--wallet-floor=0",
        "--house-hint-rate=1/h",
    ];
    let floor = &Floor::open(&tables, &flags);
    Box::pin(the_lobby_shows_each_public_table_with_its_edge(floor)).await;
    Box::pin(the_table_refuses_a_seat(floor)).await;
    Box::pin(the_ledger_refuses_a_buy_in(floor, &many)).await;
    Box::pin(a_seat_rests_and_talks(floor)).await;
    floor.casino.audit();
}

#[tokio::test]
async fn one_game_is_switched_off_and_the_other_plays() {
    let tables = [("blackjack-off", ""), ("roulette-on", "")];
    let floor = Floor::open(&tables, &["--disable", "blackjack"]);
    let refused = floor.visitor("blackjack-off").await.join(0).await;
    assert_eq!(refusal(refused), "FEATURE_DISABLED");
    let mut ada = floor.player("roulette-on").await;
    ada.place(&[("red", 1)], true).await.unwrap();
    assert!(ada.roulette().result.is_some());
}

async fn the_lobby_shows_each_public_table_with_its_edge(floor: &Floor) {
    let ada = floor.visitor("roulette-hidden").await;
    let page = async |game: Game, page_size, page_token: &str| {
        let request = ListTablesRequest {
            game: game.into(),
            page_size,
            page_token: page_token.into(),
        };
        ada.house.list_tables(request).await.unwrap()
    };
    let first = page(Game::Blackjack, 1, "").await;
    let second = page(Game::Blackjack, 1, &first.next_page_token).await;
    let ids = [&first, &second].map(|page| &page.tables[0].table_id);
    assert_eq!(ids, ["blackjack-pair", "blackjack-dear"]);
    let rules = first.tables[0].settings.clone().unwrap().blackjack.unwrap();
    assert_eq!(rules.house_edge_millionths / 100, 33);
    let wheels = page(Game::Roulette, 100, "").await.tables;
    let rules = wheels[0].settings.clone().unwrap().roulette.unwrap();
    assert_eq!((wheels.len(), rules.house_edge_millionths), (31, 27_027));

    let layout = async || ada.house.get_layout(at_table!(ada, GetLayoutRequest)).await;
    let table = ada.house.get_table(at_table!(ada, GetTableRequest)).await;
    assert_eq!(refusal(table), "TABLE_NOT_FOUND");
    assert_eq!(refusal(layout().await), "TABLE_NOT_FOUND");
    assert_eq!(refusal(ada.join(0).await), "TABLE_NOT_FOUND");
    let invited = at_table!(ada, JoinTableRequest, invite_code: CODE.to_lowercase());
    ada.house.join_table(invited).await.unwrap();
    layout().await.unwrap();

    // Neither game answers for the other's tables, or for poker's.
    let hint = async || ada.house.get_hint(at_table!(ada, GetHintRequest)).await;
    assert_eq!(refusal(hint().await), "TABLE_NOT_FOUND");
    let poker = Visitor::new(&ada.client, "beginners").join(0).await;
    assert_eq!(refusal(poker), "TABLE_NOT_FOUND");
    assert_eq!(refusal(hint().await), "RATE_LIMITED");
    for reason in ["ROUND_NOT_FOUND", "RATE_LIMITED"] {
        assert_eq!(refusal(ada.round(&"0".repeat(32)).await), reason);
    }
}

async fn the_table_refuses_a_seat(floor: &Floor) {
    let id = "blackjack-pair";
    let (ada, bob) = (floor.player(id).await, floor.visitor(id).await);
    assert_eq!(refusal(ada.join(0).await), "ALREADY_SEATED");
    for (seat, buy_in, reason) in [
        (1, 0, "SEAT_TAKEN"),
        (3, 0, "NO_SUCH_SEAT"),
        (-1, 0, "NO_SUCH_SEAT"),
        (2, 99, "BUY_IN_INVALID"),
        (2, 5001, "BUY_IN_INVALID"),
    ] {
        let request = at_table!(bob, JoinTableRequest, seat: seat, buy_in: buy_in);
        assert_eq!(refusal(bob.house.join_table(request).await), reason);
    }
    let house = &bob.house;
    let hello = at_table!(bob, SendChatRequest, text: "hello".into());
    let wave = at_table!(bob, SendEmoteRequest, emote: Emote::Wave.into());
    let automatic = at_table!(bob, SetAutoTopUpRequest);
    let unseated = [
        refusal(bob.leave().await),
        refusal(house.top_up(at_table!(bob, TopUpRequest)).await),
        refusal(house.set_auto_top_up(automatic).await),
        refusal(house.sit_out(at_table!(bob, SitOutRequest)).await),
        refusal(house.sit_in(at_table!(bob, SitInRequest)).await),
        refusal(house.send_chat(hello).await),
        refusal(house.send_emote(wave).await),
    ];
    assert_eq!(unseated, ["NOT_SEATED"; 7]);

    let join = at_table!(bob, JoinTableRequest, request_id: "once".into());
    for _ in 0..2 {
        assert_eq!(house.join_table(join.clone()).await.unwrap().seat, 2);
    }
    assert_eq!(bob.client.balance().await.unwrap().wallet, 9000);
    let third = floor.visitor(id).await.join(0).await;
    assert_eq!(refusal(third), "TABLE_FULL");
}

async fn the_ledger_refuses_a_buy_in(floor: &Floor, many: &[String]) {
    let ada = floor.visitor("blackjack-dear").await;
    assert_eq!(refusal(ada.join(4001).await), "STAKE_LIMIT_EXCEEDED");
    ada.join(4000).await.unwrap();
    let wheel = |nth: usize| Visitor::new(&ada.client, &many[nth]);
    wheel(0).join(4000).await.unwrap();
    assert_eq!(refusal(wheel(1).join(2001).await), "INSUFFICIENT_CHIPS");
    let info = ada.client.get_server_info(GetServerInfoRequest {}).await;
    let max_seats = info.unwrap().limits.unwrap().max_seats as usize;
    for nth in 1..max_seats - 1 {
        wheel(nth).join(10).await.unwrap();
    }
    assert_eq!(refusal(wheel(max_seats).join(10).await), "TOO_MANY_SEATS");
    let (mut own, mut request) = (Vec::new(), ListMyTablesRequest::default());
    while own.is_empty() || !request.page_token.is_empty() {
        request.page_size = 3;
        let page = ada.house.list_my_tables(request.clone()).await.unwrap();
        own.extend(page.tables.into_iter().map(|table| table.table_id));
        request.page_token = page.next_page_token;
    }
    let mut taken = [&[ada.table_id()], &many[..max_seats - 1]].concat();
    taken.sort();
    assert_eq!(own, taken);

    let bob = floor.visitor("blackjack-dear").await;
    let limit = SetLossLimitRequest {
        period: LimitPeriod::Day.into(),
        amount: Some(0),
        ..Default::default()
    };
    bob.client.set_loss_limit(limit).await.unwrap();
    assert_eq!(refusal(bob.join(0).await), "LOSS_LIMIT_REACHED");
    let cyd = floor.visitor(&many[0]).await;
    let rest = TakeBreakRequest {
        duration: Duration::from_hours(24).try_into().ok(),
        ..Default::default()
    };
    cyd.client.take_break(rest).await.unwrap();
    assert_eq!(refusal(cyd.join(0).await), "ON_BREAK");
}

async fn a_seat_rests_and_talks(floor: &Floor) {
    let id = "roulette-talk";
    let (mut ada, mut bob) = (floor.player(id).await, floor.player(id).await);
    let sit_out = at_table!(bob, SitOutRequest);
    bob.house.sit_out(sit_out).await.unwrap();
    let up_to = |up_to| {
        let wanted = Some(AutoTopUp { up_to, below: 0 });
        at_table!(ada, SetAutoTopUpRequest, auto_top_up: wanted)
    };
    let too_much = ada.house.set_auto_top_up(up_to(5001)).await;
    assert_eq!(refusal(too_much), "BUY_IN_INVALID");
    ada.house.set_auto_top_up(up_to(1000)).await.unwrap();
    // Whatever the number, this loses one chip. The wheel does not wait for Bob.
    let all = [("0", 1), ("low", 18), ("high", 18)];
    ada.place(&all, true).await.unwrap();
    assert_eq!(ada.roulette().bettors[0].net, -1);
    ada.until(|it| it.stack() == 1000).await;
    assert_eq!(ada.client.balance().await.unwrap().wallet, 8999);
    let status = |at: &Visitor| at.seat().unwrap().status();
    assert_eq!(status(bob.catch_up().await), SeatStatus::SittingOut);
    bob.house
        .sit_in(at_table!(bob, SitInRequest))
        .await
        .unwrap();
    assert_eq!(status(bob.catch_up().await), SeatStatus::Playing);

    // A patient client would wait out the limit on chat.
    let mut options = Options::new(&floor.casino.address).unwrap();
    options.patience = Duration::ZERO;
    let (player, session) = (ada.client.player().clone(), ada.client.session());
    let house = Client::with_session(options, player, session).house();
    let wave =
        |seat| at_table!(ada, SendEmoteRequest, emote: Emote::Wave.into(), target_seat: seat);
    assert_eq!(refusal(house.send_emote(wave(201)).await), "NO_SUCH_SEAT");
    house.send_emote(wave(2)).await.unwrap();
    let say = async || {
        let line = at_table!(ada, SendChatRequest, text: "<b>good</b>\nluck".into());
        house.send_chat(line).await
    };
    say().await.unwrap();
    let is_line = |it: &Kind| matches!(it, Kind::ChatMessage(it) if it.text == "<b>good</b> luck");
    bob.until(|it| it.events().any(is_line)).await;
    assert!(bob.events().any(|it| matches!(it, Kind::EmoteSent(_))));
    let is_refused_for = async |reason: &str| {
        until(async || {
            say()
                .await
                .is_err_and(|it| refusal::<()>(Err(it)) == reason)
        })
        .await;
    };
    is_refused_for("RATE_LIMITED").await;
    floor.casino.admin(&["mute", &ada.id(), "1h"]);
    is_refused_for("MUTED").await;
    floor.casino.admin(&["mute", &ada.id(), "0s"]);
    floor.casino.admin(&["chat", "off"]);
    is_refused_for("CHAT_DISABLED").await;
}
