//! Reads the cards of a request.

use std::ops::RangeInclusive;

use croupier_api::cards::decode;
use croupier_api::evaluator::v1::CardList;
use croupier_cards::{Card, CardSet, Holding, parse_cards};
use croupier_server::error::{invalid_field, out_of_bounds};
use tonic::Status;

use crate::errors;

/// The cards seen so far in one request, which no other field may repeat.
#[derive(Default)]
pub struct Seen(pub CardSet);

impl Seen {
    /// Reads a list of cards, of which there must be `count`. An absent list is empty.
    pub fn cards(
        &mut self,
        field: &str,
        list: Option<&CardList>,
        count: RangeInclusive<usize>,
    ) -> Result<CardSet, Status> {
        let cards = list.map_or(Ok(Vec::new()), |list| read(field, list))?;
        check_count(field, "cards", cards.len(), count)?;
        match cards.iter().find(|&&card| !self.0.insert(card)) {
            Some(&card) => Err(errors::duplicate(field, card)),
            None => Ok(cards.into()),
        }
    }

    pub fn holding(&mut self, field: &str, list: &CardList) -> Result<Holding, Status> {
        let cards = self.cards(field, Some(list), 2..=2)?;
        Holding::from_set(cards).ok_or_else(|| invalid_field(field, "give 2 cards"))
    }

    pub fn dead(&mut self, list: Option<&CardList>) -> Result<CardSet, Status> {
        self.cards("dead", list, 0..=CardSet::DECK.len())
    }
}

fn read(field: &str, list: &CardList) -> Result<Vec<Card>, Status> {
    match (list.text.as_str(), list.cards.as_slice()) {
        (text, []) => parse_cards(text).map_err(|error| errors::card(field, error)),
        ("", cards) => decode(cards).map_err(|error| errors::invalid_card(field, error)),
        _ => Err(invalid_field(field, "set text or cards, not both")),
    }
}

pub fn check_count(
    field: &str,
    things: &str,
    given: usize,
    allowed: RangeInclusive<usize>,
) -> Result<(), Status> {
    if allowed.contains(&given) {
        return Ok(());
    }
    let wanted = match allowed.clone().into_inner() {
        (0, most) => format!("at most {most}"),
        (least, most) if least == most => most.to_string(),
        (least, most) => format!("from {least} to {most}"),
    };
    Err(out_of_bounds(
        field,
        (allowed.start(), allowed.end()),
        format_args!("give {wanted} {things}, not {given}"),
    ))
}
