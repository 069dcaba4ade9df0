//! `croupier slots spin`: one spin for each press of Enter, through the public API alone.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use croupier_api::slots::v1::*;
use croupier_client::Client;
use croupier_fair::Digest;
use croupier_reels::proof::Shown;
use serde_json::json;
use tokio::time::{Instant, sleep_until};
use tonic::Status;

use super::verify::{self, Known};
use super::{decimal, verdict};
use crate::remote::{self, Trust};
use crate::terminal::{grouped, plain};

#[derive(clap::Args)]
pub struct Args {
    /// The machine's id
    #[arg(default_value = "classic")]
    machine: String,
    /// The casino's address
    #[arg(
        long,
        env = "CROUPIER_SERVER",
        value_name = "URL",
        default_value = "http://127.0.0.1:7777"
    )]
    server: String,
    #[command(flatten)]
    trust: Trust,
    /// Your part of the randomness, up to 64 bytes [default: random]
    #[arg(long, env = "CROUPIER_PLAYER_SEED", value_name = "TEXT")]
    player_seed: Option<String>,
    /// Save the proof here, for `croupier verify`
    #[arg(long, env = "CROUPIER_PROOF", value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Spin once, and print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,
}

fn refused(status: Status) -> anyhow::Error {
    remote::explain("slots", &status)
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let client = args.trust.enter(&args.server, "").await?;
    let wanted = GetMachineRequest {
        machine_id: args.machine.clone(),
        ..Default::default()
    };
    let machine = client
        .get_machine(wanted)
        .await
        .map_err(refused)?
        .machine
        .unwrap_or_default();
    let seed = client
        .get_seed(GetSeedRequest {})
        .await
        .map_err(refused)?
        .seed
        .unwrap_or_default();
    let request = SpinRequest {
        machine_id: machine.machine_id.clone(),
        machine_version: machine.version.clone(),
        player_seed: args
            .player_seed
            .map_or_else(|| rand::random::<[u8; 16]>().into(), String::into_bytes),
        commitment: seed.commitment,
        request_id: String::new(),
    };
    let mut results = Vec::new();
    let played = match args.json {
        true => spin(&client, &request)
            .await
            .map(|result| results.push(result)),
        false => play(&client, &machine, &request, &mut results).await,
    };
    let Some(last) = results.last() else {
        return played;
    };

    let proof = reveal(&client, &request, &results).await?;
    let (commitment, entropy) = (
        hex::encode(&request.commitment),
        hex::encode(&request.player_seed),
    );
    let mut out = io::stdout();
    if args.json {
        let object = json!({
            "machine": machine.machine_id,
            "symbols": shown(last).symbols,
            "line": last.line.as_ref().map(|line| &line.line_id),
            "net": last.net,
            "wallet": last.wallet,
            "commitment": commitment,
            "player_seed": entropy,
            "verified": true,
        });
        writeln!(out, "{object}")?;
    } else {
        let expected = machine.odds.unwrap_or_default().expected_net * results.len() as f64;
        writeln!(
            out,
            "\nYour net is {}, where the odds say {}.",
            grouped(results.iter().map(|result| result.net).sum::<i64>()),
            decimal(expected)
        )?;
        writeln!(
            out,
            "Verified: the revealed seed and yours give just what you saw."
        )?;
    }
    if let Some(path) = args.proof {
        std::fs::write(&path, proof).with_context(|| format!("cannot write {}", path.display()))?;
        if !args.json {
            writeln!(
                out,
                "Check it yourself: croupier verify {} --commitment {commitment} --entropy {entropy}",
                path.display()
            )?;
        }
    }
    played
}

async fn spin(client: &Client, request: &SpinRequest) -> anyhow::Result<SpinResult> {
    let spin = client.spin(request.clone()).await.map_err(refused)?.spin;
    spin.and_then(|spin| spin.result)
        .context("the server gave no result")
}

