//! Each player's share of the pot, if all the cards were dealt with no more betting.

mod boards;
mod exact;
mod nested;
mod sample;
mod spot;
mod sweep;
mod tally;

use std::iter;

use exact::Enumeration;
use sample::Sampler;
pub(crate) use spot::gather;
pub use spot::{EquityError, MAX_PLAYERS, Spot};
pub use tally::{Equity, PlayerEquity};

use crate::{CardSet, Holding, Range};

/// The most samples that may be asked for.
pub const MAX_SAMPLES: u64 = 1_000_000_000;
/// Sampling stops after this many deals, legal or not.
const MAX_ATTEMPTS: u64 = MAX_SAMPLES;
const STEP_ATTEMPTS: u64 = 1 << 16;
/// The most work that [`Method::Auto`] spends on an exact answer, and that [`Method::Exact`] does.
const CHEAP_COST: f64 = 1.5e9;
const MAX_COST: f64 = 3e10;

/// How to work out equity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Method {
    /// Exactly if that takes about a second or less, and otherwise by Monte Carlo.
    #[default]
    Auto,
    /// By counting every deal. Refused if that would take more than about half a minute.
    Exact,
    /// By sampling deals.
    MonteCarlo,
}

/// The method, and when sampling may stop.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// How to work it out.
    pub method: Method,
    /// Sampling stops once no player's equity has a greater standard error.
    pub target_error: f64,
    /// Sampling stops after this many showdowns, whatever the error.
    pub max_samples: u64,
    /// The same seed gives the same samples.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            target_error: 0.0002,
            max_samples: MAX_SAMPLES,
            seed: 0,
        }
    }
}

/// Equity worked out in short steps, between which the caller may report progress or give up.
///
/// ```
/// use croupier_cards::{Calculation, CardSet, Options, Range, Spot};
///
/// let ranges: [Range; 2] = ["AhKh".parse()?, "QsQd".parse()?];
/// let spot = Spot::new(&ranges, "Jh9h2c".parse()?, CardSet::EMPTY)?;
/// let equity = Calculation::new(&spot, Options::default())?.finish()?;
/// assert_eq!((equity.showdowns, equity.players[0].wins), (990, 530));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Calculation {
    options: Options,
    /// Absent if the answer is to be sampled.
    enumeration: Option<Enumeration>,
    sampler: Sampler,
    progress: f64,
}

impl Calculation {
    /// Checks the options and chooses the method.
    pub fn new(spot: &Spot, options: Options) -> Result<Self, EquityError> {
        if !(0.0..=1.0).contains(&options.target_error) {
            return Err(EquityError::TargetError(options.target_error));
        }
        if !(1..=MAX_SAMPLES).contains(&options.max_samples) {
            return Err(EquityError::SampleCount(options.max_samples));
        }
        let enumeration = match options.method {
            Method::MonteCarlo => None,
            Method::Auto => Some(Enumeration::new(spot)).filter(|e| e.load(CHEAP_COST) <= 1.0),
            Method::Exact => match Enumeration::new(spot) {
                costly if costly.load(MAX_COST) > 1.0 => {
                    return Err(EquityError::TooCostly(costly.load(MAX_COST)));
                }
                enumeration => Some(enumeration),
            },
        };
        Ok(Self {
            options,
            enumeration,
            sampler: Sampler::new(spot, options.seed),
            progress: 0.0,
        })
    }

    /// Does the next part of the work, typically a few milliseconds of it.
    pub fn step(&mut self) {
        if self.is_done() {
            return;
        }
        let Some(enumeration) = &mut self.enumeration else {
            self.progress = self.progress.max(self.sample());
            return;
        };
        enumeration.step();
        self.progress = enumeration.progress();
        // Boards come in order of rank, so a part count would mislead. A sample stands in for it.
        if !enumeration.is_done() && self.sampler.attempts == 0 {
            self.sample();
        }
    }

    /// Samples for a step, and says how near that is to the nearest reason to stop.
    fn sample(&mut self) -> f64 {
        let sampler = &mut self.sampler;
        sampler.run_until(self.options.max_samples, sampler.attempts + STEP_ATTEMPTS);
        let players = sampler.tally.equity(false).map(|equity| equity.players);
        let error = players.and_then(|all| all.iter().map(|p| p.standard_error).reduce(f64::max));
        let by_error = error.map_or(0.0, |error| (self.options.target_error / error).powi(2));
        let by_samples = sampler.samples as f64 / self.options.max_samples as f64;
        let by_attempts = sampler.attempts as f64 / MAX_ATTEMPTS as f64;
        by_error.max(by_samples).max(by_attempts).min(1.0)
    }

    /// The share of the work that is done, from 0 to 1. It never falls.
    pub fn progress(&self) -> f64 {
        self.progress
    }

    /// Whether more steps would change nothing.
    pub fn is_done(&self) -> bool {
        self.progress >= 1.0
    }

    /// The best answer so far. Until an exact count is complete, that is an estimate.
    ///
    /// It fails with [`EquityError::Crowded`] if no legal deal has come up yet.
    pub fn equity(&self) -> Result<Equity, EquityError> {
        match &self.enumeration {
            Some(enumeration) if enumeration.is_done() => enumeration.tally.equity(true),
            _ => self.sampler.tally.equity(false),
        }
        .ok_or(EquityError::Crowded)
    }

    /// Does all the remaining work.
    pub fn finish(mut self) -> Result<Equity, EquityError> {
        while !self.is_done() {
            self.step();
        }
        self.equity()
    }
}

/// A quick estimate of one hand's equity against one to eight ranges, for a bot's decision.
///
/// The work is bounded by `samples`: where ranges clash so often that fewer than one deal in 64 is
/// legal, it makes do with fewer, and the standard error says so.
pub fn hand_equity<'a>(
    hand: Holding,
    opponents: impl IntoIterator<Item = &'a Range>,
    board: CardSet,
    samples: u32,
    seed: u64,
) -> Result<PlayerEquity, EquityError> {
    const ATTEMPTS_PER_SAMPLE: u64 = 64;
    if samples == 0 {
        return Err(EquityError::SampleCount(0));
    }
    let own = Range::from(hand);
    let ranges = iter::once(&own).chain(opponents.into_iter().map(|range| -> &Range { range }));
    let mut sampler = Sampler::new(&Spot::new(ranges, board, CardSet::EMPTY)?, seed);
    sampler.run_until(samples.into(), u64::from(samples) * ATTEMPTS_PER_SAMPLE);
    let equity = sampler.tally.equity(false).ok_or(EquityError::Crowded)?;
    Ok(equity.players[0])
}
