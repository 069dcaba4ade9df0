use croupier_api::cards::encode;
use croupier_api::cards::v1::{self as wire, HandCategory};
use croupier_api::evaluator::v1 as api;
use croupier_cards::{evaluate, parse_cards};

use crate::{assert_invalid, start, typed};

fn fields(text: &str) -> Vec<wire::Card> {
    encode(parse_cards(text).unwrap())
}

fn hand(text: &str, cards: Vec<wire::Card>) -> api::EvaluateHandRequest {
    let text = text.into();
    api::EvaluateHandRequest {
        hand: Some(api::CardList { text, cards }),
    }
}

fn comparison(hands: &[&str], board: &str) -> api::CompareHandsRequest {
    api::CompareHandsRequest {
        hands: hands.iter().copied().map(typed).collect(),
        board: Some(typed(board)),
    }
}

fn batch(packed_cards: Vec<u8>, cards_per_hand: u32) -> api::BatchEvaluateHandsRequest {
    api::BatchEvaluateHandsRequest {
        packed_cards,
        cards_per_hand,
    }
}

#[tokio::test]
async fn a_hand_ranks_the_same_typed_or_as_fields() {
    let mut client = start().await;
    let text = "5c K♠, kh KD 10d 5h 2s";
    let by_text = client
        .evaluate_hand(hand(text, vec![]))
        .await
        .unwrap()
        .into_inner();
    let by_fields = client
        .evaluate_hand(hand("", fields(text)))
        .await
        .unwrap()
        .into_inner();
    assert_eq!(by_text, by_fields);
    let rank = by_text.rank.unwrap();
    assert_eq!(rank.category(), HandCategory::FullHouse);
    assert_eq!(rank.description, "Kings full of fives");
    assert_eq!(rank.best_cards, fields("Ks Kh Kd 5h 5c"));
}

#[tokio::test]
async fn a_bad_hand_names_the_card_or_the_limit() {
    let mut client = start().await;
    for (request, why, says) in [
        (
            hand("As Zz", vec![]),
            "CARD_INVALID",
            "\"Zz\" is not a card",
        ),
        (
            hand("", vec![wire::Card::default()]),
            "CARD_INVALID",
            "rank",
        ),
        (hand("As A♠", vec![]), "CARD_DUPLICATED", "As appears twice"),
        (
            hand("", fields("Kd").repeat(2)),
            "CARD_DUPLICATED",
            "Kd appears twice",
        ),
        (
            hand("2c3c4c5c6c7c8c9c", vec![]),
            "FIELD_INVALID",
            "from 1 to 7 cards, not 8",
        ),
        (hand("As", fields("Kd")), "FIELD_INVALID", "not both"),
        (
            Default::default(),
            "FIELD_INVALID",
            "from 1 to 7 cards, not 0",
        ),
    ] {
        assert_invalid(client.evaluate_hand(request).await, [why, "hand", says]);
    }
}

#[tokio::test]
async fn equal_hands_share_the_win() {
    let request = comparison(&["QsQd", "AhKh", "AcKd"], "As 9h 7c 4d 2s");
    let response = start()
        .await
        .compare_hands(request)
        .await
        .unwrap()
        .into_inner();
    assert_eq!(response.winners, [1, 2]);
    let names = Vec::from_iter(response.ranks.iter().map(|rank| &rank.description));
    assert_eq!(names, ["Pair of queens", "Pair of aces", "Pair of aces"]);
}

#[tokio::test]
async fn a_bad_comparison_names_the_hand() {
    let mut client = start().await;
    for (request, expected) in [
        (
            comparison(&["QsQd", "AsKh"], "As9h7c"),
            ["CARD_DUPLICATED", "hands[1]", "As"],
        ),
        (
            comparison(&["QsQdQh"], "2c3c4c5c6c"),
            ["FIELD_INVALID", "hands[0]", "1 to 2 cards"],
        ),
        (
            comparison(&["Qs"], "2c3c4c5c6c7c"),
            ["FIELD_INVALID", "board", "at most 5"],
        ),
        (
            comparison(&["Qs"; 24], ""),
            ["FIELD_INVALID", "hands", "1 to 23 hands"],
        ),
    ] {
        assert_invalid(client.compare_hands(request).await, expected);
    }
}

#[tokio::test]
async fn the_largest_batch_of_each_size_is_ranked_in_order() {
    let mut client = start().await;
    for size in 1..=7 {
        let deal = |n: usize| (0..size).map(move |i| ((n + i * (1 + n / 52 % 7)) % 52) as u8);
        let packed: Vec<_> = (0..8192).flat_map(deal).collect();
        let expected = packed.chunks(size).map(|hand| {
            let cards = hand
                .iter()
                .map(|&index| croupier_cards::Card::try_from(index).unwrap());
            let strength = evaluate(cards.collect());
            (
                strength.value(),
                HandCategory::from(strength.category()) as i32,
            )
        });
        let expected: (Vec<_>, Vec<_>) = expected.unzip();
        // Seven is the default.
        let response = client
            .batch_evaluate_hands(batch(packed, size as u32 % 7))
            .await;
        let response = response.unwrap().into_inner();
        assert!(
            (response.strengths, response.categories) == expected,
            "{size} cards"
        );
    }
}

#[tokio::test]
async fn a_bad_batch_names_the_byte_or_the_limit() {
    let mut client = start().await;
    for (request, expected) in [
        (
            batch(vec![0, 1, 2, 52], 2),
            ["CARD_INVALID", "packed_cards[3]", "0 to 51"],
        ),
        (
            batch(vec![0, 1, 1, 1], 2),
            ["CARD_DUPLICATED", "packed_cards[3]", "2d"],
        ),
        (
            batch(vec![0; 8], 0),
            ["FIELD_INVALID", "packed_cards", "7-card hands"],
        ),
        (
            batch(vec![0; 8193], 1),
            ["FIELD_INVALID", "packed_cards", "at most 8192"],
        ),
        (
            batch(vec![0; 8], 8),
            ["FIELD_INVALID", "cards_per_hand", "1 to 7"],
        ),
    ] {
        assert_invalid(client.batch_evaluate_hands(request).await, expected);
    }
}

#[tokio::test]
async fn outs_are_listed_highest_first() {
    let mut client = start().await;
    let request = |board| api::FindOutsRequest {
        hands: vec![typed("AcQd"), typed("AdKc")],
        board: Some(typed(board)),
        dead: Some(typed("Qh")),
    };
    let response = client
        .find_outs(request("AhAs7c2d"))
        .await
        .unwrap()
        .into_inner();
    let behind = api::Outs {
        leading: false,
        to_win: fields("Qs Qc"),
        to_tie: fields("7s 7h 7d 2s 2h 2c"),
    };
    assert_eq!((&response.players[0], response.unseen_count), (&behind, 43));
    assert!(response.players[1].leading);
    assert_invalid(
        client.find_outs(request("")).await,
        ["FIELD_INVALID", "board", "3 to 4"],
    );
}
