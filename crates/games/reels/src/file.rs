//! Reads a machine file, and checks everything in it once.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use crate::machine::MAX_REELS;
use crate::text::{self, FileError};
use crate::{Line, Machine, Odds, Reel, Symbol};

const MAX_SYMBOLS: usize = 24;
const MAX_LINES: usize = 100;
const MAX_CHIPS: i64 = 1_000_000_000;
const MAX_WEIGHT: i64 = 1_000_000;
/// A JavaScript number holds it exactly.
const MAX_OUTCOMES: u128 = 1_000_000_000_000_000;
const MAX_STOP_AFTER_MS: i64 = 60_000;
const MAX_ID_CHARS: usize = 32;
const MAX_NAME_CHARS: usize = 60;
const MAX_ICON_CHARS: usize = 12;

type Text = Spanned<String>;
type Number = Spanned<i64>;

/// Lists are optional here so that a missing one can be explained.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: Text,
    price: Number,
    #[serde(default, alias = "favors_player")]
    favours_player: bool,
    #[serde(default)]
    symbols: Vec<Spanned<SymbolEntry>>,
    #[serde(default)]
    reels: Vec<Spanned<ReelEntry>>,
    #[serde(default)]
    lines: Vec<Spanned<LineEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a symbol such as { id = \"seven\" }")]
struct SymbolEntry {
    id: Text,
    name: Option<Text>,
    icon: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[reels]] table")]
struct ReelEntry {
    stop_after_ms: Number,
    weights: Option<BTreeMap<Text, Number>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[lines]] table")]
struct LineEntry {
    id: Text,
    name: Option<Text>,
    symbols: Spanned<Vec<Text>>,
    count: Number,
    #[serde(default)]
    mixed: bool,
    pays: Number,
}

/// What is wrong, and at which byte.
struct Problem(usize, String);

type Result<T, E = Problem> = std::result::Result<T, E>;

fn fail<T, U>(at: &Spanned<U>, cause: impl Display) -> Result<T> {
    Err(Problem(at.span().start, cause.to_string()))
}

impl Machine {
    /// Reads a machine file.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self, FileError> {
        let text = text::decode(file.as_ref())?;
        toml::from_str(&text)
            .map_err(|error| {
                let cause = error
                    .message()
                    .replace("expected i64", "expected a whole number");
                Problem(error.span().map_or(0, |span| span.start), cause)
            })
            .and_then(machine)
            .map_err(|Problem(at, cause)| {
                FileError::after(&text.as_bytes()[..at.min(text.len())], &cause)
            })
    }
}

fn machine(file: File) -> Result<Machine> {
    let name = label("name", &file.name, 1..=MAX_NAME_CHARS)?;
    let price = number("price", &file.price, 1..=MAX_CHIPS)?;
    let symbols = list("symbols", &file.symbols, MAX_SYMBOLS, symbol)?;
    let reels = list("reels", &file.reels, MAX_REELS, |entry, before| {
        reel(entry, before, &symbols)
    })?;
    let lines = list("lines", &file.lines, MAX_LINES, |entry, before| {
        line(entry.get_ref(), before, &symbols, reels.len())
    })?;

    let odds = Odds::count(price, &reels, &lines);
    if let Some(unpaid) = odds.ways.iter().position(|&ways| ways == 0) {
        let cause =
            "can never be paid: the reels cannot show it, or an earlier line always matches first";
        return fail(
            &file.lines[unpaid],
            format_args!("the line \"{}\" {cause}", lines[unpaid].id),
        );
    }
    if odds.favour_player() && !file.favours_player {
        let paid = |&index: &usize| i128::from(lines[index].pays) * i128::from(odds.ways[index]);
        let dearest = (0..lines.len()).max_by_key(paid).unwrap_or(0);
        let cause = format!(
            "the machine pays the player {} a spin, and this line pays out the most; if that is meant, put `favours_player = true` at the top",
            odds.expected_net() as f32
        );
        return fail(&file.lines[dearest].get_ref().pays, cause);
    }
    let machine = Machine {
        name,
        price,
        symbols,
        reels,
        lines,
        odds,
    };
    // Old spins are checked by reading the definition back, so it must be within the limit too.
    text::decode(machine.definition().as_bytes()).map_err(|error| Problem(0, error.cause))?;
    Ok(machine)
}

/// Checks each entry of a list, given those before it.
fn list<E, T>(
    key: &str,
    entries: &[Spanned<E>],
    most: usize,
    check: impl Fn(&Spanned<E>, &[T]) -> Result<T>,
) -> Result<Vec<T>> {
    if entries.is_empty() {
        return Err(Problem(0, format!("the machine has no `{key}`")));
    }
    if let Some(extra) = entries.get(most) {
        return fail(extra, format_args!("a machine has at most {most} {key}"));
    }
    let mut checked = Vec::new();
    for entry in entries {
        checked.push(check(entry, &checked)?);
    }
    Ok(checked)
}

