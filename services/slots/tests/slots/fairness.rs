//! Seeds, their rotation, and proofs.

use croupier_api::slots::v1::*;
use croupier_reels::proof::{Shown, verify};
use futures::future::join_all;

use crate::casino::*;

on_both_databases!(
    a_revealed_seed_proves_what_was_shown,
    a_seed_in_use_is_never_given_out,
    a_repeated_rotation_rotates_once,
    no_spin_is_made_with_a_revealed_seed
);

async fn a_revealed_seed_proves_what_was_shown(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.high_roller(&replica).await;
    for _seed in 0..2 {
        let commitment = seed(&ada).await.commitment;
        let mut told = Vec::new();
        for length in 0..9 {
            let request = SpinRequest {
                player_seed: vec![0xff; length * 8],
                commitment: commitment.clone(),
                ..classic()
            };
            let result = spin(&ada, request.clone()).await.unwrap().result.unwrap();
            let symbols = result
                .reels
                .into_iter()
                .map(|reel| reel.symbol_id)
                .collect();
            told.push((
                length as u64,
                request.player_seed,
                Some(Shown {
                    symbols,
                    net: result.net,
                }),
            ));
        }
        let revealed = rotate(&ada, &commitment).await.unwrap().revealed.unwrap();
        assert_eq!(
            (&revealed.commitment, revealed.spin_count),
            (&commitment, 9)
        );
        assert_eq!(
            history(&ada).await.last().unwrap().server_seed,
            revealed.server_seed
        );

        let (proven_commitment, proven) = verify(&export(&ada, &commitment).await.unwrap())
            .unwrap()
            .remove(0);
        assert_eq!(proven_commitment.0[..], commitment);
        assert_eq!(
            Vec::from_iter(proven.spins.into_iter().map(|spin| (
                spin.counter,
                spin.player_seed,
                spin.result
            ))),
            told
        );
        assert_eq!(
            reason(
                spin(
                    &ada,
                    SpinRequest {
                        commitment,
                        ..classic()
                    }
                )
                .await
            ),
            "COMMITMENT_PASSED"
        );
    }
}

async fn a_seed_in_use_is_never_given_out(casino: Casino) {
    let replica = casino.replica().await;
    let (ada, bob) = (casino.guest(&replica).await, casino.guest(&replica).await);
    let spun = spin(&ada, classic()).await.unwrap();
    assert_ne!(seed(&bob).await.commitment, spun.commitment);
    assert_eq!(
        reason(rotate(&bob, &spun.commitment).await),
        "SEED_NOT_FOUND"
    );
    assert_eq!(
        reason(export(&ada, &spun.commitment).await),
        "SEED_NOT_REVEALED"
    );
    let (listed, current) = (history(&ada).await.remove(0), seed(&ada).await);
    let next = rotate(&ada, &[]).await.unwrap().seed.unwrap();
    assert!(
        [
            spun.server_seed,
            listed.server_seed,
            current.server_seed,
            next.server_seed
        ]
        .iter()
        .all(Vec::is_empty)
    );
    assert_eq!(
        reason(export(&bob, &spun.commitment).await),
        "SEED_NOT_FOUND"
    );
}

async fn a_repeated_rotation_rotates_once(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let ada = casino.guest(&a).await;
    let elsewhere = casino.via(&b, &ada);
    let request = RotateSeedRequest {
        request_id: "1".into(),
        commitment: Vec::new(),
    };
    let (one, other) = tokio::try_join!(
        ada.rotate_seed(request.clone()),
        elsewhere.rotate_seed(request.clone())
    )
    .unwrap();
    assert_eq!(one, other);
    assert_eq!(
        rotate(&ada, &other.revealed.unwrap().commitment)
            .await
            .unwrap(),
        one
    );
    let commitment = one.seed.unwrap().commitment;
    assert_eq!(
        reason(
            ada.rotate_seed(RotateSeedRequest {
                commitment,
                ..request
            })
            .await
        ),
        "REQUEST_ID_REUSED"
    );
}

async fn no_spin_is_made_with_a_revealed_seed(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    let ada = casino.high_roller(&a).await;
    let elsewhere = casino.via(&b, &ada);
    let spinning = join_all((0..3).map(async |_| {
        for _ in 0..10 {
            spin(&ada, classic()).await.unwrap();
        }
    }));
    let rotating = async {
        let mut proven = Vec::new();
        for _ in 0..8 {
            let revealed = rotate(&elsewhere, &[]).await.unwrap().revealed.unwrap();
            let spins = verify(&export(&elsewhere, &revealed.commitment).await.unwrap())
                .unwrap()
                .remove(0)
                .1
                .spins;
            assert!(
                spins.iter().all(|spin| spin.result.is_some()),
                "a seed was revealed with a spin pending"
            );
            proven.push((revealed.commitment, spins.len()));
        }
        proven
    };
    let (_, proven) = tokio::join!(spinning, rotating);
    let spins = casino.reconcile(&ada).await;
    for (commitment, count) in proven {
        assert_eq!(
            spins
                .iter()
                .filter(|spin| spin.commitment == commitment)
                .count(),
            count
        );
    }
}
