//! `croupier equity`: each player's share of the pot, if there were no more betting.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Context;
use croupier_cards::{
    Calculation, CardSet, Equity, Holding, MAX_SAMPLES, Method, Options, Outs, Range, RangeWarning,
    Spot, evaluate, outs,
};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::terminal::complain;

const PROGRESS_STEPS: u64 = 1000;
/// An answer that comes sooner than this needs no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(200);
const MAX_LABEL_CHARS: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// From 2 to 9 players, each a hand (AhKh), a range ("QQ+, ATs+, A5s-A2s:0.5" or "15%") or "random"
    #[arg(required = true, num_args = 2.., value_name = "RANGE")]
    ranges: Vec<String>,
    /// Up to five community cards
    #[arg(long, value_name = "CARDS", env = "CROUPIER_BOARD")]
    board: Option<String>,
    /// Cards that nobody holds and that cannot come
    #[arg(long, value_name = "CARDS", env = "CROUPIER_DEAD")]
    dead: Option<String>,
    /// How to work it out
    #[arg(
        long,
        value_enum,
        default_value_t,
        ignore_case = true,
        env = "CROUPIER_METHOD"
    )]
    method: MethodName,
    /// Sampling stops once no player's equity has a greater standard error
    #[arg(long, value_name = "FRACTION", env = "CROUPIER_TARGET_ERROR")]
    #[arg(default_value_t = Options::default().target_error)]
    target_error: f64,
    /// Sampling stops after this many showdowns
    #[arg(long, value_name = "N", default_value_t = MAX_SAMPLES, env = "CROUPIER_MAX_SAMPLES")]
    max_samples: u64,
    /// The same seed gives the same samples
    #[arg(long, value_name = "S", default_value_t = 0, env = "CROUPIER_SEED")]
    seed: u64,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum MethodName {
    /// Exactly if that takes about a second or less, and otherwise by sampling
    #[default]
    Auto,
    /// By counting every deal, or not at all
    Exact,
    /// By sampling deals
    MonteCarlo,
}

struct Answer<'a> {
    typed: &'a [String],
    ranges: &'a [Range],
    warnings: &'a [Vec<RangeWarning>],
    equity: Equity,
    /// What each player has made, if there is a flop and their hand is known.
    made: Vec<Option<String>>,
    /// Empty unless every hand is known, on a flop or a turn.
    outs: Vec<Outs>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let ranges = (1..)
        .zip(&args.ranges)
        .map(|(player, text)| Range::read(text).with_context(|| format!("player {player}")));
    let (ranges, warnings) = ranges.collect::<Result<(Vec<_>, Vec<_>), _>>()?;
    for (player, warnings) in (1..).zip(&warnings) {
        for warning in warnings {
            complain(format_args!("warning: player {player}: {warning}"));
        }
    }
    let cards = |text: &Option<String>| text.as_deref().unwrap_or_default().parse::<CardSet>();
    let board = cards(&args.board).context("--board")?;
    let dead = cards(&args.dead).context("--dead")?;
    let options = Options {
        method: match args.method {
            MethodName::Auto => Method::Auto,
            MethodName::Exact => Method::Exact,
            MethodName::MonteCarlo => Method::MonteCarlo,
        },
        target_error: args.target_error,
        max_samples: args.max_samples,
        seed: args.seed,
    };
    let equity = calculate(Calculation::new(
        &Spot::new(&ranges, board, dead)?,
        options,
    )?)?;

    let describe = |hand: Holding| evaluate(board | hand.into()).describe();
    let made = |range: &Range| range.only().filter(|_| board.len() >= 3).map(describe);
    let known: Option<Vec<_>> = ranges.iter().map(Range::only).collect();
    let answer = Answer {
        typed: &args.ranges,
        ranges: &ranges,
        warnings: &warnings,
        equity,
        made: ranges.iter().map(made).collect(),
        outs: match (known, board.len()) {
            (Some(hands), 3 | 4) => outs(&hands, board, dead)?,
            _ => Vec::new(),
        },
    };
    let mut out = io::stdout().lock();
    let printed = if args.json {
        writeln!(out, "{}", answer.to_json())
    } else {
        answer.print(&mut out)
    };
    Ok(printed?)
}

fn calculate(mut calculation: Calculation) -> anyhow::Result<Equity> {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%")?;
    let bar = ProgressBar::new(PROGRESS_STEPS).with_style(style);
    while !calculation.is_done() {
        calculation.step();
        if bar.elapsed() > PROGRESS_DELAY {
            bar.set_position((calculation.progress() * PROGRESS_STEPS as f64) as u64);
        }
    }
    bar.finish_and_clear();
    Ok(calculation.equity()?)
}

impl Answer<'_> {
    fn to_json(&self) -> Value {
        let list = |cards: CardSet| Value::from_iter(cards.highest_first().map(|c| c.to_string()));
        let players = self.equity.players.iter().enumerate().map(|(i, player)| {
            let mut object = json!({
                "range": self.typed[i],
                "expanded": self.ranges[i].notation(),
                "combinations": self.ranges[i].len(),
                "warnings": Value::from_iter(self.warnings[i].iter().map(ToString::to_string)),
                "wins": player.wins,
                "ties": player.ties,
                "win_probability": player.win_probability,
                "tie_probability": player.tie_probability,
                "equity": player.equity,
                "standard_error": player.standard_error,
            });
            if let Some(made) = &self.made[i] {
                object["made"] = json!(made);
            }
            if let Some(outs) = self.outs.get(i) {
                object["outs"] = json!({"to_win": list(outs.to_win), "to_tie": list(outs.to_tie)});
            }
            object
        });
        json!({
            "exact": self.equity.exact,
            "showdowns": self.equity.showdowns,
            "players": Value::from_iter(players),
        })
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let labels: Vec<_> = self.typed.iter().map(|text| label(text)).collect();
        let width = (labels.iter().map(|label| label.chars().count())).fold(0, usize::max);
        writeln!(out, "{:width$}   equity      win      tie", "")?;
        for (i, player) in self.equity.players.iter().enumerate() {
            write!(out, "{:width$}", labels[i])?;
            for share in [
                player.equity,
                player.win_probability,
                player.tie_probability,
            ] {
                write!(out, "{:>8.2}%", share * 100.0)?;
            }
            match &self.made[i] {
                Some(made) => writeln!(out, "  {made}")?,
                None => writeln!(out)?,
            }
        }
        for (label, range) in labels.iter().zip(self.ranges) {
            if let count @ 2.. = range.len() {
                writeln!(out, "{label} is {count} combinations: {}", range.notation())?;
            }
        }
        for (label, outs) in labels.iter().zip(&self.outs) {
            for (aim, cards) in [("lead", outs.to_win), ("tie", outs.to_tie)] {
                if !cards.is_empty() {
                    writeln!(out, "Outs for {label} to {aim} ({}): {cards}", cards.len())?;
                }
            }
        }
        let count = HumanCount(self.equity.showdowns);
        let plural = if count.0 == 1 { "" } else { "s" };
        if self.equity.exact {
            return writeln!(out, "Exact, from {count} showdown{plural}");
        }
        let errors = self.equity.players.iter().map(|p| p.standard_error);
        let margin = 1.96 * 100.0 * errors.fold(0.0, f64::max);
        writeln!(
            out,
            "Sampled from {count} showdown{plural}: each equity is within {margin:.2} points, 95 times in 100"
        )
    }
}

/// A range as it was typed, on one short line.
fn label(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_LABEL_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
