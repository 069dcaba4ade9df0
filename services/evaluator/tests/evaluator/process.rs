use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use crate::{Client, query, unary};

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_croupier-evaluator"));
    command
        .env_clear()
        .args(["--listen", "127.0.0.1:0"])
        .args(args)
        .kill_on_drop(true);
    command
}

#[tokio::test]
async fn it_serves_alone_with_no_database_and_no_other_service() {
    let mut child = command(&["--log-format", "json"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    let line = log.next_line().await.unwrap().unwrap();
    let (_, rest) = line.split_once(r#""public":""#).expect(&line);
    let (address, _) = rest.split_once('"').unwrap();

    let mut client = Client::connect(format!("http://{address}")).await.unwrap();
    let response = client
        .calculate_equity(unary(query(&["AhKh", "QsQd"])))
        .await
        .unwrap();
    assert_eq!(response.into_inner().equity.unwrap().showdowns, 1_712_304);
}

#[tokio::test]
async fn bad_settings_stop_it_and_name_the_cause() {
    for (args, says) in [
        (["--equity-time-limit", "1m"], "at most 25s"),
        (["--equity-threads", "0"], "--equity-threads"),
        (["--accounts-url", "127.0.0.1:1"], "--internal-secret"),
    ] {
        let output = command(&args).output().await.unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && message.contains(says),
            "{message}"
        );
    }
}
