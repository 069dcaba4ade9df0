//! A whole poker tournament in the arena.

use std::io::{self, BufWriter, Write};

use anyhow::{anyhow, ensure};
use croupier_bots::tournament::{Entrant, Standing, Tournament};
use croupier_game::Chips;
use croupier_holdem::table::BotStyle;
use croupier_tournament::{Director, Draft, Level, MAX_ENTRIES};
use indicatif::ProgressBar;
use serde_json::json;

use super::bot::{BotName, RosterArgs};
use crate::terminal::grouped;

/// The places that people are shown.
const SHOWN: usize = 9;

#[derive(clap::Args)]
pub struct Args {
    /// The size of the field
    #[arg(long, value_name = "N", env = "CROUPIER_ENTRANTS")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_ENTRIES)))]
    entrants: u32,
    /// The bots, named as for `arena holdem`, and repeated to fill the field
    #[arg(long, value_name = "A,B", env = "CROUPIER_PLAYERS")]
    #[arg(value_delimiter = ',', default_value = "regular")]
    players: Vec<BotName>,
    /// The seats at each table
    #[arg(long, value_name = "N", default_value_t = 9, env = "CROUPIER_SEATS")]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=9))]
    seats: u8,
    /// Everyone's stack at the start, in big blinds
    #[arg(long, value_name = "BLINDS", env = "CROUPIER_STACK")]
    #[arg(default_value_t = 100, value_parser = clap::value_parser!(i64).range(1..=1000))]
    stack: i64,
    /// How long a level lasts; a hand takes 10 seconds, and 3 more for each turn
    #[arg(long, value_name = "MINUTES", env = "CROUPIER_LEVEL_MINUTES")]
    #[arg(default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=1440))]
    level_minutes: u32,
    /// Repeats an earlier run [default: random]
    #[arg(long, value_name = "S", env = "CROUPIER_SEED")]
    seed: Option<u64>,
    #[command(flatten)]
    roster: RosterArgs,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

impl Args {
    fn bot(&self, entrant: usize) -> BotName {
        self.players[entrant % self.players.len()]
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    // Small enough for any JSON reader to keep exactly.
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let mut tournament = arrange(args, seed)?;
    let progress = ProgressBar::new(args.entrants.into());
    let played = tournament.play(&mut |left| progress.set_position((args.entrants - left).into()));
    progress.finish_and_clear();
    let standings = played.map_err(|error| anyhow!(error))?;

    let mut out = BufWriter::new(io::stdout().lock());
    let print = if args.json { print_json } else { print_table };
    print(&mut out, args, seed, tournament.director(), &standings)?;
    Ok(out.flush()?)
}

fn arrange(args: &Args, seed: u64) -> anyhow::Result<Tournament> {
    let (named, entrants) = (args.players.len(), args.entrants as usize);
    ensure!(
        (1..=entrants).contains(&named),
        "--players names {named} bots for {entrants} entrants"
    );
    ensure!(
        (args.players.iter()).all(|bot| bot.style != Some(BotStyle::Team)),
        "a team plays only at cash tables: choose another style"
    );
    let levels = Level::standard(args.level_minutes * 60);
    let draft = Draft {
        seats: args.seats,
        stack: levels[0].big_blind * args.stack,
        levels,
        ..Draft::sit_and_go(args.entrants)
    };
    let roster = args.roster.load()?;
    let entrant = |index| Entrant::Tournament(args.bot(index).player(&roster));
    Tournament::new(draft.check()?, (0..entrants).map(entrant).collect(), seed)
        .map_err(|error| anyhow!(error))
}

fn last_level(director: &Director) -> u32 {
    director.header().clock.map_or(0, |clock| clock.level())
}

/// Writes a row at a time, as a large field would take much memory as one value.
fn print_json(
    out: &mut dyn Write,
    args: &Args,
    seed: u64,
    director: &Director,
    standings: &[Standing],
) -> io::Result<()> {
    write!(
        out,
        r#"{{"entrants":{},"seed":{seed},"buy_in":{},"prize_pool":{},"hands":{},"levels":{},"standings":["#,
        args.entrants,
        director.structure().buy_in,
        director.prizes().pool(),
        director.header().hands,
        last_level(director),
    )?;
    for (index, standing) in standings.iter().enumerate() {
        let row = json!({
            "place": standing.place,
            "prize": standing.prize.0,
            "entrant": standing.entrant + 1,
            "bot": args.bot(standing.entrant).to_string(),
        });
        write!(out, "{}{row}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "]}}")
}

fn print_table(
    out: &mut dyn Write,
    args: &Args,
    seed: u64,
    director: &Director,
    standings: &[Standing],
) -> io::Result<()> {
    let prizes = director.prizes();
    writeln!(
        out,
        "{} entrants, seed {seed}. Hands: {}. Last level: {}. Prize pool: {}. Places paid: {}.\n",
        grouped(args.entrants),
        grouped(director.header().hands),
        last_level(director),
        grouped(prizes.pool().0),
        grouped(prizes.paid()),
    )?;
    writeln!(out, "Place  Entrant  {:<20}{:>12}", "Bot", "Prize")?;
    for standing in standings.iter().take(SHOWN) {
        let (place, entrant) = (standing.place, standing.entrant + 1);
        let (bot, prize) = (args.bot(standing.entrant), grouped(standing.prize.0));
        writeln!(out, "{place:>5}{entrant:>9}  {bot:<20}{prize:>12}")?;
    }
    if args.players.len() > 1 {
        writeln!(out, "\n{:<20}{:>9}{:>14}", "Bot", "Entrants", "Prizes")?;
        for (index, bot) in args.players.iter().enumerate() {
            let own = (standings.iter()).filter(|it| it.entrant % args.players.len() == index);
            let won: Chips = own.clone().map(|it| it.prize).sum();
            let (count, won) = (grouped(own.count() as u64), grouped(won.0));
            writeln!(out, "{bot:<20}{count:>9}{won:>14}")?;
        }
    }
    Ok(())
}
