//! `croupier load`: plays real hands at a fixed rate, and measures how late they are seen.

mod entrant;
mod player;
mod table;
mod tournament;

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::Context;
use clap::value_parser;
use croupier_client::{Client, Options};
use futures::future::{join_all, try_join_all};
use futures::{StreamExt, TryStreamExt, stream};
use hdrhistogram::Histogram;
use indicatif::ProgressBar;
use serde_json::json;
use tokio::time::{Instant, sleep_until};
use tonic::Status;

use self::player::{Counts, Sdk};
use self::table::{LoadTable, SEATS, Schedule};
use crate::remote::{self, Trust};

const TABLES_OPENED_AT_ONCE: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// The casino's address, or those of its tables replicas
    #[arg(
        long,
        env = "CROUPIER_SERVER",
        value_name = "URLS",
        value_delimiter = ','
    )]
    #[arg(default_value = "http://127.0.0.1:7777")]
    server: Vec<String>,

    /// The accounts service's public address, with no gateway in front [default: --server]
    #[arg(long, env = "CROUPIER_ACCOUNTS_SERVER", value_name = "URL")]
    accounts_server: Option<String>,

    #[command(flatten)]
    trust: Trust,

    /// Tables of six new guests each; the casino's --guest-rate must allow for them
    #[arg(long, env = "CROUPIER_TABLES", value_name = "N", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    tables: u32,

    /// Actions a second, over all tables
    #[arg(long, env = "CROUPIER_RATE", value_name = "N", default_value_t = 100)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    rate: u32,

    /// How long to measure
    #[arg(long, env = "CROUPIER_DURATION", value_name = "TIME", default_value = "10s", value_parser = time)]
    duration: Duration,

    /// How long to play before that
    #[arg(long, env = "CROUPIER_WARM_UP", value_name = "TIME", default_value = "2s", value_parser = time)]
    warm_up: Duration,

    /// Share this many connections, as a gateway does [default: one for each player]
    #[arg(long, env = "CROUPIER_CONNECTIONS", value_name = "N", value_parser = value_parser!(u16).range(1..))]
    connections: Option<u16>,

    /// Send each table's players to one of the replicas, as a gateway that hashes croupier-route does
    #[arg(long, env = "CROUPIER_ROUTED")]
    routed: bool,

    /// The release of the SDK whose calls the players make
    #[arg(
        long,
        env = "CROUPIER_SDK",
        value_name = "RELEASE",
        default_value = "current"
    )]
    #[arg(ignore_case = true)]
    sdk: Sdk,

    /// Further guests who watch the first table; their delay is not measured
    #[arg(
        long,
        env = "CROUPIER_SPECTATORS",
        value_name = "N",
        default_value_t = 0
    )]
    spectators: u16,

    /// Print one JSON object
    #[arg(long, env = "CROUPIER_JSON")]
    json: bool,

    #[command(flatten)]
    tournament: tournament::Args,
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(&text.trim().to_lowercase()).ok();
    time.filter(|time| *time <= Duration::from_hours(24))
        .ok_or("expected a time such as 30s, of at most a day")
}

fn failed(status: Status) -> anyhow::Error {
    remote::explain("accounts or no tables", &status)
}

/// Makes guests, spread over the replicas and the shared connections.
struct Guests {
    options: Vec<Options>,
    shared: Vec<Client>,
}

impl Guests {
    async fn new(args: &Args) -> anyhow::Result<Self> {
        let accounts = args
            .accounts_server
            .as_ref()
            .map_or(&args.server[..], std::slice::from_ref);
        let rotated = |first| {
            args.trust.options(
                accounts,
                &[&args.server[first..], &args.server[..first]].concat(),
            )
        };
        let options: Vec<_> = (0..args.server.len())
            .map(rotated)
            .collect::<Result<_, _>>()?;
        let step = if args.routed { options.len() } else { 1 };
        let connections = usize::from(args.connections.unwrap_or(0)).next_multiple_of(step);
        let owners = options.iter().cycle().take(connections);
        let shared = try_join_all(owners.map(|options| Client::guest(options.clone(), ""))).await;
        Ok(Self {
            shared: shared.map_err(failed)?,
            options,
        })
    }

