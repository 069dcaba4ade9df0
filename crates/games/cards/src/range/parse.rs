//! Reads ranges as poker tools write them: a list of parts, perhaps in brackets.

use std::str::FromStr;

use super::part::{Part, is_gap};
use super::{Range, RangeError, RangeWarning};
use crate::parse::excerpt;

/// The longest text of a range. It has room for every holding in a weighted group of its own.
pub const MAX_RANGE_BYTES: usize = 32 * 1024;

const BRACKETS: [(char, char); 3] = [('[', ']'), ('{', '}'), ('(', ')')];

/// As [`Range::read`], without the warnings.
impl FromStr for Range {
    type Err = RangeError;

    fn from_str(text: &str) -> Result<Self, RangeError> {
        Ok(Self::read(text)?.0)
    }
}

impl Range {
    /// Reads parts separated by commas, semicolons or spaces. Where parts overlap, the last one's
    /// weight holds.
    pub fn read(text: &str) -> Result<(Self, Vec<RangeWarning>), RangeError> {
        if text.len() > MAX_RANGE_BYTES {
            return Err(RangeError::TooLong(text.len()));
        }
        let mut reader = Reader {
            range: Self::empty(),
            warnings: Vec::new(),
            decimal_commas: has_decimal_commas(text),
            brackets: Vec::new(),
            group: None,
        };
        let (mut rest, mut follows_part) = (text, false);
        loop {
            let next = rest.trim_start_matches(is_gap);
            let gap = &rest[..rest.len() - next.len()];
            if next.is_empty() {
                return reader.finish();
            } else if let Some(after) = reader.weight_tag(next)? {
                (rest, follows_part) = (after, false);
                continue;
            }
            // In `AKs 50%` or `AKs (50)` the number is meant as a weight, and not as more hands.
            let is_attached = follows_part && gap.chars().all(|c| c.is_whitespace() && c != '\n');
            (rest, follows_part) = match reader.bracket(next, is_attached)? {
                Some(step) => step,
                None => (reader.part(next, is_attached)?, true),
            };
        }
    }
}

/// Whether semicolons separate the parts, and every comma is between digits, as in `AA:0,5;KK`.
fn has_decimal_commas(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_decimal = |(at, _): (usize, &str)| {
        text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)
    };
    text.contains(';') && text.match_indices(',').all(is_decimal)
}

/// The weight in `[25.0]`, or in `[/25.0]` if `opening` is `[/`, and the text after it.
fn tag<'a>(text: &'a str, opening: &str) -> Option<(f64, &'a str)> {
    let inside = text.strip_prefix(opening)?;
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_digit() || ".,eE-% ".contains(c));
    let number = inside[..inside.len() - rest.len()].trim_matches([' ', '%']);
    let percent: f64 = number.replace(',', ".").parse().ok()?;
    Some((percent / 100.0, rest.strip_prefix(']')?))
}

struct Reader<'a> {
    range: Range,
    warnings: Vec<RangeWarning>,
    decimal_commas: bool,
    /// What closes each open bracket, and the text from where it opened.
    brackets: Vec<(char, &'a str)>,
    /// The weight of the open `[25]…[/25]`, and the text from where it opened.
    group: Option<(f64, &'a str)>,
}

impl<'a> Reader<'a> {
    /// Steps over `[25]` or `[/25]`, if one comes next.
    fn weight_tag(&mut self, text: &'a str) -> Result<Option<&'a str>, RangeError> {
        let wrong = || RangeError::Weight(excerpt(text));
        if let Some((weight, rest)) = tag(text, "[/") {
            self.group
                .take()
                .filter(|&(open, _)| open == weight)
                .ok_or_else(wrong)?;
            return Ok(Some(rest));
        }
        let Some((weight, rest)) = tag(text, "[") else {
            return Ok(None);
        };
        // With no hands after it, `[55]` or `[22,33]` is itself hands in brackets.
        if rest.trim_start().is_empty() || rest.starts_with([',', ';']) {
            return Ok(None);
        }
        if !(0.0..=1.0).contains(&weight) || self.group.replace((weight, text)).is_some() {
            return Err(wrong());
        }
        Ok(Some(rest))
    }

    /// Steps over a bracket that only groups, if one comes next, and says whether it closed.
    fn bracket(
        &mut self,
        text: &'a str,
        is_attached: bool,
    ) -> Result<Option<(&'a str, bool)>, RangeError> {
        if let Some(&(_, close)) = BRACKETS.iter().find(|(open, _)| text.starts_with(*open)) {
            if is_attached
                && text[1..]
                    .trim_start()
                    .starts_with(|c: char| c.is_ascii_digit())
            {
                return Err(RangeError::Weight(excerpt(text)));
            }
            self.brackets.push((close, text));
            return Ok(Some((&text[1..], false)));
        }
        let closed = self.brackets.pop_if(|(close, _)| text.starts_with(*close));
        Ok(closed.map(|_| (&text[1..], true)))
    }

    fn part(&mut self, text: &'a str, is_attached: bool) -> Result<&'a str, RangeError> {
        let mut part = Part::new(text, self.decimal_commas);
        let holdings = match part.share()? {
            Some(_) if is_attached => return Err(RangeError::Weight(part.quote())),
            Some(holdings) => holdings,
            None => part.holdings(&mut |warning| {
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            })?,
        };
        let weight = match (part.weight()?, self.group) {
            (Some(_), Some(_)) => return Err(RangeError::Weight(part.quote())),
            (own, group) => own.or(group.map(|(weight, _)| weight)).unwrap_or(1.0),
        };
        if part.rest.starts_with(|c| !is_gap(c) && !"[]})".contains(c)) {
            return Err(RangeError::Unreadable(part.quote()));
        }
        for holding in holdings {
            self.range.set(holding, weight);
        }
        Ok(part.rest)
    }

    fn finish(self) -> Result<(Range, Vec<RangeWarning>), RangeError> {
        match (self.group, self.brackets.first()) {
            (Some((_, unclosed)), _) => Err(RangeError::Weight(excerpt(unclosed))),
            (_, Some((_, unclosed))) => Err(RangeError::Unreadable(excerpt(unclosed))),
            _ if self.range.is_empty() => Err(RangeError::Empty),
            _ => Ok((self.range, self.warnings)),
        }
    }
}
