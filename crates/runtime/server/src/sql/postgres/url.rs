//! Reads a connection URL as libpq does. No message quotes it, as any part may be a password.

use std::collections::BTreeMap;
use std::time::Duration;

use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx_core::Url;
use sqlx_core::percent_encoding::percent_decode_str;
use sqlx_core::url::form_urlencoded;

use super::host::Host;
use super::tls::Tls;
use crate::sql::Access;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

/// The parameters that sqlx reads as libpq does, with its other spellings of them.
const PLAIN: &str = "user password dbname application_name options sslcert ssl-cert sslkey ssl-key \
                     statement-cache-capacity";

pub struct Settings {
    pub hosts: Vec<Host>,
    /// From `target_session_attrs`.
    pub wanted: Option<Access>,
    pub connect_timeout: Duration,
}

/// A URL's parts under libpq's names for them. A parameter overrides the part of the same name.
pub struct Parameters(BTreeMap<String, String>);

impl Settings {
    pub fn parse(url: &str) -> Result<Self, String> {
        let mut parameters = Parameters::split(url)?;
        let tls = Tls::from_parameters(&mut parameters)?;
        let addresses = parameters.take_addresses()?;
        let wanted = parameters.take_or_env("target_session_attrs", "PGTARGETSESSIONATTRS");
        let wanted = match wanted.as_deref() {
            None | Some("any" | "prefer-standby") => None,
            Some("read-write" | "primary") => Some(Access::ReadWrite),
            Some("read-only" | "standby") => Some(Access::ReadOnly),
            Some(_) => {
                let values = "any, read-write, read-only, primary, standby or prefer-standby";
                return Err(format!("target_session_attrs must be {values}"));
            }
        };
        let seconds = parameters.take_or_env("connect_timeout", "PGCONNECT_TIMEOUT");
        let connect_timeout = match seconds.map(|text| text.trim().parse::<i32>()) {
            None | Some(Ok(..=0)) => CONNECT_TIMEOUT,
            Some(Ok(seconds)) => Duration::from_secs(seconds.unsigned_abs().into()),
            Some(Err(_)) => return Err("connect_timeout must be a whole number of seconds".into()),
        };
        let capacity = parameters.get("statement-cache-capacity");
        let names_statements = match capacity.map(|text| text.parse::<usize>()) {
            Some(Err(_)) => return Err("statement-cache-capacity must be a whole number".into()),
            capacity => capacity.map(|capacity| capacity != Ok(0)),
        };
        let plain = parameters.into_plain();
        let hosts = addresses.into_iter().map(|address| {
            let url = Url::parse_with_params("postgres:///", plain.iter().chain(&address));
            let url = url.map_err(|failure| failure.to_string())?;
            let options = PgConnectOptions::from_url(&url).map_err(|it| it.to_string())?;
            Ok(Host::new(tls.apply(options), names_statements))
        });
        Ok(Self {
            hosts: hosts.collect::<Result<_, String>>()?,
            wanted,
            connect_timeout,
        })
    }
}

