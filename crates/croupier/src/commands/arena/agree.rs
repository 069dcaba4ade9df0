//! How often a bot makes the same choice as a recorded player.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use croupier_bots::{Player, Situation, Story};
use croupier_cards::Holding;
use croupier_holdem::hand::{Action, Deed, Event, Hand, Input, Next, Position, Street};
use croupier_holdem::table::BotStyle;
use croupier_phh::Record;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

use super::bot::{BotName, RosterArgs};
use crate::hand_file;
use crate::terminal::{complain, grouped, plain};

const CHOICES: [&str; 3] = ["fold", "call", "raise"];
const MAX_LISTED_NAMES: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// PHH hands that name their players; - is standard input
    file: PathBuf,
    /// Whose choices to compare with
    #[arg(long, value_name = "NAME", env = "CROUPIER_PLAYER")]
    player: String,
    /// A bot, as for `arena holdem --players`
    #[arg(
        long,
        value_name = "BOT",
        default_value = "expert",
        env = "CROUPIER_BOT"
    )]
    bot: BotName,
    /// Leaves out this many hands at the start of the file, such as those that a bot was tuned on
    #[arg(long, value_name = "N", default_value_t = 0, env = "CROUPIER_SKIP")]
    skip: usize,
    /// Decides the bot's mixed choices
    #[arg(long, value_name = "S", default_value_t = 0, env = "CROUPIER_SEED")]
    seed: u64,
    #[command(flatten)]
    roster: RosterArgs,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

/// Decisions, by the player's choice and then the bot's.
#[derive(Default)]
struct Matrix([[u64; 3]; 3]);

impl Matrix {
    fn total(&self) -> u64 {
        self.0.as_flattened().iter().sum()
    }

    fn share(&self, count: u64) -> Option<f64> {
        (self.total() > 0).then(|| count as f64 / self.total() as f64)
    }

    /// How often the player bet or raised, and how often the bot did.
    fn raises(&self) -> [Option<f64>; 2] {
        let by_bot: u64 = self.0.iter().map(|row| row[2]).sum();
        [self.share(self.0[2].iter().sum()), self.share(by_bot)]
    }

    fn agreement(&self) -> Option<f64> {
        self.share(
            (0..CHOICES.len())
                .map(|choice| self.0[choice][choice])
                .sum(),
        )
    }
}

struct Comparison {
    bot: Player,
    rng: ChaCha8Rng,
    first_preflop: Matrix,
    later_preflop: Matrix,
    postflop: Matrix,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    ensure!(
        args.bot.style != Some(BotStyle::Team),
        "a team bot cannot play alone"
    );
    let label = || hand_file::label(&args.file, None);
    let text = hand_file::open(&args.file, &hand_file::progress_bar()).with_context(label)?;
    let mut comparison = Comparison {
        bot: args.bot.player(&args.roster.load()?),
        rng: ChaCha8Rng::seed_from_u64(args.seed),
        first_preflop: Matrix::default(),
        later_preflop: Matrix::default(),
        postflop: Matrix::default(),
    };
    let (wanted, mut names) = (folded(&args.player), BTreeSet::new());
    let (mut hands, mut failures, mut first_failure) = (0, 0, None);
    for section in hand_file::hands(text) {
        let section = section.with_context(label)?;
        hands += 1;
        if hands <= args.skip {
            continue;
        }
        let compared = section.read().and_then(|record| {
            names.extend(record.players().iter().cloned());
            let position = record
                .players()
                .iter()
                .position(|name| folded(name) == wanted);
            position.map_or(Ok(()), |position| comparison.add(&record, position))
        });
        if let Err(error) = compared {
            failures += 1;
            let label = hand_file::label(&args.file, Some(&section));
            first_failure.get_or_insert(format!("{label}: {error}"));
        }
    }
    ensure!(
        args.skip < hands,
        "--skip leaves none of the file's {hands} hands"
    );
    if let Some(first) = first_failure {
        let compared = hands - args.skip;
        complain(format_args!(
            "left out {failures} of {compared} hands; the first is {first}"
        ));
    }
    if comparison.first_preflop.total() == 0 {
        ensure!(!names.is_empty(), "no hand names its players");
        let is_named = names.iter().any(|name| folded(name) == wanted);
        ensure!(
            !is_named,
            "{:?} makes no decision with known cards",
            args.player
        );
        let some: Vec<_> = names
            .iter()
            .take(MAX_LISTED_NAMES)
            .map(|name| plain(name))
            .collect();
        bail!(
            "no hand has the player {:?}; there are: {}",
            args.player,
            some.join(", ")
        );
    }
    Ok(comparison.print(args, failures)?)
}

