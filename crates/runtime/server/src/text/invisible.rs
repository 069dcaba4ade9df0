//! Characters that have no glyph, and where they shape what is seen.

use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

/// The start of a region's flag, which goes on with the region's code in tag characters.
pub(super) const BLACK_FLAG: char = '\u{1f3f4}';
const CANCEL_TAG: char = '\u{e007f}';
const FIRST_TAG: u32 = 0xe0000;
/// England, Scotland and Wales. Other regions' flags are drawn as a plain black one.
const REGIONS_WITH_FLAGS: [&str; 3] = ["gbeng", "gbsct", "gbwls"];

/// Whether `c` has no glyph of its own.
pub fn is_invisible(c: char) -> bool {
    use GeneralCategory::*;
    matches!(c.general_category(), Control | Format | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator)
        // Default-ignorable letters and marks, and the symbols that are drawn blank.
        || matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}' | '\u{fffc}' | '\u{1d159}' | '\u{e0100}'..='\u{e01ef}')
}

/// Whether the invisible `c` changes how its neighbours are drawn.
pub(super) fn shapes(before: char, c: char, after: Option<char>) -> bool {
    let emoji = |c: char| !c.is_ascii() && c.is_emoji_char();
    match c {
        '\u{fe0e}' | '\u{fe0f}' => emoji(before) || after == Some('\u{20e3}'),
        '\u{200d}' if emoji(before) || before == '\u{fe0f}' => after.is_some_and(emoji),
        // Arabic through Sinhala. A Malayalam word can end in a joiner.
        '\u{200c}' | '\u{200d}' => matches!(before, '\u{600}'..='\u{dff}'),
        // The forms of a Mongolian letter, and of a Han character.
        '\u{180b}'..='\u{180f}' => matches!(before, '\u{1820}'..='\u{18aa}'),
        '\u{fe00}'..='\u{fe02}' | '\u{e0100}'..='\u{e01ef}' => {
            matches!(before, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
        }
        _ => false,
    }
}

pub(super) fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0020}'..=CANCEL_TAG)
}

/// The region that the `tags` after a black flag spell, if they spell one.
pub(super) fn region(tags: &str) -> Option<String> {
    let letter =
        |tag: char| char::from_u32(u32::from(tag) - FIRST_TAG).filter(char::is_ascii_alphanumeric);
    let region: Option<String> = tags.strip_suffix(CANCEL_TAG)?.chars().map(letter).collect();
    region.filter(|region| (3..=6).contains(&region.len()))
}

/// Whether these tags make a flag that phones draw.
pub(super) fn is_drawn_flag(tags: &str) -> bool {
    region(tags).is_some_and(|region| REGIONS_WITH_FLAGS.contains(&region.as_str()))
}
