//! One issuer can write its name in several ways, and is still one issuer.

/// Google's tokens carry either.
const GOOGLE: [&str; 2] = ["https://accounts.google.com", "accounts.google.com"];

/// The same for every spelling of an issuer.
pub fn canonical(issuer: &str) -> &str {
    match issuer.trim_end_matches('/') {
        name if GOOGLE.contains(&name) => GOOGLE[0],
        name => name,
    }
}

/// The spellings that an identity may have been stored under, with this one first.
pub fn known(issuer: &str) -> Vec<String> {
    let names = to_store(canonical(issuer)).into_iter();
    let others = names.flat_map(|name| [name.to_owned(), format!("{name}/")]);
    let others = others.filter(|other| other != issuer);
    [issuer.to_owned()].into_iter().chain(others).collect()
}

/// The spellings to store a new identity under. With both of Google's, two first sign-ins race
/// for the same rows, and a replica of the release before finds the player by either.
pub fn to_store(issuer: &str) -> Vec<&str> {
    match canonical(issuer) == GOOGLE[0] {
        true => GOOGLE.into(),
        false => vec![issuer],
    }
}
