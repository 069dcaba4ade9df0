//! The counterpart of `croupier load`: a connection for each player, and actions on a timetable.

use std::ops::Range;
use std::time::Duration;

use anyhow::Context;
use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::{ActRequest, WatchTablesRequest, WatchTablesResponse, WatchedTable};
use futures::future::try_join_all;
use tokio::time::{Instant, sleep_until};
use tonic::Streaming;
use tonic::transport::Channel;

const SEATS: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    url: String,
    tables: u32,
    rate: u32,
    warm_up_seconds: u64,
    seconds: u64,
}

type Seats = Vec<(TableServiceClient<Channel>, Streaming<WatchTablesResponse>)>;

async fn open(url: &str, table_id: String) -> anyhow::Result<(String, Seats)> {
    let mut seats = Vec::new();
    for _ in 0..SEATS {
        let mut client = TableServiceClient::connect(url.to_owned()).await?;
        let table = WatchedTable {
            table_id: table_id.clone(),
            ..Default::default()
        };
        let request = WatchTablesRequest {
            tables: vec![table],
            ..Default::default()
        };
        let stream = client.watch_tables(request).await?.into_inner();
        seats.push((client, stream));
    }
    Ok((table_id, seats))
}

/// Gives how many actions everyone saw within the `measured` time.
async fn play(
    (table_id, mut seats): (String, Seats),
    (mut due, every): (Instant, Duration),
    measured: Range<Instant>,
) -> anyhow::Result<u32> {
    let (mut turn, mut done) = (0_u16, 0);
    while due < measured.end {
        sleep_until(due).await;
        (turn, due) = (turn + 1, due + every);
        let request = ActRequest {
            table_id: table_id.clone(),
            turn_id: turn.into(),
            request_id: "0".repeat(32),
            ..Default::default()
        };
        seats[usize::from(turn) % SEATS].0.act(request).await?;
        for (_, stream) in &mut seats {
            stream.message().await?.context("a stream ended")?;
        }
        done += u32::from(measured.contains(&Instant::now()));
    }
    Ok(done)
}

#[tokio::main]
pub async fn run(args: Args) -> anyhow::Result<()> {
    let mut tables = Vec::new();
    for number in 0..args.tables {
        tables.push(open(&args.url, format!("table-{number}")).await?);
    }
    let (gap, start) = (Duration::from_secs(1) / args.rate, Instant::now());
    let from = start + Duration::from_secs(args.warm_up_seconds);
    let until = from + Duration::from_secs(args.seconds);
    let playing = tables.into_iter().zip(0..).map(|(table, number)| {
        let timetable = (start + gap * number, gap * args.tables);
        tokio::spawn(play(table, timetable, from..until))
    });
    let playing: Vec<_> = playing.collect();
    for (at, stage) in [(from, "Measuring"), (until, "Leaving the tables")] {
        sleep_until(at).await;
        eprintln!("{stage}…");
    }
    let done = try_join_all(playing).await?.into_iter();
    let actions: u32 = done.sum::<anyhow::Result<_>>()?;
    let rate = f64::from(actions) / args.seconds as f64;
    println!(
        "{}",
        serde_json::json!({ "actions": actions, "actions_per_second": rate })
    );
    Ok(())
}
