//! The Rust client's friends, bonuses, names and boards, against the real server.

use croupier_api::accounts::v1::*;
use croupier_api::error::reason;
use croupier_client::FriendsWatcher;

use crate::casino::{Casino, in_time};

async fn until_shown(watcher: &mut FriendsWatcher, holds: impl Fn(&Friends) -> bool) -> Friends {
    in_time(async {
        loop {
            let friends = watcher.next().await.expect("a stream");
            if holds(friends) {
                break friends.clone();
            }
        }
    })
    .await
}

#[tokio::test]
async fn a_watcher_of_friends_outlasts_a_restart_and_its_token() {
    let mut casino = Casino::open(&[]);
    let (ada, bo) = (casino.guest("Ada").await, casino.guest("Bo").await);
    let [ada_id, bo_id] = [&ada, &bo].map(|client| client.player().player_id.clone());
    let mut watcher = ada.watch_friends();
    assert_eq!(*in_time(watcher.next()).await.unwrap(), Friends::default());

    let player_id = ada_id.clone();
    let asked = bo.request_friend(RequestFriendRequest { player_id }).await;
    assert_eq!(asked.unwrap().state(), FriendState::RequestSent);
    let shown = until_shown(&mut watcher, |it| !it.friends.is_empty()).await;
    assert_eq!(shown.friends[0].state(), FriendState::RequestReceived);

    casino.kill();
    casino.start();
    let accept = AcceptFriendRequest { player_id: bo_id };
    ada.accept_friend(accept).await.unwrap();
    let shown = until_shown(&mut watcher, |_| true).await;
    assert_eq!(shown.friends[0].state(), FriendState::Friends);

    casino.admin(&["rotate-key", "--withdraw-old-keys"]);
    let invite = InviteFriendRequest {
        player_id: ada_id,
        venue: Some(Venue {
            game: "holdem".into(),
            id: "beginners".into(),
        }),
        ..Default::default()
    };
    let invitation_id = bo
        .invite_friend(invite.clone())
        .await
        .unwrap()
        .invitation_id;
    let shown = until_shown(&mut watcher, |it| !it.invitations.is_empty()).await;
    assert_eq!(shown.invitations[0].venue, invite.venue);
    let dismiss = DismissInvitationRequest { invitation_id };
    ada.dismiss_invitation(dismiss).await.unwrap();
    let shown = until_shown(&mut watcher, |it| it.invitations.is_empty()).await;
    assert_eq!(watcher.friends(), Some(&shown));
}

#[tokio::test]
async fn a_player_claims_a_bonus_changes_their_name_and_is_seen_by_another() {
    let casino = Casino::open(&["--daily-bonus", "250"]);
    let (ada, bo) = (casino.guest("Ada").await, casino.guest("Bo").await);
    let claim = ClaimBonusRequest {
        kind: BonusKind::Daily.into(),
        ..Default::default()
    };
    let claimed = ada.claim_bonus(claim.clone()).await.unwrap();
    assert_eq!(claimed.balance.unwrap().wallet, 10_250);
    let offers = ada.get_bonuses(GetBonusesRequest {}).await.unwrap();
    assert_eq!(offers.bonuses.len(), 1);
    match ada.claim_bonus(claim).await {
        Err(again) => assert_eq!(reason(&again).unwrap(), "BONUS_CLAIMED"),
        Ok(again) => assert_ne!(
            again.bonus, claimed.bonus,
            "it is paid again only after midnight"
        ),
    }

    let name = "Lovelace".to_owned();
    ada.change_name(ChangeNameRequest { name }).await.unwrap();
    let player_id = ada.player().player_id.clone();
    let seen = bo.get_player(GetPlayerRequest { player_id }).await.unwrap();
    assert_eq!(seen.player.unwrap().name, "Lovelace");

    let past = ListPastPeriodsRequest {
        board: Some(Board {
            game: "holdem".into(),
            period: Period::Day.into(),
            ranked: true,
            time: None,
        }),
        ..Default::default()
    };
    assert_eq!(bo.list_past_periods(past).await.unwrap().periods, []);
}
