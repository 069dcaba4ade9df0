//! Grid games in the arena.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{anyhow, bail, ensure};
use croupier_arcade::catalog::{Catalog, Definition, Rules as Kind};
use croupier_game::matches::Ending;
use croupier_game::turns::{Level, Order, Rules, Turns};
use croupier_grid::{Board, Shape};
use indicatif::ProgressBar;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::terminal::grouped;

#[derive(clap::Args)]
pub struct Args {
    /// A level for each seat: random, regular or expert. They take turns to move first
    #[arg(
        long,
        env = "CROUPIER_PLAYERS",
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "expert,regular"
    )]
    players: Vec<Level>,
    /// How many games to play
    #[arg(long, env = "CROUPIER_GAMES", value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Repeats an earlier run [default: random]
    #[arg(long, env = "CROUPIER_SEED", value_name = "S")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

#[derive(clap::Args)]
pub struct FileArgs {
    /// The game's id
    pub game: String,
    /// A TOML file of arcade games, in place of the built-in ones
    #[arg(long, env = "CROUPIER_GAMES_FILE", value_name = "FILE")]
    pub games_file: Option<PathBuf>,
    #[command(flatten)]
    pub play: Args,
}

pub fn run(id: &str, file: Option<&Path>, args: &Args) -> anyhow::Result<()> {
    let catalog = Catalog::load(file)?;
    let Some(
        game @ Definition {
            rules: Kind::Grid { shape, .. },
            ..
        },
    ) = catalog.get(id)
    else {
        let grids = catalog
            .games()
            .filter(|game| matches!(game.rules, Kind::Grid { .. }));
        let ids: Vec<_> = grids.map(|game| game.id.as_str()).collect();
        bail!(
            "there is no grid game {id:?}; the grid games are: {}",
            ids.join(", ")
        );
    };
    ensure!(
        args.players.len() == game.players,
        "{} is for {} players, and --players names {}",
        game.id,
        game.players,
        args.players.len()
    );
    // Small enough for any JSON reader to keep exactly.
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let wins = play_all(*shape, args, seed)?;
    let decided: u64 = wins.iter().sum();
    let draws = args.games - decided;

    let (rows, mut out) = (args.players.iter().zip(wins), io::stdout().lock());
    if args.json {
        let players = rows.map(|(level, wins)| {
            json!({"name": level.to_string(), "wins": wins, "losses": decided - wins, "draws": draws})
        });
        let players: Vec<_> = players.collect();
        let report =
            json!({"game": game.id, "games": args.games, "seed": seed, "players": players});
        return Ok(writeln!(out, "{report}")?);
    }
    writeln!(
        out,
        "{}: {} played, seed {seed}\n",
        game.name,
        grouped(args.games)
    )?;
    writeln!(
        out,
        "{:<8}{:>12}{:>12}{:>12}{:>8}",
        "Player", "Wins", "Losses", "Draws", "Won"
    )?;
    for (level, wins) in rows {
        let share = 100.0 * wins as f64 / args.games as f64;
        let [wins, losses, draws] = [wins, decided - wins, draws].map(grouped);
        writeln!(
            out,
            "{level:<8}{wins:>12}{losses:>12}{draws:>12}{share:>7.1}%"
        )?;
    }
    Ok(())
}

/// The wins of each seat. Each game has its own stream of randomness, so the number of threads makes
/// no difference.
fn play_all(shape: Shape, args: &Args, seed: u64) -> anyhow::Result<Vec<u64>> {
    let (levels, progress) = (&args.players, &ProgressBar::new(args.games));
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let share = |start: usize| {
        let (mut wins, mut rng) = (vec![0; levels.len()], ChaCha8Rng::seed_from_u64(seed));
        for number in (start as u64..args.games).step_by(threads) {
            rng.set_stream(number);
            rng.set_word_pos(0);
            let order = Order::new(levels.len(), (number % levels.len() as u64) as usize);
            let choose = |board: &Board, order: &Order| {
                board.choose(levels[order.current()], order, &mut rng)
            };
            if let Ending::Win(seat) = Turns::new(Board::new(shape), order).play_out(choose)? {
                wins[seat] += 1;
            }
            progress.inc(1);
        }
        anyhow::Ok(wins)
    };
    let wins = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads)
            .map(|start| scope.spawn(move || share(start)))
            .collect();
        let mut total = vec![0; levels.len()];
        for worker in workers {
            let wins = worker
                .join()
                .map_err(|_| anyhow!("a game could not be played"))??;
            total
                .iter_mut()
                .zip(wins)
                .for_each(|(sum, wins)| *sum += wins);
        }
        Ok(total)
    });
    progress.finish_and_clear();
    wins
}
