//! Checks of the fields that several requests have.

use croupier_api::accounts::v1::Venue;
use croupier_game::{Chips, PlayerId};
use croupier_server::error::{invalid_field, out_of_bounds};
use croupier_server::text;
use tonic::Status;

const MAX_ID_BYTES: usize = 128;
const MAX_KEY_BYTES: usize = 64;
const MAX_GAME_BYTES: usize = 32;
const MAX_NOTE_CHARS: usize = 200;

/// An id that another service made.
pub fn id(field: &str, id: String) -> Result<String, Status> {
    if (1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(id);
    }
    Err(out_of_bounds(
        field,
        (1, MAX_ID_BYTES),
        format_args!("must be 1 to {MAX_ID_BYTES} ASCII characters without spaces"),
    ))
}

/// A word that a client made up or passes on, or nothing.
pub fn key(field: &str, key: &str) -> Result<String, Status> {
    let (key, is_plain) = (key.trim(), |byte: u8| {
        byte.is_ascii_alphanumeric() || b"-_".contains(&byte)
    });
    if key.len() <= MAX_KEY_BYTES && key.bytes().all(is_plain) {
        return Ok(key.to_owned());
    }
    Err(out_of_bounds(
        field,
        (0, MAX_KEY_BYTES),
        format_args!("a key is at most {MAX_KEY_BYTES} letters, digits, dashes and underscores"),
    ))
}

pub fn venue(venue: Option<Venue>) -> Result<Venue, Status> {
    let venue = venue.unwrap_or_default();
    let (game, id) = (
        game("venue.game", &venue.game)?,
        key("venue.id", &venue.id)?,
    );
    if game.is_empty() || id.is_empty() {
        return Err(invalid_field("venue", "must have a game and an id"));
    }
    Ok(Venue { game, id })
}

pub fn player(field: &str, id: &str) -> Result<PlayerId, Status> {
    id.parse().map_err(|problem| invalid_field(field, problem))
}

pub fn optional_player(field: &str, id: &str) -> Result<Option<PlayerId>, Status> {
    (!id.is_empty()).then(|| player(field, id)).transpose()
}

/// An amount from `least` up to the largest there is.
pub fn amount(field: &str, amount: i64, least: i64) -> Result<i64, Status> {
    let most = Chips::MAX_AMOUNT.0;
    (least..=most)
        .contains(&amount)
        .then_some(amount)
        .ok_or_else(|| {
            out_of_bounds(
                field,
                (least, most),
                format_args!("must be from {least} to {most}"),
            )
        })
}

pub fn signed_amount(field: &str, signed: i64) -> Result<i64, Status> {
    amount(field, signed, -Chips::MAX_AMOUNT.0)
}

/// A game's name in lower case, or nothing.
pub fn game(field: &str, game: &str) -> Result<String, Status> {
    let game = game.trim().to_ascii_lowercase();
    if game.len() <= MAX_GAME_BYTES
        && game
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    {
        return Ok(game);
    }
    Err(out_of_bounds(
        field,
        (0, MAX_GAME_BYTES),
        format_args!("must be at most {MAX_GAME_BYTES} letters, digits, dashes and underscores"),
    ))
}

/// A line of text, or nothing.
pub fn note(field: &str, note: &str) -> Result<String, Status> {
    if note.trim().is_empty() {
        Ok(String::new())
    } else {
        text::field(field, note, MAX_NOTE_CHARS)
    }
}

/// What a player wrote in chat or about it, or nothing.
pub fn remark(field: &str, remark: &str) -> Result<String, Status> {
    if remark.trim().is_empty() {
        Ok(String::new())
    } else {
        text::chat(field, remark, MAX_NOTE_CHARS)
    }
}

pub fn at_most<T>(field: &str, items: &[T], most: usize) -> Result<(), Status> {
    (items.len() <= most).then_some(()).ok_or_else(|| {
        out_of_bounds(
            field,
            (0, most),
            format_args!("must have at most {most} items"),
        )
    })
}

pub fn count(field: &str, count: i32) -> Result<usize, Status> {
    usize::try_from(count).map_err(|_| invalid_field(field, "must not be negative"))
}

/// The field `days`, in which zero stands for `default`.
pub fn days(days: i32, default: i64, max: i64) -> Result<i64, Status> {
    match i64::from(days) {
        0 => Ok(default),
        days if (1..=max).contains(&days) => Ok(days),
        _ => Err(out_of_bounds(
            "days",
            (0, max),
            format_args!("must be from 0 to {max}"),
        )),
    }
}
