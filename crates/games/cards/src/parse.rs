//! Reads cards as people type them.

use std::str::FromStr;

use crate::{Card, CardError, CardSet, Rank, Suit};

/// How many characters of bad input an error repeats.
const QUOTED_CHARS: usize = 16;

/// Reads distinct cards such as `As`, `AS`, `10h` or `A♠`, with or without spaces or commas between them.
pub fn parse_cards(text: &str) -> Result<Vec<Card>, CardError> {
    let mut cards = Vec::new();
    let mut seen = CardSet::EMPTY;
    let mut rest = text.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let (card, after) = take_card(rest).ok_or_else(|| {
            let word = rest.split(is_separator).next().unwrap_or(rest);
            CardError::Unreadable(excerpt(word))
        })?;
        if !seen.insert(card) {
            return Err(CardError::Duplicate(card));
        }
        cards.push(card);
        rest = after.trim_start_matches(is_separator);
    }
    Ok(cards)
}

impl FromStr for Card {
    type Err = CardError;

    fn from_str(text: &str) -> Result<Self, CardError> {
        match take_card(text.trim_matches(is_separator)) {
            Some((card, "")) => Ok(card),
            _ => Err(CardError::Unreadable(excerpt(text))),
        }
    }
}

impl FromStr for CardSet {
    type Err = CardError;

    fn from_str(text: &str) -> Result<Self, CardError> {
        parse_cards(text).map(Self::from_iter)
    }
}

/// White space, commas, and what comes along unseen with pasted text: a byte-order mark, a zero-width
/// space, and the selectors that follow an emoji suit.
pub(crate) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}')
}

/// The start of `text`, short enough for an error message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Splits a rank off the front of `text`.
pub(crate) fn take_rank(text: &str) -> Option<(Rank, &str)> {
    if let Some(rest) = text.strip_prefix("10") {
        return Some((Rank::Ten, rest));
    }
    let mut chars = text.chars();
    let symbol = chars.next()?.to_ascii_uppercase();
    let rank = Rank::ALL.into_iter().find(|rank| rank.symbol() == symbol)?;
    Some((rank, chars.as_str()))
}

/// Splits a card off the front of `text`.
pub(crate) fn take_card(text: &str) -> Option<(Card, &str)> {
    let (rank, rest) = take_rank(text)?;
    let mut chars = rest.trim_start().chars();
    let suit = match chars.next()?.to_ascii_lowercase() {
        'c' | '♣' | '♧' => Suit::Clubs,
        'd' | '♦' | '♢' => Suit::Diamonds,
        'h' | '♥' | '♡' | '❤' => Suit::Hearts,
        's' | '♠' | '♤' => Suit::Spades,
        _ => return None,
    };
    Some((Card::new(rank, suit), chars.as_str()))
}
