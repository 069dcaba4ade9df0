//! Replicas whose wall clocks are wrong. Players are served by a slow one, beside an idle fast one.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::{Duration, Instant};

use croupier_api::arcade::v1::{self as arcade, EndReason};
use croupier_api::tables::v1::{self as tables, JoinTableRequest};
use croupier_client::{Client, Options};

use croupier_rig::{Deployment, Process, Redis, Scratch, binary, free_port, output, until};

/// In seconds, each way. To the fast replica a turn then looks nearly over, or long overdue as after
/// an outage.
const SKEWS: [i32; 2] = [2, 15];
const TURN: Duration = Duration::from_secs(5);
/// What a replica's reckoning of Redis's time may be out by.
const TOLERANCE: Duration = Duration::from_millis(500);

struct Skewed {
    _process: Process,
    url: String,
    metrics_port: u16,
}

impl Skewed {
    async fn start(scratch: &Scratch, service: &str, seconds: i32, flags: &[String]) -> Self {
        // The wrapper would stand between the process and its signals, so only its library is used.
        let wrapper = ["-m", "-f", "+0", "printenv", "LD_PRELOAD"];
        let library = output(Command::new("faketime").args(wrapper)).unwrap();
        let (port, metrics_port) = (free_port(), free_port());
        let mut command = binary(&format!("croupier-{service}"));
        command.env("LD_PRELOAD", library.trim());
        let name = format!("{service}{seconds:+}");
        let set_clock = |seconds: i32| {
            let draft = scratch.write("offset", &format!("{seconds:+}"));
            std::fs::rename(draft, scratch.path(&name)).unwrap();
        };
        // Replicas excuse a turn that began before they started, so the fast one starts slow too.
        set_clock(-seconds.abs());
        command.env("FAKETIME_TIMESTAMP_FILE", scratch.path(&name));
        command.env("FAKETIME_NO_CACHE", "1");
        command.env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        command.args(flags).args([
            format!("--listen=127.0.0.1:{port}"),
            format!("--internal-listen=127.0.0.1:{}", free_port()),
            format!("--metrics-listen=127.0.0.1:{metrics_port}"),
        ]);
        let mut process = Process::start(scratch, &name, command);
        process
            .ready(async |process| process.log().contains("listening"))
            .await;
        set_clock(seconds);
        Self {
            _process: process,
            url: format!("http://127.0.0.1:{port}"),
            metrics_port,
        }
    }

    fn reported_skew(&self) -> Option<f64> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.metrics_port)).ok()?;
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").ok()?;
        let mut text = String::new();
        stream.read_to_string(&mut text).ok()?;
        let mut lines = text.lines();
        lines.find_map(|line| {
            line.strip_prefix("croupier_clock_skew_seconds ")?
                .parse()
                .ok()
        })
    }
}

async fn a_turn_lasts_its_length(
    service: &str,
    settings: (&str, &str),
    wait_out_a_turn: impl AsyncFn([Client; 2]),
) {
    for skew in SKEWS {
        time_a_turn(service, skew, settings, &wait_out_a_turn).await;
    }
}

/// Has two guests play one turn to its timeout, and checks how long that took and the metrics.
async fn time_a_turn(
    service: &str,
    skew: i32,
    (flag, file): (&str, &str),
    wait_out_a_turn: impl AsyncFnOnce([Client; 2]),
) {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let deployment = Deployment::start(&scratch, redis.flags()).await;
    let mut flags = match service {
        "tables" => deployment.storage_flags(),
        _ => redis.flags(),
    };
    flags.extend(deployment.accounts_flags());
    flags.push(format!("{flag}={}", scratch.write("settings.toml", file)));
    let slow = Skewed::start(&scratch, service, -skew, &flags).await;
    let fast = Skewed::start(&scratch, service, skew, &flags).await;

    let options = Options::split(&[&deployment.accounts[0].url], &[&slow.url]).unwrap();
    let guest = async || Client::guest(options.clone(), "").await.unwrap();
    let guests = [guest().await, guest().await];
    let start = Instant::now();
    wait_out_a_turn(guests).await;
    let lasted = start.elapsed();
    assert!(lasted + TOLERANCE >= TURN, "the turn was cut to {lasted:?}");

    for (replica, skew) in [(slow, -skew), (fast, skew)] {
        let is_close = |reported: f64| (reported - f64::from(skew)).abs() < 1.0;
        let is_reported = async || replica.reported_skew().is_some_and(is_close);
        until("the skew is reported", is_reported).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_clock_cuts_a_turn_at_a_table() {
    let file = "tables.timed = { turn_timeout = '5s', time_bank = '0s', hand_pause = '0s', bot_count = 0 }";
    a_turn_lasts_its_length("tables", ("--tables-file", file), async |guests| {
        let mut watcher = guests[0].watch_table("timed");
        watcher.next().await.unwrap();
        for guest in &guests {
            let join = JoinTableRequest {
                table_id: "timed".into(),
                ..Default::default()
            };
            guest.join_table(join).await.unwrap();
        }
        let turn = |table: &tables::Table| Some(table.hand.as_ref()?.turn.as_ref()?.turn_id);
        let mut first = None;
        while turn(watcher.table("timed").unwrap()) == first {
            watcher.next().await.unwrap();
            first = first.or(turn(watcher.table("timed").unwrap()));
        }
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_clock_cuts_a_turn_in_the_arcade() {
    let file = "grid.timed = { width = 3, height = 3, in_a_row = 3, turn_timeout = '5s' }";
    a_turn_lasts_its_length("arcade", ("--games-file", file), async |guests| {
        let mut watchers = Vec::new();
        for guest in &guests {
            let request = arcade::QuickMatchRequest {
                game_id: "timed".into(),
                ..Default::default()
            };
            let joined = guest.arcade().quick_match(request).await.unwrap();
            let mut watcher = guest.arcade().watch(&joined.r#match.unwrap().match_id, "");
            watcher.next().await.unwrap();
            watchers.push(watcher);
        }
        let watcher = &mut watchers[0];
        while watcher.state().unwrap().result.is_none() {
            watcher.next().await.unwrap();
        }
        let result = watcher.state().unwrap().result.as_ref().unwrap();
        assert_eq!(result.reason(), EndReason::TimedOut);
    })
    .await;
}
