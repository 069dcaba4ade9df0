//! Tournaments of `regular` bots: what push-or-fold play gains, what a hand costs as the field
//! grows, and the time and memory of the largest field.
//!
//! It needs Linux, and prints one JSON object. Its arguments are the largest field, and how many entries to play
//! for each gain.

#![allow(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use croupier_bots::Strategy;
use croupier_bots::arena::Failure;
use croupier_bots::tournament::{Entrant, Tournament};
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_holdem::table::BotLevel;
use croupier_tournament::{Command, Director, Draft, Level, MAX_STACKS, icm};
use rand::{RngExt, SeedableRng};

const REGULAR: Strategy = Strategy::Level(BotLevel::Regular);

/// The return on their buy-ins of the half who play for the prizes, against the half who play as
/// for cash, with its 95% interval.
fn gain(field: u32, blinds: i64, entries: u32) -> Result<(String, bool), Failure> {
    let sides = [Entrant::Tournament, Entrant::Cash].map(|side| side(REGULAR.into()));
    let draft = Draft {
        levels: Level::standard(300),
        stack: Chips(100 * blinds),
        ..Draft::sit_and_go(field)
    };
    let (structure, count) = (draft.check()?, entries / field);
    let (mut sum, mut squares) = (0.0, 0.0);
    for seed in 0..count {
        let entrants = sides.repeat(field as usize / 2);
        let mut tournament = Tournament::new(structure.clone(), entrants, seed.into())?;
        let standings = tournament.play(&mut |_| {})?;
        let side = standings.iter().filter(|it| it.entrant % 2 == 0);
        let won: Chips = side.map(|it| it.prize).sum();
        let gain = 2.0 * won.0 as f64 / tournament.director().prizes().pool().0 as f64 - 1.0;
        (sum, squares) = (sum + gain, squares + gain * gain);
    }
    let (mean, samples) = (sum / f64::from(count), f64::from(count));
    let half = 1.96 * ((squares / samples - mean * mean) / (samples - 1.0)).sqrt();
    let report = format!(
        r#"{{"field":{field},"big_blinds":{blinds},"tournaments":{count},"return":{mean:.3},"ci95":{half:.3}}}"#
    );
    Ok((report, mean > half))
}

/// The hands of whole tournaments, and the processor seconds that they took.
fn whole(field: u32, count: u64) -> Result<(u64, f64), Failure> {
    let (started, mut hands) = (cpu_seconds()?, 0);
    for seed in 1..=count {
        let entrants = vec![Entrant::Tournament(REGULAR.into()); field as usize];
        let mut tournament = Tournament::new(Draft::sit_and_go(field).check()?, entrants, seed)?;
        tournament.play(&mut |_| {})?;
        hands += tournament.director().header().hands;
    }
    Ok((hands, cpu_seconds()? - started))
}

/// The same for the director alone, with made-up hands of which one in ten puts a player out.
fn directed(field: u32, count: u64) -> Result<(u64, f64), Failure> {
    let (started, mut hands) = (cpu_seconds()?, 0);
    for seed in 1..=count {
        let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut director, mut now) = (
            Director::new(Draft::sit_and_go(field).check()?),
            Timestamp::default(),
        );
        let mut permits = VecDeque::new();
        for index in 0..field {
            let enter = Command::Enter(PlayerId::bot(index.into()));
            permits.extend(director.apply(enter, now, rng)?.permits);
        }
        while let Some(permit) = permits.pop_front() {
            let mut stacks: Vec<_> = permit.players.iter().map(|it| it.stack).collect();
            let lost = stacks[0] / if rng.random_ratio(1, 10) { 1 } else { 8 };
            (stacks[0], stacks[1]) = (stacks[0] - lost, stacks[1] + lost);
            let ticket = permit.ticket;
            now = now + Duration::from_millis(1);
            permits.extend(
                director
                    .apply(Command::Record { ticket, stacks }, now, rng)?
                    .permits,
            );
        }
        hands += director.header().hands;
    }
    Ok((hands, cpu_seconds()? - started))
}

/// The microseconds of a hand with 1,000 entrants and with 10,000: the best of three rounds.
fn costs(play: fn(u32, u64) -> Result<(u64, f64), Failure>) -> Result<[f64; 2], Failure> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..3 {
        for (best, (hands, seconds)) in best.iter_mut().zip([play(1_000, 10)?, play(10_000, 1)?]) {
            *best = best.min(1e6 * seconds / hands as f64);
        }
    }
    Ok(best)
}

/// The first number after `name` in one of Linux's files about this process.
fn own(file: &str, name: &str) -> Result<f64, Failure> {
    let text = std::fs::read_to_string(format!("/proc/self/{file}"))?;
    let rest = text.split_once(name).map_or("", |(_, rest)| rest);
    Ok(rest.split_whitespace().next().unwrap_or("").parse()?)
}

fn cpu_seconds() -> Result<f64, Failure> {
    Ok(own("schedstat", "")? / 1e9)
}

/// The processor seconds of the model for the most stacks that it takes, with the standard prizes.
fn largest_icm() -> Result<f64, Failure> {
    let field = MAX_STACKS as u32;
    let prizes = Draft::sit_and_go(field).check()?.prizes(field);
    let prizes: Vec<_> = (1..=prizes.paid())
        .map(|place| prizes.of(place).0 as f64)
        .collect();
    let (stacks, started): (Vec<_>, _) = ((1..=field).map(f64::from).collect(), cpu_seconds()?);
    std::hint::black_box(icm(&stacks, &prizes)?);
    Ok(cpu_seconds()? - started)
}

fn main() -> Result<(), Failure> {
    let mut arguments = std::env::args().skip(1).map(|it| it.parse::<u32>());
    let field = arguments.next().unwrap_or(Ok(260_000))?;
    let entries = arguments.next().unwrap_or(Ok(72_000))?;

    let started = Instant::now();
    let (hands, cpu) = whole(field, 1)?;
    let (seconds, megabytes) = (
        started.elapsed().as_secs_f64(),
        own("status", "VmHWM:")? / 1e3,
    );
    eprintln!(
        "{field} entrants played {hands} hands in {seconds:.0} s, of which {cpu:.0} s on the processor"
    );
    let (hand, director, model) = (costs(whole)?, costs(directed)?, largest_icm()?);
    let gains = [(8, 15), (8, 100), (90, 100)].map(|(field, blinds)| gain(field, blinds, entries));
    let (gains, clear): (Vec<_>, Vec<_>) = gains.into_iter().collect::<Result<_, _>>()?;
    let gains = gains.join(",");
    println!(
        r#"{{"entrants":{field},"hands":{hands},"seconds":{seconds:.1},"cpu_seconds":{cpu:.1},"peak_megabytes":{megabytes:.0},"hand_us":{hand:.2?},"director_us":{director:.2?},"icm_seconds":{model:.2},"gains":[{gains}]}}"#
    );
    if seconds > 600.0 || megabytes > 1e3 {
        Err("the largest field took more than 10 minutes or 1 GB".into())
    } else if [hand, director].iter().any(|cost| cost[1] > 1.5 * cost[0]) {
        Err("a hand among 10,000 costs more than 1.5 times one among 1,000".into())
    } else if clear.contains(&false) {
        Err("push-or-fold play did not win by more than its interval".into())
    } else {
        Ok(())
    }
}