/// Spins once, and then again for as long as a person at a terminal asks.
async fn play(
    client: &Client,
    machine: &Machine,
    request: &SpinRequest,
    results: &mut Vec<SpinResult>,
) -> anyhow::Result<()> {
    let mut out = io::stdout();
    let odds = verdict(machine.odds.unwrap_or_default().expected_net);
    writeln!(
        out,
        "{}: a spin costs {} chips, which are worth nothing.\n{odds}",
        plain(&machine.name),
        grouped(machine.price)
    )?;
    loop {
        let started = Instant::now();
        let result = spin(client, request).await?;
        results.push(result.clone());
        write!(out, "\n ")?;
        for reel in &result.reels {
            if out.is_terminal() {
                sleep_until(started + duration(reel.stop_after).min(Duration::from_mins(1))).await;
            }
            let symbol = machine
                .symbols
                .iter()
                .find(|symbol| symbol.symbol_id == reel.symbol_id);
            let Symbol { icon, name, .. } =
                symbol.context("the server showed a symbol that the machine lacks")?;
            write!(out, " [ {} ]", plain(format!("{icon} {name}").trim()))?;
            out.flush()?;
        }
        let line = result
            .line
            .map_or("No line".to_owned(), |line| plain(&line.name));
        let outcome = match result.net {
            ..0 => format!("you lose {}", grouped(-i128::from(result.net))),
            0 => "you get the price back".to_owned(),
            net => format!("you win {}", grouped(net)),
        };
        let seconds = duration(result.session_elapsed).as_secs();
        writeln!(
            out,
            "\n  {line}: {outcome}. Balance {}. This session: {} in {}:{:02}.",
            grouped(result.wallet),
            grouped(result.session_net),
            seconds / 60,
            seconds % 60
        )?;
        if !io::stdin().is_terminal() {
            return Ok(());
        }
        write!(out, "Enter spins again, and q stops: ")?;
        out.flush()?;
        if !io::stdin()
            .lines()
            .next()
            .transpose()?
            .is_some_and(|line| line.trim().is_empty())
        {
            return Ok(());
        }
    }
}

fn duration(duration: Option<prost_types::Duration>) -> Duration {
    duration.unwrap_or_default().try_into().unwrap_or_default()
}

fn shown(result: &SpinResult) -> Shown {
    Shown {
        symbols: result
            .reels
            .iter()
            .map(|reel| reel.symbol_id.clone())
            .collect(),
        net: result.net,
    }
}

/// Has the seed revealed, and checks its proof against what was sent and shown.
async fn reveal(
    client: &Client,
    request: &SpinRequest,
    results: &[SpinResult],
) -> anyhow::Result<String> {
    let commitment = &request.commitment;
    client
        .rotate_seed(RotateSeedRequest {
            commitment: commitment.clone(),
            ..Default::default()
        })
        .await
        .map_err(refused)?;
    let (mut proof, mut export) = (
        String::new(),
        ExportSpinsRequest {
            commitment: commitment.clone(),
            ..Default::default()
        },
    );
    loop {
        let page = client.export_spins(export.clone()).await.map_err(refused)?;
        proof += &page.proof;
        export.page_token = page.next_page_token;
        if export.page_token.is_empty() {
            break;
        }
    }
    let known = Known {
        commitment: Some(Digest::try_from(&commitment[..])?),
        player_seed: Some(&request.player_seed),
    };
    let spins = verify::check(&proof, known)
        .context("the server's proof does not hold")?
        .remove(0)
        .1
        .spins;
    let as_seen = (0..)
        .zip(results)
        .zip(&spins)
        .filter(|((counter, result), spin)| {
            (spin.counter, &spin.machine, &spin.player_seed)
                == (*counter, &request.machine_version, &request.player_seed)
                && spin.result == Some(shown(result))
        });
    ensure!(
        as_seen.count() == results.len(),
        "the server's proof is not of the spins that it showed"
    );
    Ok(proof)
}
