//! Who is let in.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use croupier_api::accounts::v1::revocation::Scope;
use croupier_api::accounts::v1::wallet_service_client::WalletServiceClient;
use croupier_api::accounts::v1::{ListStatementEntriesRequest, Revocation};
use croupier_server::auth::SigningKey;
use croupier_server::{Caller, InternalChannel, Secret, ServerArgs, clock};

use crate::stand_in::*;

#[tokio::test]
async fn only_a_good_token_names_a_caller() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    let token = key().sign(&caller(7));
    assert_eq!(server.who(&format!("bearer  {token}")).await.unwrap(), 7);
    for header in ["", &token, &format!("Basic {token}")] {
        assert_eq!(reason(server.who(header).await), "TOKEN_MISSING");
    }
    let expired = key().sign(&Caller {
        expires_at: clock::now(),
        ..caller(7)
    });
    assert_eq!(
        reason(server.who(&format!("Bearer {expired}")).await),
        "TOKEN_EXPIRED"
    );

    let other = key().sign(&caller(8));
    let (parts, others): (Vec<_>, Vec<_>) =
        (token.split('.').collect(), other.split('.').collect());
    let unsigned = BASE64.encode(r#"{"alg":"none","kid":"k","typ":"JWT"}"#);
    for forged in [
        SigningKey::new("k", &[2; 32]).sign(&caller(7)),
        SigningKey::new("unknown", &[1; 32]).sign(&caller(7)),
        [parts[0], others[1], parts[2]].join("."),
        [&unsigned, parts[1], ""].join("."),
        server.secret.expose().to_owned(),
        "a.".repeat(2000),
    ] {
        assert_eq!(
            reason(server.who(&format!("Bearer {forged}")).await),
            "TOKEN_INVALID"
        );
    }
}

#[tokio::test]
async fn a_public_call_ignores_a_bad_token_unless_it_asks_who_is_calling() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    server.public("", "Bearer stale").await.unwrap();
    server.public("identify", "").await.unwrap();
    assert_eq!(
        reason(server.public("identify", "Bearer stale").await),
        "TOKEN_INVALID"
    );
}

#[tokio::test]
async fn a_server_that_has_no_keys_yet_asks_for_a_retry() {
    let server = Running::start_without_keys(ServerArgs::ephemeral()).await;
    assert_eq!(reason(server.who(&bearer(7)).await), "KEYS_UNAVAILABLE");
}

#[tokio::test]
async fn a_revocation_ends_streams_and_overrides_the_cache() {
    let server = Running::start(ServerArgs::ephemeral()).await;
    for (player, scope) in [
        (1, Scope::SessionId("session 1".into())),
        (2, Scope::BelowGeneration(1)),
    ] {
        let header = bearer(player);
        let mut stream = server.watch(&header).await.unwrap();
        server.verifier.revoke(vec![Revocation {
            player_id: caller(player).player.to_string(),
            scope: Some(scope),
            expire_time: Some(clock::to_proto(caller(player).expires_at)),
        }]);
        assert_eq!(reason(stream.message().await), "TOKEN_REVOKED");
        assert_eq!(reason(server.who(&header).await), "TOKEN_REVOKED");
    }
    let unbanned = key().sign(&Caller {
        generation: 1,
        ..caller(2)
    });
    assert_eq!(server.who(&format!("Bearer {unbanned}")).await.unwrap(), 2);
}

#[tokio::test]
async fn the_internal_listener_takes_only_its_secret() {
    let mut server = Running::start(ServerArgs::ephemeral()).await;
    let url = InternalChannel::parse_url(&server.internal_address.to_string()).unwrap();
    let call = async |secret: &Secret| {
        let mut client = WalletServiceClient::new(InternalChannel::connect(url.clone(), secret));
        client
            .list_statement_entries(ListStatementEntriesRequest::default())
            .await
    };
    call(&server.secret).await.unwrap();
    for wrong in [Secret::generate(), key().sign(&caller(7)).parse().unwrap()] {
        assert_eq!(reason(call(&wrong).await), "TOKEN_INVALID");
    }
    server.stop = None;
    server.exit.await.unwrap().unwrap();
    assert_eq!(reason(call(&server.secret).await), "SERVICE_UNREACHABLE");
}
