//! Friends, presence and invitations, across two replicas.

use croupier_api::accounts::v1::*;
use tonic::{Status, Streaming};

use crate::casino::*;

on_both_databases!(
    requests_are_accepted_declined_and_crossed,
    a_block_ends_a_friendship_and_swallows_later_requests,
    players_are_found_by_the_start_of_their_name,
    presence_is_live_and_only_for_friends_who_are_allowed,
    a_lost_replicas_players_go_offline,
    an_invitation_waits_until_it_is_dismissed,
    lists_are_bounded,
    export_and_deletion_cover_friends
);

async fn named(server: &Replica, name: &str) -> User {
    let reply = call!(
        server.stranger(),
        create_guest,
        CreateGuestRequest { name: name.into() }
    )
    .unwrap();
    User::new(reply.player, reply.session)
}

async fn ask(server: &Replica, sender: &User, player: &User) -> Result<FriendState, Status> {
    call!(
        server.friends(sender),
        request_friend,
        RequestFriendRequest {
            player_id: player.id()
        }
    )
    .map(|reply| reply.state())
}

async fn get(server: &Replica, user: &User) -> Friends {
    call!(server.friends(user), get_friends, GetFriendsRequest {})
        .unwrap()
        .friends
        .unwrap()
}

/// As "name state", and then "online" or "offline" and any tables if their presence is shown.
fn lines(friends: &Friends) -> Vec<String> {
    let line = |friend: &Friend| {
        let mut line = format!(
            "{} {:?}",
            friend.player.as_ref().unwrap().name,
            friend.state()
        );
        if let Some(presence) = &friend.presence {
            line += if presence.online {
                " online"
            } else {
                " offline"
            };
            line.extend(
                presence
                    .tables
                    .iter()
                    .map(|it| format!(" {}/{}", it.game, it.id)),
            );
        }
        line
    };
    friends.friends.iter().map(line).collect()
}

async fn list(server: &Replica, user: &User) -> Vec<String> {
    lines(&get(server, user).await)
}

async fn watch(server: &Replica, user: &User) -> Streaming<WatchFriendsResponse> {
    call!(server.friends(user), watch_friends, WatchFriendsRequest {}).unwrap()
}

async fn sees(stream: &mut Streaming<WatchFriendsResponse>, expected: &[&str]) {
    let latest = async || {
        next(stream)
            .await
            .unwrap()
            .friends
            .as_ref()
            .map_or(vec!["a heartbeat".to_owned()], lines)
    };
    eventually(latest, expected).await;
}

async fn share(server: &Replica, user: &User, shared: bool) {
    call!(
        server.friends(user),
        share_presence,
        SharePresenceRequest { shared }
    )
    .unwrap();
}

async fn invite(
    server: &Replica,
    (sender, player): (&User, &User),
    table: &str,
    request_id: &str,
) -> Result<String, Status> {
    let venue = Some(Venue {
        game: " Holdem".into(),
        id: table.into(),
    });
    let reply = call!(
        server.friends(sender),
        invite_friend,
        InviteFriendRequest {
            player_id: player.id(),
            venue,
            invite_code: "0112ABCDEF".into(),
            request_id: request_id.into()
        }
    );
    reply.map(|reply| reply.invitation_id)
}

async fn requests_are_accepted_declined_and_crossed(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (ada, bob, cy) = (
        named(&a, "Ada").await,
        named(&a, "bob").await,
        named(&a, "Cy").await,
    );
    let accept = async |user: &User, sender: &User| {
        call!(
            b.friends(user),
            accept_friend,
            AcceptFriendRequest {
                player_id: sender.id()
            }
        )
    };
    for sender in [&bob, &bob, &cy] {
        assert_eq!(
            ask(&a, sender, &ada).await.unwrap(),
            FriendState::RequestSent
        );
    }
    assert_eq!(
        list(&b, &ada).await,
        ["bob RequestReceived", "Cy RequestReceived"]
    );
    assert_eq!(reason(accept(&bob, &ada).await), "FRIEND_REQUEST_NOT_FOUND");
    for _retry in 0..2 {
        accept(&ada, &bob).await.unwrap();
        call!(
            b.friends(&ada),
            remove_friend,
            RemoveFriendRequest { player_id: cy.id() }
        )
        .unwrap();
    }
    assert_eq!(list(&a, &bob).await, ["Ada Friends"]);
    assert_eq!(list(&a, &cy).await, [""; 0]);

    tokio::try_join!(ask(&a, &bob, &cy), ask(&b, &cy, &bob)).unwrap();
    assert_eq!(list(&a, &bob).await, ["Ada Friends", "Cy Friends"]);
    assert_eq!(reason(ask(&a, &ada, &ada).await), "FIELD_INVALID");
    a.ban(&cy).await;
    assert_eq!(list(&a, &bob).await, ["Ada Friends"]);
    assert_eq!(reason(ask(&a, &ada, &cy).await), "PLAYER_NOT_FOUND");
}

