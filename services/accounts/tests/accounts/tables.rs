//! Stakes, and each table's chain.

use croupier_api::accounts::v1::*;

use crate::casino::*;

on_both_databases!(
    a_sitting_is_paid_out_once,
    a_batch_applies_only_if_it_repeats_or_extends_the_chain,
    a_batch_that_does_not_fit_the_stakes_applies_nothing,
    tables_that_are_settled_together_each_settle_or_diverge_alone,
    one_of_two_rival_histories_wins,
    recovery_fences_the_old_epoch,
    stakes_and_seats_are_capped
);

/// Two players with 100 chips each at the table, in the stakes "a" and "b".
async fn seat_two(server: &Replica) -> (User, User) {
    let (ada, bob) = (server.guest().await, server.guest().await);
    server.fund(ada.buys_in("a", 100)).await.unwrap();
    server.fund(bob.buys_in("b", 100)).await.unwrap();
    (ada, bob)
}

async fn a_sitting_is_paid_out_once(casino: Casino) {
    let server = casino.replica().await;
    let (ada, bob) = seat_two(&server).await;
    let top_up = ada.buys_in("a", 50);
    for _ in 0..2 {
        assert_eq!(server.fund(top_up.clone()).await, Ok(150));
    }
    let head = server
        .settle(
            &Chain::default(),
            &[hand(&[("a", 60), ("b", -40)]), cash_out("a")],
        )
        .await
        .unwrap();
    assert_eq!(
        server.settle(&head, &[cash_out("a")]).await,
        Err(head.clone())
    );
    assert_eq!(
        server.fund(ada.buys_in("a", 1)).await.unwrap_err(),
        "STAKE_CLOSED"
    );
    assert_eq!(
        server.fund(ada.buys_in("b", 1)).await.unwrap_err(),
        "STAKE_CLOSED"
    );
    assert_eq!(server.chips(&ada).await.unwrap(), (GRANT + 60, 0));
    assert_eq!(server.chips(&bob).await.unwrap(), (GRANT - 100, 60));
    assert_eq!(casino.assert_balanced().await.tables["t"].chain, Some(head));
}

async fn a_batch_applies_only_if_it_repeats_or_extends_the_chain(casino: Casino) {
    let server = casino.replica().await;
    let (ada, _) = seat_two(&server).await;
    let (start, hands) = (Chain::default(), [1, 2, 4].map(|won| hand(&[("a", won)])));
    let two = server.settle(&start, &hands[..2]).await.unwrap();
    let three = server.settle(&start, &hands).await.unwrap();
    assert_eq!(server.settle(&start, &hands[..2]).await, Ok(two.clone()));
    assert_eq!(server.settle(&two, &hands[2..]).await, Ok(three.clone()));

    let other = [hand(&[("a", 8)])];
    let (ahead, forged) = (
        Chain {
            sequence: 4,
            ..three.clone()
        },
        Chain {
            sequence: 3,
            ..two.clone()
        },
    );
    for after in [start, two, ahead, forged] {
        assert_eq!(server.settle(&after, &other).await, Err(three.clone()));
    }
    assert_eq!(server.chips(&ada).await.unwrap().1, 107);
}

async fn a_batch_that_does_not_fit_the_stakes_applies_nothing(casino: Casino) {
    let server = casino.replica().await;
    let (ada, _) = seat_two(&server).await;
    server
        .fund(FundStakeRequest {
            table_id: "u".into(),
            ..ada.buys_in("elsewhere", 1)
        })
        .await
        .unwrap();
    for misfit in [
        hand(&[("b", -101)]),
        hand(&[("a", 1)]),
        hand(&[("elsewhere", 1)]),
        cash_out("unknown"),
    ] {
        assert_eq!(
            server
                .settle(&Chain::default(), &[cash_out("a"), misfit])
                .await,
            Err(Chain::default())
        );
    }
    let minted = HandResult {
        rake: 0,
        hand_id: "h".into(),
        results: Vec::new(),
        house: 1,
    };
    let entries = vec![TableEntry {
        kind: Some(table_entry::Kind::Hand(minted)),
    }];
    assert_eq!(
        reason(call!(
            server.ledger(),
            settle_table,
            SettleTableRequest {
                table_id: "t".into(),
                entries
            }
        )),
        "FIELD_INVALID"
    );
    assert_eq!(casino.assert_balanced().await.at_tables, 201);
}

async fn one_of_two_rival_histories_wins(casino: Casino) {
    let (a, b) = (casino.replica().await, casino.replica().await);
    seat_two(&a).await;
    let mut head = Chain::default();
    for _ in 0..10 {
        let (ours, theirs) = ([hand(&[("a", 1)])], [hand(&[("b", 1)])]);
        head = match tokio::join!(a.settle(&head, &ours), b.settle(&head, &theirs)) {
            (Ok(won), Err(seen)) | (Err(seen), Ok(won)) if won == seen => won,
            both => panic!("{both:?}"),
        };
    }
    assert_eq!(casino.assert_balanced().await.at_tables, 210);
}

