//! Rate limits.

use std::time::Duration;

use croupier_api::accounts::v1::{CreateGuestRequest, LogInRequest};
use tonic::{Code, Request, Status};

use crate::casino::*;

on_both_databases!(
    each_way_in_has_a_limit,
    guesses_are_limited_for_each_account,
    calls_are_limited_for_each_player,
    forwarded_addresses_count_only_from_a_proxy
);

#[track_caller]
fn assert_limited<T: std::fmt::Debug>(outcome: Result<T, Status>) {
    let status = outcome.unwrap_err();
    assert_eq!(status.code(), Code::ResourceExhausted);
    let delay = croupier_api::error::retry_delay(&status).unwrap();
    assert!(
        (Duration::from_mins(50)..Duration::from_mins(61)).contains(&delay),
        "{delay:?}"
    );
    assert_eq!(reason(Err::<(), _>(status)), "RATE_LIMITED");
}

async fn each_way_in_has_a_limit(mut casino: Casino) {
    let once = "1/h".parse().unwrap();
    let settings = &mut casino.settings;
    (
        settings.guest_rate,
        settings.register_rate,
        settings.login_rate,
    ) = (once, once, once);
    let server = casino.replica().await;
    server.guest().await;
    assert_limited(call!(
        server.stranger(),
        create_guest,
        CreateGuestRequest {}
    ));
    server.register("Ada").await.unwrap();
    assert_limited(server.register("Grace").await);
    server.log_in("Ada", PASSWORD).await.unwrap();
    assert_limited(server.log_in("Grace", PASSWORD).await);
    assert_limited(call!(
        server.stranger(),
        exchange_identity_token,
        ExchangeIdentityTokenRequest {}
    ));
    assert_limited(call!(
        server.stranger(),
        reset_password,
        ResetPasswordRequest {
            new_password: PASSWORD.into()
        }
    ));
}

async fn guesses_are_limited_for_each_account(mut casino: Casino) {
    casino.settings.password_rate = "1/h".parse().unwrap();
    casino.args.trusted_proxies = vec!["127.0.0.0/8".parse().unwrap()];
    let server = casino.replica().await;
    // One stranger cannot lock the owner out, and many cannot guess without end.
    for host in 0..=20 {
        let (name, password) = ("Edsger".into(), "a guess".into());
        let mut request = Request::new(LogInRequest {
            name,
            password,
            ..Default::default()
        });
        let address = format!("192.0.2.{host}").parse().unwrap();
        request.metadata_mut().insert("x-forwarded-for", address);
        let expected = if host < 20 {
            "CREDENTIALS_WRONG"
        } else {
            "RATE_LIMITED"
        };
        assert_eq!(reason(server.stranger().log_in(request).await), expected);
    }
    assert_eq!(
        reason(server.log_in("Ada", "a guess").await),
        "CREDENTIALS_WRONG"
    );
    assert_limited(server.log_in(" ADA", "another guess").await);
    assert_eq!(
        reason(server.log_in("Grace", "a guess").await),
        "CREDENTIALS_WRONG"
    );
}

async fn calls_are_limited_for_each_player(mut casino: Casino) {
    let open = casino.replica().await;
    let (busy, calm) = (open.guest().await, open.guest().await);
    casino.args.call_rate = "1/h".parse().unwrap();
    let server = casino.replica().await;
    server.chips(&busy).await.unwrap();
    assert_limited(server.chips(&busy).await);
    server.chips(&calm).await.unwrap();
}

async fn forwarded_addresses_count_only_from_a_proxy(mut casino: Casino) {
    casino.settings.guest_rate = "1/h".parse().unwrap();
    let direct = casino.replica().await;
    casino.args.trusted_proxies = vec!["127.0.0.0/8".parse().unwrap()];
    let proxied = casino.replica().await;
    let guest = async |server: &Replica, forwarded: &str| {
        let mut request = Request::new(CreateGuestRequest::default());
        request
            .metadata_mut()
            .insert("x-forwarded-for", forwarded.parse().unwrap());
        server.stranger().create_guest(request).await
    };
    guest(&direct, "192.0.2.1").await.unwrap();
    assert_limited(guest(&direct, "192.0.2.2").await);
    guest(&proxied, "192.0.2.1").await.unwrap();
    guest(&proxied, "192.0.2.2").await.unwrap();
    assert_limited(guest(&proxied, "192.0.2.3, 192.0.2.2").await);
}
