use croupier_api::evaluator::v1::{CalculateIcmRequest, CalculateIcmResponse};
use croupier_evaluator::Settings;
use croupier_server::Defaults;
use tonic::transport::Channel;
use tonic::{Response, Status};

use crate::{Client, assert_invalid, start, start_with};

async fn icm(
    client: &mut Client<Channel>,
    stacks: &[f64],
    prizes: &[f64],
) -> Result<CalculateIcmResponse, Status> {
    let request = CalculateIcmRequest {
        stacks: stacks.into(),
        prizes: prizes.into(),
    };
    let answer = client.calculate_icm(request).await;
    answer.map(Response::into_inner)
}

#[tokio::test]
async fn stacks_are_worth_the_published_figures() {
    let mut client = start().await;
    for (stacks, prizes, decimals, expected) in [
        (
            &[50.0, 30.0, 20.0][..],
            &[70.0, 30.0][..],
            4,
            "45.1786 32.2500 22.5714",
        ),
        (
            &[5000.0, 3000.0, 1500.0, 500.0],
            &[500.0, 300.0, 200.0],
            2,
            "377.78 312.89 225.60 83.73",
        ),
        // Those with no chips share the last places, and a prize beyond the field is already paid.
        (
            &[0.0, 7.0, 0.0],
            &[50.0, 30.0, 10.0, 5.0],
            2,
            "20.00 50.00 20.00",
        ),
    ] {
        let answer = icm(&mut client, stacks, prizes).await.unwrap();
        let figures = answer.equities.iter().map(|it| format!("{it:.decimals$}"));
        assert_eq!(Vec::from_iter(figures).join(" "), expected);
        assert!(answer.exact);
    }
}

#[tokio::test]
async fn the_largest_field_shares_out_the_whole_pool() {
    let mut client = start().await;
    for (players, is_exact) in [(20, true), (21, false), (1_000, false)] {
        let stacks = Vec::from_iter((1..=players).map(f64::from));
        let prizes = Vec::from_iter(stacks.iter().map(|place| 1e6 / place));
        let answer = icm(&mut client, &stacks, &prizes).await.unwrap();
        assert_eq!(
            (answer.exact, answer.equities.len()),
            (is_exact, stacks.len())
        );
        assert!(answer.equities.is_sorted());
        let [paid, pool] = [answer.equities, prizes].map(|it| it.iter().sum::<f64>());
        assert!((paid / pool - 1.0).abs() < 1e-6, "{paid} of {pool}");
    }
}

#[tokio::test]
async fn a_mistake_is_named() {
    let mut client = start().await;
    let (one, too_many) = (&[1.0][..], &vec![1.0; 1_001][..]);
    for (stacks, prizes, field, says) in [
        (&[][..], one, "stacks", "from 1 to 1000"),
        (too_many, one, "stacks", "from 1 to 1000"),
        (one, &[], "prizes", "from 1 to 1000"),
        (one, too_many, "prizes", "from 1 to 1000"),
        (&[0.0, 0.0], one, "stacks", "every stack is 0"),
        (&[1.0, -5.0], one, "stacks", "-5"),
        (&[f64::NAN], one, "stacks", "NaN"),
        (one, &[f64::INFINITY], "prizes", "inf"),
    ] {
        let outcome = icm(&mut client, stacks, prizes).await;
        assert_invalid(outcome, ["FIELD_INVALID", field, says]);
    }
}

#[tokio::test]
async fn a_service_may_ask_about_a_larger_field() {
    let request = CalculateIcmRequest {
        stacks: vec![1.0; 10_000],
        prizes: vec![1_000.0; 10],
    };
    let mut internal = start_with(Settings::defaults()).await.internal;
    let equities = internal
        .calculate_icm(request)
        .await
        .unwrap()
        .into_inner()
        .equities;
    assert_eq!(equities.len(), 10_000);
    assert!(equities.iter().all(|equity| (equity - 1.0).abs() < 1e-3));
}
