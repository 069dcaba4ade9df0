//! Nothing on the wire tells the hole card, the seed or the number before the round ends.

#![allow(clippy::unwrap_used)]

use croupier_api::blackjack::v1::{Action, GetHintRequest, Hand, Phase};
use croupier_api::cards::v1::{Card, Rank, Suit};
use croupier_api::house::v1::event::Kind;
use croupier_api::house::v1::*;
use prost::Message;

use crate::house_floor::{Floor, refusal};
use crate::house_visitor::{Visitor, at_table};
use crate::rpc::{call, every_rpc};

/// All that a player, a spectator and an operator can read of a table now. Replies are taken as
/// they are on the wire, with any field that this build does not know.
async fn readable(floor: &Floor, player: &mut Visitor, spectator: &mut Visitor) -> Vec<Vec<u8>> {
    let (rpcs, public, (internal, secret)) = (every_rpc(), floor.public(), floor.internal());
    let ask = async |channel, name: &str, token: &str, request: &[u8]| {
        let rpc = rpcs.iter().find(|rpc| rpc.name == name).unwrap();
        let answer = call(channel, rpc, token, request.to_vec()).await;
        answer.unwrap().to_vec()
    };
    // The requests that name only a table are alike on the wire, as are those that name a game.
    let table = at_table!(player, GetTableRequest).encode_to_vec();
    let game = ListRoundsRequest {
        game: player.game(),
        ..Default::default()
    };
    let rounds = ListPlayerRoundsRequest {
        player: player.id(),
        game: player.game(),
        operator: "Pat".into(),
        ..Default::default()
    };
    let (game, rounds) = (game.encode_to_vec(), rounds.encode_to_vec());
    let mut all = Vec::new();
    for (name, request) in [
        ("HouseAdminService/InspectTable", &table),
        ("HouseAdminService/SpectateTable", &table),
        ("HouseAdminService/CheckTables", &game),
        ("HouseAdminService/ListAllTables", &game),
        ("HouseAdminService/ListPlayerRounds", &rounds),
    ] {
        all.push(ask(&internal, name, &secret, request).await);
    }
    let (inspected, spectated) = (&all[0][..], &all[1][..]);
    let inspected = InspectTableResponse::decode(inspected).unwrap().table;
    let spectated = SpectateTableResponse::decode(spectated).unwrap().update;
    let snapshot = inspected.map(watch_table_response::Kind::Snapshot);
    assert_eq!(spectated.unwrap().kind, snapshot);
    let checked = CheckTablesResponse::decode(&all[2][..]).unwrap().check;
    assert_eq!(checked.map(|it| (it.tables, it.people)), Some((1, 1)));
    for viewer in [player, spectator] {
        let token = viewer.client.session().access_token;
        for (name, request) in [
            ("HouseTableService/GetTable", &table),
            ("HouseTableService/WatchTable", &table),
            ("HouseTableService/ListTables", &game),
            ("HouseTableService/ListRounds", &game),
        ] {
            all.push(ask(&public, name, &token, request).await);
        }
        let heard = &viewer.catch_up().await.heard;
        all.extend(heard.iter().map(Message::encode_to_vec));
    }
    all
}

fn holds(messages: &[Vec<u8>], secret: &[u8]) -> bool {
    let holds = |message: &Vec<u8>| message.windows(secret.len()).any(|it| it == secret);
    messages.iter().any(holds)
}

#[track_caller]
fn assert_kept(secret: &[u8], early: &[Vec<u8>], late: &[Vec<u8>]) {
    assert!(holds(late, secret), "the search finds it once it is shown");
    assert!(!holds(early, secret) && !holds(early, hex::encode(secret).as_bytes()));
}

#[tokio::test]
async fn secrets_are_kept_until_the_round_ends() {
    let floor = &Floor::open(&[("blackjack-a", ""), ("roulette-a", "")], &["--sandbox"]);
    Box::pin(the_hole_card_and_the_shoe_are_kept(floor)).await;
    Box::pin(the_number_is_kept(floor)).await;
}

async fn the_hole_card_and_the_shoe_are_kept(floor: &Floor) {
    let mut ada = floor.player("blackjack-a").await;
    let mut spectator = floor.visitor("blackjack-a").await;
    spectator.catch_up().await;
    let hint = at_table!(ada, GetHintRequest);
    let mut advice = Vec::new();
    for (hole, rank) in [("Qd", Rank::Queen), ("5d", Rank::Five)] {
        floor.stack_shoe(&ada, &format!("9s 6c 7h {hole} Kd")).await;
        (ada.heard, spectator.heard) = Default::default();
        ada.bet(10).await.unwrap();
        advice.push(ada.house.get_hint(hint.clone()).await.unwrap().advice);
        let early = readable(floor, &mut ada, &mut spectator).await;
        ada.act(Action::Stand).await.unwrap();
        let late = readable(floor, &mut ada, &mut spectator).await;
        let (rank, suit) = (rank.into(), Suit::Diamonds.into());
        let card = Card { rank, suit }.encode_length_delimited_to_vec();
        assert_kept(&card, &early, &late);
        floor.next_round(&mut ada).await;
    }
    assert_eq!(advice[0], advice[1], "a hint does not peek");

    // A fair round may end at the deal.
    ada.bet(10).await.unwrap();
    while ada.blackjack().phase() == Phase::Ended {
        floor.next_round(&mut ada).await;
        ada.bet(10).await.unwrap();
    }
    let early = readable(floor, &mut ada, &mut spectator).await;
    assert_eq!(refusal(ada.round(&ada.round_id()).await), "ROUND_NOT_FOUND");
    ada.stand_to_the_end().await;
    let late = readable(floor, &mut ada, &mut spectator).await;
    assert_kept(&ada.blackjack().proof.as_ref().unwrap().seed, &early, &late);
    let rounds = ada.events().chain(spectator.events());
    let open = Vec::from_iter(rounds.filter_map(|event| match event {
        Kind::BlackjackChanged(round) if round.phase() == Phase::Playing => round.dealer.as_ref(),
        _ => None,
    }));
    let tells_nothing = |it: &&Hand| it.cards.len() == 1 && it.total <= 11 && !it.blackjack;
    assert!(open.len() >= 4 && open.iter().all(tells_nothing));
}

async fn the_number_is_kept(floor: &Floor) {
    let mut ada = floor.player("roulette-a").await;
    let mut spectator = floor.visitor("roulette-a").await;
    spectator.catch_up().await;
    // Whatever the number, each of these has a result of its own that is not zero.
    ada.place(&[("red", 5), ("17", 1)], false).await.unwrap();
    let early = readable(floor, &mut ada, &mut spectator).await;
    let bettor = &spectator.roulette().bettors[0];
    assert!(bettor.net == 0 && bettor.bets.iter().all(|bet| bet.net == 0));
    assert_eq!(refusal(ada.round(&ada.round_id()).await), "ROUND_NOT_FOUND");
    ada.place(&[("red", 1)], true).await.unwrap();
    let late = readable(floor, &mut ada, &mut spectator).await;
    let round = ada.roulette();
    assert_kept(&round.proof.as_ref().unwrap().seed, &early, &late);
    let pocket = round.result.as_ref().unwrap();
    assert_kept(&pocket.encode_length_delimited_to_vec(), &early, &late);
}
