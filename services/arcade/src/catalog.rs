//! The games file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::{NonZeroU8, NonZeroU32};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use croupier_game::turns::Pace;
use croupier_grid::{MAX_PLAYERS, Shape};
use croupier_hosting::settings_file;
use croupier_rooms::RoomId;
use croupier_server::text;
use serde::{Deserialize, Serialize};

const BUILT_IN: &str = include_str!("../../../deploy/games/games.toml");
const MAX_ID_CHARS: usize = 40;
const MAX_NAME_CHARS: usize = 40;
const MAX_MARK_CHARS: usize = 8;
const DEFAULT_MARKS: [&str; MAX_PLAYERS] = ["X", "O", "△", "□", "◇", "☆", "+", "#"];
const DEFAULT_GRACE: Duration = Duration::from_secs(5);

/// The games on offer, by id.
#[derive(Debug, PartialEq, Eq)]
pub struct Catalog(BTreeMap<String, Definition>);

/// One game. A match stores a copy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    /// Lower-case letters, digits and hyphens.
    pub id: String,
    /// For people.
    pub name: String,
    /// How many seats a match has.
    pub players: usize,
    /// How long a disconnected player has to come back, where that matters.
    pub grace: Duration,
    /// What is played.
    pub rules: Rules,
}

/// The kinds of game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// So many in a row.
    Grid {
        /// The board.
        shape: Shape,
        /// What to draw for each seat.
        marks: Vec<String>,
        /// The clock.
        pace: Pace,
        /// Whether a person may ask for the computer's move.
        allow_hints: bool,
    },
    /// The duel.
    Reflex(croupier_reflex::Settings),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    grid: BTreeMap<String, GridEntry>,
    reflex: BTreeMap<String, ReflexEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GridEntry {
    name: Option<String>,
    width: i64,
    height: i64,
    in_a_row: i64,
    seat_count: Option<i64>,
    marks: Option<Vec<String>>,
    turn_timeout: Option<String>,
    computer_delay: Option<String>,
    allow_hints: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReflexEntry {
    name: Option<String>,
    seat_count: Option<i64>,
    target_score: Option<i64>,
    width: Option<i64>,
    height: Option<i64>,
    countdown: Option<String>,
    min_pause: Option<String>,
    max_pause: Option<String>,
    square_lifetime: Option<String>,
    disconnect_grace: Option<String>,
}

fn out_of_range(setting: &str, [min, max, found]: [impl Display; 3]) -> String {
    format!("{setting} must be from {min} to {max}, not {found}")
}

/// A whole number from 1 to `max`.
fn count<T: TryFrom<NonZeroU32>>(setting: &str, found: i64, max: u32) -> Result<T, String> {
    let fitting = u32::try_from(found).ok().filter(|found| *found <= max);
    let converted = fitting.and_then(|found| NonZeroU32::new(found)?.try_into().ok());
    converted.ok_or_else(|| out_of_range(setting, [1, max.into(), found]))
}

fn seat_count(found: i64) -> Result<usize, String> {
    count("seat_count", found, MAX_PLAYERS as u32).map(|count: NonZeroU8| count.get().into())
}

fn time(
    setting: &str,
    text: Option<String>,
    default: Duration,
    range_ms: RangeInclusive<u64>,
) -> Result<Duration, String> {
    let found = settings_file::duration(setting, text)?.unwrap_or(default);
    let [min, max] = [*range_ms.start(), *range_ms.end()].map(Duration::from_millis);
    if (min..=max).contains(&found) {
        return Ok(found);
    }
    let times = [min, max, found].map(humantime::format_duration);
    Err(out_of_range(setting, times))
}

fn name(id: &str, name: Option<&str>) -> Result<String, String> {
    text::line(name.unwrap_or(id), MAX_NAME_CHARS).map_err(|problem| format!("name {problem}"))
}

fn marks(given: Option<Vec<String>>, players: usize) -> Result<Vec<String>, String> {
    let given = given.unwrap_or_else(|| DEFAULT_MARKS.map(String::from)[..players].to_vec());
    if given.len() != players {
        return Err(format!(
            "there are {players} players but {} marks",
            given.len()
        ));
    }
    let mut marks = Vec::new();
    for mark in given {
        let mark = text::line(&mark, MAX_MARK_CHARS).map_err(|why| format!("a mark {why}"))?;
        if marks.contains(&mark) {
            return Err(format!("two players have the mark {mark}"));
        }
        marks.push(mark);
    }
    Ok(marks)
}

impl GridEntry {
    fn check(self, id: &str) -> Result<Definition, String> {
        let shape = Shape::new(self.width, self.height, self.in_a_row);
        let marked = self.marks.as_ref().map(|marks| marks.len() as i64);
        let players = seat_count(self.seat_count.or(marked).unwrap_or(2))?;
        let turn_timeout = match self.turn_timeout {
            Some(text) if text.trim().eq_ignore_ascii_case("off") => None,
            text => Some(time(
                "turn_timeout",
                text,
                Duration::from_secs(30),
                1_000..=86_400_000,
            )?),
        };
        let delay = Duration::from_millis(500);
        Ok(Definition {
            id: id.to_owned(),
            name: name(id, self.name.as_deref())?,
            players,
            grace: DEFAULT_GRACE,
            rules: Rules::Grid {
                shape: shape.map_err(|problem| problem.to_string())?,
                marks: marks(self.marks, players)?,
                pace: Pace {
                    turn_timeout,
                    computer_delay: time("computer_delay", self.computer_delay, delay, 0..=10_000)?,
                },
                allow_hints: self.allow_hints.unwrap_or(true),
            },
        })
    }
}

impl ReflexEntry {
    fn check(self, id: &str) -> Result<Definition, String> {
        const MINUTE: u64 = 60_000;
        let ms = Duration::from_millis;
        let longest = settings_file::duration("max_pause", self.max_pause.clone())?;
        let shortest = ms(500).min(longest.unwrap_or(Duration::MAX));
        let min_pause = time("min_pause", self.min_pause, shortest, 0..=MINUTE)?;
        let longer = min_pause.as_millis() as u64..=MINUTE;
        let settings = croupier_reflex::Settings {
            width: count("width", self.width.unwrap_or(8), 100)?,
            height: count("height", self.height.unwrap_or(8), 100)?,
            target_score: count("target_score", self.target_score.unwrap_or(5), 10_000)?,
            countdown: time("countdown", self.countdown, ms(3_000), 0..=MINUTE)?,
            min_pause,
            max_pause: time(
                "max_pause",
                self.max_pause,
                ms(2_000).max(min_pause),
                longer,
            )?,
            square_lifetime: time(
                "square_lifetime",
                self.square_lifetime,
                ms(3_000),
                100..=MINUTE,
            )?,
        };
        Ok(Definition {
            id: id.to_owned(),
            name: name(id, self.name.as_deref())?,
            players: seat_count(self.seat_count.unwrap_or(2))?,
            grace: time(
                "disconnect_grace",
                self.disconnect_grace,
                DEFAULT_GRACE,
                100..=5 * MINUTE,
            )?,
            rules: Rules::Reflex(settings),
        })
    }
}

impl Catalog {
    /// Reads and checks a file, or gives the built-in games.
    pub fn load(path: Option<&Path>) -> Result<Self, settings_file::Error> {
        settings_file::load(path, BUILT_IN, Self::parse)
    }

    /// Checks the text of a file.
    pub fn parse(text: &str) -> Result<Self, String> {
        let document: Document = settings_file::from_toml(text)?;
        let mut catalog = Self(BTreeMap::new());
        for (key, entry) in document.grid {
            catalog.add(&key, |id| entry.check(id))?;
        }
        for (key, entry) in document.reflex {
            catalog.add(&key, |id| entry.check(id))?;
        }
        if catalog.0.is_empty() {
            return Err("it defines no game, such as [grid.gomoku]".to_owned());
        }
        Ok(catalog)
    }

    fn add(
        &mut self,
        key: &str,
        check: impl FnOnce(&str) -> Result<Definition, String>,
    ) -> Result<(), String> {
        let id = key.parse::<RoomId>().ok();
        let id = id
            .filter(|id| id.as_str().len() <= MAX_ID_CHARS)
            .ok_or(format!(
                "the id {key:?} is not 1 to {MAX_ID_CHARS} letters, digits and hyphens"
            ))?;
        let game = check(id.as_str()).map_err(|problem| format!("game {id}: {problem}"))?;
        match self.0.insert(id.to_string(), game) {
            Some(_) => Err(format!("game {id} is defined twice")),
            None => Ok(()),
        }
    }

    /// The game with this id, in any letter case.
    pub fn get(&self, id: &str) -> Option<&Definition> {
        self.0.get(id.parse::<RoomId>().ok()?.as_str())
    }

    /// Every game, in order of their ids.
    pub fn games(&self) -> impl Iterator<Item = &Definition> {
        self.0.values()
    }
}
