//! The file of blackjack and roulette tables.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use croupier_blackjack::{Doubling, HouseRules, Payout, table as blackjack};
use croupier_game::Chips;
use croupier_hosting::settings_file;
use croupier_roulette::{Wheel, table as roulette};
use croupier_server::text;
use croupier_table::BettingTerms;
use croupier_table_host::wire::MAX_NAME_CHARS;
use croupier_table_host::{HouseTable, HouseTables, house_file};
use toml::Value;

use crate::games::odds::{Solved, millionths};
use crate::games::{HostedBlackjack, HostedRoulette, HouseGame};

const BUILT_IN: &str = include_str!("../../../deploy/games/house-tables.toml");
const MAX_BET: i64 = 10_000_000;
const MAX_BUY_IN: i64 = 1_000_000_000;

/// The operator's tables of each game, by id.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct HouseGameTables {
    pub blackjack: HouseTables<blackjack::Settings>,
    pub roulette: HouseTables<roulette::Settings>,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    blackjack: BTreeMap<String, toml::Table>,
    roulette: BTreeMap<String, toml::Table>,
}

/// The settings of one table that have not been read yet. Each reader takes the setting's default.
struct Entry(toml::Table);

impl Entry {
    fn number(&mut self, key: &str, usual: i64, range: RangeInclusive<i64>) -> Result<i64, String> {
        let (min, max) = (*range.start(), *range.end());
        match self.0.remove(key) {
            None => Ok(usual.clamp(min, max)),
            Some(Value::Integer(number)) if range.contains(&number) => Ok(number),
            Some(Value::Integer(n)) => Err(format!("{key} must be from {min} to {max}, not {n}")),
            Some(other) => Err(format!(
                "{key} must be a whole number, with no quotes, not {other}"
            )),
        }
    }

    fn flag(&mut self, key: &str, usual: bool) -> Result<bool, String> {
        let value = self.0.remove(key).unwrap_or(usual.into());
        (value.as_bool()).ok_or(format!("{key} must be true or false, not {value}"))
    }

    /// The message leaves the value out, as it may be an invite code.
    fn text(&mut self, key: &str, usual: &str) -> Result<String, String> {
        let value = self.0.remove(key).unwrap_or(usual.into());
        (value.as_str().map(str::to_owned)).ok_or(format!("{key} must be in quotes"))
    }

    /// The first choice is the default.
    fn choice<T: Copy>(&mut self, key: &str, choices: &[(&str, T)]) -> Result<T, String> {
        let plain = |text: &str| {
            text.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "")
        };
        let given = self.text(key, choices[0].0)?;
        let found = choices
            .iter()
            .find(|(name, _)| plain(name) == plain(&given));
        let names: Vec<_> = choices.iter().map(|(name, _)| name).collect();
        (found.map(|(_, choice)| *choice))
            .ok_or(format!("{key} must be one of {names:?}, not {given:?}"))
    }

    fn time(
        &mut self,
        key: &str,
        usual: &str,
        seconds: RangeInclusive<u64>,
    ) -> Result<Duration, String> {
        let given = self.text(key, usual)?;
        let (min, max) = seconds.into_inner();
        let allowed = Duration::from_secs(min)..=Duration::from_secs(max);
        (settings_file::duration(key, Some(given.clone()))?.filter(|time| allowed.contains(time)))
            .ok_or(format!(
                "{key} must be from {min}s to {max}s, not {given:?}"
            ))
    }

    fn terms(&mut self, usual: Usual) -> Result<BettingTerms, String> {
        let name = text::line(&self.text("name", usual.name)?, MAX_NAME_CHARS);
        let min_bet = self.number("min_bet", usual.min_bet, 1..=1_000_000)?;
        let min_buy_in = self.number("min_buy_in", 10 * min_bet, min_bet..=MAX_BUY_IN)?;
        Ok(BettingTerms {
            name: name.map_err(|problem| format!("name {problem}"))?,
            seat_count: self.number("seat_count", usual.seats, 1..=usual.max_seats)? as u8,
            min_bet: Chips(min_bet),
            min_buy_in: Chips(min_buy_in),
            max_buy_in: Chips(self.number("max_buy_in", 500 * min_bet, min_buy_in..=MAX_BUY_IN)?),
            window: self.time("betting_window", usual.window, 1..=600)?,
            round_pause: self.time("round_pause", usual.pause, 0..=60)?,
            max_absence: self.time("max_absence", "5m", 1..=3600)?,
        })
    }

    fn max_bet(&mut self, key: &str, terms: &BettingTerms) -> Result<Chips, String> {
        let min = terms.min_bet.0;
        self.number(key, 50 * min, min..=MAX_BET).map(Chips)
    }

    /// Reads the settings that any house table has, and refuses those that are left.
    fn finish<S>(mut self, settings: S) -> Result<HouseTable<S>, String> {
        let (code, copies) = (
            self.text("invite_code", "")?,
            self.number("copies", 0, 0..=100)?,
        );
        match self.0.keys().next() {
            Some(key) => Err(format!("there is no setting {key:?}")),
            None => house_file::table(settings, &code, copies),
        }
    }
}

/// The defaults that differ between the games.
struct Usual {
    name: &'static str,
    seats: i64,
    max_seats: i64,
    min_bet: i64,
    window: &'static str,
    pause: &'static str,
}

