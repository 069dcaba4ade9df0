//! Runs an equity calculation on the pool, one step at a time.

use std::time::Duration;

use croupier_api::evaluator::v1::{self as api, player::Holds};
use croupier_cards::{
    Calculation, Equity, MAX_PLAYERS, Method, Options, Range, RangeWarning, Spot,
};
use croupier_server::error::invalid_field;
use croupier_server::random;
use tokio::time::Instant;
use tonic::Status;

use crate::errors;
use crate::input::{Seen, check_count};
use crate::pool::Place;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A calculation that has been checked and has a place. Dropping it, or its future, stops the work.
pub struct Job {
    calculation: Calculation,
    ranges: Vec<api::ExpandedRange>,
    place: Place,
    must_be_exact: bool,
    stop_at: Instant,
}

impl Job {
    pub async fn start(
        query: api::EquityQuery,
        place: Place,
        max_time: Duration,
    ) -> Result<Self, Status> {
        let asked = query.time_limit.map(Duration::try_from).transpose();
        let asked = asked.map_err(|_| invalid_field("time_limit", "it must not be negative"))?;
        let stop_at = Instant::now() + asked.unwrap_or(max_time).min(max_time);
        let options = options(&query)?;
        let prepare = move || {
            let (spot, ranges) = spot(&query)?;
            let calculation = Calculation::new(&spot, options)
                .map_err(|error| errors::equity("players", error))?;
            Ok::<_, Status>((calculation, ranges))
        };
        let (calculation, ranges) = place.run(prepare).await??;
        Ok(Self {
            calculation,
            ranges,
            place,
            must_be_exact: options.method == Method::Exact,
            stop_at,
        })
    }

    /// Works until the answer or the time limit, passing on estimates as it goes.
    pub async fn finish(
        self,
        mut report: impl FnMut(api::StreamEquityResponse),
    ) -> Result<api::StreamEquityResponse, Status> {
        let mut calculation = self.calculation;
        let mut report_at = Instant::now();
        loop {
            let step = move || {
                calculation.step();
                calculation
            };
            calculation = self.place.run(step).await?;
            let now = Instant::now();
            if calculation.is_done() || now >= self.stop_at {
                break;
            }
            if now >= report_at {
                report_at = now + PROGRESS_INTERVAL;
                report(api::StreamEquityResponse {
                    equity: calculation.equity().ok().map(encode),
                    progress: calculation.progress(),
                    done: false,
                    ranges: Vec::new(),
                });
            }
        }
        if self.must_be_exact && !calculation.is_done() {
            return Err(errors::out_of_time(
                calculation.progress(),
                format_args!(
                    "the time limit passed with {:.0}% of the exact count done",
                    (calculation.progress() * 100.0).floor()
                ),
            ));
        }
        let equity = calculation
            .equity()
            .map_err(|error| match calculation.is_done() {
                true => errors::equity("players", error),
                false => errors::out_of_time(
                    calculation.progress(),
                    format_args!("the time limit passed, and {error}"),
                ),
            })?;
        Ok(api::StreamEquityResponse {
            equity: Some(encode(equity)),
            progress: calculation.progress(),
            done: true,
            ranges: self.ranges,
        })
    }
}

fn options(query: &api::EquityQuery) -> Result<Options, Status> {
    let defaults = Options::default();
    let method = api::EquityMethod::try_from(query.method);
    Ok(Options {
        method: match method.map_err(|error| invalid_field("method", error))? {
            api::EquityMethod::Unspecified => Method::Auto,
            api::EquityMethod::Exact => Method::Exact,
            api::EquityMethod::MonteCarlo => Method::MonteCarlo,
        },
        target_error: query.target_error.unwrap_or(defaults.target_error),
        max_samples: match query.max_samples {
            0 => defaults.max_samples,
            given => given,
        },
        seed: query
            .seed
            .unwrap_or_else(|| u64::from_le_bytes(random::bytes())),
    })
}

fn spot(query: &api::EquityQuery) -> Result<(Spot, Vec<api::ExpandedRange>), Status> {
    check_count("players", "players", query.players.len(), 2..=MAX_PLAYERS)?;
    let mut seen = Seen::default();
    let (mut ranges, mut expanded) = (Vec::new(), Vec::new());
    for (index, player) in query.players.iter().enumerate() {
        let field = |name| format!("players[{index}].{name}");
        let (range, warnings) = match &player.holds {
            None => (Range::random(), Vec::new()),
            Some(Holds::Hand(hand)) => (seen.holding(&field("hand"), hand)?.into(), Vec::new()),
            Some(Holds::Range(text)) => {
                Range::read(text).map_err(|error| errors::range(&field("range"), error))?
            }
        };
        expanded.push(api::ExpandedRange {
            text: range.notation(),
            combinations: range.len() as u32,
            warnings: warnings.into_iter().map(encode_warning).collect(),
        });
        ranges.push(range);
    }
    let board = seen.cards("board", query.board.as_ref(), 0..=5)?;
    let dead = seen.dead(query.dead.as_ref())?;
    let spot = Spot::new(&ranges, board, dead).map_err(|error| errors::equity("players", error))?;
    Ok((spot, expanded))
}

fn encode_warning(warning: RangeWarning) -> api::RangeWarning {
    let message = warning.to_string();
    let RangeWarning::PlusAddsNothing { hand, span } = warning;
    api::RangeWarning {
        problem: "plus_adds_nothing".to_owned(),
        message,
        part: hand + "+",
        suggestion: span.unwrap_or_default(),
    }
}

fn encode(equity: Equity) -> api::Equity {
    let players = equity.players.iter().map(|player| api::PlayerEquity {
        wins: player.wins,
        ties: player.ties,
        win_probability: player.win_probability,
        tie_probability: player.tie_probability,
        equity: player.equity,
        standard_error: player.standard_error,
    });
    api::Equity {
        exact: equity.exact,
        showdowns: equity.showdowns,
        players: players.collect(),
    }
}
