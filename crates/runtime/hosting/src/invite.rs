//! Invite codes.

use croupier_rooms::{RoomId, Store};
use croupier_server::error::invalid_field;
use tonic::Status;

use crate::directory;
use crate::error::store_status;

/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 10;

/// The code that 50 of these random bits spell.
pub fn new_code(bits: u64) -> String {
    (0..LENGTH)
        .map(|index| char::from(ALPHABET[(bits >> (5 * index)) as usize % 32]))
        .collect()
}

/// An invite code as people pass it on: in any case, and with spaces or hyphens.
pub fn code(text: &str) -> Result<Option<String>, Status> {
    let plain = |c: char| match c.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    let kept = text.chars().filter(|c| !c.is_whitespace() && *c != '-');
    let code: String = kept.map(plain).collect();
    if code.is_empty() {
        Ok(None)
    } else if code.len() == LENGTH && code.bytes().all(|byte| ALPHABET.contains(&byte)) {
        Ok(Some(code))
    } else {
        let problem = format_args!("must be {LENGTH} letters and digits");
        Err(invalid_field("invite_code", problem))
    }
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
}
