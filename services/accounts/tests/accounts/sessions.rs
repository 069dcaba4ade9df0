//! Refresh tokens, logging out and signing keys.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use futures::future::join_all;
use ring::signature::{ED25519, UnparsedPublicKey};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::casino::*;

on_both_databases!(
    reuse_of_an_old_refresh_token_ends_the_session,
    tabs_that_race_get_the_same_token,
    a_guest_may_retry_a_lost_refresh_at_any_time,
    a_forged_refresh_token_ends_nothing,
    logging_out_reaches_every_replica,
    sessions_survive_a_restart,
    the_idlest_session_makes_room,
    a_new_key_is_published_before_it_signs,
    withdrawing_keys_refuses_their_tokens_and_keeps_sessions
);

async fn reuse_of_an_old_refresh_token_ends_the_session(casino: Casino) {
    let server = casino.replica().await;
    let first = server.guest().await;
    let second = server.refresh(&first).await.unwrap();
    assert_ne!(first.session.refresh_token, second.session.refresh_token);
    let third = server.refresh(&second).await.unwrap();
    assert_eq!(reason(server.refresh(&first).await), "REFRESH_TOKEN_REUSED");
    assert_eq!(reason(server.refresh(&third).await), "SESSION_ENDED");
    assert_eq!(reason(server.chips(&third).await), "TOKEN_REVOKED");
}

async fn tabs_that_race_get_the_same_token(casino: Casino) {
    let replicas = [casino.replica().await, casino.replica().await];
    let guest = replicas[0].guest().await;
    let tabs =
        join_all((0..8).map(async |tab| replicas[tab % 2].refresh(&guest).await.unwrap())).await;
    assert!(
        tabs.iter()
            .all(|tab| tab.session.refresh_token == tabs[0].session.refresh_token)
    );
    assert_eq!(
        replicas[1].refresh(&tabs[7]).await.unwrap().id(),
        guest.id()
    );
}

async fn a_guest_may_retry_a_lost_refresh_at_any_time(casino: Casino) {
    let server = casino.replica().await;
    let (guest, ada) = (server.guest().await, server.register("Ada").await.unwrap());
    let idle = server.log_in("Ada", PASSWORD).await.unwrap();
    let lost = server.refresh(&guest).await.unwrap();
    server.refresh(&ada).await.unwrap();
    server
        .refresh(&ada)
        .await
        .expect("a prompt retry is safe for anyone");
    casino
        .sql("UPDATE sessions SET refreshed_at = refreshed_at - 61000")
        .await;
    assert_eq!(reason(server.refresh(&ada).await), "REFRESH_TOKEN_REUSED");

    casino.sql("UPDATE sessions SET refreshed_at = 0").await;
    assert_eq!(reason(server.refresh(&idle).await), "SESSION_ENDED");
    assert_eq!(
        server.refresh(&guest).await.unwrap().session.refresh_token,
        lost.session.refresh_token
    );
}

async fn a_forged_refresh_token_ends_nothing(casino: Casino) {
    let server = casino.replica().await;
    let guest = server.refresh(&server.guest().await).await.unwrap();
    let guest = server.refresh(&guest).await.unwrap();
    for token in [
        guest.session.refresh_token.replace(".2.", ".0."),
        guest.session.access_token.clone(),
        String::new(),
    ] {
        let mut forger = guest.clone();
        forger.session.refresh_token = token;
        assert_eq!(
            reason(server.refresh(&forger).await),
            "REFRESH_TOKEN_INVALID"
        );
    }
    server.refresh(&guest).await.unwrap();
}

async fn logging_out_reaches_every_replica(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let phone = a.register("Ada").await.unwrap();
    let (laptop, tablet) = (
        a.log_in("Ada", PASSWORD).await.unwrap(),
        a.log_in("Ada", PASSWORD).await.unwrap(),
    );
    let mut stream = b.watch(&phone, "").await;
    next(&mut stream).await.unwrap();
    call!(a.account(&phone), log_out, LogOutRequest {}).unwrap();
    assert_eq!(reason(a.chips(&phone).await), "TOKEN_REVOKED");
    assert_eq!(reason(next(&mut stream).await), "TOKEN_REVOKED");
    assert_eq!(reason(b.refresh(&phone).await), "SESSION_ENDED");

    b.chips(&tablet).await.unwrap();
    call!(
        b.account(&laptop),
        log_out,
        LogOutRequest { everywhere: true }
    )
    .unwrap();
    assert_eq!(reason(b.chips(&tablet).await), "TOKEN_REVOKED");
}

