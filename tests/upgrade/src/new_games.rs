//! Blackjack, roulette and tournaments, which the release before lacks.

use croupier_api::error::reason;
use croupier_api::house::v1::JoinTableRequest;
use croupier_api::tournaments::v1::CreateTournamentRequest;
use croupier_client::{Client, Options};
use croupier_rig::Process;

/// Nobody may have chips at these games while going back is possible: nothing would return them.
pub async fn check_nobody_can_play(serve: &Process) {
    let log = serve.log();
    let (_, welcome) = log.split_once("Croupier is open at ").unwrap();
    let options = Options::new(welcome.split(' ').next().unwrap()).unwrap();
    let client = Client::guest(options, "").await.unwrap();
    let (house, tournaments) = (client.house(), client.tournaments());
    let hosting = tournaments.create_tournament(CreateTournamentRequest::default());
    let refusal = hosting.await.unwrap_err();
    assert_eq!(reason(&refusal).unwrap(), "UPGRADE_NOT_FINISHED");
    for table_id in ["blackjack-classic", "roulette-european"] {
        let join = JoinTableRequest {
            table_id: table_id.into(),
            ..Default::default()
        };
        let refusal = house.join_table(join).await.unwrap_err();
        assert_eq!(reason(&refusal).unwrap(), "UPGRADE_NOT_FINISHED");
    }
}
