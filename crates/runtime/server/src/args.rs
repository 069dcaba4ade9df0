//! The flags that every service takes.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use clap::{Args, FromArgMatches};
use http::{HeaderValue, Uri};
use ipnet::IpNet;
use prost::Message;
use prost_types::FileDescriptorSet;

use crate::rate::Rate;
use crate::{Fallback, InternalChannel, Pem, Secret};

/// Listeners, limits and shutdown.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Server", about = None, long_about = None)]
pub struct ServerArgs {
    /// Where players connect, with gRPC or gRPC-Web
    #[arg(
        long,
        env = "CROUPIER_LISTEN",
        value_name = "ADDR",
        default_value = "127.0.0.1:7777"
    )]
    pub listen: SocketAddr,

    /// Where other services and operators connect; port 0 takes a free one
    #[arg(
        long,
        env = "CROUPIER_INTERNAL_LISTEN",
        value_name = "ADDR",
        default_value = "127.0.0.1:0"
    )]
    pub internal_listen: SocketAddr,

    /// The PEM certificate chain with which the internal listener speaks TLS [default: no TLS]
    #[arg(long, env = "CROUPIER_INTERNAL_CERT_FILE", value_name = "FILE")]
    #[arg(value_parser = Pem::certificates, requires = "internal_key_file")]
    pub internal_cert_file: Option<Pem>,

    /// That certificate's private key
    #[arg(long, env = "CROUPIER_INTERNAL_KEY_FILE", value_name = "FILE")]
    #[arg(value_parser = Pem::key, requires = "internal_cert_file")]
    pub internal_key_file: Option<Pem>,

    /// Where Prometheus finds /metrics, with no credential [default: nowhere]
    #[arg(long, env = "CROUPIER_METRICS_LISTEN", value_name = "ADDR")]
    pub metrics_listen: Option<SocketAddr>,

    /// Origins whose pages may call, such as https://example.com [default: any]
    #[arg(long, env = "CROUPIER_ALLOWED_ORIGINS", value_name = "ORIGINS")]
    #[arg(value_delimiter = ',', value_parser = origin)]
    pub allowed_origins: Vec<HeaderValue>,

    /// Addresses or networks whose X-Forwarded-For is believed [default: none]
    #[arg(long, env = "CROUPIER_TRUSTED_PROXIES", value_name = "CIDRS")]
    #[arg(value_delimiter = ',', value_parser = network)]
    pub trusted_proxies: Vec<IpNet>,

    /// Calls by one player, or by one address without a token: N/s, N/m, N/h or off
    #[arg(
        long,
        env = "CROUPIER_CALL_RATE",
        value_name = "RATE",
        default_value = "200/s"
    )]
    pub call_rate: Rate,

    /// Calls in progress on one listener, past which new ones are shed
    #[arg(
        long,
        env = "CROUPIER_MAX_CALLS",
        value_name = "N",
        default_value_t = 4096
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub max_calls: u32,

    /// Open streams of one player, or of one address without a token
    #[arg(
        long,
        env = "CROUPIER_MAX_STREAMS_PER_PLAYER",
        value_name = "N",
        default_value_t = 32
    )]
    pub max_streams_per_player: usize,

    /// Ends each stream after between half and all of this time, so that new replicas get their
    /// share. Clients resume it as they do when a token expires [default: no limit]
    #[arg(long, env = "CROUPIER_MAX_STREAM_AGE", value_name = "TIME")]
    #[arg(value_parser = stream_age)]
    pub max_stream_age: Option<Duration>,

    /// Services that reflection lists besides this server's own: those that a gateway routes to
    /// other servers, such as croupier.tables.v1.TableService
    #[arg(long, env = "CROUPIER_ALSO_LIST_SERVICES", value_name = "NAMES")]
    #[arg(value_delimiter = ',', value_parser = service_name)]
    pub also_list_services: Vec<String>,

    /// How long to go on serving after SIGTERM has failed readiness
    #[arg(
        long,
        env = "CROUPIER_SHUTDOWN_DELAY",
        value_name = "TIME",
        default_value = "0s"
    )]
    #[arg(value_parser = humantime::parse_duration)]
    pub shutdown_delay: Duration,

    /// How long calls and background work then have to finish
    #[arg(
        long,
        env = "CROUPIER_SHUTDOWN_GRACE",
        value_name = "TIME",
        default_value = "10s"
    )]
    #[arg(value_parser = humantime::parse_duration)]
    pub shutdown_grace: Duration,
}

