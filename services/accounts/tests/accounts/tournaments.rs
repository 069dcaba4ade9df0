//! Entries to tournaments, wherever the service counts play.

use std::time::Duration;

use croupier_api::accounts::v1::control_service_client::ControlServiceClient;
use croupier_api::accounts::v1::info_service_client::InfoServiceClient;
use croupier_api::accounts::v1::limit_service_client::LimitServiceClient;
use croupier_api::accounts::v1::overview_service_client::OverviewServiceClient;
use croupier_api::accounts::v1::report_service_client::ReportServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::events::v1::event::Detail;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_api::events::v1::{EventKind, PlayerResult, RoundSettled, WatchEventsRequest};

use crate::casino::*;

on_both_databases!(
    results_count_wherever_play_does,
    a_freeroll_risks_nothing_but_keeps_to_a_break,
    only_the_bots_share_counts_towards_their_limit,
    an_entry_is_paid_after_its_owner_has_gone,
    tournaments_are_on_offer_unless_they_or_holdem_are_off
);

const GAME: &str = "tournament";
const FIELD: i32 = 9;

/// One entry, as the tables service pays for it and settles it.
struct Entry {
    tournament: &'static str,
    funding: FundStakeRequest,
}

impl Entry {
    fn new(user: &User, tournament: &'static str, cost: i64) -> Self {
        let id = format!("{GAME}:{tournament}:{}", user.id());
        let funding = FundStakeRequest {
            table_id: id.clone(),
            against_bots: true,
            may_be_free: true,
            ..user.buys_in(&id, cost)
        };
        Self {
            tournament,
            funding,
        }
    }

    async fn pay(&self, server: &Replica) -> Result<i64, String> {
        server.fund(self.funding.clone()).await
    }

    /// Its fee is a tenth of its cost.
    async fn finish(
        &self,
        server: &Replica,
        (place, prize): (i32, i64),
        from_bots: i64,
        ranked: bool,
    ) {
        let (id, cost) = (&self.funding.stake_id, self.funding.amount);
        let result = edited(hand(&[(id, prize - cost)]), |round| {
            (round.hand_id, round.rake) = (self.tournament.into(), cost / 10);
            round.results[0].staked = cost;
            round.results[0].tournament = Some(TournamentFacts {
                place,
                entries: FIELD,
                from_bots,
            });
        });
        let request = SettleTableRequest {
            table_id: id.clone(),
            game: GAME.into(),
            ranked,
            entries: vec![result, cash_out(id)],
            after: None,
        };
        for _ in 0..2 {
            let reply = server.ledger().settle_table(request.clone()).await.unwrap();
            let outcome = reply.into_inner().outcome.unwrap();
            assert!(matches!(
                outcome,
                settle_table_response::Outcome::Settled(_)
            ));
        }
    }
}

async fn limit_losses(server: &Replica, user: &User, amount: i64) {
    let mut limits = LimitServiceClient::with_interceptor(server.public.clone(), user.clone());
    let limit = SetLossLimitRequest {
        period: LimitPeriod::Day.into(),
        amount: Some(amount),
        ..Default::default()
    };
    limits.set_loss_limit(limit).await.unwrap();
}

/// The exported statement after the starting grant: each entry's kind, table and change of wallet.
async fn statement(server: &Replica, user: &User) -> Vec<(EntryKind, String, i64)> {
    let mut export = call!(
        server.account(user),
        export_account,
        ExportAccountRequest {}
    )
    .unwrap();
    let mut entries = Vec::new();
    while let Some(part) = export.message().await.unwrap() {
        entries.extend(part.entries);
    }
    let line = |it: StatementEntry| (it.kind(), it.table_id, it.wallet_change);
    entries.into_iter().skip(1).map(line).collect()
}

