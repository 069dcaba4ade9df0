//! The bots file.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use croupier_holdem::table::{BotLevel, BotStyle, Persona, Roster};
use croupier_hosting::settings_file;
use croupier_server::text;
use serde::Deserialize;

const BUILT_IN: &str = include_str!("../../../deploy/games/bots.toml");
const MAX_NAMES: usize = 16;
const MAX_NAME_CHARS: usize = 24;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    styles: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    names: Option<Vec<String>>,
    looseness: Option<f64>,
    aggression: Option<f64>,
    min_thinking: Option<f64>,
    max_thinking: Option<f64>,
}

/// The built-in styles, with whatever the file at `path` changes.
pub fn load_roster(path: Option<&Path>) -> Result<Roster, settings_file::Error> {
    settings_file::load(path, BUILT_IN, parse)
}

/// The style of this name, in any letter case.
pub fn parse_style(text: &str) -> Result<BotStyle, String> {
    choose("style", text, &BotStyle::NAMED)
}

pub(crate) fn parse_level(text: &str) -> Result<BotLevel, String> {
    use BotLevel::*;
    choose(
        "level",
        text,
        &[
            ("beginner", Beginner),
            ("regular", Regular),
            ("expert", Expert),
            ("master", Master),
        ],
    )
}

fn choose<T: Copy>(what: &str, text: &str, named: &[(&str, T)]) -> Result<T, String> {
    let found = named
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = named.iter().map(|&(name, _)| name).collect();
        format!("there is no bot {what} {text:?}: try {}", names.join(", "))
    })
}

fn parse(text: &str) -> Result<Roster, String> {
    let mut roster = Roster::default();
    for text in [BUILT_IN, text] {
        let document: Document = settings_file::from_toml(text)?;
        let mut seen = Vec::new();
        for (key, entry) in document.styles {
            let style = parse_style(&key)?;
            let name = BotStyle::NAMED[style as usize].0;
            if seen.contains(&style) {
                return Err(format!("style {name} is defined twice"));
            }
            seen.push(style);
            let changed = entry.change(&mut roster.0[style as usize]);
            changed.map_err(|problem| format!("style {name}: {problem}"))?;
        }
    }
    Ok(roster)
}

impl Entry {
    fn change(self, persona: &mut Persona) -> Result<(), String> {
        let set = |percent: &mut u16, setting, given: Option<f64>, range: RangeInclusive<f64>| {
            match given {
                Some(factor) if !range.contains(&factor) => Err(format!(
                    "{setting} must be from {} to {}, not {factor}",
                    range.start(),
                    range.end()
                )),
                _ => {
                    *percent = given.map_or(*percent, |factor| (factor * 100.0).round() as u16);
                    Ok(())
                }
            }
        };
        let (temper, [least, most]) = (&mut persona.temper, &mut persona.thinking);
        set(
            &mut temper.looseness,
            "looseness",
            self.looseness,
            0.25..=3.0,
        )?;
        set(
            &mut temper.aggression,
            "aggression",
            self.aggression,
            0.25..=3.0,
        )?;
        set(least, "min_thinking", self.min_thinking, 0.0..=5.0)?;
        set(most, "max_thinking", self.max_thinking, 0.0..=5.0)?;
        if least > most {
            let [least, most] = persona.thinking.map(|percent| f64::from(percent) / 100.0);
            return Err(format!(
                "min_thinking, {least}, is above max_thinking, {most}"
            ));
        }
        if let Some(names) = self.names {
            if names.len() > MAX_NAMES {
                return Err(format!(
                    "give at most {MAX_NAMES} names, not {}",
                    names.len()
                ));
            }
            let clean = |(number, name): (usize, String)| {
                text::line(&name, MAX_NAME_CHARS)
                    .map_err(|problem| format!("name {number} {problem}"))
            };
            persona.names = (1..).zip(names).map(clean).collect::<Result<_, _>>()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_what_it_names() {
        let mut expected = load_roster(None).unwrap();
        let tight = &mut expected.0[BotStyle::Tight as usize];
        (tight.names, tight.temper.aggression) = (vec!["Ren\u{e9}e".into()], 200);
        let typed = "[styles.Tight]\r\nnames = [' Rene\u{301}e ']\r\naggression = 2\r\n";
        assert_eq!(parse(typed).unwrap(), expected);
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, expected) in [
            (
                "[styles.wild]",
                "there is no bot style \"wild\": try balanced, tight",
            ),
            (
                "[styles.tight]\nlooseness = 70",
                "style tight: looseness must be from 0.25 to 3, not 70",
            ),
            (
                "[styles.tight]\naggression = nan",
                "aggression must be from",
            ),
            (
                "[styles.tight]\nmin_thinking = 2",
                "min_thinking, 2, is above max_thinking, 1.8",
            ),
            (
                "[styles.tight]\nnames = ['Owl', ' ']",
                "style tight: name 2 ",
            ),
            ("[styles.tight]\nname = 'Owl'", "unknown field `name`"),
            (
                "[styles.tight]\n[styles.TIGHT]",
                "style tight is defined twice",
            ),
        ] {
            let problem = parse(text).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
