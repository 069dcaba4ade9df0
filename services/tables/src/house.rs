//! The tables file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use croupier_holdem::table::{Draft, Limit, PacingDraft, Roster, Settings};
use croupier_hosting::settings_file::{self, duration};
use croupier_rooms::RoomId;
use croupier_server::text;
use serde::Deserialize;

use crate::roster::{parse_level, parse_style};
use crate::wire::MAX_NAME_CHARS;

const BUILT_IN: &str = include_str!("../../../deploy/games/tables.toml");
const MAX_ID_CHARS: usize = 40;

/// The operator's tables, by id.
#[derive(Debug, PartialEq, Eq)]
pub struct HouseTables(pub BTreeMap<RoomId, Settings>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    tables: BTreeMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    name: Option<String>,
    structure: Option<String>,
    seat_count: Option<i64>,
    small_blind: Option<i64>,
    big_blind: Option<i64>,
    ante: i64,
    big_blind_ante: bool,
    allow_straddle: bool,
    min_buy_in: Option<i64>,
    max_buy_in: Option<i64>,
    bot_count: i64,
    bot_level: Option<String>,
    bot_style: Option<String>,
    allow_hints: bool,
    turn_timeout: Option<String>,
    time_bank: Option<String>,
    bot_delay: Option<String>,
    run_out_pause: Option<String>,
    hand_pause: Option<String>,
    max_absence: Option<String>,
}

fn limit(text: &str) -> Result<Limit, String> {
    match text
        .trim()
        .to_lowercase()
        .replace(['-', '_', ' '], "")
        .as_str()
    {
        "nolimit" => Ok(Limit::NoLimit),
        "potlimit" => Ok(Limit::PotLimit),
        "fixedlimit" => Ok(Limit::FixedLimit),
        _ => Err(format!(
            "structure must be no-limit, pot-limit or fixed-limit, not {text:?}"
        )),
    }
}

impl Entry {
    fn check(self, roster: &Arc<Roster>) -> Result<Settings, String> {
        let name = self
            .name
            .map(|name| text::line(&name, MAX_NAME_CHARS))
            .transpose();
        let style = self
            .bot_style
            .filter(|style| !style.trim().eq_ignore_ascii_case("mixed"));
        let draft = Draft {
            name: name.map_err(|problem| format!("name {problem}"))?,
            limit: self
                .structure
                .as_deref()
                .map(limit)
                .transpose()?
                .unwrap_or_default(),
            seat_count: self.seat_count,
            small_blind: self.small_blind,
            big_blind: self.big_blind,
            ante: self.ante,
            big_blind_ante: self.big_blind_ante,
            allow_straddle: self.allow_straddle,
            min_buy_in: self.min_buy_in,
            max_buy_in: self.max_buy_in,
            bot_count: self.bot_count,
            bot_level: self
                .bot_level
                .as_deref()
                .map(parse_level)
                .transpose()?
                .unwrap_or_default(),
            bot_style: style.map(|style| parse_style(&style)).transpose()?,
            roster: Arc::clone(roster),
            allow_hints: self.allow_hints,
            invite_only: false,
            pacing: PacingDraft {
                turn_timeout: duration("turn_timeout", self.turn_timeout)?,
                time_bank: duration("time_bank", self.time_bank)?,
                bot_delay: duration("bot_delay", self.bot_delay)?,
                run_out_pause: duration("run_out_pause", self.run_out_pause)?,
                hand_pause: duration("hand_pause", self.hand_pause)?,
                max_absence: duration("max_absence", self.max_absence)?,
            },
        };
        draft.check().map_err(|problem| problem.to_string())
    }
}

impl HouseTables {
    /// Reads and checks a file, or gives the built-in tables.
    pub fn load(path: Option<&Path>, roster: &Arc<Roster>) -> Result<Self, settings_file::Error> {
        settings_file::load(path, BUILT_IN, |text| Self::parse(text, roster))
    }

    fn parse(text: &str, roster: &Arc<Roster>) -> Result<Self, String> {
        let document: Document = settings_file::from_toml(text)?;
        let mut tables = BTreeMap::new();
        for (key, entry) in document.tables {
            let id = key
                .parse::<RoomId>()
                .ok()
                .filter(|id| id.as_str().len() <= MAX_ID_CHARS);
            let id = id.ok_or(format!(
                "the id {key:?} is not 1 to {MAX_ID_CHARS} letters, digits and hyphens"
            ))?;
            let settings = entry
                .check(roster)
                .map_err(|problem| format!("table {id}: {problem}"))?;
            if tables.insert(id.clone(), settings).is_some() {
                return Err(format!("table {id} is defined twice"));
            }
        }
        Ok(Self(tables))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<HouseTables, String> {
        HouseTables::parse(text, &Arc::default())
    }

    #[test]
    fn the_first_built_in_table_spells_out_the_defaults() {
        let short = parse(
            "[tables.beginners]\nname = 'Beginners'\nbig_blind = 2\nbot_count = 3\nbot_level = 'Beginner'\nallow_hints = true",
        )
        .unwrap();
        let (id, settings) = short.0.first_key_value().unwrap();
        assert_eq!(
            &HouseTables::load(None, &Arc::default()).unwrap().0[id],
            settings
        );
    }

    #[test]
    fn what_people_type_reads_like_the_clean_form() {
        let clean = "[tables.cafe]\nname = 'Caf\u{e9}'\nstructure = 'pot-limit'\nhand_pause = '1m'";
        let typed = "\u{feff}[tables.Cafe]\r\nname = ' Cafe\u{301} '\r\nstructure = 'Pot Limit'\r\nhand_pause = '1 M'\r\n";
        assert_eq!(parse(typed).unwrap(), parse(clean).unwrap());
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, expected) in [
            (
                "[tables.a]\nseat_count = 10",
                "table a: seat_count must be from 2 to 9, not 10",
            ),
            ("[tables.a]\nbigblind = 10", "unknown field `bigblind`"),
            ("[tables.a]\ntime_bank = 'long'", "time_bank must be a time"),
            (
                "[tables.a]\nsmall_blind = 9223372036854775807",
                "small_blind must be from 1",
            ),
            ("[tables.a]\n[tables.A]", "table a is defined twice"),
            ("[tables.'a b']", "the id \"a b\""),
            (
                "[tables.a]\nbot_level = 'pro'",
                "there is no bot level \"pro\"",
            ),
            ("", "missing field `tables`"),
        ] {
            let problem = parse(text).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
