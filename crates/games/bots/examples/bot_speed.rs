//! Times the expert's turns at a table, then checks random states for an illegal action.
//!
//! It prints one JSON object. Its argument is the number of states.

#![allow(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

#[path = "../tests/bots/random_states.rs"]
mod random_states;

use std::error::Error;
use std::time::Instant;

use croupier_bots::BotTable;
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_holdem::table::{BotLevel, Chain, Command, Door, Draft, Table};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const TURNS: usize = 30_000;

/// The microseconds of each wake in which a bot acted, in order. That covers rebuilding its view,
/// deciding, and applying the action.
fn turns(bots: i64) -> Result<Vec<f64>, Box<dyn Error>> {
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

fn main() -> Result<(), Box<dyn Error>> {
    let states = std::env::args()
        .nth(1)
        .map_or(Ok(1_000_000), |text| text.parse())?;
    let mut fields = Vec::new();
    for bots in [2, 8] {
        let times = turns(bots)?;
        for (name, share) in [("p50", 0.5), ("p99", 0.99), ("p999", 0.999)] {
            let time = times[(share * TURNS as f64) as usize];
            fields.push(format!("\"experts_{bots}_{name}_us\": {time:.0}"));
        }
    }
    random_states::check_states(1, states);
    println!("{{{}, \"legal_states\": {states}}}", fields.join(", "));
    Ok(())
}
