//! `serve --sandbox`.

use std::io::{BufRead, BufReader};
use std::process::Command;

use croupier_api::accounts::v1::GetServerInfoRequest;
use croupier_api::accounts::v1::info_service_client::InfoServiceClient;
use croupier_api::sandbox::v1::CreatePlayerRequest;
use croupier_api::sandbox::v1::sandbox_service_client::SandboxServiceClient;
use tonic::Code;

use crate::casino::{Casino, Process};
use crate::command::{command, run};

#[test]
#[ignore = "needs Python with grpcio"]
fn a_python_client_runs_every_scenario_and_every_kind_of_trouble() {
    let casino = Casino::open(&["--sandbox", "--min-client-version", "2.1"]);
    let script = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/sandbox/test_sandbox.py"
    );
    let mut python = Command::new(std::env::var("CROUPIER_TEST_PYTHON").unwrap());
    assert!(
        python
            .args(["-B", script, &casino.address])
            .status()
            .unwrap()
            .success()
    );
    casino.audit();
}

#[tokio::test]
async fn without_the_flag_there_is_no_sandbox() {
    let casino = Casino::open(&[]);
    let url = format!("http://{}", casino.address);
    let mut sandbox = SandboxServiceClient::connect(url.clone()).await.unwrap();
    let refusal = sandbox.create_player(CreatePlayerRequest::default()).await;
    assert_eq!(refusal.unwrap_err().code(), Code::Unimplemented);

    let mut info = InfoServiceClient::connect(url).await.unwrap();
    let info = info
        .get_server_info(GetServerInfoRequest {})
        .await
        .unwrap()
        .into_inner();
    assert_eq!(
        (info.sandbox, info.limits.unwrap().calls_per_second),
        (false, 200.0)
    );
}

#[test]
fn a_sandbox_and_a_casino_never_share_a_data_directory() {
    for (made_with, opened_with, expected) in [
        (&[][..], &["--sandbox"][..], "was made without --sandbox"),
        (&["--sandbox"], &[], "is a sandbox's"),
    ] {
        let mut casino = Casino::open(made_with);
        casino.kill();
        let serve = casino.run(&[&["serve", "--listen", "127.0.0.1:0"], opened_with].concat());
        assert!(
            !serve.ok && serve.stderr.contains(expected),
            "{}",
            serve.stderr
        );
    }
}

#[test]
fn a_sandbox_announces_itself() {
    let data = tempfile::TempDir::new().unwrap();
    let mut serve = command(&["serve", "--sandbox", "--listen", "127.0.0.1:0"]);
    let mut server = Process(serve.arg("--data-dir").arg(data.path()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("This is a SANDBOX")));
}

#[test]
fn a_scripted_hand_never_verifies() {
    let proven = include_str!("../../../games/phh/tests/data/proven.phh");
    let verify = run(&["verify", "-"], &format!("_scripted = true\n{proven}"));
    assert!(!verify.ok && (verify.stdout + &verify.stderr).contains("scripted in a sandbox"));
}
