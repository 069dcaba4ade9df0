//! What keeps chips from being farmed, what is given away, and the off switches.

use clap::{Args, Command, FromArgMatches};
use croupier_accounts::Settings;
use croupier_api::accounts::v1::bonus_service_client::BonusServiceClient;
use croupier_api::accounts::v1::info_service_client::InfoServiceClient;
use croupier_api::accounts::v1::report_service_client::ReportServiceClient;
use croupier_api::accounts::v1::*;
use futures::future::join_all;
use tonic::Status;

use crate::casino::*;

on_both_databases!(
    a_guest_has_less_credit_until_they_register,
    winnings_from_bots_stop_at_the_days_limit,
    rake_is_in_the_houses_take,
    the_daily_bonus_is_paid_once,
    rescue_chips_are_for_those_with_fewer,
    what_is_disabled_is_refused
);

async fn claim(
    server: &Replica,
    user: &User,
    kind: BonusKind,
    request_id: &str,
) -> Result<i64, Status> {
    let mut bonuses = BonusServiceClient::with_interceptor(server.public.clone(), user.clone());
    let reply = call!(
        bonuses,
        claim_bonus,
        ClaimBonusRequest {
            kind: kind.into(),
            request_id: request_id.into()
        }
    );
    reply.map(|reply| reply.balance.unwrap().wallet)
}

/// Each bonus's amount, whether it can be claimed, and whether it has been.
async fn offers(server: &Replica, user: &User) -> Vec<(i64, bool, bool)> {
    let mut bonuses = BonusServiceClient::with_interceptor(server.public.clone(), user.clone());
    let offers = call!(bonuses, get_bonuses, GetBonusesRequest {})
        .unwrap()
        .bonuses;
    offers
        .iter()
        .map(|it| (it.amount, it.claimable, it.next_time.is_some()))
        .collect()
}

async fn a_guest_has_less_credit_until_they_register(mut casino: Casino) {
    casino.settings.economy.guest_credit = Some(100);
    let server = casino.replica().await;
    let guest = server.guest().await;
    let refused = Err("INSUFFICIENT_CHIPS".to_owned());
    assert_eq!(server.fund(guest.buys_in("s", GRANT + 101)).await, refused);
    assert_eq!(
        server.fund(guest.buys_in("s", GRANT + 100)).await,
        Ok(GRANT + 100)
    );
    assert_eq!(server.post_one(guest.wins(-1)).await, refused);
    call!(
        server.account(&guest),
        register,
        RegisterRequest {
            name: "Ada".into(),
            password: PASSWORD.into()
        }
    )
    .unwrap();
    assert_eq!(server.post_one(guest.wins(-1)).await, Ok(-101));
}

async fn winnings_from_bots_stop_at_the_days_limit(mut casino: Casino) {
    casino.settings.economy.daily_bot_winnings = Some(500);
    let server = casino.replica().await;
    let (ada, bob) = (server.guest().await, server.guest().await);
    let with_bots = |user: &User, stake| FundStakeRequest {
        against_bots: true,
        ..user.buys_in(stake, 1000)
    };
    server.fund(with_bots(&ada, "a")).await.unwrap();
    server.fund(with_bots(&bob, "b")).await.unwrap();
    let mut after = None;
    let mut play = async |results: &[(&str, i64)]| {
        let reply = call!(
            server.ledger(),
            settle_table,
            SettleTableRequest {
                table_id: "t".into(),
                after: after.clone(),
                entries: vec![hand(results)]
            }
        )
        .unwrap();
        let Some(settle_table_response::Outcome::Settled(head)) = reply.outcome else {
            panic!("{reply:?}")
        };
        after = Some(head);
        reply.over_bot_limit
    };
    assert_eq!(play(&[("a", -100), ("b", 0)]).await, [""; 0]);
    assert_eq!(play(&[("a", 1499), ("b", -900)]).await, [""; 0]);
    assert_eq!(play(&[("a", 1), ("b", 1)]).await, ["a"]);

    let refused = Err("BOT_WINNINGS_LIMIT_REACHED".to_owned());
    assert_eq!(server.fund(with_bots(&ada, "a2")).await, refused);
    server.fund(ada.buys_in("a3", 1000)).await.unwrap();
    server.fund(with_bots(&bob, "b2")).await.unwrap();
    casino.sql("UPDATE play_days SET day = day - 1").await;
    server.fund(with_bots(&ada, "a4")).await.unwrap();
    casino.assert_balanced().await;
}

