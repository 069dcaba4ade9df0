//! Reads one part of a range, such as `ATs+`, `15%` or `AKo:0.5`.

use super::shape::{Shape, Suits};
use super::{RangeError, RangeWarning, top};
use crate::Holding;
use crate::parse::{excerpt, is_separator, take_card, take_rank};

const ANY_TWO_CARDS: [&str; 8] = [
    "random", "unknown", "any two", "any2", "any", "????", "??", "xx",
];
const DASHES: &[char] = &['-', '‐', '‑', '–', '—', '−'];

/// What comes between parts, or around a whole range that was pasted from a program.
pub(super) fn is_gap(c: char) -> bool {
    is_separator(c)
        || matches!(
            c,
            ';' | '，' | '；' | '、' | '"' | '\'' | '“' | '”' | '‘' | '’'
        )
}

/// A cursor over one part of a range, and whatever follows it.
pub(super) struct Part<'a> {
    start: &'a str,
    pub rest: &'a str,
    /// Whether a comma between digits can only be a decimal one.
    decimal_commas: bool,
}

impl<'a> Part<'a> {
    pub fn new(rest: &'a str, decimal_commas: bool) -> Self {
        Self {
            start: rest,
            rest,
            decimal_commas,
        }
    }

    /// `15%`, `top 15%` or `5%-15%`, if one of them comes next.
    pub fn share(&mut self) -> Result<Option<Vec<Holding>>, RangeError> {
        self.word("top");
        let first = self.number();
        let has_sign = self.sign(&['%']);
        let (from, to) = match self.sign(DASHES) {
            true => (first, self.number().filter(|_| self.sign(&['%']))),
            false => (Some(0.0), first.filter(|_| has_sign)),
        };
        let Some((from, to)) = from.zip(to) else {
            self.rest = self.start;
            return Ok(None);
        };
        // `22,5%` and `22-55,5%` could as well be pairs and then the best 5%.
        let whole = self.start.split(',').next().unwrap_or_default();
        let is_ambiguous = (whole.split(DASHES).map(str::trim))
            .all(|ranks| ranks.len() == 2 && ranks.bytes().all(|b| matches!(b, b'2'..=b'9')));
        if from > to || to > 100.0 || (is_ambiguous && !self.decimal_commas) {
            return Err(RangeError::Unreadable(self.quote()));
        }
        Ok(Some(top::between(from, to)))
    }

    pub fn holdings(
        &mut self,
        warn: &mut impl FnMut(RangeWarning),
    ) -> Result<Vec<Holding>, RangeError> {
        if ANY_TWO_CARDS.iter().any(|word| self.word(word)) {
            return Ok(Holding::all().collect());
        }
        let shape = self.shape()?;
        let end = if self.sign(&['+']) {
            if shape.best() == shape {
                let top = shape.slid_to_ace();
                warn(RangeWarning::PlusAddsNothing {
                    hand: shape.to_string(),
                    span: (top != shape).then(|| format!("{top}-{shape}")),
                });
            }
            shape.best()
        } else if self.sign(DASHES) {
            self.rest = self.rest.trim_start();
            self.shape()?
        } else {
            shape
        };
        shape
            .span(end)
            .ok_or_else(|| RangeError::Span(self.quote()))
    }

    pub fn shape(&mut self) -> Result<Shape, RangeError> {
        if let Some((first, rest)) = take_card(self.rest) {
            let (second, rest) = take_card(rest.trim_start_matches(is_separator))
                .ok_or_else(|| RangeError::Unreadable(self.quote()))?;
            self.rest = rest.trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
            let holding = Holding::new(first, second).ok_or(RangeError::Duplicate(first))?;
            return Ok(holding.into());
        }
        let ranks = take_rank(self.rest).and_then(|(a, rest)| Some((a, take_rank(rest)?)));
        let (a, (b, rest)) = ranks.ok_or_else(|| RangeError::Unreadable(self.quote()))?;
        self.rest = rest;
        let suits = if a != b && self.word("s") {
            Suits::Same
        } else if a != b && self.word("o") {
            Suits::Different
        } else {
            Suits::Any
        };
        Ok(Shape::new(a, b, suits))
    }

    /// `:0.5`, `:50%` or `@50`, if one of them comes next.
    pub fn weight(&mut self) -> Result<Option<f64>, RangeError> {
        let percent = self.sign(&['@']);
        if !percent && !self.sign(&[':']) {
            return Ok(None);
        }
        // `:0,25` is likelier to mean a quarter than no weight and then five-two, and `:1,5%` or
        // `@50,5%` could be a weight and then the best 5%.
        let word = |after: &'a str| after.split(is_gap).next().unwrap_or_default();
        let whole = (self.rest.trim_start()).trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = self
            .rest
            .trim_start()
            .strip_suffix(whole)
            .unwrap_or_default();
        let after = whole.strip_prefix(',').unwrap_or_default();
        let is_ambiguous = match digits {
            "0" => word(after).trim_end_matches('%').parse::<u64>().is_ok(),
            _ if digits == "1" || percent => word(after)
                .strip_suffix('%')
                .is_some_and(|share| share.parse::<u64>().is_ok()),
            _ => false,
        };
        if is_ambiguous && !self.decimal_commas {
            self.rest = after;
            return Err(RangeError::Weight(self.quote()));
        }
        let number = self.number();
        let full = if self.sign(&['%']) || percent {
            100.0
        } else {
            1.0
        };
        match number {
            Some(number) if number <= full => Ok(Some(number / full)),
            _ => Err(RangeError::Weight(self.quote())),
        }
    }

    /// Steps over a number such as `5`, `.5` or `5e-05`, or `12,5` before a `%`.
    fn number(&mut self) -> Option<f64> {
        let digits =
            |text: &'a str| text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let text = self.rest.trim_start();
        let mut rest = digits(text);
        if let Some(fraction) = rest.strip_prefix(',')
            && let after = digits(fraction)
            && after.len() < fraction.len()
            && !text[..text.len() - after.len()].contains('.')
            && rest.len() < text.len()
            && (self.decimal_commas || after.trim_start().starts_with('%'))
        {
            rest = after;
        }
        if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
            rest = digits(exponent.strip_prefix(['-', '+']).unwrap_or(exponent));
        }
        self.rest = rest;
        text[..text.len() - rest.len()]
            .replace(',', ".")
            .parse()
            .ok()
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
    pub fn quote(&self) -> String {
        let after = self.rest.trim_start_matches(|c| !is_gap(c));
        excerpt(&self.start[..self.start.len() - after.len()])
    }
}
