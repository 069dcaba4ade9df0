//! What must hold once a tournament has ended.

use croupier_api::tournaments::v1::tournament_admin_service_server::TournamentAdminService;
use croupier_api::tournaments::v1::tournament_service_server::TournamentService;
use croupier_api::tournaments::v1::*;
use croupier_rooms::Store;
use croupier_tables::Tables;

use super::Person;
use super::entrant::Entrant;
use crate::game::Simulated;
use crate::games::calls::call;
use crate::run::eventually;
use crate::world::{World, lock};

pub async fn inspect(
    operator: &Person,
    tournament_id: String,
) -> Option<(TournamentReport, Vec<Entry>)> {
    let found = call!(
        operator,
        tournaments.inspect_tournament,
        InspectTournamentRequest { tournament_id }
    );
    Some((found.report?, found.entries))
}

async fn view(person: &Person, tournament_id: String) -> Option<TournamentView> {
    call!(
        person,
        tournaments.get_tournament,
        GetTournamentRequest { tournament_id }
    )
    .view
}

/// Whatever has yet to come to rest.
async fn unfinished(operator: &Person, id: &str, entrants: &[Entrant]) -> Vec<String> {
    let world = &operator.world;
    let stakes = world.ledger().stakes("").stakes.into_iter();
    let mut found: Vec<_> = stakes
        .map(|it| format!("the stake {}", it.stake_id))
        .collect();
    let (report, _) = inspect(operator, id.to_owned()).await.expect("a report");
    found.extend((report.pending_payments > 0).then(|| "payments".to_owned()));
    for shard in &world.shards {
        let rooms = shard.list(&[], usize::MAX).await.expect("the rooms");
        found.extend(
            rooms
                .iter()
                .map(|it| format!("the room {}", it.escape_ascii())),
        );
    }
    for entrant in entrants {
        let latest = view(&entrant.person, id.to_owned()).await.expect("a view");
        let streamed = lock(&entrant.view).clone();
        found.extend(
            (streamed != latest).then(|| format!("a stream gave {streamed:?}, not {latest:?}")),
        );
        found.extend(
            lock(&entrant.entries)
                .is_none()
                .then(|| "a call".to_owned()),
        );
    }
    found
}

pub async fn check(operator: &Person, id: &str, entrants: &[Entrant]) {
    let world = &operator.world;
    assert_eq!(world.history().violations, [""; 0]);
    eventually("these are left over", async || {
        unfinished(operator, id, entrants).await
    })
    .await;
    assert_eq!(world.history().violations, [""; 0]);

    let (report, standings) = inspect(operator, id.to_owned()).await.expect("a report");
    let view = report.view.expect("a view");
    let settings = view
        .tournament
        .and_then(|it| it.settings)
        .expect("settings");
    let progress = view.progress.expect("progress");
    check_places(&settings, &progress, &standings);
    check_wallets(world, &settings, &progress, &standings, entrants);

    let history = world.history();
    let table_at = |table: &str, at| {
        Tables::read_snapshot(&history.snapshot(table, operator.caller.player, at))
    };
    let timeline = history.timeline.as_ref().expect("a timeline");
    let (counted, void) = timeline.check(progress.stage() == Stage::Cancelled, table_at);
    assert_eq!(counted as i64, progress.hands_played);
    world.database.count("hands", counted);
    world.database.count("void hands", void);
    let ending = match progress.stage() {
        Stage::Finished => "finished",
        Stage::Cancelled => "cancelled",
        _ => "too few entries",
    };
    world.database.count(ending, 1);
}

fn check_places(settings: &Settings, progress: &Progress, standings: &[Entry]) {
    assert_eq!(standings.len() as i32, progress.entries);
    for entry in standings {
        // Tied players share the better place.
        let ahead = standings.iter().filter(|it| it.place < entry.place).count();
        assert_eq!(entry.place, ahead as i32 + 1, "{standings:?}");
        assert!(entry.bot || entry.settled, "{entry:?}");
    }
    let pool = match progress.play_start_time {
        Some(_) => (settings.buy_in * i64::from(progress.entries)).max(settings.guarantee),
        None => 0,
    };
    let prizes: i64 = standings.iter().map(|entry| entry.prize).sum();
    assert_eq!((prizes, progress.prize_pool), (pool, pool), "{standings:?}");
}

/// Each wallet has paid for the entries that its owner was told of, and has had each prize once.
fn check_wallets(
    world: &World,
    settings: &Settings,
    progress: &Progress,
    standings: &[Entry],
    entrants: &[Entrant],
) {
    let (ledger, mut paid) = (world.ledger(), 0);
    for entrant in entrants {
        let player = entrant.person.caller.player.to_string();
        let own: Vec<_> = standings
            .iter()
            .filter(|it| it.player_id == player)
            .collect();
        // Everyone is refunded if play never starts.
        let told = progress.play_start_time.and(*lock(&entrant.entries));
        assert_eq!(own.len(), told.unwrap_or(0), "the entries of {player}");
        let gain = own
            .iter()
            .map(|it| it.prize - settings.buy_in - settings.fee);
        let wallet = ledger.wallets.get(&player).copied().unwrap_or(0);
        assert_eq!(wallet, gain.sum::<i64>(), "the wallet of {player}");
        paid += own.len();
    }
    assert_eq!(ledger.hands.len(), paid, "results in the ledger");
    assert_eq!(ledger.rake, settings.fee * paid as i64);
    assert_eq!(ledger.wallets.values().sum::<i64>() + ledger.house, 0);
}
