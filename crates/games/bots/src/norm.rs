//! How often a sound player folds and raises in a spot.
//!
//! Before the flop this is how the bots play. Throughout, it is what they expect of a stranger.

use croupier_holdem::hand::Street;

use crate::felt::Spot;

/// The share of hands to open with, by the number of players behind.
const OPENING: [f64; 10] = [0.4, 0.33, 0.42, 0.29, 0.24, 0.185, 0.155, 0.135, 0.12, 0.11];

/// Shares of the hands that a player may hold. They check or call with the rest.
#[derive(Clone, Copy, Debug)]
pub struct Norm {
    pub fold: f64,
    pub raise: f64,
}

impl Norm {
    pub fn of(spot: &Spot) -> Self {
        let (play, raise) = match (spot.street, spot.raises) {
            (Street::Preflop, 0) => unraised(spot),
            (Street::Preflop, _) if !spot.entered => raised(spot),
            (_, 0) => (1.0, bet(spot)),
            _ => answer(spot),
        };
        let play = if spot.to_call > 0.0 {
            play.clamp(0.01, 0.99)
        } else {
            1.0
        };
        Self {
            fold: 1.0 - play,
            raise: raise.min(0.95 * play),
        }
    }

    /// The share that is not folded.
    pub fn play(self) -> f64 {
        1.0 - self.fold
    }
}

fn unraised(spot: &Spot) -> (f64, f64) {
    let limpers = f64::from(spot.callers);
    // Antes and dead blinds are worth a wider range.
    let prize = ((spot.pot / spot.bet.max(1.0) - limpers) / 1.5)
        .clamp(1.0, 2.0)
        .sqrt();
    let open = OPENING[spot.behind.min(OPENING.len() - 1)] * prize;
    match (spot.blind, spot.callers) {
        (true, _) if spot.to_call == 0.0 => (1.0, 0.28 / limpers.max(1.0).sqrt()),
        (true, 0) if spot.last => (0.86, 0.82),
        (true, 0) if spot.behind == 1 => (0.62 * prize, open),
        (true, _) => (0.5, 0.12),
        (false, 0) => (open * 1.02, open),
        (false, _) => (open, open * 0.65),
    }
}

/// For a player who has put in nothing by choice.
fn raised(spot: &Spot) -> (f64, f64) {
    let width = spot.aggressor_width;
    let bargain = |usual_price: f64| (usual_price / spot.price().max(0.05)).powf(1.2);
    let caution = (12.0 / spot.to_call.max(12.0)).powf(0.7);
    let crowd = 0.8_f64.powi(spot.callers.into());
    let play = match (spot.raises, spot.blind) {
        (1, true) if spot.behind == 0 || spot.to_call <= spot.bet - 1.0 => {
            let position = if spot.after_aggressor { 1.3 } else { 1.0 };
            0.92 * width.powf(0.45) * bargain(0.245) * position * crowd * crowd
        }
        (1, true) => 0.62 * width.powf(0.85) * bargain(0.315) * crowd,
        (1, false) => 0.34 * width.powf(0.6) * bargain(0.37) * crowd,
        _ => 0.45 * width * bargain(0.43),
    };
    ((play * caution).min(0.9), 0.17 * width.powf(0.7) * caution)
}

fn bet(spot: &Spot) -> f64 {
    let heads_up = match (spot.is_aggressor, spot.after_aggressor) {
        (true, _) => 0.52,
        (false, true) => 0.38,
        (false, false) => 0.16,
    };
    heads_up / (spot.opponents.max(1) as f64).powf(0.6)
}

/// For a player in the pot who faces a bet: about as many folds as leave a bluff no profit.
fn answer(spot: &Spot) -> (f64, f64) {
    let size = spot.to_call / (spot.pot - spot.to_call).max(1.0);
    let odds = 1.05 * size.powf(0.8) * (spot.opponents as f64).powf(0.7);
    let play = 1.0 / (1.0 + odds);
    (play, 0.17 * play)
}