async fn sessions_survive_a_restart(casino: Casino) {
    let server = casino.replica().await;
    let (stayed, left) = (server.guest().await, server.guest().await);
    call!(server.account(&left), log_out, LogOutRequest {}).unwrap();
    server.stop().await;
    let server = casino.replica().await;
    assert_eq!(server.chips(&stayed).await.unwrap(), (GRANT, 0));
    server.refresh(&stayed).await.unwrap();
    assert_eq!(reason(server.chips(&left).await), "TOKEN_REVOKED");
}

async fn the_idlest_session_makes_room(casino: Casino) {
    let server = casino.replica().await;
    let idlest = server.register("Ada").await.unwrap();
    casino.sql("INSERT INTO sessions WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30)
                SELECT 's' || i, player_id, 0, NULL, created_at, refreshed_at + 1 FROM sessions, n").await;
    server.log_in("Ada", PASSWORD).await.unwrap();
    server
        .chips(&idlest)
        .await
        .expect("32 sessions are allowed");
    server.log_in("Ada", PASSWORD).await.unwrap();
    assert_eq!(reason(server.refresh(&idlest).await), "SESSION_ENDED");
}

async fn a_new_key_is_published_before_it_signs(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let before = a.guest().await;
    let new = call!(a.admin(), rotate_signing_key, RotateSigningKeyRequest {})
        .unwrap()
        .key_id;
    eventually(async || jwks(&b).await.len(), 2).await;
    assert_ne!(signer(&b, &a.guest().await).await, new);

    casino
        .sql("UPDATE signing_keys SET active_at = active_at - 120000")
        .await;
    let after = a.guest().await;
    assert_eq!(signer(&b, &after).await, new);
    for user in [before, after] {
        b.chips(&user).await.unwrap();
    }
}

async fn withdrawing_keys_refuses_their_tokens_and_keeps_sessions(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let old = a.guest().await;
    let mut stream = b.watch(&old, "").await;
    next(&mut stream).await.unwrap();
    call!(
        a.admin(),
        rotate_signing_key,
        RotateSigningKeyRequest {
            withdraw_old_keys: true
        }
    )
    .unwrap();
    let new = a.refresh(&old).await.unwrap();
    b.chips(&new)
        .await
        .expect("a key is asked after before it is refused");
    assert_eq!(reason(b.chips(&old).await), "TOKEN_INVALID");
    assert_eq!(reason(next(&mut stream).await), "TOKEN_INVALID");
}

async fn jwks(server: &Replica) -> Vec<Value> {
    let mut socket = tokio::net::TcpStream::connect(server.public_address)
        .await
        .unwrap();
    socket
        .write_all(b"GET /.well-known/jwks.json HTTP/1.0\r\n\r\n")
        .await
        .unwrap();
    let mut reply = String::new();
    socket.read_to_string(&mut reply).await.unwrap();
    let set: Value = serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap();
    set["keys"].as_array().unwrap().clone()
}

/// The id of the key in the JWKS that verifies the user's token, found as a third party would.
async fn signer(server: &Replica, user: &User) -> String {
    let (signed, signature) = user.session.access_token.rsplit_once('.').unwrap();
    let signature = BASE64.decode(signature).unwrap();
    let key = jwks(server).await.into_iter().find(|key| {
        let point = BASE64.decode(key["x"].as_str().unwrap()).unwrap();
        UnparsedPublicKey::new(&ED25519, point)
            .verify(signed.as_bytes(), &signature)
            .is_ok()
    });
    key.unwrap()["kid"].as_str().unwrap().to_owned()
}
