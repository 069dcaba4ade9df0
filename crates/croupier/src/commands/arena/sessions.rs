//! What the poker matches share: their terms, and playing their sessions on many threads.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;

use croupier_bots::arena::{BIG_BLIND, Score};
use croupier_game::Chips;
use croupier_holdem::hand::Structure;

#[derive(clap::Args)]
pub struct Terms {
    /// How much may be bet
    #[arg(
        long,
        value_enum,
        default_value_t,
        ignore_case = true,
        env = "CROUPIER_STRUCTURE"
    )]
    structure: Limit,
    /// Everyone's stack at the start of each hand, in big blinds
    #[arg(
        long,
        value_name = "BLINDS",
        default_value_t = 100,
        env = "CROUPIER_STACK"
    )]
    #[arg(value_parser = clap::value_parser!(i64).range(1..=1000))]
    stack: i64,
    /// Repeats an earlier run [default: random]
    #[arg(long, value_name = "S", env = "CROUPIER_SEED")]
    seed: Option<u64>,
    /// How many threads play; the results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", env = "CROUPIER_THREADS")]
    threads: Option<NonZero<u8>>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Limit {
    #[default]
    #[value(name = "no-limit")]
    None,
    #[value(name = "pot-limit")]
    Pot,
    #[value(name = "fixed-limit")]
    Fixed,
}

impl Terms {
    pub fn structure(&self) -> Structure {
        match self.structure {
            Limit::None => Structure::NoLimit { min_bet: BIG_BLIND },
            Limit::Pot => Structure::PotLimit { min_bet: BIG_BLIND },
            Limit::Fixed => Structure::FixedLimit {
                small_bet: BIG_BLIND,
                big_bet: BIG_BLIND * 2,
            },
        }
    }

    pub fn stack(&self) -> Chips {
        BIG_BLIND * self.stack
    }

    /// A random one is small enough for any JSON reader to keep exactly.
    pub fn draw_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| rand::random::<u32>().into())
    }

    /// Shares the sessions among the threads, and hands their outcomes to `take` in order.
    pub fn play_all<T: Send>(
        &self,
        sessions: u64,
        play: impl Fn(u64) -> anyhow::Result<T> + Sync,
        mut take: impl FnMut(T) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.map_or_else(cores, |count| count.get().into());
        let (next, play) = (&AtomicU64::new(0), &play);
        thread::scope(|scope| {
            let (sender, finished) = mpsc::sync_channel(threads);
            for sender in vec![sender; threads] {
                scope.spawn(move || {
                    std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                        .take_while(|&session| session < sessions)
                        .try_for_each(|session| sender.send((session, play(session))).ok())
                });
            }
            let (mut waiting, mut due) = (BTreeMap::new(), 0_u64);
            for (session, played) in finished {
                waiting.insert(session, played?);
                while let Some(outcome) = waiting.remove(&due) {
                    take(outcome)?;
                    due += 1;
                }
            }
            anyhow::Ok(())
        })
    }
}

/// Such as `±4.2`.
pub fn interval(score: &Score) -> String {
    score
        .ci95()
        .map_or("?".into(), |half| format!("±{half:.1}"))
}