async fn results_count_wherever_play_does(mut casino: Casino) {
    casino.settings.event_retention = Some(Duration::from_hours(24));
    let server = casino.replica().await;
    let (ada, bob) = (server.register("Ada").await.unwrap(), server.guest().await);
    server.befriend(&ada, &bob).await;
    let mut friends = server.friends(&ada);
    call!(
        friends,
        share_presence,
        SharePresenceRequest { shared: true }
    )
    .unwrap();
    limit_losses(&server, &ada, 350).await;
    let (public, hosted) = (
        Entry::new(&ada, "sunday", 100),
        Entry::new(&ada, "secret", 200),
    );
    assert_eq!(
        (public.pay(&server).await, hosted.pay(&server).await),
        (Ok(100), Ok(200))
    );

    // While they are open, the chips are hers and at risk, and her friend is told no id.
    assert_eq!(server.chips(&ada).await.unwrap(), (GRANT - 300, 300));
    let refusal = Entry::new(&ada, "third", 51).pay(&server).await;
    assert_eq!(refusal.unwrap_err(), "LOSS_LIMIT_REACHED");
    let venue = |id: &str| Venue {
        game: GAME.into(),
        id: id.into(),
    };
    call!(
        friends,
        invite_friend,
        InviteFriendRequest {
            player_id: bob.id(),
            venue: Some(venue("sunday"))
        }
    )
    .unwrap();
    let seen = call!(server.friends(&bob), get_friends, GetFriendsRequest {});
    let seen = seen.unwrap().friends.unwrap();
    assert_eq!(
        seen.friends[0].presence.as_ref().unwrap().tables,
        [venue("")]
    );
    assert_eq!(seen.invitations[0].venue, Some(venue("sunday")));

    public.finish(&server, (2, 270), 0, true).await;
    hosted.finish(&server, (7, 0), 0, false).await;
    let expected = [
        (EntryKind::BuyIn, "sunday", -100),
        (EntryKind::BuyIn, "secret", -200),
        (EntryKind::Hand, "sunday", 0),
        (EntryKind::CashOut, "sunday", 270),
        (EntryKind::Hand, "secret", 0),
        (EntryKind::CashOut, "secret", 0),
    ];
    let expected = expected.map(|(kind, id, chips)| (kind, id.to_owned(), chips));
    assert_eq!(statement(&server, &ada).await, expected);
    let games = server.export(&ada).await.games;
    let sums = games
        .iter()
        .map(|it| (&*it.game, it.rounds, it.staked, it.won, it.net));
    assert_eq!(Vec::from_iter(sums), [(GAME, 2, 300, 270, -30)]);

    for (ranked, score) in [(true, 170), (false, -30)] {
        let scores = async || {
            let board = Some(Board {
                game: GAME.into(),
                ranked,
                ..Default::default()
            });
            let page = call!(
                server.leaderboard(&ada),
                list_standings,
                ListStandingsRequest { board }
            );
            Vec::from_iter((page.unwrap_or_default().standings.iter()).map(|row| row.score))
        };
        eventually(scores, [score]).await;
    }

    let mut anyone = ReportServiceClient::new(server.public.clone());
    let takes = call!(anyone, get_house_take, GetHouseTakeRequest {})
        .unwrap()
        .games;
    assert_eq!(
        Vec::from_iter(takes.iter().map(|it| (&*it.game, it.take, it.rake))),
        [(GAME, 30, 30)]
    );
    let mut operator = OverviewServiceClient::new(server.internal.clone());
    let takes = call!(operator, get_overview, GetOverviewRequest {})
        .unwrap()
        .takes;
    assert_eq!(
        Vec::from_iter(takes.iter().map(|it| (&*it.game, it.take, it.rounds))),
        [(GAME, 30, 2)]
    );

    let request = WatchEventsRequest {
        kinds: vec![EventKind::RoundSettled.into()],
        ..Default::default()
    };
    let mut events = EventServiceClient::new(server.internal.clone());
    let mut feed = events.watch_events(request).await.unwrap().into_inner();
    let mut told = Vec::new();
    while told.is_empty() {
        told = next(&mut feed).await.unwrap().events;
    }
    let round = RoundSettled {
        game: GAME.into(),
        round_id: "sunday".into(),
        table_id: String::new(),
        ranked: true,
        results: vec![PlayerResult {
            player_id: ada.id(),
            net: 170,
            staked: 100,
            place: 2,
            entries: FIELD,
        }],
        house: -170,
        rake: 10,
    };
    assert_eq!(told[0].detail, Some(Detail::RoundSettled(round)));
    casino.assert_balanced().await;
}

