//! `croupier slots simulate`: many players on one machine, with the server's own way of spinning.

use std::io::{self, Write};

use clap::value_parser;
use croupier_fair::ServerSeed;
use croupier_reels::Machine;
use indicatif::ProgressBar;
use serde_json::json;

use super::{MachineArg, verdict};
use crate::plot::{self, CHECKPOINTS, Checkpoint};
use crate::terminal::grouped;

const PLOT_ROWS: usize = 21;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    machine: MachineArg,
    /// How many players
    #[arg(
        long,
        env = "CROUPIER_SIMULATED_PLAYERS",
        value_name = "N",
        default_value_t = 1000
    )]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    players: u32,
    /// How many spins each makes, in debt or not
    #[arg(
        long,
        env = "CROUPIER_SPINS",
        value_name = "N",
        default_value_t = 10_000
    )]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    spins: u64,
    /// The chips that each starts with
    #[arg(
        long,
        env = "CROUPIER_BALANCE",
        value_name = "CHIPS",
        default_value_t = 10_000
    )]
    #[arg(value_parser = value_parser!(i64).range(0..=1_000_000_000_000_000))]
    balance: i64,
    /// The same seed gives the same run [default: a random one]
    #[arg(long, env = "CROUPIER_SEED", value_name = "S")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let machine = args.machine.read()?;
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let history = simulate(&machine, &args, seed);
    let mut out = io::stdout().lock();
    if args.json {
        let checkpoints: Vec<_> = history
            .iter()
            .map(|at| {
                json!({
                    "spins": at.spins,
                    "expected": at.expected,
                    "mean": at.mean(),
                    "min": at.percentile(0),
                    "p10": at.percentile(10),
                    "median": at.percentile(50),
                    "p90": at.percentile(90),
                    "max": at.percentile(100),
                    "players_ahead": at.above(args.balance),
                })
            })
            .collect();
        let run = json!({"name": machine.name(), "seed": seed, "players": args.players, "checkpoints": checkpoints});
        return Ok(writeln!(out, "{run}")?);
    }

    writeln!(
        out,
        "{}: {} players with {} chips each (--seed {seed})\n",
        machine.name(),
        grouped(args.players),
        grouped(args.balance)
    )?;
    plot::draw(&history, PLOT_ROWS, &mut out)?;
    let end = &history[history.len() - 1];
    Ok(writeln!(
        out,
        "\nAfter {} spins, {} are ahead and {} are in debt.\n\
         The luckiest has {}, the middle one {} and the unluckiest {}.\n\
         The average is {}, where the odds say {}.\n{}",
        grouped(end.spins),
        grouped(end.above(args.balance) as u64),
        grouped((end.balances.len() - end.above(-1)) as u64),
        grouped(end.percentile(100)),
        grouped(end.percentile(50)),
        grouped(end.percentile(0)),
        grouped(end.mean().round() as i64),
        grouped(end.expected.round() as i64),
        verdict(machine.odds().expected_net())
    )?)
}

fn simulate(machine: &Machine, args: &Args, seed: u64) -> Vec<Checkpoint> {
    let mut secret = [0; 32];
    secret[..8].copy_from_slice(&seed.to_be_bytes());
    let seed = ServerSeed::new(secret);
    let progress = ProgressBar::new(u64::from(args.players) * args.spins);
    let (mut balances, mut done) = (vec![args.balance; args.players as usize], 0);
    let checkpoint = |index| {
        let spins = args.spins * index / CHECKPOINTS.min(args.spins);
        for (player, balance) in (0_u32..).zip(&mut balances) {
            let net = |counter| machine.spin(&seed, &player.to_be_bytes(), counter).net();
            *balance += (done..spins).map(net).sum::<i64>();
            progress.inc(spins - done);
        }
        done = spins;
        let expected = args.balance as f64 + machine.odds().expected_net() * spins as f64;
        Checkpoint::new(spins, balances.clone(), expected)
    };
    let history = (0..=CHECKPOINTS.min(args.spins)).map(checkpoint).collect();
    progress.finish_and_clear();
    history
}