fn blackjack_table(mut entry: Entry) -> Result<HouseTable<blackjack::Settings>, String> {
    let terms = entry.terms(Usual {
        name: "Blackjack",
        seats: 7,
        max_seats: 7,
        min_bet: 10,
        window: "12s",
        pause: "3s",
    })?;
    let usual = HouseRules::default();
    let payouts = [("3:2", Payout::ThreeToTwo), ("6:5", Payout::SixToFive)];
    let doublings = [
        ("any", Doubling::AnyTwo),
        ("9-11", Doubling::NineToEleven),
        ("10-11", Doubling::TenOrEleven),
    ];
    let rules = HouseRules {
        decks: entry.number(
            "decks",
            usual.decks.into(),
            1..=HouseRules::MAX_DECKS.into(),
        )? as u8,
        dealer_hits_soft_17: entry.flag("dealer_hits_soft_17", usual.dealer_hits_soft_17)?,
        blackjack_pays: entry.choice("blackjack_pays", &payouts)?,
        dealer_peeks: entry.flag("dealer_peeks", usual.dealer_peeks)?,
        doubling: entry.choice("doubling", &doublings)?,
        double_after_split: entry.flag("double_after_split", usual.double_after_split)?,
        max_hands: entry.number("max_hands", usual.max_hands.into(), 1..=4)? as u8,
        resplit_aces: entry.flag("resplit_aces", usual.resplit_aces)?,
        hit_split_aces: entry.flag("hit_split_aces", usual.hit_split_aces)?,
        surrender: entry.flag("surrender", usual.surrender)?,
    };
    let settings = blackjack::Settings {
        max_bet: entry.max_bet("max_bet", &terms)?,
        turn_timeout: entry.time("turn_timeout", "20s", 1..=600)?,
        allow_hints: entry.flag("allow_hints", true)?,
        edge_millionths: millionths(Solved::of(rules).edge()),
        rules,
        terms,
    };
    entry.finish(settings)
}

fn roulette_table(mut entry: Entry) -> Result<HouseTable<roulette::Settings>, String> {
    let terms = entry.terms(Usual {
        name: "Roulette",
        seats: 200,
        max_seats: 250,
        min_bet: 1,
        window: "20s",
        pause: "7s",
    })?;
    let wheels = [
        ("single-zero", Wheel::SingleZero),
        ("double-zero", Wheel::DoubleZero),
        ("la-partage", Wheel::LaPartage),
    ];
    let settings = roulette::Settings {
        wheel: entry.choice("wheel", &wheels)?,
        max_straight_bet: entry.max_bet("max_straight_bet", &terms)?,
        terms,
    };
    entry.finish(settings)
}

/// Reads and checks a file, or gives the built-in tables. It blocks while it works out the edge of
/// rules that are new to this process.
pub fn load_house_tables(path: Option<&Path>) -> Result<HouseGameTables, settings_file::Error> {
    settings_file::load(path, BUILT_IN, parse)
}

fn parse(text: &str) -> Result<HouseGameTables, String> {
    let Document {
        blackjack,
        roulette,
    } = settings_file::from_toml(text)?;
    if blackjack.is_empty() && roulette.is_empty() {
        return Err(
            "it has no [blackjack.ID] and no [roulette.ID]; to offer neither game, use --disable"
                .into(),
        );
    }
    Ok(HouseGameTables {
        blackjack: house_file::tables(&HostedBlackjack::prefix(), blackjack, |entry| {
            blackjack_table(Entry(entry))
        })?,
        roulette: house_file::tables(&HostedRoulette::prefix(), roulette, |entry| {
            roulette_table(Entry(entry))
        })?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_built_in_tables_spell_out_the_defaults() {
        let short = "blackjack.classic = { name = 'Classic', copies = 20 }
                     roulette.european = { name = 'European', copies = 20 }";
        let (short, all) = (parse(short).unwrap(), load_house_tables(None).unwrap());
        let (id, table) = short.blackjack.0.first_key_value().unwrap();
        assert_eq!(
            (id.as_str(), &all.blackjack.0[id]),
            ("blackjack-classic", table)
        );
        let edges: Vec<_> = (all.blackjack.0.values())
            .map(|it| it.settings.edge_millionths)
            .collect();
        assert_eq!((edges[0] / 100, edges[1] / edges[0]), (33, 5));
        let (id, table) = short.roulette.0.first_key_value().unwrap();
        assert_eq!(&all.roulette.0[id], table);
    }

    #[test]
    fn what_people_type_reads_like_the_clean_form() {
        let clean = "[roulette.cafe]\nname = 'Caf\u{e9}'\nwheel = 'la-partage'\nround_pause = '1m'";
        let typed = "\u{feff}[roulette.Cafe]\r\nname = ' Cafe\u{301} '\r\nwheel = 'La Partage'\r\nround_pause = '1 M'\r\n";
        assert_eq!(parse(typed).unwrap(), parse(clean).unwrap());
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, expected) in [
            (
                "blackjack.a.seat_count = 8",
                "table blackjack-a: seat_count must be from 1 to 7, not 8",
            ),
            (
                "blackjack.a.blackjack_pays = '2:1'",
                r#"must be one of ["3:2", "6:5"], not "2:1""#,
            ),
            (
                "blackjack.a.surrender = 'yes'",
                "surrender must be true or false",
            ),
            (
                "roulette.a.min_bet = '10'",
                "a whole number, with no quotes",
            ),
            ("roulette.a.decks = 6", r#"there is no setting "decks""#),
            (
                "roulette.a = { min_bet = 5, max_straight_bet = 4 }",
                "max_straight_bet must be from 5",
            ),
            (
                "roulette.a.min_bet = 9223372036854775807",
                "min_bet must be from 1",
            ),
            (
                "roulette.a.betting_window = '11m'",
                "betting_window must be from 1s to 600s",
            ),
            (
                "roulette.a.round_pause = 3",
                "round_pause must be in quotes",
            ),
            (
                "[roulette.a]\n[roulette.A]",
                "table roulette-a is defined twice",
            ),
            ("[craps.a]", "unknown field `craps`"),
            ("", "it has no [blackjack.ID]"),
        ] {
            let problem = parse(text).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
