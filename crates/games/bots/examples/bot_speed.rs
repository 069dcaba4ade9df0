//! Times the expert's turns at a table and the master's decisions, then checks random states for
//! an illegal action.
//!
//! It prints one JSON object. Its argument is the number of states.

#![allow(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

#[path = "../tests/bots/random_states.rs"]
mod random_states;

use std::hint::black_box;
use std::time::Instant;

use croupier_bots::arena::{Arena, BIG_BLIND, Failure, Seat};
use croupier_bots::{BotTable, Situation, Story, Strategy};
use croupier_cards::Holding;
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_holdem::hand::{Hand, History, Next, Structure};
use croupier_holdem::table::{BotLevel, Chain, Command, Door, Draft, Table};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const TURNS: usize = 30_000;

/// The microseconds of each wake in which a bot acted, in order. That covers rebuilding its view,
/// deciding, and applying the action.
fn turns(bots: i64) -> Result<Vec<f64>, Failure> {
    let (mut now, mut rng) = (Timestamp::default(), ChaCha8Rng::seed_from_u64(1));
    let draft = Draft {
        seat_count: Some(9),
        bot_count: bots,
        bot_level: BotLevel::Expert,
        ..Draft::default()
    };
    let mut game = BotTable::from(Table::open(draft.check()?, Door::house(), now, &mut rng));
    let epoch = game.table.books().head().epoch;
    let restore = Command::Restore {
        epoch,
        head: Chain::default(),
        stakes: Vec::new(),
    };
    game.apply(restore, &mut Step::new(now, &mut rng))?;
    let mut times = Vec::new();
    while times.len() < TURNS {
        let books = game.table.books();
        let shipped = Command::Shipped(books.shipment(books.head().clone()));
        for command in [
            shipped,
            Command::Attend {
                viewer: PlayerId::person(1),
                stream: 1,
            },
        ] {
            game.apply(command, &mut Step::new(now, &mut rng))?;
        }
        now = game.next_wake().ok_or("the table has stalled")?;
        let (is_turn, start) = (game.table.rules().turn().is_some(), Instant::now());
        game.wake(&mut Step::new(now, &mut rng));
        times.extend(is_turn.then(|| start.elapsed().as_secs_f64() * 1e6));
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}

/// The microseconds of each of the master's decisions in a match among masters, in order. That
/// covers rebuilding its view from the history, and deciding.
fn decisions(seats: usize) -> Result<Vec<f64>, Failure> {
    let seat = Seat {
        player: Strategy::Level(BotLevel::Master).into(),
        colludes: false,
        score: 0,
    };
    let arena = Arena {
        seats: vec![seat; seats],
        structure: Structure::NoLimit { min_bet: BIG_BLIND },
        stack: BIG_BLIND * 100,
        deals: u64::MAX,
        seed: 1,
    };
    let (mut times, mut rng) = (Vec::new(), ChaCha8Rng::seed_from_u64(1));
    for session in 0.. {
        let mut hands = Vec::new();
        arena.play(session, |history, _| hands.push(history.clone()))?;
        for history in hands {
            let (mut so_far, mut hand) = (
                History::new(history.setup.clone()),
                Hand::new(&history.setup, &mut drop)?,
            );
            for input in history.inputs {
                if let Next::Action { position, legal } = hand.next() {
                    let start = Instant::now();
                    let cards = hand.players()[position].hole().ok_or("no cards")?;
                    let situation = Situation {
                        story: &Story::of(&so_far).ok_or("an illegal hand")?,
                        position,
                        hole: Holding::from_set(cards.known()).ok_or("no cards")?,
                        legal,
                        habits: &[],
                    };
                    black_box(seat.player.decide(&situation, &mut rng));
                    times.push(start.elapsed().as_secs_f64() * 1e6);
                }
                so_far.apply(&mut hand, input, &mut drop)?;
            }
        }
        if times.len() >= TURNS {
            break;
        }
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn main() -> Result<(), Failure> {
    let states = std::env::args()
        .nth(1)
        .map_or(Ok(1_000_000), |text| text.parse())?;
    let mut fields = Vec::new();
    for (bots, times) in [
        ("experts_2", turns(2)?),
        ("experts_8", turns(8)?),
        ("masters_2", decisions(2)?),
        ("masters_9", decisions(9)?),
    ] {
        for (name, share) in [("p50", 0.5), ("p99", 0.99), ("p999", 0.999)] {
            let time = times[(share * times.len() as f64) as usize];
            fields.push(format!("\"{bots}_{name}_us\": {time:.0}"));
        }
    }
    random_states::check_states(1, states);
    println!("{{{}, \"legal_states\": {states}}}", fields.join(", "));
    Ok(())
}
