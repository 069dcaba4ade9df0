//! Writes a finished hand as PHH.

use std::fmt::{self, Display};

use croupier_fair::Proof;
use croupier_game::{Chips, Timestamp};
use croupier_holdem::hand::{Action, BlindKind, Entrant, History, Input, Setup, Structure};
use time::UtcDateTime;

use crate::action::notate;
use crate::record::{POT_LIMIT_FIELD, swap_heads_up};
use crate::{proof, rake};

/// A finished hand as one viewer may see it.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// The hand, already [redacted](History::seen_by): every card in it is written out.
    pub history: &'a History,
    /// The players' names, by position. May be empty.
    pub players: &'a [String],
    /// The players' seats, by position and counted from 1. May be empty.
    pub seats: &'a [u8],
    /// The table's id or name.
    pub table: &'a str,
    /// The hand's number at that table.
    pub hand: u64,
    /// When the hand was dealt.
    pub time: Timestamp,
    /// The proof of the cards that the viewer saw.
    pub proof: Option<&'a Proof>,
}

/// The text of a `.phh` file. For a `.phhs` file, put a line such as `[1]` before each hand's text.
pub fn export(hand: &Export<'_>) -> String {
    hand.to_string()
}

impl Display for Export<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_setup(f, &self.history.setup)?;
        write_actions(f, &self.history.inputs)?;
        write_list(f, "finishing_stacks", &self.history.finishing_stacks)?;
        rake::write(f, self.history)?;
        write_list(f, "players", self.players.iter().map(|name| quoted(name)))?;
        write_list(f, "seats", self.seats)?;
        writeln!(f, "table = {}\nhand = {}", quoted(self.table), self.hand)?;
        write_time(f, self.time)?;
        self.proof.map_or(Ok(()), |proof| proof::write(f, proof))
    }
}

fn write_setup(f: &mut fmt::Formatter<'_>, setup: &Setup) -> fmt::Result {
    match setup.structure {
        Structure::NoLimit { min_bet } => writeln!(f, "variant = \"NT\"\nmin_bet = {min_bet}"),
        Structure::PotLimit { min_bet } => writeln!(
            f,
            "variant = \"NT\"\n{POT_LIMIT_FIELD} = true\nmin_bet = {min_bet}"
        ),
        Structure::FixedLimit { small_bet, big_bet } => writeln!(
            f,
            "variant = \"FT\"\nsmall_bet = {small_bet}\nbig_bet = {big_bet}"
        ),
    }?;
    let each = |amount: fn(&Entrant) -> Chips| setup.entrants.iter().map(amount).collect();
    let signed_blind = |entrant: &Entrant| match entrant.blind {
        None => Chips::ZERO,
        Some(blind) if blind.kind == BlindKind::Post => -blind.amount,
        Some(blind) => blind.amount,
    };
    writeln!(f, "ante_trimming_status = {}", setup.trim_antes)?;
    write_list(f, "antes", swap_heads_up(each(|entrant| entrant.ante)))?;
    write_list(f, "blinds_or_straddles", swap_heads_up(each(signed_blind)))?;
    write_list(f, "starting_stacks", each(|entrant| entrant.stack))
}

fn write_actions(f: &mut fmt::Formatter<'_>, inputs: &[Input]) -> fmt::Result {
    writeln!(f, "actions = [")?;
    let mut gone = Vec::new();
    for input in inputs {
        // PHH has no way to show a hand that was given up, so that becomes commentary.
        let prefix = match *input {
            Input::Show { position, .. } if gone.contains(&position) => "# ",
            Input::Muck { position }
            | Input::Act {
                position,
                action: Action::Fold,
            } => {
                gone.push(position);
                ""
            }
            _ => "",
        };
        writeln!(f, "  \"{prefix}{}\",", notate(input))?;
    }
    writeln!(f, "]")
}

fn write_time(f: &mut fmt::Formatter<'_>, time: Timestamp) -> fmt::Result {
    let Ok(time) = UtcDateTime::from_unix_timestamp((time.as_millis() / 1000) as i64) else {
        return Ok(());
    };
    let (year, month, day) = (time.year(), u8::from(time.month()), time.day());
    let (hour, minute, second) = time.as_hms();
    writeln!(f, "year = {year}\nmonth = {month}\nday = {day}")?;
    writeln!(f, "time = {hour:02}:{minute:02}:{second:02}")?;
    writeln!(f, "time_zone = \"UTC\"")
}

/// Writes nothing for an empty list.
fn write_list(
    f: &mut fmt::Formatter<'_>,
    field: &str,
    items: impl IntoIterator<Item: Display>,
) -> fmt::Result {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() {
        return Ok(());
    }
    writeln!(f, "{field} = [{}]", items.join(", "))
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