    async fn make(&self, number: usize) -> Result<Client, Status> {
        match self.shared.len() {
            0 => Client::guest(self.options[number % self.options.len()].clone(), "").await,
            count => self.shared[number % count].another_guest("").await,
        }
    }
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let guests = &Guests::new(&args).await?;
    if args.tournament.tournament.is_some() {
        return tournament::run(&args.tournament, guests, args.json).await;
    }
    let progress = &ProgressBar::new(args.tables.into());
    let (counts, replicas) = (&Arc::default(), args.server.len());
    let open = |number: usize| async move {
        // Guests whose numbers differ by a multiple of the replicas share a replica.
        let guest = |seat| match args.routed {
            true => (number / replicas * SEATS + seat) * replicas + number % replicas,
            false => number * SEATS + seat,
        };
        let players = try_join_all((0..SEATS).map(|seat| guests.make(guest(seat)))).await?;
        LoadTable::open(players, args.sdk, counts)
            .await
            .inspect(|_| progress.inc(1))
    };
    let opening = stream::iter(0..args.tables as usize)
        .map(open)
        .buffered(TABLES_OPENED_AT_ONCE);
    let tables: Vec<_> = opening
        .try_collect()
        .await
        .map_err(failed)
        .context("cannot open the tables")?;
    for number in 0..args.spectators.into() {
        let mut watcher = guests
            .make(number)
            .await
            .map_err(failed)?
            .watch_table(&tables[0].id);
        watcher.next().await.map_err(failed)?;
        tokio::spawn(async move { while watcher.next().await.is_ok() {} });
    }
    progress.finish_and_clear();

    let (gap, start) = (Duration::from_secs(1) / args.rate, Instant::now());
    let measured = start + args.warm_up..start + args.warm_up + args.duration;
    let play = |(table, number): (LoadTable, u32)| {
        let (first, every, measured) = (start + gap * number, gap * args.tables, measured.clone());
        tokio::spawn(table.play(Schedule {
            first,
            every,
            measured,
        }))
    };
    let playing: Vec<_> = tables.into_iter().zip(0..).map(play).collect();
    for (at, stage) in [
        (measured.start, "Measuring"),
        (measured.end, "Leaving the tables"),
    ] {
        sleep_until(at).await;
        let _ = writeln!(io::stderr(), "{stage}…");
    }
    let (mut delays, mut tables) = (Histogram::<u64>::new(3)?, Vec::new());
    let mut done = 0;
    for outcome in join_all(playing).await {
        let (table, tally) = outcome?.map_err(failed).context("a table failed")?;
        tally
            .delays_us
            .into_iter()
            .try_for_each(|delay| delays.record(delay))?;
        done += tally.done;
        tables.push(table);
    }
    let leaving = stream::iter(tables)
        .map(LoadTable::leave)
        .buffer_unordered(TABLES_OPENED_AT_ONCE);
    leaving.try_collect::<()>().await.map_err(failed)?;
    report(&args, done, &delays, counts)
}

fn report(args: &Args, done: u64, delays: &Histogram<u64>, counts: &Counts) -> anyhow::Result<()> {
    let rate = done as f64 / args.duration.as_secs_f64();
    let [p50, p99, max] =
        [0.5, 0.99, 1.0].map(|quantile| delays.value_at_quantile(quantile) as f64 / 1e3);
    let read = |counter: &AtomicU64| counter.load(Ordering::Relaxed);
    let calls = 1.0 + read(&counts.other_calls) as f64 / read(&counts.actions).max(1) as f64;
    let (verified, unwitnessed) = (read(&counts.verified), read(&counts.unwitnessed));
    let line = if args.json {
        let figures = json!({
            "actions": done,
            "actions_per_second": rate,
            "p50_ms": p50,
            "p99_ms": p99,
            "max_ms": max,
            "calls_per_action": calls,
            "deals_verified": verified,
            "deals_without_own_entropy": unwitnessed,
        });
        figures.to_string()
    } else {
        format!(
            "{rate:.0} actions a second, of {} asked for.\n\
             From when an action was due until the last player saw it: median {p50:.1} ms, p99 {p99:.1} ms, worst {max:.1} ms.\n\
             {calls:.2} calls for each action. Players verified {verified} deals; {unwitnessed} were dealt before their entropy came.",
            args.rate
        )
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}
