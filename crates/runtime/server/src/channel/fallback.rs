//! A second name for a service, whose address outlives its replicas.

use std::str::FromStr;

use http::Uri;

/// `HOST=FALLBACK`: where to dial when the addresses of `HOST` are dead.
///
/// DNS may be cached for longer than a rollout takes, and then names no live replica at all. The
/// fallback is a balancer of connections, such as a Kubernetes Service with a cluster IP. It is
/// dialled on the URL's port, and TLS still expects the URL's host.
#[derive(Clone, Debug)]
pub struct Fallback {
    host: String,
    fallback: String,
}

impl Fallback {
    /// The other name, if this is about the host of `url`.
    pub(super) fn of(&self, url: &Uri) -> Option<&str> {
        (url.host() == Some(&self.host)).then_some(&self.fallback)
    }
}

impl FromStr for Fallback {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let host = |text: &str| {
            let name = text.trim().to_ascii_lowercase();
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
            (!name.is_empty() && name.chars().all(is_allowed)).then_some(name)
        };
        let pair = text.split_once('=');
        let (host, fallback) = pair
            .and_then(|(first, second)| host(first).zip(host(second)))
            .ok_or(
                "expected two hosts with no port, such as accounts-internal=accounts-fallback",
            )?;
        Ok(Self { host, fallback })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fallback_is_two_hosts_and_serves_only_the_first() {
        let fallback: Fallback = " Accounts = any.croupier ".parse().unwrap();
        let of = |url| fallback.of(&Uri::from_static(url));
        assert_eq!(of("https://accounts:7778"), Some("any.croupier"));
        assert_eq!(of("https://evaluator:7778"), None);
        for wrong in ["", "a", "a=", "=b", "a=b:7778", "a=http://b", "a=b=c"] {
            assert!(wrong.parse::<Fallback>().is_err(), "{wrong}");
        }
    }
}
