//! `croupier load --tournament`: guests play a tournament to its end, and check its result.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::SystemTime;

use anyhow::{Context, ensure};
use croupier_api::tournaments::v1::*;
use croupier_client::Client;
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::task::JoinSet;
use tonic::Status;

use super::entrant::{Entrant, Tally};
use super::{Guests, failed};
use crate::terminal::{grouped, plain};

const ENTERING_AT_ONCE: usize = 32;
const PAGE_SIZE: i32 = 1_000;

#[derive(clap::Args)]
#[command(next_help_heading = "A tournament")]
#[group(id = "tournament_flags")]
pub struct Args {
    /// Play this tournament to its end in place of cash tables, and check its places and prizes
    #[arg(long, value_name = "ID")]
    #[arg(conflicts_with_all = ["tables", "rate", "duration", "warm_up", "routed", "sdk", "spectators"])]
    pub tournament: Option<String>,

    /// How many new guests enter it
    #[arg(long, value_name = "N", default_value_t = 10, requires = "tournament")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    players: u32,

    /// Its invite code, if it has one
    #[arg(long, value_name = "CODE", requires = "tournament")]
    invite: Option<String>,
}

pub async fn run(args: &Args, guests: &Guests, as_json: bool) -> anyhow::Result<()> {
    let request = &RegisterRequest {
        tournament_id: args.tournament.clone().unwrap_or_default(),
        invite_code: args.invite.clone().unwrap_or_default(),
        ..RegisterRequest::default()
    };
    let enter = async |number| Entrant::register(guests.make(number).await?, request.clone()).await;
    let mut entering = stream::iter(0..args.players as usize)
        .map(enter)
        .buffer_unordered(ENTERING_AT_ONCE);
    let (mut playing, mut reader) = (JoinSet::new(), None);
    while let Some(entrant) = (entering.try_next().await.map_err(failed)).context("cannot enter")? {
        reader.get_or_insert_with(|| entrant.client.clone());
        playing.spawn(entrant.play());
    }
    let _ = writeln!(io::stderr(), "All {} have entered…", args.players);

    let (mut tallies, mut view) = (Vec::new(), TournamentView::default());
    while let Some(outcome) = playing.join_next().await {
        let (tally, last_seen) = outcome?.map_err(failed).context("a player failed")?;
        tallies.push(tally);
        view = last_seen;
    }
    let progress = view.progress.unwrap_or_default();
    ensure!(
        progress.stage() == Stage::Finished,
        "the tournament was called off, and has no winner"
    );
    let reader = reader.context("nobody entered")?;
    let standings = standings(&reader, request).await.map_err(failed)?;
    let settings = view.tournament.unwrap_or_default().settings;
    let settings = settings.unwrap_or_default();
    let mut problems = check(&standings, &progress, &settings);
    problems.extend(tallies.iter().filter_map(|tally| tally.problem.clone()));
    report(&tallies, (&progress, &settings), &problems, as_json)?;
    ensure!(problems.is_empty(), "{}", plain(&problems[0]));
    Ok(())
}

async fn standings(client: &Client, named: &RegisterRequest) -> Result<Vec<Entry>, Status> {
    let mut entries = Vec::new();
    let mut request = ListStandingsRequest {
        tournament_id: named.tournament_id.clone(),
        page_size: PAGE_SIZE,
        ..ListStandingsRequest::default()
    };
    loop {
        let page = client.tournaments().list_standings(request.clone()).await?;
        entries.extend(page.entries);
        request.page_token = page.next_page_token;
        if request.page_token.is_empty() {
            return Ok(entries);
        }
    }
}

