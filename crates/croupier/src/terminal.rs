//! Text and numbers, made fit for a terminal.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "croupier: {message}");
}

/// Someone else's text, with nothing in it that a terminal would act on.
pub fn plain(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || reorders(c), "\u{fffd}")
}

/// A number with commas between its thousands.
pub fn grouped(number: impl Into<i128>) -> String {
    let mut text = number.into().to_string();
    let first_digit = usize::from(text.starts_with('-'));
    for index in (first_digit + 1..=text.len().saturating_sub(3))
        .rev()
        .step_by(3)
    {
        text.insert(index, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_defused() {
        assert_eq!(plain("é\x1b[2J\u{202e}"), "é\u{fffd}[2J\u{fffd}");
    }

    #[test]
    fn thousands_are_grouped() {
        let all = [0, 999, -999, 1_000, -100_000, 1_234_567].map(grouped);
        assert_eq!(all, ["0", "999", "-999", "1,000", "-100,000", "1,234,567"]);
    }
}
