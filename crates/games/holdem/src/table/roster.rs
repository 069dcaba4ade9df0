//! The kinds of bot, and the operator's description of each style.

use serde::{Deserialize, Serialize};

/// How well a bot plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum BotLevel {
    Beginner,
    #[default]
    Regular,
    Expert,
    /// The first release cannot read this, so a restricted table never holds it.
    Master,
}

/// Which way a bot leans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum BotStyle {
    Balanced,
    Tight,
    Loose,
    Aggressive,
    /// Compares cards with the table's other bots.
    Team,
}

impl BotStyle {
    /// Every style and its name, in a [`Roster`]'s order.
    pub const NAMED: [(&str, Self); 5] = [
        ("balanced", Self::Balanced),
        ("tight", Self::Tight),
        ("loose", Self::Loose),
        ("aggressive", Self::Aggressive),
        ("team", Self::Team),
    ];
    /// The styles that a table draws from unless it is given one.
    pub const HONEST: [Self; 4] = [Self::Balanced, Self::Tight, Self::Loose, Self::Aggressive];
}

/// What sits in a bot's seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Bot {
    pub level: BotLevel,
    pub style: BotStyle,
}

/// How many hands a bot plays and how often it raises, each as a percentage of what its level would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Temper {
    pub looseness: u16,
    pub aggression: u16,
}

impl Default for Temper {
    fn default() -> Self {
        Self {
            looseness: 100,
            aggression: 100,
        }
    }
}

/// What the bots of one style are like.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Persona {
    /// What they are called. Once these run out, a bot is named for its seat.
    pub names: Vec<String>,
    /// How they play.
    pub temper: Temper,
    /// Their shortest and longest thinking time, as percentages of the table's `bot_delay`.
    pub thinking: [u16; 2],
}

impl Default for Persona {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            temper: Temper::default(),
            thinking: [100; 2],
        }
    }
}

/// A persona for each style. A table keeps its own, so that every replica plays its bots alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Roster(pub [Persona; BotStyle::NAMED.len()]);

impl Roster {
    /// The persona of `style`.
    pub fn persona(&self, style: BotStyle) -> &Persona {
        &self.0[style as usize]
    }
}
