//! Text from users, cleaned once at the edge.

use tonic::Status;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{
    GeneralCategory, GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory,
};

use crate::{Failure, Reason, error};

/// The longest `request_id`, in bytes.
pub const MAX_REQUEST_ID_BYTES: usize = 64;
/// More combining marks in a row than any script needs; past it they spill over other lines.
const MAX_MARKS_IN_A_ROW: usize = 5;

/// Why some text was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    /// Nothing is left after trimming.
    #[error("must not be empty")]
    Empty,
    /// It has more than this many characters.
    #[error("must be at most {0} characters")]
    TooLong(usize),
    /// It has a character that cannot be seen, or that acts on what is around it.
    #[error("must not contain the control or invisible character U+{:04X}", u32::from(*.0))]
    Hidden(char),
    /// It has a pile of accents, or one with no letter.
    #[error("has a combining mark with no letter, or too many on one")]
    StrayMarks,
}

impl TextError {
    /// The error's parameters, for text that may have `max_chars` characters.
    pub fn parameters(self, max_chars: usize) -> Vec<(&'static str, String)> {
        let problem = match self {
            Self::Empty => "empty",
            Self::TooLong(_) => "too_long",
            Self::Hidden(_) => "hidden_character",
            Self::StrayMarks => "stray_marks",
        };
        let mut parameters = vec![("problem", problem.into()), ("max", max_chars.to_string())];
        if let Self::Hidden(c) = self {
            parameters.push(("character", format!("U+{:04X}", u32::from(c))));
        }
        parameters
    }

    fn in_field(self, name: &str, max_chars: usize) -> Status {
        let failure = Failure::of_field(Reason::FieldInvalid, name, self);
        failure.with_all(self.parameters(max_chars)).into()
    }
}

/// One line of visible text in any script: trimmed, with single spaces, in normal form C.
///
/// Joiners and variation selectors pass only where they shape what is seen: after an emoji, or
/// within a word of a script that needs them, such as Persian or Sinhala.
pub fn line(text: &str, max_chars: usize) -> Result<String, TextError> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let mut clean = String::new();
    let (mut count, mut marks) = (0, 0);
    let mut previous = ' ';
    let mut chars = text.nfc().peekable();
    while let Some(mut c) = chars.next() {
        if c == '\t' || c.general_category() == GeneralCategory::SpaceSeparator {
            c = ' ';
            if previous == ' ' {
                continue;
            }
        } else if is_invisible(c) {
            if !shapes(previous, c, chars.peek().copied()) {
                return Err(TextError::Hidden(c));
            }
        } else if c.general_category_group() == GeneralCategoryGroup::Mark {
            marks += 1;
            if previous == ' ' || marks > MAX_MARKS_IN_A_ROW {
                return Err(TextError::StrayMarks);
            }
        } else {
            marks = 0;
        }
        count += 1;
        if count > max_chars {
            return Err(TextError::TooLong(max_chars));
        }
        clean.push(c);
        previous = c;
    }
    if clean.is_empty() {
        Err(TextError::Empty)
    } else {
        Ok(clean)
    }
}

/// [`line`] for a field of a request.
pub fn field(name: &str, text: &str, max_chars: usize) -> Result<String, Status> {
    line(text, max_chars).map_err(|problem| problem.in_field(name, max_chars))
}

/// An AIP-155 request id, or `None` if the caller sent none.
pub fn request_id(text: &str) -> Result<Option<&str>, Status> {
    let text = text.trim();
    if text.len() > MAX_REQUEST_ID_BYTES || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
        let problem = format!(
            "must be at most {MAX_REQUEST_ID_BYTES} ASCII characters without spaces, such as a UUID"
        );
        return Err(error::out_of_bounds(
            "request_id",
            (0, MAX_REQUEST_ID_BYTES),
            problem,
        ));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}

/// Whether `c` has no glyph of its own.
pub fn is_invisible(c: char) -> bool {
    use GeneralCategory::*;
    matches!(c.general_category(), Control | Format | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator)
        // Default-ignorable letters and marks, and the symbols that are drawn blank.
        || matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}' | '\u{fffc}' | '\u{1d159}' | '\u{e0100}'..='\u{e01ef}')
}

fn shapes(before: char, c: char, after: Option<char>) -> bool {
    let emoji = |c: char| !c.is_ascii() && c.is_emoji_char();
    // Arabic through Sinhala.
    let joining = |c: char| matches!(c, '\u{600}'..='\u{dff}');
    match c {
        '\u{fe0e}' | '\u{fe0f}' => emoji(before) || after == Some('\u{20e3}'),
        '\u{200d}' if emoji(before) || before == '\u{fe0f}' => after.is_some_and(emoji),
        '\u{200c}' | '\u{200d}' => joining(before) && after.is_some_and(joining),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_people_type_reads_like_the_clean_form() {
        assert_eq!(
            line("\u{feff} Zoe\u{308} \u{a0}\tB\r\n", 5).unwrap(),
            "Zoë B"
        );
        for text in [
            "李小龙",
            "علی\u{200c}رضا",
            "ශ්\u{200d}රී",
            "❤\u{fe0f}",
            "👩\u{200d}🚀",
            "<b>'; --",
        ] {
            assert_eq!(line(text, 12).unwrap(), text);
        }
    }

    #[test]
    fn hidden_characters_are_refused() {
        for c in [
            '\0', '\n', '\u{1b}', '\u{ad}', '\u{200b}', '\u{200d}', '\u{202e}', '\u{3164}',
            '\u{fe0f}',
        ] {
            assert_eq!(line(&format!("a{c}b"), 9), Err(TextError::Hidden(c)));
        }
        assert_eq!(line(" \u{3000}", 9), Err(TextError::Empty));
        assert_eq!(line("abc", 2), Err(TextError::TooLong(2)));
        assert_eq!(
            line(&format!("x{}", "\u{301}".repeat(6)), 9),
            Err(TextError::StrayMarks)
        );
    }
}
