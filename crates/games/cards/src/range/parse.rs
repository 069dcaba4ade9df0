//! Reads ranges in the notation that poker tools share.

use std::str::FromStr;

use crate::parse::{excerpt, is_separator, take_card, take_rank};
use crate::{Card, Holding, Range, Rank, Suit};

/// The longest text of a range. It has room for every holding with a weight of its own.
pub const MAX_RANGE_BYTES: usize = 32 * 1024;

const ANY_TWO_CARDS: [&str; 6] = ["random", "unknown", "any", "????", "??", "xx"];

/// Why a range could not be read. The strings are the start of the part at fault.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RangeError {
    /// A part is in no known notation.
    #[error(
        "{0:?} is not a hand or a range: write two cards (AhKh), or forms such as QQ+, ATs+, KQo, A5s-A2s and random"
    )]
    Unreadable(String),
    /// The ends of a span have nothing in common.
    #[error("{0:?} is not a span: its ends must be alike, as in 22-66, A5s-A2s or T9s-54s")]
    Span(String),
    /// A weight is not a number, or is out of bounds.
    #[error(
        "{0:?} has a bad weight: write from :0 to :1 with a point (:0.25), or from :0% to :100%"
    )]
    Weight(String),
    /// A hand has the same card twice.
    #[error("{0} appears twice")]
    Duplicate(Card),
    /// Nothing has a weight above zero.
    #[error("the range is empty: write \"random\" for any two cards")]
    Empty,
    /// The text has this many bytes, which is too many.
    #[error("a range may be {MAX_RANGE_BYTES} bytes long, and this one is {0}")]
    TooLong(usize),
}

/// Reads parts separated by commas or spaces. Where parts overlap, the last one's weight holds.
impl FromStr for Range {
    type Err = RangeError;

    fn from_str(text: &str) -> Result<Self, RangeError> {
        if text.len() > MAX_RANGE_BYTES {
            return Err(RangeError::TooLong(text.len()));
        }
        let mut range = Self::empty();
        let mut rest = text.trim_start_matches(is_separator);
        while !rest.is_empty() {
            let mut part = Part { start: rest, rest };
            let holdings = part.holdings()?;
            let weight = part.weight()?;
            if part.rest.starts_with(|c| !is_separator(c)) {
                return Err(RangeError::Unreadable(part.quote()));
            }
            for holding in holdings {
                range.set(holding, weight);
            }
            rest = part.rest.trim_start_matches(is_separator);
        }
        if range.is_empty() {
            return Err(RangeError::Empty);
        }
        Ok(range)
    }
}

/// Holdings named by their ranks, such as `QQ`, `AK` or `T9s`.
#[derive(Clone, Copy)]
struct Shape {
    high: u8,
    low: u8,
    suited: Option<bool>,
}

impl Shape {
    fn holdings(self) -> impl Iterator<Item = Holding> {
        let cards = |rank: u8| Suit::ALL.map(|suit| Card::new(Rank::ALL[usize::from(rank)], suit));
        cards(self.high)
            .into_iter()
            .flat_map(move |a| cards(self.low).map(|b| (a, b)))
            .filter(move |(a, b)| self.suited.is_none_or(|s| s == (a.suit() == b.suit())))
            .filter_map(|(a, b)| Holding::new(a, b))
    }

    fn gap(self) -> u8 {
        self.high - self.low
    }

    /// The end of the span that `+` stands for: aces for a pair, or else the best kicker.
    fn best(self) -> Self {
        let (high, low) = match self.gap() {
            0 => (Rank::Ace.index(), Rank::Ace.index()),
            _ => (self.high, self.high - 1),
        };
        Self { high, low, ..self }
    }

    /// The holdings from here to `end`, if the two share their top card or their gap.
    fn span(self, end: Self) -> Option<Vec<Holding>> {
        let slides = self.gap() == end.gap();
        let kicks = self.high == end.high && self.gap() > 0 && end.gap() > 0;
        (self.suited == end.suited && (slides || kicks)).then(|| {
            (self.low.min(end.low)..=self.low.max(end.low))
                .flat_map(|low| {
                    let high = if slides { low + self.gap() } else { self.high };
                    Self { high, low, ..self }.holdings()
                })
                .collect()
        })
    }
}

/// A cursor over one part of a range, and whatever follows it.
struct Part<'a> {
    start: &'a str,
    rest: &'a str,
}

impl Part<'_> {
    fn holdings(&mut self) -> Result<Vec<Holding>, RangeError> {
        if ANY_TWO_CARDS.iter().any(|word| self.word(word)) {
            return Ok(Holding::all().collect());
        }
        if let Some((first, rest)) = take_card(self.rest) {
            let (second, rest) = take_card(rest.trim_start_matches(is_separator))
                .ok_or_else(|| RangeError::Unreadable(self.quote()))?;
            self.rest = rest.trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
            let holding = Holding::new(first, second).ok_or(RangeError::Duplicate(first))?;
            return Ok(vec![holding]);
        }
        let shape = self.shape()?;
        let end = if self.sign(&['+']) {
            shape.best()
        } else if self.sign(&['-', '–', '—', '−']) {
            self.rest = self.rest.trim_start();
            self.shape()?
        } else {
            shape
        };
        shape
            .span(end)
            .ok_or_else(|| RangeError::Span(self.quote()))
    }

    fn shape(&mut self) -> Result<Shape, RangeError> {
        let ranks = take_rank(self.rest).and_then(|(a, rest)| Some((a, take_rank(rest)?)));
        let (a, (b, rest)) = ranks.ok_or_else(|| RangeError::Unreadable(self.quote()))?;
        self.rest = rest;
        let suited = if a == b {
            None
        } else if self.word("s") {
            Some(true)
        } else {
            self.word("o").then_some(false)
        };
        Ok(Shape {
            high: a.max(b).index(),
            low: a.min(b).index(),
            suited,
        })
    }

    /// `:0.5`, `:50%` or `@50`; otherwise 1.
    fn weight(&mut self) -> Result<f64, RangeError> {
        let percent = self.sign(&['@']);
        if !percent && !self.sign(&[':']) {
            return Ok(1.0);
        }
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = &text[..text.len() - self.rest.len()];
        // `:0,25` is likelier to mean a quarter than no weight and then five-two.
        if number == "0"
            && let Some(after) = self.rest.strip_prefix(',')
            && let Some(word) = after.split(is_separator).next()
            && word.parse::<u64>().is_ok()
        {
            self.rest = after;
            return Err(RangeError::Weight(self.quote()));
        }
        let full = if self.sign(&['%']) || percent {
            100.0
        } else {
            1.0
        };
        match number.parse::<f64>() {
            Ok(number) if number <= full => Ok(number / full),
            _ => Err(RangeError::Weight(self.quote())),
        }
    }

    /// Steps over `word`, in either case, if it comes next.
    fn word(&mut self, word: &str) -> bool {
        let split = self.rest.split_at_checked(word.len());
        let found = split.filter(|(front, _)| front.eq_ignore_ascii_case(word));
        found.map(|(_, rest)| self.rest = rest).is_some()
    }

    /// Steps over one of `signs` if it comes next, after any spaces.
    fn sign(&mut self, signs: &[char]) -> bool {
        let found = self.rest.trim_start().strip_prefix(signs);
        found.map(|rest| self.rest = rest).is_some()
    }

    /// The part, up to the end of the word being read.
    fn quote(&self) -> String {
        let after = self.rest.trim_start_matches(|c| !is_separator(c));
        excerpt(&self.start[..self.start.len() - after.len()])
    }
}
