//! A machine that has been checked, and what a spin of it comes to.

use std::time::Duration;

use arrayvec::ArrayVec;
use croupier_fair::ServerSeed;

use crate::Odds;

pub(crate) const MAX_REELS: usize = 5;

/// For each reel, the index of the symbol that it shows.
pub(crate) type Showing = ArrayVec<u8, MAX_REELS>;

/// A slot machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    pub(crate) name: String,
    pub(crate) price: i64,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) reels: Vec<Reel>,
    pub(crate) lines: Vec<Line>,
    pub(crate) odds: Odds,
}

/// A picture on a reel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// In lower case.
    pub id: String,
    /// For people.
    pub name: String,
    /// A few characters to draw, or none.
    pub icon: String,
}

/// One reel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reel {
    /// How many of its stops show each of the machine's symbols.
    pub weights: Vec<u32>,
    /// When an animation should stop it.
    pub stop_after: Duration,
}

/// A line of the pay table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// In lower case.
    pub id: String,
    /// For people.
    pub name: String,
    /// Indices of the symbols that count.
    pub symbols: Vec<u8>,
    /// How many reels, at least, must show the same one of them.
    pub count: u8,
    /// Whether any mix of them will do instead.
    pub mixed: bool,
    /// Paid, or taken on top of the price if negative.
    pub pays: i64,
}

impl Reel {
    /// How many stops it has.
    pub fn stops(&self) -> u32 {
        self.weights.iter().sum()
    }

    /// The stops run through the symbols in order.
    fn symbol_at(&self, stop: u32) -> u8 {
        let ends = self.weights.iter().scan(0, |end, weight| {
            *end += weight;
            Some(*end)
        });
        ends.take_while(|&end| end <= stop).count() as u8
    }
}

impl Line {
    /// The symbols by which the line matches, if it does.
    pub(crate) fn matching(&self, showing: &[u8]) -> Option<&[u8]> {
        let size = if self.mixed { self.symbols.len() } else { 1 };
        self.symbols.chunks(size).find(|symbols| {
            showing
                .iter()
                .filter(|shown| symbols.contains(shown))
                .count()
                >= usize::from(self.count)
        })
    }
}

impl Machine {
    /// For people.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What a spin costs.
    pub fn price(&self) -> i64 {
        self.price
    }

    /// What the reels can show.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// From left to right.
    pub fn reels(&self) -> &[Reel] {
        &self.reels
    }

    /// The pay table. Only the first line that matches is paid.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The exact odds.
    pub fn odds(&self) -> &Odds {
        &self.odds
    }

    /// The result that two seeds and a counter fix.
    pub fn spin(&self, seed: &ServerSeed, player_seed: &[u8], counter: u64) -> Outcome<'_> {
        let mut draws = seed.draws(player_seed, counter);
        self.judge(
            self.reels
                .iter()
                .map(|reel| reel.symbol_at(draws.below(reel.stops())))
                .collect(),
        )
    }

    /// The result when the reels show the symbols with these indices, if the machine has them.
    pub fn showing(&self, symbols: &[u8]) -> Option<Outcome<'_>> {
        let known = symbols
            .iter()
            .all(|&symbol| usize::from(symbol) < self.symbols.len());
        (known && symbols.len() == self.reels.len())
            .then(|| self.judge(symbols.iter().copied().collect()))
    }

    fn judge(&self, showing: Showing) -> Outcome<'_> {
        let line = self
            .lines
            .iter()
            .find(|line| line.matching(&showing).is_some());
        Outcome {
            machine: self,
            showing,
            line,
        }
    }
}

/// Where the reels stopped, and what that is worth.
#[derive(Clone)]
pub struct Outcome<'a> {
    machine: &'a Machine,
    showing: Showing,
    line: Option<&'a Line>,
}

impl<'a> Outcome<'a> {
    /// For each reel, the index of its symbol.
    pub fn indices(&self) -> &[u8] {
        &self.showing
    }

    /// For each reel, its symbol and whether that is part of the line.
    pub fn symbols(&self) -> impl Iterator<Item = (&'a Symbol, bool)> {
        let matching = self
            .line
            .and_then(|line| line.matching(&self.showing))
            .unwrap_or_default();
        self.showing.iter().map(|index| {
            (
                &self.machine.symbols[usize::from(*index)],
                matching.contains(index),
            )
        })
    }

    /// The line that is paid.
    pub fn line(&self) -> Option<&'a Line> {
        self.line
    }

    /// What the line pays, less the price.
    pub fn net(&self) -> i64 {
        self.pays() - self.machine.price
    }

    /// The price, and whatever the line takes.
    pub fn staked(&self) -> i64 {
        self.machine.price - self.pays().min(0)
    }

    fn pays(&self) -> i64 {
        self.line.map_or(0, |line| line.pays)
    }
}