async fn recovery_fences_the_old_epoch(casino: Casino) {
    let server = casino.replica().await;
    let (ada, _) = seat_two(&server).await;
    let old = server
        .settle(&Chain::default(), &[hand(&[("a", 5), ("b", -5)])])
        .await
        .unwrap();
    let new = Chain {
        epoch: 1,
        ..old.clone()
    };
    for _ in 0..2 {
        let books = call!(
            server.ledger(),
            recover_table,
            RecoverTableRequest {
                table_id: "t".into()
            }
        )
        .unwrap()
        .books
        .unwrap();
        assert_eq!(books.chain.as_ref(), Some(&new));
        assert!(books.stakes.iter().map(|stake| stake.balance).eq([105, 95]));
    }
    assert_eq!(
        server.settle(&old, &[cash_out("a")]).await,
        Err(new.clone())
    );
    let top_up = ada.buys_in("a", 1);
    assert_eq!(
        server.fund(top_up.clone()).await.unwrap_err(),
        "fenced by epoch 1"
    );
    assert_eq!(
        server.fund(FundStakeRequest { epoch: 1, ..top_up }).await,
        Ok(101)
    );
    assert_eq!(
        server
            .settle(&new, &[cash_out("a")])
            .await
            .unwrap()
            .sequence,
        2
    );
    casino.assert_balanced().await;
}

async fn stakes_and_seats_are_capped(mut casino: Casino) {
    casino.settings.max_stake = 100;
    let server = casino.replica().await;
    let (ada, _) = seat_two(&server).await;
    assert_eq!(
        server.fund(ada.buys_in("a", 1)).await.unwrap_err(),
        "STAKE_LIMIT_EXCEEDED"
    );
    for seat in 1..24 {
        server
            .fund(ada.buys_in(&format!("s{seat}"), 1))
            .await
            .unwrap();
    }
    assert_eq!(
        server.fund(ada.buys_in("s24", 1)).await.unwrap_err(),
        "TOO_MANY_SEATS"
    );

    for (player_id, expected) in [(ada.id(), 24), (String::new(), 25)] {
        let (mut listed, mut page_token) = (std::collections::BTreeSet::new(), String::new());
        for _ in 0..4 {
            let page = call!(
                server.ledger(),
                list_stakes,
                ListStakesRequest {
                    player_id: player_id.clone(),
                    page_size: 7,
                    page_token
                }
            )
            .unwrap();
            listed.extend(page.stakes.into_iter().map(|stake| stake.stake_id));
            page_token = page.next_page_token;
        }
        assert_eq!((listed.len(), page_token.as_str()), (expected, ""));
    }
}

async fn tables_that_are_settled_together_each_settle_or_diverge_alone(casino: Casino) {
    use settle_table_response::Outcome::{Diverged, Settled};
    let server = casino.replica().await;
    let ada = server.guest().await;
    for table in ["t", "u", "v", "w"] {
        let request = FundStakeRequest {
            table_id: table.into(),
            ..ada.buys_in(table, 100)
        };
        server.fund(request).await.unwrap();
    }
    let at = |table: &str, entries| SettleTableRequest {
        table_id: table.into(),
        entries,
        ..Default::default()
    };
    let repeat = hand(&[("t", 1)]);
    let first = server
        .settle(&Chain::default(), std::slice::from_ref(&repeat))
        .await;
    let tables = vec![
        at("w", vec![hand(&[("w", 8)]), cash_out("w")]),
        at("u", vec![hand(&[("u", 2)]), hand(&[("u", -103)])]),
        at("t", vec![repeat]),
        at("new", vec![hand(&[("v", 16)])]),
        at("v", vec![hand(&[("v", 4)])]),
    ];
    let settle = async |tables| {
        server
            .ledger()
            .settle_tables(SettleTablesRequest { tables })
            .await
    };
    let twice = settle(vec![tables[0].clone(), tables[0].clone()]).await;
    assert_eq!(twice.unwrap_err().code(), tonic::Code::InvalidArgument);

    for _ in 0..2 {
        let answers = settle(tables.clone()).await.unwrap().into_inner().tables;
        let heads = answers.iter().map(|it| match it.outcome.as_ref().unwrap() {
            Settled(chain) => Ok(chain.sequence),
            Diverged(head) => Err(head.sequence),
        });
        assert_eq!(Vec::from_iter(heads), [Ok(2), Err(0), Ok(1), Err(0), Ok(1)]);
        assert_eq!(answers[2].outcome, first.clone().ok().map(Settled));
        assert_eq!(server.chips(&ada).await.unwrap(), (GRANT - 292, 305));
    }
    casino.assert_balanced().await;
}