async fn a_block_ends_a_friendship_and_swallows_later_requests(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (named(&server, "Ada").await, named(&server, "Bob").await);
    server.befriend(&bob, &ada).await;
    invite(&server, (&bob, &ada), "t", "").await.unwrap();
    call!(
        server.people(&ada),
        block_player,
        BlockPlayerRequest {
            player_id: bob.id()
        }
    )
    .unwrap();
    assert_eq!(get(&server, &bob).await, Friends::default());

    assert_eq!(
        ask(&server, &bob, &ada).await.unwrap(),
        FriendState::RequestSent
    );
    assert_eq!(list(&server, &bob).await, ["Ada RequestSent"]);
    assert_eq!(
        reason(invite(&server, (&bob, &ada), "t", "").await),
        "NOT_FRIENDS"
    );
    assert_eq!(get(&server, &ada).await, Friends::default());
    assert_eq!(reason(ask(&server, &ada, &bob).await), "PLAYER_BLOCKED");
}

async fn players_are_found_by_the_start_of_their_name(casino: Casino) {
    let server = casino.replica().await;
    let mut users = Vec::new();
    for name in [
        "Zoë",
        "ZoëAnn",
        "ZoëBlocker",
        "ZoëBlocked",
        "ZoëSeeker",
        "Zof",
        "Private",
    ] {
        users.push(named(&server, name).await);
    }
    casino
        .sql("UPDATE players SET name_key = 'zoë' || LOWER(SUBSTR(name, 4)) WHERE name LIKE 'Zoë%'")
        .await;
    casino
        .sql("UPDATE players SET name_key = LOWER(name) WHERE name = 'Zof'")
        .await;
    casino
        .sql("UPDATE players SET name_key = 'zoë@example.com' WHERE name = 'Private'")
        .await;
    named(&server, "ZoëGuest").await;
    let seeker = &users[4];
    for (blocker, blocked) in [(&users[2], seeker), (seeker, &users[3])] {
        call!(
            server.people(blocker),
            block_player,
            BlockPlayerRequest {
                player_id: blocked.id()
            }
        )
        .unwrap();
    }
    let find = async |page_token| {
        let page = call!(
            server.friends(seeker),
            find_players,
            FindPlayersRequest {
                name: " ZOE\u{308}".into(),
                page_size: 1,
                page_token
            }
        )
        .unwrap();
        (page.players[0].name.clone(), page.next_page_token)
    };
    let (first, token) = find(String::new()).await;
    assert_eq!(first, "Zoë");
    assert_eq!(find(token).await, ("ZoëAnn".to_owned(), String::new()));
}

async fn presence_is_live_and_only_for_friends_who_are_allowed(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (ada, bob, cy) = (
        named(&a, "Ada").await,
        named(&a, "Bob").await,
        named(&a, "Cy").await,
    );
    let mut stream = watch(&a, &ada).await;
    sees(&mut stream, &[]).await;
    a.befriend(&ada, &bob).await;
    sees(&mut stream, &["Bob Friends"]).await;
    share(&b, &bob, true).await;
    let bobs = watch(&b, &bob).await;
    b.fund(bob.buys_in("s", 100)).await.unwrap();
    sees(&mut stream, &["Bob Friends online holdem/t"]).await;
    ask(&a, &cy, &bob).await.unwrap();
    assert_eq!(list(&a, &cy).await, ["Bob RequestSent"]);

    b.settle(&Chain::default(), &[cash_out("s")]).await.unwrap();
    sees(&mut stream, &["Bob Friends online"]).await;
    drop(bobs);
    sees(&mut stream, &["Bob Friends offline"]).await;
    share(&b, &bob, false).await;
    sees(&mut stream, &["Bob Friends"]).await;
    call!(
        b.account(&bob),
        change_name,
        ChangeNameRequest { name: "Rob".into() }
    )
    .unwrap();
    sees(&mut stream, &["Rob Friends"]).await;
}

async fn a_lost_replicas_players_go_offline(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (named(&server, "Ada").await, named(&server, "Bob").await);
    server.befriend(&ada, &bob).await;
    share(&server, &bob, true).await;
    casino
        .sql("INSERT INTO online_leases VALUES ('lost', 9000000000000)")
        .await;
    casino
        .sql("INSERT INTO online_players SELECT id, 'lost' FROM players WHERE name = 'Bob'")
        .await;
    let mut stream = watch(&server, &ada).await;
    sees(&mut stream, &["Bob Friends online"]).await;
    casino
        .sql("UPDATE online_leases SET expires_at = 1 WHERE id = 'lost'")
        .await;
    let _brings_the_next_sweep_forward = watch(&server, &ada).await;
    sees(&mut stream, &["Bob Friends offline"]).await;
}

