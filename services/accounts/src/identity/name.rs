//! Players' names, and when two are the same.

use caseless::Caseless;
use croupier_server::{random, text};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

pub const MAX_CHARS: usize = 32;

/// A name that is fit to show.
#[derive(Clone, Debug)]
pub struct Name {
    /// As the player wrote it.
    pub shown: String,
    /// Equal for names that differ only in case, spacing or Unicode form.
    pub key: String,
}

impl Name {
    pub fn parse(text: &str) -> Result<Self> {
        text::line(text, MAX_CHARS)
            .map(Self::new)
            .map_err(Error::NameInvalid)
    }

    /// `None` if the field was left empty.
    pub fn optional(text: &str) -> Result<Option<Self>> {
        (!text.trim().is_empty())
            .then(|| Self::parse(text))
            .transpose()
    }

    /// Such as "Guest 5F3A9C01".
    pub fn made_up(prefix: &str) -> Self {
        Self::new(format!(
            "{prefix} {}",
            hex::encode_upper(random::bytes::<4>())
        ))
    }

    fn new(shown: String) -> Self {
        // Unicode's compatibility caseless match (section 3.13, D146), without joiners and selectors.
        let visible = shown.chars().filter(|&c| !text::is_invisible(c));
        let key = visible
            .nfd()
            .default_case_fold()
            .nfkd()
            .default_case_fold()
            .nfkc()
            .collect();
        Self { shown, key }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(a: &str, b: &str) -> bool {
        Name::parse(a).unwrap().key == Name::parse(b).unwrap().key
    }

    #[test]
    fn case_spacing_and_form_make_no_difference() {
        let pairs = [
            ("Zoë", " ZOE\u{308}\n"),
            ("Straße", "STRASSE"),
            ("ΟΔΥΣΣΕΥΣ", "οδυσσευς"),
            ("Ａｄａ", "ada"),
            ("ﬁsh", "FISH"),
            ("a b", "A\u{a0} B"),
            ("❤\u{fe0f}", "❤"),
            ("ｶﾞ", "ガ"),
        ];
        for (a, b) in pairs {
            assert!(same(a, b), "{a} and {b}");
        }
        assert!(!same("Zoë", "Zoe"));
        assert!(!same("a b", "ab"));
    }
}
