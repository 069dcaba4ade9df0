//! Sessions from an OpenID Connect issuer, which is a mock on loopback.

use std::sync::Arc;

use axum::routing::get;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use croupier_api::accounts::v1::ExportAccountRequest;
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
    tokens_signed_by_openssl_are_accepted,
    a_token_issued_to_another_client_is_refused,
    contact_details_never_become_a_name,
    contact_details_that_were_published_are_replaced,
    both_of_googles_spellings_are_one_player,
    players_stored_under_either_spelling_keep_their_accounts,
    a_sloppy_key_set_still_serves
);

pub struct Key {
    id: String,
    pair: EcdsaKeyPair,
}

impl Key {
    pub fn new() -> Self {
        let rng = SystemRandom::new();
        let pkcs8 = EcdsaKeyPair::generate_pkcs8(&ES256, &rng).unwrap();
        Self {
            id: random::id(),
            pair: EcdsaKeyPair::from_pkcs8(&ES256, pkcs8.as_ref(), &rng).unwrap(),
        }
    }

    pub fn jwk(&self) -> Value {
        let (x, y) = self.pair.public_key().as_ref()[1..].split_at(32);
        json!({"kty": "EC", "crv": "P-256", "kid": self.id, "x": BASE64.encode(x), "y": BASE64.encode(y)})
    }

    pub fn sign(&self, alg: &str, claims: &Value) -> String {
        let parts = [&json!({"alg": alg, "kid": self.id}), claims];
        let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        let signature = self
            .pair
            .sign(&SystemRandom::new(), signed.as_bytes())
            .unwrap();
        format!("{signed}.{}", BASE64.encode(signature))
    }
}

const GOOGLE: [&str; 2] = ["https://accounts.google.com", "accounts.google.com"];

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

    /// A token for `subject` in which one claim is set.
    fn token_with(&self, subject: &str, claim: &str, value: &str) -> String {
        let mut claims = self.claims(subject);
        claims[claim] = json!(value);
        self.sign("ES256", &claims)
    }

    /// Has the casino accept its key as that of the issuer `name` too.
    fn pose_as(&self, casino: &mut Casino, name: &str) {
        let settings = format!("issuer={name},audience=casino,jwks={}/keys", self.url);
        casino.settings.issuers.push(settings.parse().unwrap());
    }

    fn token(&self, subject: &str) -> String {
        self.sign("ES256", &self.claims(subject))
    }
}

