//! The timings. Everything runs on one thread, contenders take turns, and each one's best round counts.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use croupier_cards::{Card, Holding, Range, Strength, evaluate_batch, evaluate_seven, hand_equity};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::check::{exact, same_order};
use crate::peers::{Pokers, pokers_equity, rs_poker_evaluate, rs_poker_hand};

/// Far more than a branch predictor can learn.
const HANDS: usize = 1 << 20;
const HAND_ROUNDS: usize = 100;
const RANGE_ROUNDS: usize = 3;

type Figures = Vec<(&'static str, f64)>;

/// Runs `work`, and lowers `best` to the seconds that it took.
fn time<T>(best: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    *best = best.min(start.elapsed().as_secs_f64());
    result
}

/// The first use of the evaluator in this process.
pub fn first_evaluation_ms() -> f64 {
    let hand = std::array::from_fn(|i| Card::ALL[i * 7]);
    let mut seconds = f64::MAX;
    time(&mut seconds, || evaluate_seven(black_box(&hand)));
    seconds * 1e3
}

#[inline(never)]
fn one_at_a_time<H, S>(hands: &[H], strengths: &mut [S], evaluate: impl Fn(&H) -> S) {
    for (hand, strength) in hands.iter().zip(strengths) {
        *strength = evaluate(hand);
    }
}

pub fn hands() -> Result<Figures> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut deck = Card::ALL;
    let hands = (0..HANDS).map(|_| <[Card; 7]>::try_from(deck.partial_shuffle(&mut rng, 7).0));
    let hands = hands.collect::<Result<Vec<_>, _>>()?;
    let converted: Vec<_> = hands.iter().map(rs_poker_hand).collect();
    let peer = Pokers::new();

    let mut by_single = vec![Strength::default(); HANDS];
    let mut by_batch = by_single.clone();
    let mut by_pokers = vec![0; HANDS];
    let mut by_rs_poker = vec![rs_poker_evaluate(&converted[0]); HANDS];
    let [mut single, mut batch, mut pokers, mut rs_poker] = [f64::MAX; 4];
    for _ in 0..HAND_ROUNDS {
        let hands = black_box(hands.as_slice());
        time(&mut single, || {
            one_at_a_time(hands, &mut by_single, |hand| evaluate_seven(hand))
        });
        time(&mut pokers, || {
            one_at_a_time(hands, &mut by_pokers, |hand| peer.evaluate(hand))
        });
        time(&mut batch, || evaluate_batch(hands, &mut by_batch));
        time(&mut rs_poker, || {
            one_at_a_time(black_box(&converted), &mut by_rs_poker, rs_poker_evaluate);
        });
    }
    ensure!(by_single == by_batch, "the vector path differs");
    same_order(by_single.iter().zip(by_pokers))?;
    same_order(by_single.iter().zip(by_rs_poker))?;

    let rate = |seconds| HANDS as f64 / seconds / 1e6;
    Ok(vec![
        ("single_million_per_s", rate(single)),
        ("batch_million_per_s", rate(batch)),
        ("pokers_million_per_s", rate(pokers)),
        ("rs_poker_million_per_s", rate(rs_poker)),
        ("single_vs_pokers", pokers / single),
        ("batch_vs_pokers", pokers / batch),
        ("single_vs_rs_poker", rs_poker / single),
        ("batch_vs_rs_poker", rs_poker / batch),
    ])
}

/// From the text of the ranges to the answer.
pub fn ranges() -> Result<Figures> {
    let ranges = ["QQ+,AKs", "22+,ATs+"];
    let [mut ours, mut theirs] = [f64::MAX; 2];
    for _ in 0..RANGE_ROUNDS {
        let equity = time(&mut ours, || exact(&ranges, "", ""))?;
        let peer = time(&mut theirs, || pokers_equity(&ranges, "", ""))?;
        let wins = [0, 1].map(|player| equity.players[player].wins);
        ensure!(equity.showdowns == 3_195_159_264 && wins == [2_206_655_832, 924_432_756]);
        ensure!((equity.players[0].equity - peer.equities[0]).abs() < 1e-6);
    }
    Ok(vec![
        ("range_ms", ours * 1e3),
        ("pokers_range_ms", theirs * 1e3),
        ("range_vs_pokers", theirs / ours),
    ])
}

/// A bot's question: a thousand samples on a flop against two weighted ranges, set-up included.
pub fn sampling() -> Result<Figures> {
    let hand = Holding::new("Ah".parse()?, "Kh".parse()?).context("two cards")?;
    let opponents: [Range; 2] = [
        "random:0.2, 22+, A2s+, KTo+".parse()?,
        "55+, AT+, KQs:0.5".parse()?,
    ];
    let board = "Jh9h2c".parse()?;
    let mut seconds = f64::MAX;
    for seed in 0..100 {
        time(&mut seconds, || {
            hand_equity(hand, &opponents, board, 1000, seed)
        })?;
    }
    Ok(vec![("thousand_samples_us", seconds * 1e6)])
}
