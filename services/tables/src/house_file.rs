//! The tables file.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use croupier_game::Timestamp;
use croupier_holdem::table::{Draft, Limit, PacingDraft, Roster, Settings};
use croupier_hosting::settings_file::{self, duration};
use croupier_server::{clock, text};
use croupier_table_host::wire::MAX_NAME_CHARS;
use croupier_table_host::{HouseTable, house_file};
use serde::Deserialize;

use crate::args::TablesArgs;
use crate::rake::RakeArgs;
use crate::roster::{parse_level, parse_style};

const BUILT_IN: &str = include_str!("../../../deploy/games/tables.toml");

/// The operator's tables, by id.
pub type HouseTables = croupier_table_host::HouseTables<Settings>;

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
    invite_code: Option<String>,
    copies: i64,
    return_window: Option<String>,
    rake: Option<toml::Value>,
    rake_cap: Option<toml::Value>,
    rake_without_flop: Option<bool>,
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

/// A setting that may be written as a number, or as its flag would be.
fn number<T: FromStr<Err = String>>(
    key: &str,
    value: Option<toml::Value>,
) -> Result<Option<T>, String> {
    let parse = |value: toml::Value| value.as_str().unwrap_or(&value.to_string()).parse();
    (value.map(parse).transpose()).map_err(|problem| format!("{key} {problem}"))
}

impl Entry {
    fn check(self, roster: &Arc<Roster>, usual: RakeArgs) -> Result<HouseTable<Settings>, String> {
        let rake = RakeArgs {
            rake: number("rake", self.rake)?.or(usual.rake),
            rake_cap: number("rake_cap", self.rake_cap)?.or(usual.rake_cap),
            rake_without_flop: self.rake_without_flop.unwrap_or(usual.rake_without_flop),
        };
        let invite_code = self.invite_code.unwrap_or_default();
        let HouseTable {
            invite_code,
            copies,
            ..
        } = house_file::table((), &invite_code, self.copies)?;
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
            invite_only: invite_code.is_some(),
            return_window: duration("return_window", self.return_window)?.unwrap_or_default(),
            pacing: PacingDraft {
                turn_timeout: duration("turn_timeout", self.turn_timeout)?,
                time_bank: duration("time_bank", self.time_bank)?,
                bot_delay: duration("bot_delay", self.bot_delay)?,
                run_out_pause: duration("run_out_pause", self.run_out_pause)?,
                hand_pause: duration("hand_pause", self.hand_pause)?,
                max_absence: duration("max_absence", self.max_absence)?,
            },
        };
        let mut settings = draft.check().map_err(|problem| problem.to_string())?;
        settings.rake = rake.at(settings.big_blind);
        Ok(HouseTable {
            settings,
            invite_code,
            copies,
        })
    }
}

/// Reads and checks a file, or gives the built-in tables. `rake` is for those that set none.
pub fn load_house_tables(
    path: Option<&Path>,
    roster: &Arc<Roster>,
    rake: RakeArgs,
) -> Result<HouseTables, settings_file::Error> {
    settings_file::load(path, BUILT_IN, |text| parse(text, roster, rake))
}

/// When the later of the tables and bots files was written. The built-in tables count as new.
pub(crate) fn written_at(args: &TablesArgs) -> Timestamp {
    let tables = house_file::modified(args.tables_file.as_deref()).unwrap_or_else(clock::now);
    tables.max(house_file::modified(args.bots_file.as_deref()).unwrap_or_default())
}

fn parse(text: &str, roster: &Arc<Roster>, rake: RakeArgs) -> Result<HouseTables, String> {
    let document: Document = settings_file::from_toml(text)?;
    house_file::tables("", document.tables, |entry| entry.check(roster, rake))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<HouseTables, String> {
        super::parse(text, &Arc::default(), RakeArgs::default())
    }

    #[test]
    fn the_first_built_in_table_spells_out_the_defaults() {
        let short = parse(
            "[tables.beginners]\nname = 'Beginners'\nbig_blind = 2\nbot_count = 3\nbot_level = 'Beginner'\nallow_hints = true",
        )
        .unwrap();
        let (id, settings) = short.0.first_key_value().unwrap();
        assert_eq!(
            &load_house_tables(None, &Arc::default(), RakeArgs::default())
                .unwrap()
                .0[id],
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
    fn a_table_takes_the_flags_rake_but_for_what_it_sets_itself() {
        let flags = RakeArgs {
            rake: "5".parse().ok(),
            rake_cap: "3".parse().ok(),
            rake_without_flop: false,
        };
        let text = "tables.a = {}\ntables.b = { rake = 2.5, rake_without_flop = true }
                    tables.c = { rake = '4%', rake_cap = 0 }\ntables.d = { rake = 0 }";
        let tables = super::parse(text, &Arc::default(), flags).unwrap().0;
        let rakes = tables.values().map(|table| {
            let rake = table.settings.rake?;
            Some((
                rake.basis_points,
                rake.cap.map(|cap| cap.0),
                rake.no_flop_no_drop,
            ))
        });
        let expected = [
            Some((500, Some(30), true)),
            Some((250, Some(30), false)),
            Some((400, None, true)),
            None,
        ];
        assert_eq!(rakes.collect::<Vec<_>>(), expected);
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
            ("[tables.a]\ncopies = -1", "copies must be from 0 to 100"),
            (
                "[tables.a]\ncopies = 1\n[tables.a-2]",
                "a-2 has the id of a copy of a",
            ),
            (
                "[tables.a]\ninvite_code = 'short'",
                "invite_code must be 10",
            ),
            (
                "[tables.a]\ninvite_code = '0123456789'\ncopies = 1",
                "copies cannot be set",
            ),
            (
                "tables.a.invite_code = '0123456789'\ntables.b.invite_code = 'o1234-56789'",
                "table b: another table has the same invite_code",
            ),
            (
                "[tables.a]\nreturn_window = '2 days'",
                "return_window must be from",
            ),
            (
                "[tables.a]\nrake = 21",
                "table a: rake must be a percentage from 0 to 20",
            ),
            (
                "[tables.a]\nrake_cap = -1",
                "rake_cap must be a number of big blinds",
            ),
            ("", "missing field `tables`"),
        ] {
            let problem = parse(text).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
