//! Sessions from an OpenID Connect issuer, which is a mock on loopback.

use std::sync::Arc;

use axum::routing::get;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use croupier_server::{clock, random};
use parking_lot::Mutex;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};
use tonic::Status;
use tonic::transport::server::TcpIncoming;

use crate::casino::*;

on_both_databases!(
    an_identity_finds_the_same_player_each_time,
    a_guest_links_an_identity_and_keeps_everything,
    issuer_audience_expiry_and_signature_are_checked,
    the_issuer_may_change_its_keys,
    an_issuer_that_is_down_is_a_passing_error,
    tokens_signed_by_openssl_are_accepted
);

struct Key {
    id: String,
    pair: EcdsaKeyPair,
}

impl Key {
    fn new() -> Self {
        let rng = SystemRandom::new();
        let pkcs8 = EcdsaKeyPair::generate_pkcs8(&ES256, &rng).unwrap();
        Self {
            id: random::id(),
            pair: EcdsaKeyPair::from_pkcs8(&ES256, pkcs8.as_ref(), &rng).unwrap(),
        }
    }

    fn jwk(&self) -> Value {
        let (x, y) = self.pair.public_key().as_ref()[1..].split_at(32);
        json!({"kty": "EC", "crv": "P-256", "kid": self.id, "x": BASE64.encode(x), "y": BASE64.encode(y)})
    }

    fn sign(&self, alg: &str, claims: &Value) -> String {
        let parts = [&json!({"alg": alg, "kid": self.id}), claims];
        let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        let signature = self
            .pair
            .sign(&SystemRandom::new(), signed.as_bytes())
            .unwrap();
        format!("{signed}.{}", BASE64.encode(signature))
    }
}

struct Issuer {
    url: String,
    /// With no key it answers 503.
    key: Arc<Mutex<Option<Key>>>,
}

impl Issuer {
    /// Starts an issuer, and has the casino accept it.
    fn start(casino: &mut Casino) -> Self {
        let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}", incoming.local_addr().unwrap());
        let key = Arc::new(Mutex::new(Some(Key::new())));
        let discovery = json!({"issuer": url, "jwks_uri": format!("{url}/keys")}).to_string();
        let published = Arc::clone(&key);
        let keys = async move || {
            let set = published
                .lock()
                .as_ref()
                .map(|key| json!({"keys": [key.jwk()]}).to_string());
            set.ok_or(http::StatusCode::SERVICE_UNAVAILABLE)
        };
        let routes = axum::Router::new()
            .route(
                "/.well-known/openid-configuration",
                get(async move || discovery),
            )
            .route("/keys", get(keys));
        let mut server = tonic::transport::Server::builder().accept_http1(true);
        tokio::spawn(
            server
                .add_routes(routes.into())
                .serve_with_incoming(incoming),
        );
        casino
            .settings
            .issuers
            .push(format!("issuer={url},audience=casino").parse().unwrap());
        Self { url, key }
    }

    fn claims(&self, subject: &str) -> Value {
        json!({"iss": self.url, "sub": subject, "aud": ["shop", "casino"], "exp": seconds() + 600, "preferred_username": "Ada"})
    }

    fn sign(&self, alg: &str, claims: &Value) -> String {
        self.key.lock().as_ref().unwrap().sign(alg, claims)
    }

    fn token(&self, subject: &str) -> String {
        self.sign("ES256", &self.claims(subject))
    }
}

fn seconds() -> u64 {
    clock::now().as_millis() / 1000
}

async fn exchange(server: &Replica, identity_token: String) -> Result<User, Status> {
    let reply = call!(
        server.stranger(),
        exchange_identity_token,
        ExchangeIdentityTokenRequest { identity_token }
    )?;
    Ok(User::new(reply.player, reply.session))
}

async fn an_identity_finds_the_same_player_each_time(mut casino: Casino) {
    let (issuer, other) = (Issuer::start(&mut casino), Issuer::start(&mut casino));
    let (a, b) = (casino.replica().await, casino.replica().await);
    let (first, second) = tokio::try_join!(
        exchange(&a, issuer.token("1")),
        exchange(&b, issuer.token("1"))
    )
    .unwrap();
    assert_eq!(first.player, second.player);
    assert_eq!(
        (first.player.name.as_str(), first.player.guest),
        ("Ada", false)
    );
    assert_eq!(b.chips(&first).await.unwrap(), (GRANT, 0));
    assert_eq!(reason(a.log_in("Ada", "").await), "CREDENTIALS_WRONG");
    for token in [issuer.token("2"), other.token("1")] {
        let stranger = exchange(&a, token).await.unwrap();
        assert!(stranger.id() != first.id() && stranger.player.name.starts_with("Player "));
    }
    a.ban(&first).await;
    assert_eq!(
        reason(exchange(&b, issuer.token("1")).await),
        "ACCOUNT_BANNED"
    );
}

