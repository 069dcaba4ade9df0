//! A poker bot as it is named on the command line.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use croupier_bots::{Player, Strategy};
use croupier_holdem::table::{BotStyle, Roster, Temper};
use croupier_tables::{load_roster, parse_style};

/// Such as `caller`, `expert` or `expert:tight`.
#[derive(Clone, Copy)]
pub struct BotName {
    strategy: Strategy,
    pub style: Option<BotStyle>,
}

impl BotName {
    pub fn player(self, roster: &Roster) -> Player {
        Player {
            strategy: self.strategy,
            temper: self
                .style
                .map_or_else(Temper::default, |style| roster.persona(style).temper),
        }
    }
}

impl FromStr for BotName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, style) = text
            .split_once(':')
            .map_or((text, None), |(name, style)| (name, Some(style)));
        let strategy: Strategy = name.parse()?;
        let style = style.map(parse_style).transpose()?;
        if strategy.is_baseline() && style.is_some() {
            return Err(format!("{strategy} ignores its cards, and so has no style"));
        }
        Ok(Self { strategy, style })
    }
}

impl fmt::Display for BotName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.style {
            Some(style) => f.pad(&format!(
                "{}:{}",
                self.strategy,
                BotStyle::NAMED[style as usize].0
            )),
            None => self.strategy.fmt(f),
        }
    }
}

#[derive(clap::Args)]
pub struct RosterArgs {
    /// A TOML file that changes the bots' styles
    #[arg(long, env = "CROUPIER_BOTS_FILE", value_name = "FILE")]
    bots_file: Option<PathBuf>,
}

impl RosterArgs {
    pub fn load(&self) -> anyhow::Result<Roster> {
        Ok(load_roster(self.bots_file.as_deref())?)
    }
}
