//! A listener with more callers than the process may have descriptors.

use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use croupier_rig::{Scratch, binary};

use crate::service::{READINESS, Service};

const LIMIT: usize = 40;

/// The processor time that a process has used, in hundredths of a second.
fn ticks(service: &Service) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", service.process.id())).unwrap();
    let fields = stat.rsplit(')').next().unwrap().split_whitespace();
    let times = fields.skip(11).take(2);
    times.map(|field| field.parse::<u64>().unwrap()).sum()
}

#[tokio::test]
async fn out_of_descriptors_a_listener_says_so_rests_and_recovers() {
    let scratch = Scratch::new();
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("ulimit -n {LIMIT}; exec \"$0\" \"$@\"")]);
    limited.arg(binary("croupier-evaluator").get_program());
    let mut service = Service::start(&scratch, limited).await;
    service.reports(READINESS, true).await;

    let connect = |_| TcpStream::connect(("127.0.0.1", service.port)).unwrap();
    let callers = Vec::from_iter((0..LIMIT).map(connect));
    service.logs("Too many open files").await;
    if cfg!(target_os = "linux") {
        // A busy machine can only lower this figure.
        let before = ticks(&service);
        tokio::time::sleep(Duration::from_secs(1)).await;
        assert!(ticks(&service) - before < 20, "the listener spins");
    }
    let complaints = service.process.log().matches("cannot accept").count();
    assert!(complaints < 5, "{complaints} lines");
    drop(callers);
    service.reports(READINESS, true).await;
}
