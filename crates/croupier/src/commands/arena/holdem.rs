//! Hold'em in the arena.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use croupier_bots::arena::{Arena, SESSION_DEALS, Score, Seat};
use croupier_holdem::table::BotStyle;
use croupier_phh::{Export, export};
use croupier_server::clock;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::bot::{BotName, RosterArgs};
use super::sessions::{Terms, interval};
use crate::terminal::grouped;

const MAX_SEATS: usize = 9;

#[derive(clap::Args)]
pub struct Args {
    /// The bots: beginner, regular, expert or master, each with an optional style (expert:tight),
    /// or the baselines random, caller, raiser, shover, min-raiser and stabber
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "expert,regular",
        env = "CROUPIER_PLAYERS"
    )]
    players: Vec<BotName>,
    /// Fills this many seats by repeating --players [default: one seat each]
    #[arg(long, value_name = "N", env = "CROUPIER_SEATS", value_parser = clap::value_parser!(u8).range(2..=MAX_SEATS as i64))]
    seats: Option<u8>,
    /// How many hands to play, rounded up so that each deal is played once for every seat
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20_000,
        env = "CROUPIER_HANDS"
    )]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    hands: u64,
    #[command(flatten)]
    terms: Terms,
    /// Writes every hand, with all its cards, to this new .phhs file
    #[arg(long, value_name = "FILE", env = "CROUPIER_EXPORT")]
    export: Option<PathBuf>,
    #[command(flatten)]
    roster: RosterArgs,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let arena = arrange(args)?;
    let create = |path: &PathBuf| {
        File::create_new(path).with_context(|| format!("cannot create {}", path.display()))
    };
    let file = args.export.as_ref().map(create).transpose()?;
    let scores = play_all(&arena, args, file)?;
    let (seats, hands) = (arena.seats.len(), arena.deals * arena.seats.len() as u64);

    let (rows, mut out) = (args.players.iter().zip(&scores), io::stdout().lock());
    if args.json {
        let players = rows.map(|(name, score)| {
            json!({
                "name": name.to_string(),
                "bb_per_100": score.bb_per_100(),
                "ci95": score.ci95(),
                "vpip": score.vpip(),
                "pfr": score.pfr(),
            })
        });
        let report = json!({"hands": hands, "seats": seats, "seed": arena.seed, "players": Value::from_iter(players)});
        return Ok(writeln!(out, "{report}")?);
    }
    writeln!(
        out,
        "{} hands in duplicate at {seats} seats, seed {}\n",
        grouped(hands),
        arena.seed
    )?;
    writeln!(
        out,
        "{:<20}{:>9}{:>9}{:>8}{:>8}",
        "Player", "bb/100", "95%", "VPIP", "PFR"
    )?;
    for (name, score) in rows {
        let interval = interval(score);
        let (rate, vpip, pfr) = (
            score.bb_per_100(),
            100.0 * score.vpip(),
            100.0 * score.pfr(),
        );
        writeln!(
            out,
            "{name:<20}{rate:>+9.1}{interval:>9}{vpip:>7.1}%{pfr:>7.1}%"
        )?;
    }
    Ok(())
}

fn arrange(args: &Args) -> anyhow::Result<Arena> {
    let named = args.players.len();
    let seats = args.seats.map_or(named, usize::from);
    ensure!(
        (2..=MAX_SEATS).contains(&seats),
        "a table has 2 to {MAX_SEATS} seats, and --players names {named}"
    );
    ensure!(
        named <= seats,
        "--players names {named} bots for {seats} seats"
    );
    let roster = args.roster.load()?;
    let seat = |(score, name): (usize, &BotName)| Seat {
        player: name.player(&roster),
        colludes: name.style == Some(BotStyle::Team),
        score,
    };
    Ok(Arena {
        seats: args
            .players
            .iter()
            .enumerate()
            .cycle()
            .take(seats)
            .map(seat)
            .collect(),
        structure: args.terms.structure(),
        stack: args.terms.stack(),
        deals: args.hands.div_ceil(seats as u64),
        seed: args.terms.draw_seed(),
    })
}

/// Plays the sessions, and writes out their hands in order.
fn play_all(arena: &Arena, args: &Args, mut file: Option<File>) -> anyhow::Result<Vec<Score>> {
    let progress = &ProgressBar::new(arena.deals * arena.seats.len() as u64);
    let mut totals = vec![Score::default(); args.players.len()];
    let outcome = args.terms.play_all(
        arena.sessions(),
        |session| play(arena, args, session, progress),
        |(scores, text): (Vec<Score>, String)| {
            for (total, score) in totals.iter_mut().zip(&scores) {
                total.merge(score);
            }
            if let Some(file) = &mut file {
                file.write_all(text.as_bytes())
                    .context("cannot write --export")?;
            }
            Ok(())
        },
    );
    progress.finish_and_clear();
    outcome.map(|()| totals)
}

/// One session's scores and, if they are wanted, its hands as PHH.
fn play(
    arena: &Arena,
    args: &Args,
    session: u64,
    progress: &ProgressBar,
) -> anyhow::Result<(Vec<Score>, String)> {
    let (mut text, mut hand) = (
        String::new(),
        session * SESSION_DEALS * arena.seats.len() as u64,
    );
    let scores = arena.play(session, |history, order| {
        progress.inc(1);
        hand += 1;
        if args.export.is_some() {
            let name =
                |&seat: &usize| format!("{} {}", args.players[arena.seats[seat].score], seat + 1);
            let record = export(&Export {
                history,
                players: &order.iter().map(name).collect::<Vec<_>>(),
                seats: &order.iter().map(|&seat| seat as u8 + 1).collect::<Vec<_>>(),
                table: "arena",
                hand,
                time: clock::now(),
                proof: None,
            });
            text += &format!("[{hand}]\n{record}\n");
        }
    });
    Ok((scores.map_err(|error| anyhow!(error))?, text))
}
