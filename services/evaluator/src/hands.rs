//! The calls that take microseconds: ranks, comparisons and outs.

use croupier_api::cards::encode;
use croupier_api::cards::v1::{HandCategory, HandRank};
use croupier_api::evaluator::v1 as api;
use croupier_cards::{
    Card, CardError, CardSet, MAX_PLAYERS, Strength, evaluate, evaluate_batch, outs,
};
use croupier_server::error::invalid_field;
use tonic::Status;

use crate::errors;
use crate::input::{Seen, check_count};

const MAX_CARDS: usize = 7;
/// As many hold'em hands as a deck has room for.
const MAX_COMPARED: usize = 23;
const MAX_BATCH: usize = 8192;

pub fn rank(request: &api::EvaluateHandRequest) -> Result<api::EvaluateHandResponse, Status> {
    let cards = Seen::default().cards("hand", request.hand.as_ref(), 1..=MAX_CARDS)?;
    Ok(api::EvaluateHandResponse {
        rank: Some(cards.into()),
    })
}

pub fn compare(request: &api::CompareHandsRequest) -> Result<api::CompareHandsResponse, Status> {
    check_count("hands", "hands", request.hands.len(), 1..=MAX_COMPARED)?;
    let mut seen = Seen::default();
    let board = seen.cards("board", request.board.as_ref(), 0..=5)?;
    let mut ranks = Vec::new();
    for (index, hand) in request.hands.iter().enumerate() {
        let own = seen.cards(
            &format!("hands[{index}]"),
            Some(hand),
            1..=MAX_CARDS - board.len(),
        )?;
        ranks.push(HandRank::from(own | board));
    }
    let best = ranks.iter().map(|rank| rank.strength).max();
    let winners = (0..)
        .zip(&ranks)
        .filter(|(_, rank)| Some(rank.strength) == best);
    Ok(api::CompareHandsResponse {
        winners: winners.map(|(index, _)| index).collect(),
        ranks,
    })
}

pub fn batch(
    request: &api::BatchEvaluateHandsRequest,
) -> Result<api::BatchEvaluateHandsResponse, Status> {
    let size = match request.cards_per_hand {
        0 => MAX_CARDS,
        size => size as usize,
    };
    check_count("cards_per_hand", "cards", size, 1..=MAX_CARDS)?;
    let cards = unpack(&request.packed_cards, size)?;
    let mut strengths = vec![Strength::default(); cards.len() / size];
    if size == MAX_CARDS {
        evaluate_batch(cards.as_chunks().0, &mut strengths);
    } else {
        for (hand, strength) in cards.chunks(size).zip(&mut strengths) {
            *strength = evaluate(hand.iter().collect());
        }
    }
    let category = |strength: &Strength| i32::from(HandCategory::from(strength.category()));
    Ok(api::BatchEvaluateHandsResponse {
        categories: strengths.iter().map(category).collect(),
        strengths: strengths.into_iter().map(Strength::value).collect(),
    })
}

fn unpack(packed: &[u8], size: usize) -> Result<Vec<Card>, Status> {
    if !packed.len().is_multiple_of(size) {
        let problem = format!(
            "{} bytes are not a whole number of {size}-card hands",
            packed.len()
        );
        return Err(invalid_field("packed_cards", problem));
    }
    check_count("packed_cards", "hands", packed.len() / size, 0..=MAX_BATCH)?;
    let mut cards = Vec::with_capacity(packed.len());
    for hand in packed.chunks(size) {
        let mut seen = CardSet::EMPTY;
        for &byte in hand {
            let card = Card::try_from(byte)
                .and_then(|card| {
                    seen.insert(card)
                        .then_some(card)
                        .ok_or(CardError::Duplicate(card))
                })
                .map_err(|error| errors::card(&format!("packed_cards[{}]", cards.len()), error))?;
            cards.push(card);
        }
    }
    Ok(cards)
}

pub fn find_outs(request: &api::FindOutsRequest) -> Result<api::FindOutsResponse, Status> {
    check_count("hands", "hands", request.hands.len(), 1..=MAX_PLAYERS)?;
    let mut seen = Seen::default();
    let hands = request.hands.iter().enumerate();
    let hands = hands
        .map(|(index, hand)| seen.holding(&format!("hands[{index}]"), hand))
        .collect::<Result<Vec<_>, _>>()?;
    let board = seen.cards("board", request.board.as_ref(), 3..=4)?;
    let dead = seen.dead(request.dead.as_ref())?;
    let found = outs(&hands, board, dead).map_err(|error| errors::equity("hands", error))?;
    let players = found.into_iter().map(|outs| api::Outs {
        leading: outs.leading,
        to_win: encode(outs.to_win.highest_first()),
        to_tie: encode(outs.to_tie.highest_first()),
    });
    Ok(api::FindOutsResponse {
        players: players.collect(),
        unseen_count: (!seen.0).len() as u32,
    })
}
