//! docs/mission_server.py, stopped at each awkward point.

use std::process::Command;

use croupier_accounts::DataDir;
use croupier_api::accounts::v1::DeleteAccountRequest;
use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::slots::v1::SpinRequest;
use croupier_client::{Bearer, Client};
use serde_json::Value;
use tempfile::TempDir;

use crate::casino::{Casino, until};
use crate::python::{generate_stubs, python};
use crate::rpc::connect;

struct Studio {
    casino: Casino,
    key: String,
    stubs: TempDir,
    data: TempDir,
}

impl Studio {
    fn command(&self, point: &str) -> Command {
        let url = DataDir::new(self.casino.data_dir()).internal_url();
        let mut server = python();
        server.args(["tests/studio/stop_at.py", point, "docs/mission_server.py"]);
        server.arg(url.expect("a URL").authority().expect("a host").as_str());
        server.arg(self.data.path().join("missions.db"));
        server.env("PYTHONPATH", self.stubs.path());
        server.env("CROUPIER_KEY", &self.key);
        server
    }

    /// Runs the server until it reaches `point` or has caught up, and says which.
    fn run_to(&self, point: &str) -> String {
        let output = self.command(point).output().expect("Python");
        let problem = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{problem}");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    fn rounds(&self) -> Vec<Value> {
        let mut lines = self.casino.admin(&["events", "--kinds", "round_settled"]);
        lines.retain(|line| line["kind"] == "round_settled");
        lines
    }

    async fn spin(&self, player: &Client, times: usize) {
        let before = self.rounds().len();
        for _ in 0..times {
            let request = SpinRequest {
                machine_id: "classic".into(),
                ..SpinRequest::default()
            };
            player.spin(request).await.expect("a spin");
        }
        until(async || self.rounds().len() == before + times).await;
    }

    /// The rewards on a player's statement.
    fn rewards(&self, player_id: &str) -> Vec<Value> {
        let mut entries = self.casino.admin(&["statement", player_id]);
        entries.retain(|entry| entry["kind"] == "adjustment");
        (entries.iter_mut().map(|it| it["wallet_change"].take())).collect()
    }
}

#[tokio::test]
#[ignore = "needs Python with grpcio"]
async fn a_mission_is_paid_once_wherever_the_studios_server_stops() {
    let casino = Casino::open(&["--event-retention", "1day"]);
    let mut studio = Studio {
        key: casino.key("missions", "events,grants"),
        casino,
        stubs: generate_stubs(&["accounts", "cards", "events"]),
        data: TempDir::new().unwrap(),
    };
    let casino = &studio.casino;
    let (ada, bo) = (casino.guest("Ada").await, casino.guest("Bo").await);
    let (ada_id, bo_id) = (&ada.player().player_id, &bo.player().player_id);

    // Cy's three hands are at a table of their own. The others' two spins each are heard twice.
    let cy_id = casino.play_hands("Cy", 3);
    until(async || studio.rounds().len() == 3).await;
    studio.spin(&ada, 2).await;
    studio.spin(&bo, 2).await;
    for point in ["before-cursor", "before-commit", "after-save"] {
        assert_eq!(studio.run_to(point), point);
    }
    assert_eq!(studio.run_to("before-grant"), "caught-up");

    studio.spin(&ada, 1).await;
    assert_eq!(studio.run_to("before-grant"), "before-grant");
    assert_eq!(studio.rewards(ada_id), [0; 0]);
    for point in ["after-grant", "before-commit", "after-grant", "after-save"] {
        assert_eq!(studio.run_to(point), point);
        assert_eq!(studio.rewards(ada_id), [500], "{point}");
    }
    studio.spin(&ada, 3).await;
    assert_eq!(studio.run_to("before-grant"), "caught-up");

    // A player who can no longer be paid does not hold up the next.
    let gone = casino.guest("Di").await;
    studio.spin(&gone, 3).await;
    let channel = connect(format!("http://{}", casino.address));
    AccountServiceClient::with_interceptor(channel, Bearer(gone.session().access_token))
        .delete_account(DeleteAccountRequest::default())
        .await
        .unwrap();
    studio.spin(&bo, 1).await;
    assert_eq!(studio.run_to("caught-up"), "caught-up");
    assert_eq!(studio.rewards(bo_id), [500]);

    // The studio loses its database, and replaces its key.
    casino.admin(&["keys", "revoke", "missions"]);
    let refused = studio.command("caught-up").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("revoked"));
    studio.key = studio.casino.key("missions-2", "events,grants");
    studio.data = TempDir::new().unwrap();
    assert_eq!(studio.run_to("caught-up"), "caught-up");
    assert_eq!(studio.rewards(ada_id), [500]);
    assert_eq!(studio.rewards(bo_id), [500]);
    assert_eq!(studio.rewards(&cy_id), [0; 0]);
    studio.casino.audit();
}
