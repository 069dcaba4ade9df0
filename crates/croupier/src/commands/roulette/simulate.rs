//! `croupier roulette simulate`: the same spins, bet on red by each system.

use std::io::{self, Write};

use clap::value_parser;
use croupier_game::Chips;
use croupier_roulette::{Bet, Bettor, System, Wheel};
use indicatif::ProgressBar;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::WheelArg;
use crate::plot::{self, CHECKPOINTS, Checkpoint};
use crate::terminal::grouped;

/// The smallest bet.
const UNIT: Chips = Chips(10);
const PLOT_ROWS: usize = 11;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    wheel: WheelArg,
    /// How many players follow each system
    #[arg(
        long,
        env = "CROUPIER_SIMULATED_PLAYERS",
        value_name = "N",
        default_value_t = 1000
    )]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    players: u32,
    /// How many spins each bets on, in debt or not
    #[arg(long, env = "CROUPIER_SPINS", value_name = "N", default_value_t = 2000)]
    #[arg(value_parser = value_parser!(u64).range(1..=10_000_000))]
    spins: u64,
    /// The table's limit; a system that asks for more starts again from 10
    #[arg(long, value_name = "CHIPS", default_value_t = 1000)]
    #[arg(value_parser = value_parser!(u32).range(10..=1_000_000))]
    max_bet: u32,
    /// The same seed gives the same run [default: a random one]
    #[arg(long, env = "CROUPIER_SEED", value_name = "S")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

/// What came of one system. Everyone starts at zero.
struct Run {
    system: System,
    history: Vec<Checkpoint>,
    staked: i64,
}

impl Run {
    fn end(&self) -> &Checkpoint {
        &self.history[self.history.len() - 1]
    }

    fn share_lost(&self) -> f64 {
        -self.end().balances.iter().sum::<i64>() as f64 / self.staked as f64
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (wheel, seed) = (
        args.wheel.get(),
        args.seed.unwrap_or_else(|| rand::random::<u32>().into()),
    );
    let progress =
        ProgressBar::new(u64::from(args.players) * args.spins * System::ALL.len() as u64);
    let runs = System::ALL.map(|system| simulate(wheel, system, &args, seed, &progress));
    progress.finish_and_clear();

    let (edge, mut out) = (wheel.house_edge(Bet::red()), io::stdout().lock());
    if args.json {
        let system = |run: &Run| {
            json!({
                "name": run.system.name(),
                "staked": run.staked,
                "share_lost": run.share_lost(),
                "mean": run.end().mean(),
                "min": run.end().percentile(0),
                "max": run.end().percentile(100),
                "players_ahead": run.end().above(0),
            })
        };
        let all = json!({"seed": seed, "house_edge": edge, "systems": runs.iter().map(system).collect::<Vec<_>>()});
        return Ok(writeln!(out, "{all}")?);
    }
    writeln!(
        out,
        "What {} players win or lose on red, by each system (--seed {seed})",
        grouped(args.players)
    )?;
    for run in &runs {
        writeln!(out, "\n{}", run.system.name())?;
        plot::draw(&run.history, PLOT_ROWS, &mut out)?;
    }
    writeln!(
        out,
        "\nSystem        Each staked     Each won     The worst    Ahead    Lost of what was staked"
    )?;
    for run in &runs {
        writeln!(
            out,
            "{:<11} {:>13} {:>12} {:>13} {:>8} {:>8.2}%",
            run.system.name(),
            grouped(run.staked / i64::from(args.players)),
            grouped(run.end().mean().round() as i64),
            grouped(run.end().percentile(0)),
            grouped(run.end().above(0) as u64),
            run.share_lost() * 100.0,
        )?;
    }
    Ok(writeln!(
        out,
        "\nThe odds say {:.2}%. A system changes how much is staked, and never the share that the house keeps.",
        edge * 100.0
    )?)
}

fn simulate(wheel: Wheel, system: System, args: &Args, seed: u64, progress: &ProgressBar) -> Run {
    let (red, mut rng) = (Bet::red(), ChaCha8Rng::seed_from_u64(seed));
    let bettor = Bettor::new(system, args.max_bet / UNIT.0 as u32);
    let (mut players, mut staked, mut done) = (vec![(bettor, 0); args.players as usize], 0, 0);
    let steps = CHECKPOINTS.min(args.spins);
    let checkpoint = |step| {
        let spins = args.spins * step / steps;
        for (bettor, balance) in &mut players {
            for _ in done..spins {
                let chips = UNIT * bettor.units().cast_signed();
                let net = wheel.net(red, chips, wheel.spin(|bound| rng.random_range(0..bound)));
                bettor.learn(net.is_positive());
                (*balance, staked) = (*balance + net.0, staked + chips.0);
            }
            progress.inc(spins - done);
        }
        done = spins;
        let expected = -wheel.house_edge(red) * staked as f64 / f64::from(args.players);
        Checkpoint::new(
            spins,
            players.iter().map(|player| player.1).collect(),
            expected,
        )
    };
    let history = (0..=steps).map(checkpoint).collect();
    Run {
        system,
        history,
        staked,
    }
}
