//! Players' names, and when two are the same.

use caseless::Caseless;
use croupier_server::{random, text};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::error::{Error, Result};

pub const MAX_CHARS: usize = 32;
/// A local phone number has this many.
const MIN_PHONE_DIGITS: usize = 7;
/// Room for a "tel:" or an "ext.".
const MAX_PHONE_LETTERS: usize = 3;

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
        let key = key(&shown);
        Self { shown, key }
    }
}

/// Unicode's compatibility caseless match (section 3.13, D146), without joiners and selectors.
pub fn key(name: &str) -> String {
    let visible = name.chars().filter(|&c| !text::is_invisible(c));
    visible
        .nfd()
        .default_case_fold()
        .nfkd()
        .default_case_fold()
        .nfkc()
        .collect()
}

/// A name's [`key`] without its accents, for searching and sorting.
pub fn without_accents(name: &str) -> String {
    match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => key(name).nfd().filter(|&c| !is_combining_mark(c)).collect(),
    }
}

/// Whether a name holds an e-mail address, or is a phone number in any script.
pub fn is_contact_detail(name: &str) -> bool {
    let name: String = name.nfkc().collect();
    let is_address = |word: &str| {
        word.rsplit_once('@').is_some_and(|(mailbox, domain)| {
            !mailbox.is_empty() && domain.trim_matches('.').contains('.')
        })
    };
    let count = |is_kind: fn(char) -> bool| name.chars().filter(|&c| is_kind(c)).count();
    let has_international_number = name.split('+').skip(1).any(|after| {
        let number = after.chars().take_while(|c| !c.is_alphabetic());
        number.filter(|c| c.is_numeric()).count() >= MIN_PHONE_DIGITS
    });
    name.split(' ').any(is_address)
        || has_international_number
        || (count(char::is_numeric) >= MIN_PHONE_DIGITS
            && count(char::is_alphabetic) <= MAX_PHONE_LETTERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(a: &str, b: &str) -> bool {
        Name::parse(a).unwrap().key == Name::parse(b).unwrap().key
    }

    #[test]
    fn addresses_and_phone_numbers_are_told_from_names() {
        for private in [
            "ada@example.com",
            "Ada <ada+x@mail.example>",
            "ａｄａ＠ｅｘａｍｐｌｅ．ｃｏｍ",
            "ada_x.com#EXT#@t.example",
            "+15555550123",
            "whatsapp:+15555550123",
            "(555) 555-0123 ext. 4",
            "tel:555.0123",
            "٠٥٥٥٥٥٥٠١٢٣",
        ] {
            assert!(is_contact_detail(private), "{private}");
        }
        for name in ["@ada.l", "P@ul", "ada1815", "007", "Player 12345678"] {
            assert!(!is_contact_detail(name), "{name}");
        }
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
