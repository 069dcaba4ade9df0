//! Opens connections to any node, with the credentials and the TLS of the first URL.

use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{
    AsyncConnectionConfig, Client, ConnectionAddr, ConnectionInfo, ErrorKind, IntoConnectionInfo,
    ProtocolVersion, PushInfo, RedisConnectionInfo, RedisResult, TlsCertificates,
};

use super::RedisArgs;
use super::checks::too_old;
use crate::store::StoreError;

/// Bounds connecting, each command, and the wait for a slot that is moving.
pub(super) const TIMEOUT: Duration = Duration::from_secs(2);

/// A host and a port.
pub(super) type Address = (String, u16);

pub(super) struct Dialer {
    /// The nodes that the URL names.
    pub seeds: Vec<Address>,
    template: ConnectionInfo,
    sentinel_password: Option<String>,
}

impl Dialer {
    pub fn new(args: &RedisArgs) -> Result<Self, StoreError> {
        // The parser's own message could quote the password.
        let malformed = || StoreError("expected URLs such as redis://:PASSWORD@redis:6379".into());
        let mut seeds = Vec::new();
        let mut first = None;
        for url in args.redis_url.as_deref().unwrap_or_default().split(',') {
            let info = url.trim().into_connection_info().map_err(|_| malformed())?;
            seeds.push(match info.addr() {
                ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } => {
                    (host.clone(), *port)
                }
                _ => return Err(malformed()),
            });
            first.get_or_insert(info);
        }
        let mut template = first.ok_or_else(malformed)?;
        if let Some(path) = &args.redis_ca_file {
            let unreadable = |cause| StoreError(format!("{}: {cause}", path.display()).into());
            let certificates = TlsCertificates {
                client_tls: None,
                root_cert: Some(std::fs::read(path).map_err(unreadable)?),
            };
            let client = Client::build_with_tls(template, certificates)?;
            template = client.get_connection_info().clone();
        }
        let tcp = template.tcp_settings().clone().set_nodelay(true);
        Ok(Self {
            seeds,
            template: template.set_tcp_settings(tcp),
            sentinel_password: args.redis_sentinel_password.clone(),
        })
    }

    /// Connects to a node that holds data.
    pub async fn node(
        &self,
        address: &Address,
        on_push: impl Fn(PushInfo) + Send + Sync + 'static,
    ) -> RedisResult<MultiplexedConnection> {
        let settings = self.template.redis_settings().clone();
        let config = AsyncConnectionConfig::new().set_push_sender(move |push| {
            on_push(push);
            Ok::<(), ()>(())
        });
        // Only RESP3 delivers messages on a multiplexed connection.
        let settings = settings.set_protocol(ProtocolVersion::RESP3);
        self.open(address, settings, config).await
    }

    pub async fn sentinel(&self, address: &Address) -> RedisResult<MultiplexedConnection> {
        let mut settings = RedisConnectionInfo::default();
        if let Some(password) = &self.sentinel_password {
            settings = settings.set_password(password);
        }
        self.open(address, settings, AsyncConnectionConfig::new())
            .await
    }

    async fn open(
        &self,
        address: &Address,
        settings: RedisConnectionInfo,
        config: AsyncConnectionConfig,
    ) -> RedisResult<MultiplexedConnection> {
        let mut target = self.template.addr().clone();
        if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } =
            &mut target
        {
            (*host, *port) = address.clone();
        }
        let info = self.template.clone().set_addr(target);
        let config = config
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT));
        let client = Client::open(info.set_redis_settings(settings))?;
        let opened = Box::pin(client.get_multiplexed_async_connection_with_config(&config)).await;
        opened.map_err(|error| match error.kind() {
            ErrorKind::RESP3NotSupported => too_old("older than Redis 6"),
            _ => error,
        })
    }
}