async fn an_invitation_waits_until_it_is_dismissed(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (ada, bob) = (named(&a, "Ada").await, named(&a, "Bob").await);
    a.befriend(&ada, &bob).await;
    invite(&a, (&ada, &bob), "t1", "").await.unwrap();
    let id = invite(&a, (&ada, &bob), "t2", "r").await.unwrap();
    let waiting = next(&mut watch(&b, &bob).await)
        .await
        .unwrap()
        .friends
        .unwrap()
        .invitations;
    let [
        Invitation {
            invitation_id,
            sender: Some(sender),
            venue: Some(venue),
            invite_code,
            ..
        },
    ] = &waiting[..]
    else {
        panic!("{waiting:?}")
    };
    assert_eq!(
        [
            invitation_id,
            &sender.name,
            &venue.game,
            &venue.id,
            invite_code
        ],
        [&id, "Ada", "holdem", "t2", "0112ABCDEF"]
    );

    let dismiss = async |user| {
        call!(
            b.friends(user),
            dismiss_invitation,
            DismissInvitationRequest {
                invitation_id: id.clone()
            }
        )
        .unwrap()
    };
    dismiss(&ada).await;
    assert_eq!(get(&b, &bob).await.invitations.len(), 1);
    dismiss(&bob).await;
    assert_eq!(invite(&a, (&ada, &bob), "t2", "r").await.unwrap(), id);
    assert_eq!(get(&b, &bob).await.invitations, []);
    assert_eq!(
        reason(invite(&a, (&ada, &bob), "t3", "r").await),
        "REQUEST_ID_REUSED"
    );
    assert_eq!(
        reason(invite(&a, (&ada, &bob), "../t", "").await),
        "FIELD_INVALID"
    );

    invite(&a, (&ada, &bob), "t4", "").await.unwrap();
    casino
        .sql("UPDATE invitations SET created_at = created_at - 86400000")
        .await;
    assert_eq!(get(&b, &bob).await.invitations, []);
}

async fn lists_are_bounded(mut casino: Casino) {
    casino.settings.friend_rate = "2/h".parse().unwrap();
    let server = casino.replica().await;
    let (ada, bob) = (named(&server, "Ada").await, named(&server, "Bob").await);
    casino
        .sql(
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
                INSERT INTO players (id, name, state, created_at) SELECT i, 'P' || i, 1, 0 FROM n",
        )
        .await;
    casino
        .sql(
            "INSERT INTO friends SELECT a.id, p.id, CASE WHEN p.id > 100 THEN 1 ELSE 3 END, p.id
                FROM players a, players p WHERE a.name = 'Ada' AND p.created_at = 0",
        )
        .await;
    assert_eq!(reason(ask(&server, &ada, &bob).await), "TOO_MANY_FRIENDS");
    ask(&server, &bob, &ada).await.unwrap();
    let all = list(&server, &ada).await;
    let has = |name| all.contains(&format!("{name} RequestReceived"));
    assert_eq!(
        (all.len(), has("Bob"), has("P2"), has("P1")),
        (300, true, true, false)
    );
    let accepted = call!(
        server.friends(&ada),
        accept_friend,
        AcceptFriendRequest {
            player_id: bob.id()
        }
    );
    assert_eq!(reason(accepted), "TOO_MANY_FRIENDS");
    ask(&server, &bob, &ada).await.unwrap();
    assert_eq!(reason(ask(&server, &bob, &ada).await), "RATE_LIMITED");
}

async fn export_and_deletion_cover_friends(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = (named(&server, "Ada").await, named(&server, "Bob").await);
    server.befriend(&ada, &bob).await;
    share(&server, &ada, true).await;
    invite(&server, (&ada, &bob), "t1", "").await.unwrap();
    invite(&server, (&bob, &ada), "t2", "").await.unwrap();
    call!(
        server.account(&ada),
        change_name,
        ChangeNameRequest { name: "Eve".into() }
    )
    .unwrap();
    let summary = server.export(&ada).await;
    let friends = summary.friends.unwrap();
    assert_eq!(lines(&friends), ["Bob Friends"]);
    assert_eq!(
        (friends.shares_presence, friends.invitations.len()),
        (true, 1)
    );
    assert_eq!(summary.sent_invitations[0].player_id, bob.id());
    assert!(summary.rename_time.is_some());

    let mut stream = watch(&server, &bob).await;
    sees(&mut stream, &["Eve Friends offline"]).await;
    call!(
        server.account(&ada),
        delete_account,
        DeleteAccountRequest {}
    )
    .unwrap();
    sees(&mut stream, &[]).await;
    let left = "SELECT (SELECT COUNT(*) FROM friends) + (SELECT COUNT(*) FROM invitations)
                     + (SELECT COUNT(*) FROM presence_sharers) + (SELECT COUNT(*) FROM renames)";
    assert_eq!(casino.count(left).await, 0);
}
