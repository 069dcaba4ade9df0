//! The tournaments file.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use croupier_api::tables::v1::Pacing;
use croupier_api::tournaments::v1 as pb;
use croupier_holdem::table::Bounds;
use croupier_hosting::settings_file;
use croupier_rooms::RoomId;
use serde::Deserialize;

use super::Plan;
use super::plan::Series;
use super::settings::{SECONDS_IN_A_DAY, seconds};
use crate::poker::bots::level_number;
use crate::roster::parse_level;

const BUILT_IN: &str = include_str!("../../../../deploy/games/tournaments.toml");
const MAX_SERIES: usize = 1_000;

/// The operator's tournaments, by the id of their series.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule(pub(super) BTreeMap<String, Plan>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    tournaments: BTreeMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    name: String,
    buy_in: i64,
    fee: i64,
    guarantee: i64,
    start_time: Option<toml::Value>,
    repeat_interval: Option<String>,
    min_entries: i32,
    max_entries: i32,
    seat_count: i32,
    starting_stack: i64,
    levels: Vec<Level>,
    level_duration: Option<String>,
    everyone_antes: bool,
    late_entry_levels: i32,
    reentries: i32,
    payout_tiers: Vec<Tier>,
    fill_with_bots: bool,
    bot_wait: Option<String>,
    bot_level: Option<String>,
    turn_timeout: Option<String>,
    time_bank: Option<String>,
    bot_delay: Option<String>,
    run_out_pause: Option<String>,
    hand_pause: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Level {
    small_blind: Option<i64>,
    big_blind: i64,
    ante: Option<i64>,
    duration: Option<String>,
    break_duration: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tier {
    from_entries: i32,
    percent: Vec<f64>,
}

fn duration(setting: &str, text: Option<String>) -> Result<Option<prost_types::Duration>, String> {
    let convert = |time: Duration| {
        time.try_into()
            .map_err(|_| format!("{setting} is too long"))
    };
    settings_file::duration(setting, text)?
        .map(convert)
        .transpose()
}

/// Reads a date with any time of day, with or without seconds, and in UTC unless it has an offset.
fn start_time(value: toml::Value) -> Result<prost_types::Timestamp, String> {
    let text = match value {
        toml::Value::Datetime(time) => time.to_string(),
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    let upper = text.trim().to_uppercase();
    let mut whole = upper.trim_end_matches("UTC").trim_end().to_owned();
    let (hours_end, minutes_end) = ("2030-01-31T20".len(), "2030-01-31T20:00".len());
    let is_colon = |at: usize| whole.as_bytes().get(at) == Some(&b':');
    if is_colon(hours_end) && !is_colon(minutes_end) && whole.is_char_boundary(minutes_end) {
        whole.insert_str(minutes_end, ":00");
    }
    let time = whole.parse::<prost_types::Timestamp>().ok();
    time.filter(|it| it.seconds >= 0).ok_or(format!(
        "start_time must be a time such as 2030-01-31T20:00:00Z, not {text:?}"
    ))
}

impl Tier {
    fn read(self) -> Result<pb::PayoutTier, String> {
        let share = |percent: &f64| match (percent * 100.0).round() {
            share if (share - percent * 100.0).abs() < 1e-6 => Ok(share as i32),
            _ => Err(format!(
                "a percent can have two decimals, and so cannot be {percent}"
            )),
        };
        let shares = self
            .percent
            .iter()
            .map(share)
            .collect::<Result<Vec<_>, _>>()?;
        match shares.iter().copied().map(i64::from).sum() {
            10_000_i64 => Ok(pb::PayoutTier {
                from_entries: self.from_entries,
                shares,
            }),
            sum => Err(format!(
                "the payouts from {} entries add up to {} percent, and not to 100",
                self.from_entries,
                sum as f64 / 100.0
            )),
        }
    }
}

impl Entry {
    fn check(self, id: &RoomId) -> Result<Plan, String> {
        let level = |level: Level| {
            Ok(pb::Level {
                small_blind: level.small_blind.unwrap_or(0),
                big_blind: level.big_blind,
                ante: level.ante.unwrap_or(0),
                duration: duration("duration", level.duration)?,
                break_duration: duration("break_duration", level.break_duration)?,
            })
        };
        let interval = duration("repeat_interval", self.repeat_interval)?;
        let start_time = self.start_time.map(start_time).transpose()?;
        let settings = pb::Settings {
            name: self.name,
            buy_in: self.buy_in,
            fee: self.fee,
            guarantee: self.guarantee,
            start_time: start_time.or(interval.map(|_| Default::default())),
            min_entries: self.min_entries,
            max_entries: self.max_entries,
            seat_count: self.seat_count,
            starting_stack: self.starting_stack,
            levels: self
                .levels
                .into_iter()
                .map(level)
                .collect::<Result<_, String>>()?,
            level_duration: duration("level_duration", self.level_duration)?,
            everyone_antes: self.everyone_antes,
            late_entry_levels: self.late_entry_levels,
            reentries: self.reentries,
            payout_tiers: (self.payout_tiers.into_iter().map(Tier::read))
                .collect::<Result<_, _>>()?,
            fill_with_bots: self.fill_with_bots,
            bot_wait: duration("bot_wait", self.bot_wait)?,
            bot_level: level_number(self.bot_level.as_deref().map(parse_level).transpose()?),
            pacing: Some(Pacing {
                turn_timeout: duration("turn_timeout", self.turn_timeout)?,
                time_bank: duration("time_bank", self.time_bank)?,
                bot_delay: duration("bot_delay", self.bot_delay)?,
                run_out_pause: duration("run_out_pause", self.run_out_pause)?,
                hand_pause: duration("hand_pause", self.hand_pause)?,
                max_absence: None,
            }),
            invite_only: false,
        };
        let checked = Plan::check(&settings, Bounds::default())
            .and_then(|plan| Ok((plan, repeat_interval(interval)?)));
        let (mut plan, interval) = checked.map_err(|status| status.message().to_owned())?;
        plan.series = Some(Series {
            id: id.to_string(),
            interval,
            is_from_file: true,
        });
        Ok(plan)
    }
}

/// The checked time from one start of a series to the next.
pub(super) fn repeat_interval(
    time: Option<prost_types::Duration>,
) -> Result<Option<Duration>, tonic::Status> {
    let interval = seconds("repeat_interval", time, 60..=366 * SECONDS_IN_A_DAY)?;
    Ok(interval.map(|seconds| Duration::from_secs(seconds.into())))
}

/// Reads and checks a file, or gives the built-in tournaments.
pub fn load_schedule(path: Option<&Path>) -> Result<Schedule, settings_file::Error> {
    settings_file::load(path, BUILT_IN, parse)
}

fn parse(text: &str) -> Result<Schedule, String> {
    let document: Document = settings_file::from_toml(text)?;
    if document.tournaments.len() > MAX_SERIES {
        return Err(format!("there can be at most {MAX_SERIES} tournaments"));
    }
    let mut all = BTreeMap::new();
    for (key, entry) in document.tournaments {
        let id: RoomId = key
            .parse()
            .map_err(|problem| format!("{key:?}: {problem}"))?;
        let plan = entry
            .check(&id)
            .map_err(|problem| format!("tournament {id}: {problem}"))?;
        if all.insert(id.to_string(), plan).is_some() {
            return Err(format!("tournament {id} is defined twice"));
        }
    }
    Ok(Schedule(all))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(settings: &str) -> Result<Schedule, String> {
        parse(&format!("[tournaments.a]\n{settings}"))
    }

    #[test]
    fn the_built_in_file_gives_the_true_defaults() {
        let short = "[tournaments.sit-and-go]\nbuy_in = 100\nfee = 10\nstarting_stack = 3000
                     level_duration = '3m'\nfill_with_bots = true\nbot_wait = '10s'";
        let built_in = load_schedule(None).unwrap().0;
        assert_eq!(
            built_in["sit-and-go"],
            parse(short).unwrap().0["sit-and-go"]
        );
        assert_eq!(parse("[tournaments]"), Ok(Schedule::default()));
    }

    #[test]
    fn what_people_type_reads_like_the_clean_form() {
        let clean =
            "[tournaments.cafe]\nname = 'Caf\u{e9}'\nbot_level = 'expert'\nlevel_duration = '1m'";
        let typed = "\u{feff}[tournaments.Cafe]\r\nname = ' Cafe\u{301} '\r\nbot_level = 'Expert '\r\nlevel_duration = '1 M'\r\n";
        assert_eq!(parse(typed).unwrap(), parse(clean).unwrap());

        let starting = |time| series(&format!("start_time = {time}"));
        let clean = starting("2030-01-31T20:00:00Z").unwrap();
        for time in [
            "2030-01-31T20:00:00",
            "2030-01-31 21:00:00+01:00",
            "' 2030-01-31t20:00:00z '",
            "'2030-01-31 20:00'",
            "'2030-01-31 20:00 UTC'",
            "'2030-01-31T15:00-05:00'",
        ] {
            assert_eq!(starting(time).as_ref(), Ok(&clean), "{time}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (settings, expected) in [
            (
                "seat_count = 10",
                "tournament a: seat_count: must be from 2 to 9, not 10",
            ),
            ("buyin = 10", "unknown field `buyin`"),
            ("buy_in = -1", "buy_in: must be from 0"),
            ("starting_stack = -5", "starting_stack: must be from 1"),
            ("level_duration = 'long'", "level_duration must be a time"),
            ("level_duration = '1500ms'", "whole seconds only"),
            (
                "repeat_interval = '10s'",
                "repeat_interval: must be from 60s",
            ),
            (
                "start_time = 'tomorrow'",
                "start_time must be a time such as",
            ),
            ("start_time = 20:00:00", "start_time must be a time such as"),
            ("start_time = 2030", "start_time must be a time such as"),
            (
                "min_entries = 3",
                "min_entries: must be max_entries in a sit-and-go",
            ),
            ("late_entry_levels = 1", "can have no late entry"),
            ("bot_wait = '5s'", "bot_wait: needs fill_with_bots"),
            ("bot_level = 'pro'", "there is no bot level \"pro\""),
            (
                "levels = [{ big_blind = 20 }, { big_blind = 10 }]",
                "big_blind of level 2",
            ),
            (
                "levels = [{ big_blind = 20, small_blind = -1 }]",
                "small_blind of level 1",
            ),
            (
                "payout_tiers = [{ from_entries = 2, percent = [60, 30] }]",
                "add up to 90 percent",
            ),
            (
                "payout_tiers = [{ from_entries = 2, percent = [66.666, 33.334] }]",
                "two decimals",
            ),
            (
                "payout_tiers = [{ from_entries = 2, percent = [nan] }]",
                "cannot be NaN",
            ),
            ("[tournaments.A]", "tournament a is defined twice"),
            ("[tournaments.'a b']", "\"a b\": an id is"),
        ] {
            let problem = series(settings).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
        assert!(
            parse("")
                .unwrap_err()
                .contains("missing field `tournaments`")
        );
    }
}
