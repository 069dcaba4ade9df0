//! `croupier roulette odds`.

use std::io::{self, Write};

use croupier_roulette::{Bet, BetKind};
use serde_json::json;

use super::WheelArg;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    wheel: WheelArg,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

fn name(kind: BetKind) -> &'static str {
    match kind {
        BetKind::Straight => "straight",
        BetKind::Split => "split",
        BetKind::Street => "street",
        BetKind::Trio => "trio",
        BetKind::Corner => "corner",
        BetKind::FirstFour => "first four",
        BetKind::FirstFive => "first five",
        BetKind::SixLine => "six line",
        BetKind::Dozen => "dozen",
        BetKind::Column => "column",
        BetKind::EvenMoney => "even money",
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (wheel, mut out) = (args.wheel.get(), io::stdout().lock());
    let bets = wheel.bets();
    let kinds = bets
        .chunk_by(|a, b| a.kind() == b.kind())
        .map(|all| (all[0], all.len()));
    let chance = |bet: Bet| bet.pockets().count() as f64 / f64::from(wheel.size());
    let edge = wheel.house_edge(bets[0]);
    if args.json {
        let row = |(bet, count): (Bet, usize)| {
            json!({
                "kind": name(bet.kind()),
                "count": count,
                "pays": bet.pays(),
                "win_probability": chance(bet),
                "house_edge": wheel.house_edge(bet),
            })
        };
        let all = json!({"house_edge": edge, "pockets": wheel.size(), "bets": kinds.map(row).collect::<Vec<_>>()});
        return Ok(writeln!(out, "{all}")?);
    }
    writeln!(out, "Bet          Places      Pays     Wins   House's edge")?;
    for (bet, count) in kinds {
        let (wins, edge) = (chance(bet) * 100.0, wheel.house_edge(bet) * 100.0);
        writeln!(
            out,
            "{:<12} {count:>6} {:>4} to 1 {wins:>7.2}% {edge:>13.2}%",
            name(bet.kind()),
            bet.pays()
        )?;
    }
    Ok(writeln!(
        out,
        "\nThe wheel has {} pockets, and pays as if it had 36. So on one number the house wins {:.2} of each 1,000 chips bet.",
        wheel.size(),
        edge * 1000.0,
    )?)
}
