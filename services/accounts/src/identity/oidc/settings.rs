//! The value of `--oidc`.

use std::net::IpAddr;
use std::path::PathBuf;
use std::str::FromStr;

use http::Uri;

use super::spelling;

/// An OpenID Connect issuer whose tokens are accepted.
#[derive(Clone, Debug)]
pub struct IssuerSettings {
    pub(super) issuer: String,
    pub(super) audiences: Vec<String>,
    pub(super) keys: Source,
    /// The authorities to trust in place of the usual ones.
    pub(super) ca_file: Option<PathBuf>,
}

/// Where an issuer's keys are.
#[derive(Clone, Debug)]
pub(super) enum Source {
    /// At the `jwks_uri` of this discovery document.
    Discovery(Uri),
    Url(Uri),
    File(PathBuf),
}

impl FromStr for IssuerSettings {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str =
            "expected issuer=URL,audience=ID and perhaps jwks=URL or jwks=FILE, and ca=FILE";
        let (mut issuer, mut audiences, mut jwks, mut ca_file) = (None, Vec::new(), None, None);
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (key, value) = pair.split_once('=').ok_or(FORM)?;
            match (key.trim().to_ascii_lowercase().as_str(), value.trim()) {
                (_, "") => return Err(FORM.into()),
                ("issuer", value) if issuer.is_none() => issuer = Some(value),
                ("jwks", value) if jwks.is_none() => jwks = Some(value),
                ("ca", value) if ca_file.is_none() => ca_file = Some(value.into()),
                ("audience", value) => audiences.push(value.to_owned()),
                _ => return Err(FORM.into()),
            }
        }
        let issuer = issuer.filter(|_| !audiences.is_empty()).ok_or(FORM)?;
        let keys = match jwks {
            Some(url) if url.contains("://") => Source::Url(secure_url(url)?),
            Some(path) => Source::File(path.into()),
            None => Source::Discovery(secure_url(&format!(
                "{}/.well-known/openid-configuration",
                spelling::canonical(issuer)
            ))?),
        };
        Ok(Self {
            issuer: issuer.to_owned(),
            audiences,
            keys,
            ca_file,
        })
    }
}

/// Keys fetched in the clear could be anyone's, unless they never leave this machine.
pub(super) fn secure_url(text: &str) -> Result<Uri, String> {
    let url: Uri = text.parse().map_err(|_| format!("{text:?} is not a URL"))?;
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    let loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    match url.scheme_str() {
        Some("https") => Ok(url),
        Some("http") if loopback => Ok(url),
        _ => Err(format!("{text:?} must be https, or http on loopback")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issuer_needs_an_audience_and_a_safe_way_to_its_keys() {
        let parsed: IssuerSettings = " Issuer = https://id.example/ , audience=web,audience=ios,"
            .parse()
            .unwrap();
        assert_eq!(parsed.audiences, ["web", "ios"]);
        assert!(
            matches!(parsed.keys, Source::Discovery(url) if url == "https://id.example/.well-known/openid-configuration")
        );
        let google: IssuerSettings = "issuer=accounts.google.com,audience=a".parse().unwrap();
        assert!(matches!(google.keys, Source::Discovery(url) if url.scheme_str() == Some("https")));
        for bad in [
            "issuer=https://id.example",
            "issuer=http://id.example,audience=a",
            "issuer=x,audience=a,jwk=k",
        ] {
            assert!(bad.parse::<IssuerSettings>().is_err(), "{bad}");
        }
    }
}
