//! `croupier slots odds`.

use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};
use croupier_reels::{Machine, proof};
use serde_json::{Value, json};

use super::{MachineArg, decimal, verdict};
use crate::terminal::grouped;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    machine: MachineArg,
    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let machine = args.machine.read()?;
    let mut out = io::stdout().lock();
    match args.json {
        true => writeln!(out, "{}", to_json(&machine))?,
        false => describe(&machine, &mut out)?,
    }
    Ok(())
}

fn to_json(machine: &Machine) -> Value {
    let odds = machine.odds();
    let lines = machine.lines().iter().zip(&odds.ways).map(
        |(line, ways)| json!({"id": line.id, "name": line.name, "ways": ways, "pays": line.pays}),
    );
    json!({
        "name": machine.name(),
        "version": proof::version(&machine.definition()),
        "price": machine.price(),
        "outcomes": odds.outcomes,
        "lines": lines.collect::<Vec<_>>(),
        "expected_win": odds.expected_win(),
        "expected_loss": odds.expected_loss(),
        "expected_net": odds.expected_net(),
        "return_to_player": odds.return_to_player(),
        "win_probability": odds.win_probability(),
        "max_loss": odds.max_loss,
    })
}

fn describe(machine: &Machine, out: &mut impl Write) -> io::Result<()> {
    let odds = machine.odds();
    writeln!(
        out,
        "{}. A spin costs {}.\n",
        machine.name(),
        grouped(machine.price())
    )?;
    let mut rows = vec![[
        "Result".to_owned(),
        format!("In {}", grouped(odds.outcomes)),
        "Pays".to_owned(),
    ]];
    let paid = machine.lines().iter().zip(&odds.ways);
    rows.extend(paid.map(|(line, &ways)| [line.name.clone(), grouped(ways), grouped(line.pays)]));
    let unpaid = odds.outcomes - odds.ways.iter().sum::<i64>();
    rows.push(["Anything else".to_owned(), grouped(unpaid), "0".to_owned()]);
    let [name_width, ways_width, pays_width] = [0, 1, 2].map(|column| {
        rows.iter()
            .map(|row| measure_text_width(&row[column]))
            .max()
            .unwrap_or(0)
    });
    for [name, ways, pays] in &rows {
        let name = pad_str(name, name_width, Alignment::Left, None);
        writeln!(out, "  {name}   {ways:>ways_width$}   {pays:>pays_width$}")?;
    }
    writeln!(
        out,
        "\nPer spin it wins {} and loses {}, price included: {:.1}% of the price comes back.\n\
         The player comes out ahead on {:.1}% of spins, and the worst one loses {}.\n{}",
        decimal(odds.expected_win()),
        decimal(odds.expected_loss()),
        odds.return_to_player() * 100.0,
        odds.win_probability() * 100.0,
        grouped(odds.max_loss),
        verdict(odds.expected_net())
    )
}
