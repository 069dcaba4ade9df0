//! Chat, which takes whatever a keyboard produces. Unlike a name, it identifies nobody.

use tonic::Status;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::TextError;
use super::invisible::{BLACK_FLAG, is_invisible, is_tag, region};

/// More than a Tibetan stack or a face made of symbols needs; past it marks spill over other lines.
const MAX_MARKS_IN_A_ROW: usize = 8;

/// A request's field as one line of chat: trimmed, with single spaces, in normal form C.
///
/// Line breaks become spaces. What a phone adds around pasted or dictated text is dropped. Only
/// control codes, direction overrides, text hidden in tags and piles of marks are refused.
pub fn chat(name: &str, text: &str, max_chars: usize) -> Result<String, Status> {
    clean(text, max_chars).map_err(|problem| problem.in_field(name, max_chars))
}

fn clean(text: &str, max_chars: usize) -> Result<String, TextError> {
    let kept: String = text.chars().filter(|&c| !is_packaging(c)).collect();
    let words: Vec<_> = kept.split_whitespace().collect();
    let line: String = words.join(" ").nfc().collect();
    if line.chars().count() > max_chars {
        return Err(TextError::TooLong(max_chars));
    }

    let (mut rest, mut marks) = (line.chars(), 0);
    while let Some(c) = rest.next() {
        if c.is_control() || is_tag(c) || matches!(c, '\u{202d}' | '\u{202e}') {
            return Err(TextError::Hidden(c));
        }
        let after_tags = rest.as_str().trim_start_matches(is_tag);
        let tags = rest.as_str().strip_suffix(after_tags);
        if c == BLACK_FLAG && tags.and_then(region).is_some() {
            rest = after_tags.chars();
        }
        if c.general_category_group() == GeneralCategoryGroup::Mark {
            marks += 1;
        } else if is_drawn(c) || c == ' ' {
            marks = 0;
        }
        if marks > MAX_MARKS_IN_A_ROW {
            return Err(TextError::StrayMarks);
        }
    }
    line.contains(is_drawn)
        .then_some(line)
        .ok_or(TextError::Empty)
}

/// A byte-order mark, the stand-in for an attachment, and the embeddings and isolates that could
/// reorder the text after this line if left open.
fn is_packaging(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{fffc}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}')
}

/// A phone draws its maker's private symbols, and emoji that are newer than our Unicode tables.
fn is_drawn(c: char) -> bool {
    use GeneralCategory::{PrivateUse, Unassigned};
    c != ' ' && (!is_invisible(c) || matches!(c.general_category(), PrivateUse | Unassigned))
}

#[cfg(test)]
mod tests {
    use super::super::tests::flag;
    use super::*;

    #[test]
    fn what_keyboards_produce_is_kept() {
        for text in [
            &flag("gbwls"),
            &flag("ustx"),
            "🇺🇦 👍🏽 #\u{fe0f}\u{20e3} 🏳\u{fe0f}\u{200d}⚧\u{fe0f} 🙂\u{200d}↔\u{fe0f} ☺\u{fe0f}\u{fe0f}",
            "( \u{361}° \u{35c}ʖ \u{361}°) ¯\\_(ツ)_/¯",
            "\u{f8ff}",
            "\u{1faff}",
            "می\u{200c}روم\u{200c} \u{200f}ok\u{200e} \u{61c}١ \u{6dd}٢",
            "അവന്\u{200d} র\u{200d}্যাব",
            "សួស្តី\u{200b}អ្នក ไทย\u{200b}ดี",
            "ᠨᠠᠷ\u{180e}ᠠ ᠭ\u{180b}",
            "葛\u{e0100}城",
            "Silben\u{ad}trennung a\u{2060}b",
        ] {
            assert_eq!(clean(text, 200).as_deref(), Ok(text));
        }
    }

    #[test]
    fn what_comes_with_pasted_text_is_dropped() {
        let pasted = "\u{fffc} call \u{202a}+1 555\u{202c}\r\n\n\u{2068}Zoe\u{308}\u{2069}\u{3000}";
        assert_eq!(clean(pasted, 15).unwrap(), "call +1 555 Zoë");
    }

    #[test]
    fn what_only_does_harm_is_refused() {
        for c in ['\0', '\u{1b}', '\u{9b}', '\u{202e}', '\u{e0061}'] {
            assert_eq!(clean(&format!("a{c}b"), 9), Err(TextError::Hidden(c)));
        }
        assert!(matches!(
            clean(&flag("a secret"), 99),
            Err(TextError::Hidden(_))
        ));
        assert_eq!(clean("\u{200b} \u{3164}", 9), Err(TextError::Empty));
        assert_eq!(clean("abc", 2), Err(TextError::TooLong(2)));
        let pile = format!("x{}", "\u{301}\u{200d}".repeat(9));
        assert_eq!(clean(&pile, 99), Err(TextError::StrayMarks));
    }
}