async fn a_guest_links_an_identity_and_keeps_everything(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    let server = casino.replica().await;
    let guest = server.guest().await;
    server.post_one(guest.wins(5)).await.unwrap();
    let link = async |user: &User, subject| {
        call!(
            server.account(user),
            exchange_identity_token,
            ExchangeIdentityTokenRequest {
                identity_token: issuer.token(subject)
            }
        )
    };
    link(&guest, "1").await.unwrap();
    let back = exchange(&server, issuer.token("1")).await.unwrap();
    assert_eq!(
        (back.id(), server.chips(&back).await.unwrap()),
        (guest.id(), (GRANT + 5, 0))
    );
    assert_eq!(reason(link(&guest, "2").await), "IDENTITY_ALREADY_LINKED");
    assert_eq!(
        reason(link(&server.guest().await, "1").await),
        "IDENTITY_ALREADY_LINKED"
    );
}

async fn issuer_audience_expiry_and_signature_are_checked(mut casino: Casino) {
    let (issuer, other) = (Issuer::start(&mut casino), Issuer::start(&mut casino));
    let server = casino.replica().await;
    let with = |claim: &str, value: Value| {
        let mut claims = issuer.claims("1");
        claims[claim] = value;
        issuer.sign("ES256", &claims)
    };
    for (token, cause) in [
        (
            with("iss", json!("https://elsewhere.example")),
            "an issuer that",
        ),
        (with("aud", json!("shop")), "another audience"),
        (with("exp", json!(seconds() - 31)), "expired"),
        (with("exp", Value::Null), "not a JWT"),
        (with("nbf", json!(seconds() + 600)), "not valid yet"),
        (with("sub", json!("")), "not a JWT"),
        (other.sign("ES256", &issuer.claims("1")), "not signed"),
        (issuer.sign("none", &issuer.claims("1")), "not signed"),
        (issuer.sign("HS256", &issuer.claims("1")), "not signed"),
        ("not a token".to_owned(), "not a JWT"),
    ] {
        let refusal = exchange(&server, token).await.unwrap_err();
        assert!(
            refusal.message().contains(cause),
            "{refusal:?} is not about {cause}"
        );
        assert_eq!(reason(Err::<(), _>(refusal)), "IDENTITY_TOKEN_INVALID");
    }
    assert_eq!(casino.assert_balanced().await.players, 0);
}

async fn the_issuer_may_change_its_keys(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    let server = casino.replica().await;
    let old = issuer.token("1");
    exchange(&server, old.clone()).await.unwrap();
    *issuer.key.lock() = Some(Key::new());
    eventually(
        async || exchange(&server, issuer.token("1")).await.is_ok(),
        true,
    )
    .await;
    assert_eq!(
        reason(exchange(&server, old).await),
        "IDENTITY_TOKEN_INVALID"
    );
}

async fn an_issuer_that_is_down_is_a_passing_error(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    let (warm, cold) = (casino.replica().await, casino.replica().await);
    let token = issuer.token("1");
    exchange(&warm, token.clone()).await.unwrap();
    *issuer.key.lock() = None;
    exchange(&warm, token.clone()).await.unwrap();
    assert_eq!(reason(exchange(&cold, token).await), "ISSUER_UNAVAILABLE");
}

/// The tokens use each of the six RSA algorithms. Their private key was not kept.
async fn tokens_signed_by_openssl_are_accepted(mut casino: Casino) {
    let issuer = "issuer=https://id.example,audience=casino,jwks=tests/data/rsa_keys.json";
    casino.settings.issuers = vec![issuer.parse().unwrap()];
    let server = casino.replica().await;
    let tokens: Vec<_> = include_str!("../data/rsa_tokens.txt").lines().collect();
    assert_eq!(tokens.len(), 6);
    for (token, other) in tokens.iter().zip(tokens.iter().rev()) {
        exchange(&server, (*token).to_owned()).await.unwrap();
        let spliced = [
            token.rsplit_once('.').unwrap().0,
            other.rsplit_once('.').unwrap().1,
        ];
        assert_eq!(
            reason(exchange(&server, spliced.join(".")).await),
            "IDENTITY_TOKEN_INVALID"
        );
    }
}
