//! The archive, exports and proofs.

use croupier_api::tables::v1::*;
use croupier_client::{Unverified, streamed_proof, verify_hand};
use croupier_server::sql::Dialect;

use crate::casino::{Casino, Player, brisk, check_or_call, eventually, reason_of, turn_of};

async fn record(viewer: &Player, hand_id: &str) -> Result<HandRecord, tonic::Status> {
    let request = GetHandRequest {
        hand_id: hand_id.into(),
        table_id: viewer.table_id.clone(),
    };
    Ok(viewer
        .client
        .get_hand(request)
        .await?
        .hand
        .unwrap_or_default())
}

async fn a_player_pages_through_their_hands(dialect: Dialect) {
    let casino = Casino::with(dialect, Default::default()).await;
    let settings = Settings {
        structure: Structure::FixedLimit.into(),
        ..brisk(2, 0)
    };
    let [mut player, mut other] = casino.game(settings).await;
    tokio::join!(player.play(5, check_or_call), other.play(5, check_or_call));
    let won = player.seat().expect("a seat").stack - 1000;

    let list = async |page_token| {
        let request = ListHandsRequest {
            page_size: 3,
            page_token,
        };
        player.client.list_hands(request).await.expect("a page")
    };
    let is_complete =
        |page: &ListHandsResponse| page.hands.first().is_some_and(|hand| hand.number == 5);
    let first = eventually(async || Some(list(String::new()).await).filter(is_complete)).await;
    let second = list(first.next_page_token).await;
    assert_eq!(second.next_page_token, "");
    let hands = [first.hands, second.hands].concat();
    let numbers: Vec<_> = hands.iter().map(|hand| hand.number).collect();
    assert_eq!(numbers, [5, 4, 3, 2, 1]);
    assert_eq!(hands.iter().map(|hand| hand.net).sum::<i64>(), won);
    assert_eq!(
        player.client.balance().await.expect("chips").at_tables,
        1000 + won
    );

    let export = player.client.export_hands(Default::default()).await;
    let phhs = export.expect("an export").phhs;
    let mut count = 0;
    for section in croupier_phh::sections(&phhs) {
        section
            .read()
            .expect("a hand")
            .verify()
            .expect("a proof that holds");
        count += 1;
    }
    assert_eq!(count, 5);

    let stranger = casino.guest().await.list_hands(Default::default()).await;
    assert_eq!(stranger.expect("a page").hands, []);
}

#[tokio::test]
async fn a_player_pages_through_their_hands_on_sqlite() {
    a_player_pages_through_their_hands(Dialect::Sqlite).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_player_pages_through_their_hands_on_postgres() {
    a_player_pages_through_their_hands(Dialect::Postgres).await;
}

#[tokio::test]
async fn a_player_checks_the_deal_against_what_they_saw_live() {
    let casino = Casino::open().await;
    let [mut player, mut other] = casino.game(brisk(2, 0)).await;
    let (commitment, entropy) = (player.table().next_commitment.clone(), b"dice".to_vec());
    let request = AddEntropyRequest {
        table_id: player.table_id.clone(),
        commitment: commitment.clone(),
        entropy: entropy.clone(),
        ..Default::default()
    };
    player.client.add_entropy(request.clone()).await.unwrap();
    tokio::join!(player.play(2, check_or_call), other.play(2, check_or_call));
    let late = player.client.add_entropy(request).await;
    assert_eq!(reason_of(late), "COMMITMENT_PASSED");

    let mut hand = player.hand().clone();
    let proof = record(&player, &hand.hand_id).await.unwrap().proof.unwrap();
    assert_eq!(verify_hand(&hand, &proof, &commitment, &entropy), Ok(()));
    let other_deck = verify_hand(&hand, &proof, &[0; 32], &entropy);
    assert_eq!(other_deck, Err(Unverified::Commitment));
    let ignored = verify_hand(&hand, &proof, &commitment, b"coin");
    assert_eq!(ignored, Err(Unverified::Entropy));
    hand.board.swap(0, 4);
    let swapped = verify_hand(&hand, &proof, &commitment, &entropy);
    assert_eq!(swapped, Err(Unverified::Card));
}

#[tokio::test]
async fn a_hand_has_no_record_until_it_ends_and_folded_cards_never_do() {
    let casino = Casino::open().await;
    let [mut folder, mut winner] = casino.game(brisk(2, 0)).await;
    let id = folder.hand().hand_id.clone();
    assert_eq!(reason_of(record(&winner, &id).await), "HAND_NOT_FOUND");
    folder.act(ActionKind::Fold, 0).await;
    winner.until(|table| turn_of(table).is_none()).await;

    let record = record(&winner, &id).await.unwrap();
    assert_eq!(record.proof.unwrap().openings.len(), 2);
    assert!(record.phh.contains("d dh p2 ????"), "{}", record.phh);
}

#[tokio::test]
async fn entropy_rides_on_an_action_and_the_stream_proves_the_deal() {
    let casino = Casino::open().await;
    let [mut player, mut other] = casino.game(brisk(2, 0)).await;
    let (commitment, value) = (player.table().next_commitment.clone(), b"dice".to_vec());
    let offer = EntropyOffer {
        commitment: commitment.clone(),
        value: value.clone(),
    };
    let call = ActRequest {
        request_id: "once".into(),
        ..player.action(ActionKind::Call, 0)
    };
    let with = |entropy| ActRequest {
        entropy,
        ..call.clone()
    };
    let first = player.client.act(with(Some(offer.clone()))).await.unwrap();
    assert!(first.entropy_taken);
    assert_eq!(player.client.act(with(Some(offer))).await.unwrap(), first);
    // As a replica of the first release would read the retry.
    let bare = player.client.act(with(None)).await.unwrap();
    assert_eq!((&bare.cursor, bare.entropy_taken), (&first.cursor, false));
    for viewer in [&mut player, &mut other] {
        viewer.listen_for(|it| it.cursor == first.cursor).await;
    }
    tokio::join!(player.play(2, check_or_call), other.play(2, check_or_call));

    let (mut salts, mut ended) = (&[][..], None);
    for kind in player.events() {
        match kind {
            event::Kind::CardsDealt(dealt) => salts = &dealt.salts,
            event::Kind::HandEnded(hand) => ended = Some(hand),
            _ => {}
        }
    }
    let (hand, ended) = (player.hand(), ended.unwrap());
    let mut proof = streamed_proof(hand, salts, ended).unwrap();
    assert_eq!(verify_hand(hand, &proof, &commitment, &value), Ok(()));
    proof.openings.sort_by_key(|opening| opening.deal_index);
    let archived = record(&player, &hand.hand_id).await.unwrap();
    assert_eq!(archived.proof, Some(proof));
}

#[tokio::test]
async fn entropy_that_cannot_be_taken_fails_no_action() {
    let casino = Casino::open().await;
    let mut players: [Player; 2] = casino.game(brisk(2, 0)).await;
    let next = players[0].table().next_commitment.clone();
    let passed = players[0].hand().commitment.clone();
    for (commitment, size) in [(passed, 16), (vec![1], 16), (next.clone(), 0), (next, 33)] {
        let actor = players.iter().find(|it| it.own_turn().is_some()).unwrap();
        let value = vec![7; size];
        let request = ActRequest {
            entropy: Some(EntropyOffer { commitment, value }),
            ..actor.action(check_or_call(actor.own_turn().unwrap()), 0)
        };
        let acted = actor.client.act(request).await.unwrap();
        assert!(!acted.entropy_taken);
        for player in &mut players {
            player.listen_for(|it| it.cursor == acted.cursor).await;
        }
    }
}
