//! Ports that stay a scenario's own while the process that listens on them is down.

use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::ops::Range;
use std::sync::Mutex;

/// Below the ephemeral range, so that no outgoing connection takes one.
const PORTS: Range<u16> = 10_000..20_000;

/// Reserves a loopback TCP port until this process ends.
///
/// The reservation is the UDP port of the same number. Only one process can hold that, so suites
/// that run side by side never pick the same port, and it does not get in a TCP listener's way.
pub fn free_port() -> u16 {
    static RESERVED: Mutex<Vec<UdpSocket>> = Mutex::new(Vec::new());
    let mut free = PORTS.filter_map(|port| {
        let reservation = UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        Some((port, reservation))
    });
    let (port, reservation) = free.next().expect("a free port");
    RESERVED.lock().unwrap().push(reservation);
    port
}

#[test]
fn a_port_is_given_once_though_nothing_listens_on_it() {
    let (first, second) = (free_port(), free_port());
    assert_ne!(first, second);
    TcpListener::bind((Ipv4Addr::LOCALHOST, first)).unwrap();
    // This is how another process would try to reserve it.
    assert!(UdpSocket::bind((Ipv4Addr::LOCALHOST, first)).is_err());
}