async fn rake_is_in_the_houses_take(casino: Casino) {
    let server = casino.replica().await;
    server
        .fund(server.guest().await.buys_in("a", 100))
        .await
        .unwrap();
    let hands = [raked(hand(&[("a", -30)]), 3), raked(hand(&[("a", 18)]), 2)];
    server.settle(&Chain::default(), &hands).await.unwrap();
    let take = call!(
        ReportServiceClient::new(server.public.clone()),
        get_house_take,
        GetHouseTakeRequest {}
    )
    .unwrap();
    assert_eq!((take.take, take.games[0].rake), (12, 5));
}

async fn the_daily_bonus_is_paid_once(mut casino: Casino) {
    casino.settings.economy.daily_bonus = 250;
    let (a, b) = (casino.replica().await, casino.replica().await);
    let ada = a.guest().await;
    assert_eq!(offers(&a, &ada).await, [(250, true, false)]);
    let ids = ["r0", "r1", "r2", "r3"];
    let racing = ids
        .iter()
        .zip([&a, &b, &a, &b])
        .map(|(id, server)| claim(server, &ada, BonusKind::Daily, id));
    let outcomes = join_all(racing).await;
    let paid: Vec<_> = ids
        .iter()
        .zip(outcomes)
        .filter(|(_, it)| it.is_ok())
        .collect();
    assert_eq!(paid.len(), 1);
    assert_eq!(
        claim(&b, &ada, BonusKind::Daily, paid[0].0).await.unwrap(),
        GRANT + 250
    );
    assert_eq!(
        reason(claim(&b, &ada, BonusKind::Daily, "").await),
        "BONUS_CLAIMED"
    );
    assert_eq!(offers(&b, &ada).await, [(250, false, true)]);
    assert_eq!(
        reason(claim(&b, &ada, BonusKind::Rescue, "").await),
        "FEATURE_DISABLED"
    );
    casino.assert_balanced().await;
}

async fn rescue_chips_are_for_those_with_fewer(mut casino: Casino) {
    casino.settings.economy.rescue_chips = 500;
    let server = casino.replica().await;
    let ada = server.guest().await;
    let rescue = async || claim(&server, &ada, BonusKind::Rescue, "").await;
    server.fund(ada.buys_in("a", GRANT)).await.unwrap();
    assert_eq!(reason(rescue().await), "RESCUE_NOT_NEEDED");
    assert_eq!(offers(&server, &ada).await, [(500, false, false)]);
    let head = server
        .settle(&Chain::default(), &[hand(&[("a", 499 - GRANT)])])
        .await
        .unwrap();
    assert_eq!(rescue().await.unwrap(), 500);
    server.settle(&head, &[hand(&[("a", -499)])]).await.unwrap();
    server.post_one(ada.wins(-500)).await.unwrap();
    assert_eq!(reason(rescue().await), "BONUS_CLAIMED");
}

async fn what_is_disabled_is_refused(mut casino: Casino) {
    let parse = |names| {
        let matches = Settings::augment_args(Command::new("accounts")).try_get_matches_from([
            "accounts",
            "--disable",
            names,
        ]);
        matches.map(|matches| Settings::from_arg_matches(&matches).unwrap())
    };
    assert!(
        parse("slot")
            .unwrap_err()
            .to_string()
            .contains("expected one of guests")
    );
    let guest = casino.replica().await.guest().await;
    casino.settings = parse("Slots, guests,password_sign_up,renaming,Roulette,").unwrap();
    let server = casino.replica().await;

    let new_guest = call!(server.stranger(), create_guest, CreateGuestRequest {});
    assert_eq!(reason(new_guest), "FEATURE_DISABLED");
    assert_eq!(reason(server.register("Ada").await), "FEATURE_DISABLED");
    let renamed = call!(
        server.account(&guest),
        change_name,
        ChangeNameRequest { name: "Ada".into() }
    );
    assert_eq!(reason(renamed), "FEATURE_DISABLED");
    server.refresh(&guest).await.unwrap();
    let info = call!(
        InfoServiceClient::new(server.public.clone()),
        get_server_info,
        GetServerInfoRequest {}
    )
    .unwrap();
    assert_eq!(
        info.features,
        ["holdem", "tournament", "blackjack", "arcade", "evaluator"]
    );
    assert_eq!(
        info.disabled,
        [
            "guests",
            "password-sign-up",
            "renaming",
            "roulette",
            "slots"
        ]
    );
}