/// What is wrong with the final standings.
fn check(standings: &[Entry], progress: &Progress, settings: &Settings) -> Vec<String> {
    let mut problems = Vec::new();
    let distinct = BTreeSet::from_iter(standings.iter().map(|it| (&it.player_id, it.reentry)));
    let (listed, entries) = (standings.len(), progress.entries as usize);
    if (listed, distinct.len()) != (entries, entries) {
        let distinct = distinct.len();
        problems.push(format!(
            "{entries} entered, but {listed} are listed, {distinct} of them distinct"
        ));
    }
    let mut above = None;
    for (entry, position) in standings.iter().zip(1..) {
        // Tied entries share the better place, but nobody shares the first.
        let is_tied = above == Some(entry.place) && entry.place > 1;
        if entry.state() != EntryState::Finished || (entry.place != position && !is_tied) {
            problems.push(format!(
                "number {position} in the standings has place {}",
                entry.place
            ));
            break;
        }
        above = Some(entry.place);
    }
    let prizes: i64 = standings.iter().map(|entry| entry.prize).sum();
    let pool = (settings.buy_in * i64::from(progress.entries)).max(settings.guarantee);
    if (prizes, progress.prize_pool) != (pool, pool) {
        let stated = progress.prize_pool;
        problems.push(format!(
            "the pool should be {pool}, but is {stated}, and the prizes are {prizes}"
        ));
    }
    problems
}

fn report(
    tallies: &[Tally],
    (progress, settings): (&Progress, &Settings),
    problems: &[String],
    as_json: bool,
) -> io::Result<()> {
    let start = settings.start_time.or(progress.play_start_time);
    let start = start.and_then(|start| SystemTime::try_from(start).ok());
    let since_start = |time: SystemTime| Some(time.duration_since(start?).ok()?.as_secs_f64());
    let seatings = Vec::from_iter(tallies.iter().filter_map(|it| since_start(it.seated_at?)));
    let seated_after = seatings.iter().copied().fold(0.0, f64::max);
    let length = (progress.end_time).and_then(|end| since_start(end.try_into().ok()?));
    let sum = |figure: fn(&Tally) -> u64| tallies.iter().map(figure).sum::<u64>();
    let watched: f64 = tallies.iter().map(|it| it.stream_time.as_secs_f64()).sum();
    let byte_rate = sum(|it| it.stream_bytes as u64) as f64 / watched.max(f64::EPSILON);
    let (actions, moves) = (sum(|it| it.actions), sum(|it| it.tables.saturating_sub(1)));
    let voided = BTreeSet::from_iter(tallies.iter().flat_map(|it| &it.voided_hands)).len();
    let missed = sum(|it| it.missed_turns);
    if as_json {
        let figures = json!({
            "entries": progress.entries,
            "players": tallies.len(),
            "players_seated": seatings.len(),
            "seated_after_s": seated_after,
            "length_s": length,
            "hands": progress.hands_played,
            "prize_pool": progress.prize_pool,
            "actions": actions,
            "moves": moves,
            "missed_turns": missed,
            "refused_calls": sum(|it| it.refused_calls),
            "voided_hands_seen": voided,
            "stream_bytes_per_viewer_second": byte_rate,
            "problems": problems,
        });
        return writeln!(io::stdout(), "{figures}");
    }
    writeln!(
        io::stdout(),
        "{} entries played {} hands in {:.0} s. The last guest saw their seat {seated_after:.1} s after the start.\n\
         The guests took {actions} turns and missed {missed}, followed {moves} moves, and saw {voided} hands voided.\n\
         The tournament's stream brought each of them {byte_rate:.0} bytes a second.\n\
         Problems with the places, the prizes and the guests' wallets: {}.",
        grouped(progress.entries),
        grouped(progress.hands_played),
        length.unwrap_or_default(),
        problems.len(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_a_second_winner_and_a_lost_chip_are_found() {
        let progress = Progress {
            entries: 4,
            prize_pool: 40,
            ..Progress::default()
        };
        let settings = Settings {
            buy_in: 10,
            ..Settings::default()
        };
        for (places, first_prize, problems) in [
            (&[1, 2, 2, 4][..], 40, 0),
            (&[1, 2, 2, 3], 40, 1),
            (&[1, 1, 3, 4], 40, 1),
            (&[1, 2, 3], 40, 1),
            (&[1, 2, 3, 4], 39, 1),
        ] {
            let entry = |(index, &place): (usize, &i32)| Entry {
                player_id: index.to_string(),
                state: EntryState::Finished.into(),
                place,
                prize: if index == 0 { first_prize } else { 0 },
                ..Entry::default()
            };
            let standings = Vec::from_iter(places.iter().enumerate().map(entry));
            let found = check(&standings, &progress, &settings);
            assert_eq!(found.len(), problems, "{places:?}: {found:?}");
        }
    }
}