impl Parameters {
    fn split(url: &str) -> Result<Self, String> {
        let (_, rest) = url
            .split_once("://")
            .ok_or("expected a URL such as postgres://USER:PASSWORD@db/croupier")?;
        // A password may hold `@` and `?`, but an `@` in a parameter is not the end of one.
        let head = rest.split('/').next().unwrap_or_default();
        let is_in_query = |at| (head[..at].split_once('?')).is_some_and(|(_, it)| it.contains('='));
        let mut ats = head.rmatch_indices('@').map(|(at, _)| at);
        let (login, rest) = match ats.find(|at| !is_in_query(*at)) {
            Some(at) => (&rest[..at], &rest[at + 1..]),
            None => ("", rest),
        };
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (addresses, dbname) = rest.split_once('/').unwrap_or((rest, ""));
        let (hosts, ports): (Vec<_>, Vec<_>) = (addresses.split(','))
            .map(|address| match address.rsplit_once(':') {
                Some((host, port)) if !port.contains(']') => (host, port),
                _ => (address, ""),
            })
            .unzip();
        let mut found = BTreeMap::new();
        for (name, text) in [
            ("user", user),
            ("password", password),
            ("host", &hosts.join(",")),
            ("port", &ports.join(",")),
            ("dbname", dbname),
        ] {
            let text = percent_decode_str(text).decode_utf8();
            let text = text.map_err(|_| format!("the {name} is not UTF-8 once it is decoded"))?;
            found.insert(name.to_owned(), text.into_owned());
        }
        for (name, text) in form_urlencoded::parse(query.as_bytes()) {
            let earlier = found.get("options").filter(|_| name == "options");
            let text = earlier.map_or(text.to_string(), |earlier| format!("{earlier} {text}"));
            found.insert(name.into_owned(), text);
        }
        found.retain(|_, text| !text.is_empty());
        Ok(Self(found))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    pub fn take_or_env(&mut self, name: &str, variable: &str) -> Option<String> {
        let from_environment = || std::env::var(variable).ok().filter(|it| !it.is_empty());
        self.take(name).or_else(from_environment)
    }

    /// Each host's own parameters. One port serves them all.
    fn take_addresses(&mut self) -> Result<Vec<Vec<(String, String)>>, String> {
        let names = ["host", "hostaddr", "port"];
        let lists = names.map(|name| self.take_or_env(name, &format!("PG{}", name.to_uppercase())));
        let [hosts, numbers, ports] = lists.each_ref().map(|list| {
            let items = list.iter().flat_map(|list| list.split(','));
            Vec::from_iter(items.map(|item| item.trim().trim_matches(['[', ']'])))
        });
        let count = hosts.len().max(numbers.len()).max(1);
        if !hosts.is_empty() && !numbers.is_empty() && hosts.len() != numbers.len() {
            return Err("host and hostaddr must list as many values as each other".into());
        } else if ports.len() > 1 && ports.len() != count {
            return Err(format!("there are {} ports for {count} hosts", ports.len()));
        } else if (ports.iter()).any(|port| !port.is_empty() && port.parse::<u16>().is_err()) {
            return Err("a port is not a number up to 65535; in a password, write / as %2F".into());
        }
        let address = |index: usize| {
            let port = ports.get(index).or(ports.first());
            let values = names
                .into_iter()
                .zip([hosts.get(index), numbers.get(index), port]);
            let given = values.filter_map(|(name, value)| Some((name, *value?)));
            let given = given.filter(|(_, value)| !value.is_empty());
            Vec::from_iter(given.map(|(name, value)| (name.to_owned(), value.to_owned())))
        };
        Ok((0..count).map(address).collect())
    }

    /// What sqlx is to read. It would log any other parameter with its value, which may be secret.
    fn into_plain(self) -> Vec<(String, String)> {
        let is_plain = |name: &str| {
            PLAIN.split_whitespace().any(|plain| plain == name) || name.starts_with("options[")
        };
        let (plain, others): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|(name, _)| is_plain(name));
        for (name, _) in others {
            tracing::warn!(name, "ignoring a parameter of --database-url");
        }
        plain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_its_hosts() {
        for (url, hosts) in [
            ("postgres://a:1,b:2/db", "[a:1, b:2]"),
            ("postgresql://u:p@[::1]:1,b:2", "[::1:1, b:2]"),
            ("postgres://u@/db?host=a,b&port=7", "[a:7, b:7]"),
            ("postgres:///db?host=a,b&port=1,2", "[a:1, b:2]"),
            ("postgres://%2Frun%2Fdb:7/db", "[/run/db:7]"),
            ("postgres://u:p?@w,#@a:1/db", "[a:1]"),
            ("postgres://a:1?user=ada@example.com", "[a:1]"),
        ] {
            assert_eq!(format!("{:?}", Settings::parse(url).unwrap().hosts), hosts);
        }
        let mut parts = Parameters::split("postgres://a%40b:p?@w%2F+@h/d%20b").unwrap();
        let parts = ["user", "password", "dbname"].map(|name| parts.take(name).unwrap());
        assert_eq!(parts, ["a@b", "p?@w/+", "d b"]);
    }

    #[test]
    fn a_mistake_is_named_and_the_password_is_not() {
        for (url, cause) in [
            ("postgres:hunter2", "expected a URL"),
            ("postgres://u:hunter2/x@a/db", "%2F"),
            ("postgres://u:hunter2@a,b?port=1,2,3", "3 ports for 2 hosts"),
            ("postgres://u:hunter2@a?hostaddr=::1,::2", "hostaddr"),
            ("postgres://u:hunter2@a?sslmode=on", "sslmode must be"),
            ("postgres://u:hunter2@a?connect_timeout=5s", "seconds"),
            ("postgres://u:hunter2@a?target_session_attrs=x", "primary"),
        ] {
            let message = Settings::parse(url).err().unwrap();
            assert!(message.contains(cause), "{message}");
            assert!(!message.contains("hunter2"), "{message}");
        }
    }
}
