//! Finds out where a call comes from, believing only the operator's own proxies.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use http::HeaderMap;
use ipnet::IpNet;

use crate::connection::Peer;

/// A client's address, for rate limits. All of an IPv6 /64 counts as one, as one host can use it all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClientAddress(IpAddr);

impl ClientAddress {
    const UNKNOWN: Self = Self(IpAddr::V4(Ipv4Addr::UNSPECIFIED));

    /// Where a request on the public listener came from.
    pub fn of<T>(request: &tonic::Request<T>) -> Self {
        request.extensions().get().copied().unwrap_or(Self::UNKNOWN)
    }

    pub(crate) fn find<B>(request: &http::Request<B>, proxies: &[IpNet]) -> Self {
        let peer = request.extensions().get();
        peer.map_or(Self::UNKNOWN, |&Peer(peer)| {
            Self::behind(peer, request.headers(), proxies)
        })
    }

    /// Each proxy appends its own peer, so only the entries to the right of the first stranger are true.
    fn behind(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> Self {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer.to_canonical();
        while proxies.iter().any(|proxy| proxy.contains(&client)) {
            match hops.next().and_then(parse_hop) {
                Some(hop) => client = hop.to_canonical(),
                None => break,
            }
        }
        Self(match client {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            IpAddr::V4(_) => client,
        })
    }
}

fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse()
        .or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()))
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, forwarded: &str) -> String {
        let mut headers = HeaderMap::new();
        headers.insert("x-forwarded-for", forwarded.parse().unwrap());
        let proxies = ["10.0.0.0/8".parse().unwrap()];
        ClientAddress::behind(peer.parse().unwrap(), &headers, &proxies)
            .0
            .to_string()
    }

    #[test]
    fn only_trusted_proxies_are_believed() {
        assert_eq!(client("192.0.2.1", "192.0.2.9"), "192.0.2.1");
        assert_eq!(
            client("10.0.0.1", "192.0.2.66, 192.0.2.9:41, 10.0.0.2"),
            "192.0.2.9"
        );
        assert_eq!(client("::ffff:10.0.0.1", "2001:db8::5"), "2001:db8::");
        assert_eq!(client("10.0.0.1", "192.0.2.66, junk"), "10.0.0.1");
    }
}