/// A name without its case, its outer spaces, or its way of encoding accents and inner spaces.
fn folded(name: &str) -> String {
    let name = croupier_textfile::plain_spaces(name);
    name.trim().to_lowercase().nfc().collect()
}

impl Comparison {
    fn add(&mut self, record: &Record, own: Position) -> Result<(), croupier_phh::Error> {
        let mut events = Vec::new();
        record.play(&mut |event| events.push(event))?;
        // The hand is played again beside its events, to learn what was legal at each turn.
        let (mut hand, mut story) = (
            Hand::new(record.setup(), &mut drop)?,
            Story::new(record.setup()),
        );
        let mut is_first = true;
        for event in events {
            let input = match event {
                Event::HoleDealt { position, cards } => Some(Input::Hole { position, cards }),
                Event::BoardDealt { ref cards, .. } => Some(Input::Board {
                    cards: cards.clone(),
                }),
                Event::Acted {
                    position,
                    deed,
                    bet,
                    ..
                } => {
                    let action = match deed {
                        Deed::Fold => Action::Fold,
                        Deed::Check => Action::Check,
                        Deed::Call => Action::Call,
                        Deed::Bet | Deed::Raise => Action::RaiseTo(bet),
                    };
                    if position == own {
                        self.compare(&hand, &story, action, std::mem::take(&mut is_first));
                    }
                    Some(Input::Act { position, action })
                }
                _ => None,
            };
            // Nothing can be compared past a board card that the record does not know.
            if input.is_some_and(|input| hand.apply_recorded(&input, &mut drop).is_err()) {
                break;
            }
            story.see(&event);
        }
        Ok(())
    }

    fn compare(&mut self, hand: &Hand, story: &Story, recorded: Action, is_first: bool) {
        if let Next::Action { position, legal } = hand.next()
            && let Some(hole) = hand.players()[position]
                .hole()
                .and_then(|hole| Holding::from_set(hole.known()))
        {
            let situation = Situation {
                story,
                position,
                hole,
                legal,
                habits: &[],
            };
            let choice = |action| match action {
                Action::Fold => 0,
                Action::Check | Action::Call => 1,
                Action::RaiseTo(_) => 2,
            };
            let matrix = match (hand.street(), is_first) {
                (Street::Preflop, true) => &mut self.first_preflop,
                (Street::Preflop, false) => &mut self.later_preflop,
                _ => &mut self.postflop,
            };
            matrix.0[choice(recorded)][choice(self.bot.decide(&situation, &mut self.rng))] += 1;
        }
    }

    fn print(&self, args: &Args, left_out: usize) -> io::Result<()> {
        let (first, mut out) = (&self.first_preflop, io::stdout().lock());
        let always_folding = first.share(first.0[0].iter().sum());
        let phases = [
            ("first_preflop", first),
            ("later_preflop", &self.later_preflop),
            ("postflop", &self.postflop),
        ];
        let [player_raises, bot_raises] = self.postflop.raises();
        if args.json {
            let mut report = json!({
                "player": args.player,
                "bot": args.bot.to_string(),
                "always_folding": always_folding,
                "postflop_raises": {"player": player_raises, "bot": bot_raises},
                "hands_left_out": left_out,
            });
            for (phase, matrix) in phases {
                report[phase] = json!(matrix.agreement());
                report["decisions"][phase] = json!(matrix.total());
            }
            return writeln!(out, "{report}");
        }
        let percent =
            |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
        writeln!(
            out,
            "How often {} folds, calls or raises as {} did\n",
            args.bot,
            plain(&args.player)
        )?;
        for (phase, matrix) in phases {
            let (phase, share) = (phase.replace('_', " "), percent(matrix.agreement()));
            writeln!(out, "{phase:<14}{share:>7} of {}", grouped(matrix.total()))?;
        }
        writeln!(
            out,
            "\nAfter the flop they bet or raise in {} of turns, and the bot in {}.",
            percent(player_raises),
            percent(bot_raises)
        )?;
        writeln!(
            out,
            "\nFirst preflop, where always folding scores {}:",
            percent(always_folding)
        )?;
        writeln!(
            out,
            "{:<12}{:>10}{:>10}{:>10}",
            "", "bot folds", "calls", "raises"
        )?;
        for (choice, row) in CHOICES.iter().zip(first.0) {
            let [fold, call, raise] = row.map(grouped);
            writeln!(
                out,
                "{:<12}{fold:>10}{call:>10}{raise:>10}",
                format!("they {choice}")
            )?;
        }
        Ok(())
    }
}
