//! Cards, hands, ranges, equity and outs, through the crate's public interface.

#![allow(clippy::unwrap_used)]

mod equity;
mod hands;
mod notation;
mod outs;
mod range_tools;
mod sampling;

use croupier_cards::{Calculation, CardSet, Equity, EquityError, Method, Options, Range, Spot};

fn cards(text: &str) -> CardSet {
    text.parse().unwrap()
}

fn ranges(players: &[&str]) -> Vec<Range> {
    players.iter().map(|text| text.parse().unwrap()).collect()
}

fn spot(players: &[&str], board: &str, dead: &str) -> Result<Spot, EquityError> {
    Spot::new(&ranges(players), cards(board), cards(dead))
}

fn by(method: Method) -> Options {
    Options {
        method,
        ..Options::default()
    }
}

fn calculate(players: &[&str], board: &str, dead: &str, options: Options) -> Equity {
    let spot = spot(players, board, dead).unwrap();
    Calculation::new(&spot, options).unwrap().finish().unwrap()
}