async fn a_freeroll_risks_nothing_but_keeps_to_a_break(mut casino: Casino) {
    casino.settings.wallet_floor = Some(0);
    let server = casino.replica().await;
    let ada = server.register("Ada").await.unwrap();
    let by_mistake = server.ledger().fund_stake(ada.buys_in("a", 0)).await;
    assert_eq!(reason(by_mistake), "FIELD_INVALID");

    // Her wallet is empty, and she is far beyond her limit.
    let spin = Transfer {
        game: "slots".into(),
        ..ada.wins(-GRANT)
    };
    assert_eq!(server.post_one(spin).await, Ok(0));
    limit_losses(&server, &ada, 1).await;
    let entries = ["won", "lost"].map(|id| Entry::new(&ada, id, 0));
    for entry in entries.iter().chain(&entries) {
        assert_eq!(entry.pay(&server).await, Ok(0));
    }
    let books = casino.assert_balanced().await.tables;
    assert_eq!(books[&entries[0].funding.table_id].stakes.len(), 1);

    let mut limits = LimitServiceClient::with_interceptor(server.public.clone(), ada.clone());
    let duration = Duration::from_hours(24).try_into().ok();
    call!(limits, take_break, TakeBreakRequest { duration }).unwrap();
    let refusal = Entry::new(&ada, "late", 0).pay(&server).await;
    assert_eq!(refusal.unwrap_err(), "ON_BREAK");

    entries[0].finish(&server, (1, 500), 0, true).await;
    entries[1].finish(&server, (9, 0), 0, true).await;
    assert_eq!(server.chips(&ada).await.unwrap(), (500, 0));
    let changes = statement(&server, &ada).await.into_iter().map(|it| it.2);
    assert_eq!(Vec::from_iter(changes), [-GRANT, 0, 0, 0, 500, 0, 0]);
    let books = casino.assert_balanced().await.tables;
    assert!(books.values().all(|it| it.stakes.is_empty()));
}

async fn only_the_bots_share_counts_towards_their_limit(mut casino: Casino) {
    casino.settings.economy.daily_bot_winnings = Some(500);
    let server = casino.replica().await;
    let ada = server.guest().await;
    // The first prize alone is over the limit, but most of it came from people.
    for (id, prize, from_bots) in [
        ("a", 900, 499),
        ("b", 0, -90),
        ("c", 900, 90),
        ("d", 101, 1),
    ] {
        let entry = Entry::new(&ada, id, 100);
        entry.pay(&server).await.unwrap();
        entry.finish(&server, (1, prize), from_bots, true).await;
    }
    let mut entry = Entry::new(&ada, "e", 100);
    assert_eq!(
        entry.pay(&server).await.unwrap_err(),
        "BOT_WINNINGS_LIMIT_REACHED"
    );
    entry = Entry::new(&ada, "f", 100);
    entry.funding.against_bots = false;
    entry.pay(&server).await.unwrap();
}

async fn an_entry_is_paid_after_its_owner_has_gone(casino: Casino) {
    let server = casino.replica().await;
    let ada = server.guest().await;
    let entry = Entry::new(&ada, "sunday", 100);
    entry.pay(&server).await.unwrap();
    assert_eq!(server.export(&ada).await.balance.unwrap().net_worth, GRANT);
    call!(
        server.account(&ada),
        delete_account,
        DeleteAccountRequest {}
    )
    .unwrap();

    // This is how the tournament hears of it. Until it pays, nothing is stuck.
    let mut controls = ControlServiceClient::new(server.internal.clone());
    let changes = call!(controls, list_player_changes, ListPlayerChangesRequest {})
        .unwrap()
        .changes;
    let told = changes
        .iter()
        .map(|it| (it.player_id.clone(), &*it.name, it.closed));
    assert_eq!(Vec::from_iter(told), [(ada.id(), "", true)]);
    let mut operator = OverviewServiceClient::new(server.internal.clone());
    let overview = call!(operator, get_overview, GetOverviewRequest {}).unwrap();
    assert_eq!(
        (
            overview.chips_at_tables,
            overview.stuck_stake_count,
            overview.players_online
        ),
        (100, 0, 0)
    );

    entry.finish(&server, (3, 150), 0, true).await;
    let audit = casino.assert_balanced().await;
    assert_eq!(
        (audit.wallets, audit.at_tables),
        (i128::from(GRANT + 50), 0)
    );
}

async fn tournaments_are_on_offer_unless_they_or_holdem_are_off(mut casino: Casino) {
    for (off, is_offered) in [("slots", true), (GAME, false), ("holdem", false)] {
        casino.settings.disabled = vec![off.into()];
        let server = casino.replica().await;
        let mut anyone = InfoServiceClient::new(server.public.clone());
        let info = call!(anyone, get_server_info, GetServerInfoRequest {}).unwrap();
        assert_eq!(info.features.contains(&GAME.into()), is_offered);
        assert_eq!(info.disabled, [off]);
    }
}