pub fn seconds() -> u64 {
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

async fn a_token_issued_to_another_client_is_refused(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    let server = casino.replica().await;
    let refusal = exchange(&server, issuer.token_with("1", "azp", "shop")).await;
    assert!(refusal.as_ref().unwrap_err().message().contains("azp"));
    assert_eq!(reason(refusal), "IDENTITY_TOKEN_INVALID");
    let ours = issuer.token_with("1", "azp", "casino");
    exchange(&server, ours).await.unwrap();
}

async fn contact_details_never_become_a_name(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    let server = casino.replica().await;
    for private in ["ada@example.com", "+1 555 555 0123"] {
        let token = issuer.token_with(private, "preferred_username", private);
        let name = exchange(&server, token).await.unwrap().player.name;
        assert!(name.starts_with("Player "), "{name}");
    }
    let filled_in = call!(
        server.stranger(),
        exchange_identity_token,
        ExchangeIdentityTokenRequest {
            identity_token: issuer.token("1"),
            name: "ada@example.com".into()
        }
    );
    assert_eq!(filled_in.unwrap().player.unwrap().name, "Ada");
}

async fn contact_details_that_were_published_are_replaced(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    let old = casino.replica().await;
    exchange(&old, issuer.token("1")).await.unwrap();
    let publish = "UPDATE players SET name = 'ada@example.com', name_key = 'ada@example.com'";
    casino.sql(publish).await;
    // Bob has a password, so only his issuer can tell that he did not choose his name.
    let bob = old.register("bob@example.com").await.unwrap();
    let bobs_token = issuer.token_with("2", "preferred_username", "bob@example.com");
    let linked = call!(
        old.account(&bob),
        exchange_identity_token,
        ExchangeIdentityTokenRequest {
            identity_token: bobs_token.clone()
        }
    );
    linked.unwrap();
    old.stop().await;

    let server = casino.replica().await;
    let published = async || {
        let board = call!(
            server.leaderboard(&bob),
            list_standings,
            ListStandingsRequest {}
        );
        let names = board.ok()?.standings.into_iter().map(|row| row.name);
        let (made_up, others): (Vec<_>, Vec<_>) = names.partition(|n| n.starts_with("Player "));
        Some((made_up.len(), others.concat()))
    };
    eventually(&published, Some((1, "bob@example.com".to_owned()))).await;
    let renamed = exchange(&server, bobs_token).await.unwrap();
    eventually(&published, Some((2, String::new()))).await;
    let again = server.log_in("bob@example.com", PASSWORD).await.unwrap();
    assert_eq!((again.id(), again.player), (bob.id(), renamed.player));
}

async fn both_of_googles_spellings_are_one_player(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    for configured in GOOGLE {
        casino.settings.issuers.clear();
        issuer.pose_as(&mut casino, configured);
        let server = casino.replica().await;
        let [long, short] = GOOGLE.map(|name| issuer.token_with(configured, "iss", name));
        let (first, second) =
            tokio::try_join!(exchange(&server, long), exchange(&server, short)).unwrap();
        assert_eq!(first.player, second.player);
        let mut account = server.account(&first);
        let export = account.export_account(ExportAccountRequest {}).await;
        let summary = next(export.unwrap().get_mut()).await.unwrap().summary;
        assert_eq!(summary.unwrap().identities.len(), 1);
    }
}

async fn players_stored_under_either_spelling_keep_their_accounts(mut casino: Casino) {
    let issuer = Issuer::start(&mut casino);
    for name in GOOGLE {
        issuer.pose_as(&mut casino, name);
    }
    let server = casino.replica().await;
    let store = async |name: &str, subject: &str| {
        let id = server.guest().await.id();
        let number = i64::from_str_radix(&id, 16).unwrap();
        let insert = format!("INSERT INTO identities VALUES ('{name}', '{subject}', {number})");
        casino.sql(&insert).await;
        id
    };
    let found = async |name: &str, subject: &str| {
        let token = issuer.token_with(subject, "iss", name);
        exchange(&server, token).await.unwrap().id()
    };
    let [long, short] = GOOGLE;
    let with_slash = format!("{}/", issuer.url);
    for (stored, used) in [(long, short), (short, long), (&with_slash, &issuer.url)] {
        let player = store(stored, stored).await;
        assert_eq!(found(used, stored).await, player);
    }
    // Someone who became two players loses neither.
    let two = [store(long, "two").await, store(short, "two").await];
    assert_eq!([found(long, "two").await, found(short, "two").await], two);
}

async fn a_sloppy_key_set_still_serves(mut casino: Casino) {
    let set: Value = serde_json::from_str(include_str!("../data/rsa_keys.json")).unwrap();
    let mut key = set["keys"][0].clone();
    let modulus = BASE64.decode(key["n"].as_str().unwrap()).unwrap();
    let signed_and_padded = base64::prelude::BASE64_URL_SAFE.encode([vec![0], modulus].concat());
    assert!(signed_and_padded.ends_with('='));
    key["n"] = json!(signed_and_padded);
    let odd = json!({"kty": "OKP", "crv": "X448", "x": "", "key_ops": 1});
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({"keys": [odd, key]}).to_string()).unwrap();
    let path = file.path().display();
    let issuer = format!("issuer=https://id.example,audience=casino,jwks={path}");
    casino.settings.issuers = vec![issuer.parse().unwrap()];
    let token = include_str!("../data/rsa_tokens.txt").lines().next();
    let server = casino.replica().await;
    exchange(&server, token.unwrap().into()).await.unwrap();
}