fn symbol(entry: &Spanned<SymbolEntry>, before: &[Symbol]) -> Result<Symbol> {
    let SymbolEntry { id, name, icon } = entry.get_ref();
    Ok(Symbol {
        id: new_id(id, before.iter().map(|symbol| &symbol.id))?,
        name: label("name", name.as_ref().unwrap_or(id), 1..=MAX_NAME_CHARS)?,
        icon: icon.as_ref().map_or(Ok(String::new()), |icon| {
            label("icon", icon, 0..=MAX_ICON_CHARS)
        })?,
    })
}

fn reel(entry: &Spanned<ReelEntry>, before: &[Reel], symbols: &[Symbol]) -> Result<Reel> {
    let ReelEntry {
        stop_after_ms,
        weights: given,
    } = entry.get_ref();
    let mut weights = vec![u32::from(given.is_none()); symbols.len()];
    let given = || given.iter().flatten();
    for (index, (_, weight)) in indices(given().map(|(id, _)| id), symbols)?
        .into_iter()
        .zip(given())
    {
        weights[usize::from(index)] = number("a weight", weight, 0..=MAX_WEIGHT)? as u32;
    }
    let millis = number("stop_after_ms", stop_after_ms, 0..=MAX_STOP_AFTER_MS)?;
    let reel = Reel {
        weights,
        stop_after: Duration::from_millis(millis.cast_unsigned()),
    };
    match before
        .iter()
        .chain([&reel])
        .map(|reel| u128::from(reel.stops()))
        .product()
    {
        0 => fail(entry, "this reel has no stops: give some symbol a weight"),
        1..=MAX_OUTCOMES => Ok(reel),
        _ => fail(
            entry,
            format_args!(
                "the reels can stop in more than {MAX_OUTCOMES} ways: use smaller weights"
            ),
        ),
    }
}

fn line(entry: &LineEntry, before: &[Line], symbols: &[Symbol], reels: usize) -> Result<Line> {
    if entry.symbols.get_ref().is_empty() {
        return fail(&entry.symbols, "a line needs at least one symbol");
    }
    Ok(Line {
        id: new_id(&entry.id, before.iter().map(|line| &line.id))?,
        name: label(
            "name",
            entry.name.as_ref().unwrap_or(&entry.id),
            1..=MAX_NAME_CHARS,
        )?,
        symbols: indices(entry.symbols.get_ref(), symbols)?,
        count: number("count", &entry.count, 1..=reels as i64)? as u8,
        mixed: entry.mixed,
        pays: number("pays", &entry.pays, -MAX_CHIPS..=MAX_CHIPS)?,
    })
}

/// Where each of these ids is among the symbols.
fn indices<'a>(ids: impl IntoIterator<Item = &'a Text>, symbols: &[Symbol]) -> Result<Vec<u8>> {
    let mut found = Vec::new();
    for text in ids {
        let id = id(text)?;
        match symbols
            .iter()
            .position(|symbol| symbol.id == id)
            .map(|index| index as u8)
        {
            Some(index) if found.contains(&index) => {
                return fail(text, format_args!("\"{id}\" is given twice"));
            }
            Some(index) => found.push(index),
            None => {
                let known: Vec<_> = symbols.iter().map(|symbol| symbol.id.as_str()).collect();
                return fail(
                    text,
                    format_args!("\"{id}\" is not one of the symbols: {}", known.join(", ")),
                );
            }
        }
    }
    Ok(found)
}

fn new_id<'a>(text: &Text, mut taken: impl Iterator<Item = &'a String>) -> Result<String> {
    match id(text)? {
        id if taken.any(|other| *other == id) => {
            fail(text, format_args!("the id \"{id}\" is used twice"))
        }
        id => Ok(id),
    }
}

fn id(text: &Text) -> Result<String> {
    let lower = Spanned::new(text.span(), text.get_ref().to_lowercase());
    label("an id", &lower, 1..=MAX_ID_CHARS)
}

/// Text with single spaces, in normal form C.
fn label(what: &str, text: &Text, length: RangeInclusive<usize>) -> Result<String> {
    let clean: String = text
        .get_ref()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .nfc()
        .collect();
    if clean.contains(text::is_unprintable) {
        fail(
            text,
            format_args!("{what} must not contain control characters"),
        )
    } else if !length.contains(&clean.chars().count()) {
        fail(
            text,
            format_args!(
                "{what} must be {} to {} characters",
                length.start(),
                length.end()
            ),
        )
    } else {
        Ok(clean)
    }
}

fn number(what: &str, number: &Number, range: RangeInclusive<i64>) -> Result<i64> {
    match *number.get_ref() {
        value if range.contains(&value) => Ok(value),
        value => fail(
            number,
            format_args!(
                "{what} must be from {} to {}, not {value}",
                range.start(),
                range.end()
            ),
        ),
    }
}