impl ServerArgs {
    /// The defaults, with both listeners on free loopback ports.
    pub fn ephemeral() -> Self {
        Self {
            listen: ([127, 0, 0, 1], 0).into(),
            ..Self::defaults()
        }
    }
}

/// The values that a group of flags has when none is given, whatever the environment holds.
pub trait Defaults: Args + FromArgMatches {
    /// # Panics
    ///
    /// If the group has a required flag.
    fn defaults() -> Self {
        let command =
            Self::augment_args(clap::Command::new("defaults")).mut_args(|arg| arg.env(None));
        command
            .try_get_matches_from(["defaults"])
            .and_then(|matches| Self::from_arg_matches(&matches))
            .expect("every flag has a default")
    }
}

impl<T: Args + FromArgMatches> Defaults for T {}

/// How a process reaches the accounts service.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Accounts service", about = None, long_about = None)]
pub struct AccountsArgs {
    /// The accounts service's internal listener, such as http://accounts:7778
    #[arg(long, env = "CROUPIER_ACCOUNTS_URL", value_name = "URL")]
    #[arg(value_parser = InternalChannel::parse_url)]
    pub accounts_url: Uri,

    /// The credential of every internal listener; at least 32 characters
    #[arg(
        long,
        env = "CROUPIER_INTERNAL_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    pub internal_secret: Secret,

    /// Whom to trust at an https:// URL.
    #[command(flatten)]
    pub trust: TrustArgs,
}

impl AccountsArgs {
    /// A channel to the ledger and the access feed.
    pub fn channel(&self) -> InternalChannel {
        self.trust
            .connect(self.accounts_url.clone(), &self.internal_secret)
    }
}

/// How a process calls internal listeners: whom it trusts, and where else it tries.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct TrustArgs {
    /// The PEM certificates that an internal https:// URL trusts [default: the system's]
    #[arg(
        long,
        global = true,
        env = "CROUPIER_INTERNAL_CA_FILE",
        value_name = "FILE"
    )]
    #[arg(value_parser = Pem::certificates)]
    pub internal_ca_file: Option<Pem>,

    /// For the host of an internal URL, another name to dial when its addresses are dead, such as
    /// accounts-internal=accounts-fallback
    #[arg(long, env = "CROUPIER_INTERNAL_FALLBACKS", value_name = "HOST=HOST")]
    #[arg(value_delimiter = ',')]
    pub internal_fallbacks: Vec<Fallback>,
}

impl TrustArgs {
    /// A channel to the internal listener at `url`.
    pub fn connect(&self, url: Uri, secret: &Secret) -> InternalChannel {
        let authorities = self.internal_ca_file.as_ref();
        InternalChannel::remote(url, secret, authorities, &self.internal_fallbacks)
    }
}

fn stream_age(text: &str) -> Result<Duration, &'static str> {
    let allowed = Duration::from_secs(1)..=Duration::from_hours(24);
    let age = humantime::parse_duration(text.trim()).ok();
    age.filter(|age| allowed.contains(age))
        .ok_or("expected a time from 1s to 24h, such as 5m")
}

fn service_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let api = FileDescriptorSet::decode(croupier_api::DESCRIPTORS).unwrap_or_default();
    let exists = api.file.iter().any(|file| {
        let mut services = file.service.iter();
        services.any(|service| name == format!("{}.{}", file.package(), service.name()))
    });
    exists
        .then(|| name.to_owned())
        .ok_or("expected a service of the API, such as croupier.tables.v1.TableService")
}

fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    origin
        .split_once("://")
        .filter(|(_, host)| !host.is_empty() && !host.contains(['/', '*']))
        .and_then(|_| origin.parse().ok())
        .ok_or("expected a scheme and a host, such as https://example.com")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected an address or a network, such as 10.0.0.0/8")
}
