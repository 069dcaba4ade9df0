//! Text from users, cleaned once at the edge.

mod chat;
mod invisible;

use tonic::Status;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

pub use self::chat::chat;
pub use self::invisible::is_invisible;
use self::invisible::{BLACK_FLAG, is_drawn_flag, is_tag, shapes};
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
/// It is for names, so an invisible character passes only where it shapes what is seen: in an emoji
/// or a flag, or in a word of a script that needs it, such as Persian or Sinhala.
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
        let tags: String =
            std::iter::from_fn(|| chars.next_if(|&tag| c == BLACK_FLAG && is_tag(tag))).collect();
        if let Some(tag) = tags.chars().next().filter(|_| !is_drawn_flag(&tags)) {
            return Err(TextError::Hidden(tag));
        }
        count += 1 + tags.chars().count();
        if count > max_chars {
            return Err(TextError::TooLong(max_chars));
        }
        clean.push(c);
        clean += &tags;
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

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn flag(region: &str) -> String {
        let tag = |letter: u8| char::from_u32(0xe0000 + u32::from(letter)).unwrap();
        let tags: String = region.bytes().chain([0x7f]).map(tag).collect();
        format!("{BLACK_FLAG}{tags}")
    }

    #[test]
    fn a_name_hides_nothing_behind_a_flag() {
        let wales = flag("gbwls");
        for text in [
            flag("ustx"),
            flag("admin"),
            wales.replace(BLACK_FLAG, "a"),
            wales.replace('\u{e007f}', ""),
            format!("{wales}\u{e0061}"),
        ] {
            assert!(
                matches!(line(&text, 32), Err(TextError::Hidden(_))),
                "{text:?}"
            );
        }
    }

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
            "അവന്\u{200d}",
            "葛\u{e0100}城",
            "ᠨᠠᠷ\u{180e}ᠠ",
            &format!("Dai {}", flag("gbwls")),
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
