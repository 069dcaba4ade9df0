//! Invite codes.

use croupier_rooms::{RoomId, Store};
use croupier_server::error::invalid_field;
use croupier_server::text::is_invisible;
use tonic::Status;

use crate::directory;
use crate::error::store_status;
use crate::stream::MAX_ROOMS;

/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 10;

/// The code that 50 of these random bits spell.
pub fn new_code(bits: u64) -> String {
    (0..LENGTH)
        .map(|index| char::from(ALPHABET[(bits >> (5 * index)) as usize % 32]))
        .collect()
}

/// An invite code as people pass it on: in any case, with spaces or hyphens, or in its link.
pub fn code(text: &str) -> Result<Option<String>, Status> {
    let plain = |c: char| match c.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    let is_filler =
        |c: char| c.is_whitespace() || is_invisible(c) || matches!(c, '-' | '‐'..='―' | '−');
    let text = match text.contains('/') {
        true => in_link(text)
            .ok_or_else(|| invalid_field("invite_code", "that link has no invite code"))?,
        false => text,
    };
    let kept = text.chars().filter(|&c| !is_filler(c));
    let code: String = kept.map(plain).collect();
    if code.is_empty() {
        Ok(None)
    } else if code.len() == LENGTH && code.bytes().all(|byte| ALPHABET.contains(&byte)) {
        Ok(Some(code))
    } else {
        let problem = format_args!("must be {LENGTH} letters and digits, or an invite link");
        Err(invalid_field("invite_code", problem))
    }
}

/// The code in the browser client's `…/table/ID/CODE`, `…/match/ID/CODE` or `…/tournament/ID/CODE`,
/// or in another front end's `…?invite=CODE` or `…/invite/CODE`.
fn in_link(link: &str) -> Option<&str> {
    let words: Vec<_> = link.split(['/', '?', '&', '=', '#']).collect();
    (0..words.len()).rev().find_map(|at| {
        let word = match words[at].to_ascii_lowercase().as_str() {
            "table" | "match" | "tournament" => words.get(at + 2)?,
            "invite" | "invite_code" | "invitecode" | "code" | "join" => words.get(at + 1)?,
            _ => return None,
        };
        // A link pasted from a message may bring the rest of the sentence with it.
        let code = word
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
            .next();
        code.filter(|code| code.replace('-', "").len() == LENGTH)
    })
}

/// What goes before the id in the directory key of an invite-only room.
pub fn section(code: &str) -> String {
    format!("I{code}")
}

/// The room that has this code.
pub async fn find(store: &dyn Store, code: &str) -> Result<Option<RoomId>, Status> {
    let section = section(code);
    let mut found = directory::reachable::<()>(store, &section, 1).await;
    match (found.rows.pop(), found.failure) {
        (Some((key, ())), _) => Ok(key.strip_prefix(&section).and_then(|id| id.parse().ok())),
        (None, Some(failure)) => Err(store_status(failure)),
        (None, None) => Ok(None),
    }
}

/// Gives its room's id to each of a stream's `(id, invite code)` entries that has only a code.
pub async fn fill_in_ids(
    store: &dyn Store,
    entries: Vec<(&mut String, &str)>,
    not_found: fn() -> Status,
) -> Result<(), Status> {
    // A longer list is about to be refused.
    for (id, given) in entries.into_iter().take(MAX_ROOMS) {
        if id.trim().is_empty()
            && let Some(code) = code(given)?
        {
            *id = find(store, &code).await?.ok_or_else(not_found)?.to_string();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_being_read_aloud() {
        assert_eq!(code(" oIl2a-bcde f\n").unwrap().unwrap(), "0112ABCDEF");
        assert_eq!(code(&new_code(u64::MAX)).unwrap().unwrap(), "ZZZZZZZZZZ");
        assert_eq!(code(" ").unwrap(), None);
        assert!(code("0112ABCDEU").is_err());
    }

    #[test]
    fn a_code_survives_being_pasted() {
        for pasted in [
            "\u{200e}0112a – bcdef\u{a0}",
            "https://casino.example/#/table/high-roller/0112ABCDEF",
            "Join me: <http://127.0.0.1:7777/?from=chat#/match/m1/0112abcdef>. Now!",
            "casino.example/code/#/table/t1/0112A-BCDEF?utm_source=x",
            "myapp://table/t1?invite=0112ABCDEF&lang=cy",
            "https://casino.example/join/0112ABCDEF/",
        ] {
            assert_eq!(code(pasted).unwrap().unwrap(), "0112ABCDEF", "{pasted}");
        }
        let public = code("https://casino.example/#/table/high-roller").unwrap_err();
        assert!(public.message().ends_with("that link has no invite code"));
    }
}
