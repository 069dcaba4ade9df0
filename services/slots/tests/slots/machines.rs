//! The operator's machine files.

use croupier_api::slots::v1::*;
use croupier_reels::{BUILT_IN, CLASSIC, proof};

use crate::casino::*;

on_both_databases!(
    machines_are_listed_with_their_odds,
    a_changed_file_is_followed_and_old_spins_stay_verifiable,
    a_wrong_directory_stops_the_start
);

async fn machines_are_listed_with_their_odds(casino: Casino) {
    casino.write("Bells.TOML", BUILT_IN[0].1);
    casino.write(".#classic.toml", "an editor's lock");
    casino.write("notes.txt", "not a machine");
    let replica = casino.replica().await;
    let ada = casino.guest(&replica).await;
    let first = ada
        .list_machines(ListMachinesRequest {
            page_size: 1,
            page_token: String::new(),
        })
        .await
        .unwrap();
    let last = ada
        .list_machines(ListMachinesRequest {
            page_size: 1,
            page_token: first.next_page_token,
        })
        .await
        .unwrap();
    assert_eq!(
        (
            first.machines[0].machine_id.as_str(),
            last.next_page_token.as_str()
        ),
        ("bells", "")
    );
    let (classic, odds) = (&last.machines[0], last.machines[0].odds.unwrap());
    assert_eq!(
        (odds.expected_win, odds.expected_loss, odds.max_loss),
        (72.325, 78.715, WORST)
    );
    let sum: i64 = classic.lines.iter().map(|line| line.ways * line.pays).sum();
    assert_eq!(
        (sum - classic.price * odds.outcomes, classic.symbols.len()),
        (-6390, 10)
    );
}

async fn a_changed_file_is_followed_and_old_spins_stay_verifiable(casino: Casino) {
    let replica = casino.replica().await;
    let ada = casino.high_roller(&replica).await;
    let old = spin(&ada, classic()).await.unwrap();
    let machine = async |version: &str| {
        ada.get_machine(GetMachineRequest {
            machine_id: "classic".into(),
            version: version.into(),
        })
        .await
        .map(|reply| reply.machine.unwrap())
    };
    casino.write(
        "classic.toml",
        &CLASSIC
            .replace("price = 5", "price = 6")
            .replace("cactus", "thorn"),
    );
    until("the price is 6", async || {
        machine("").await.unwrap().price == 6
    })
    .await;

    assert_eq!(
        reason(
            spin(
                &ada,
                SpinRequest {
                    machine_version: old.machine_version.clone(),
                    ..classic()
                }
            )
            .await
        ),
        "MACHINE_CHANGED"
    );
    let new = spin(&ada, classic()).await.unwrap();
    assert_eq!(
        (
            machine(&old.machine_version).await.unwrap().price,
            new.price
        ),
        (5, 6)
    );
    assert_eq!(reason(machine(&"0".repeat(64)).await), "MACHINE_NOT_FOUND");

    let restarted = casino.replica().await;
    let ada = casino.via(&restarted, &ada);
    assert_eq!(casino.reconcile(&ada).await, [old.clone(), new]);
    rotate(&ada, &[]).await.unwrap();
    let proven = proof::verify(&export(&ada, &old.commitment).await.unwrap())
        .unwrap()
        .remove(0)
        .1;
    assert_eq!((proven.spins.len(), proven.machines.len()), (2, 2));
}

async fn a_wrong_directory_stops_the_start(casino: Casino) {
    std::fs::remove_file(casino.machines.path().join("classic.toml")).unwrap();
    let refusal = async || casino.try_replica().await.err().unwrap().to_string();
    assert!(
        refusal()
            .await
            .ends_with("there is no machine file (ID.toml) here")
    );
    casino.write("generous.toml", &CLASSIC.replace("7777", "77777"));
    let said = refusal().await;
    assert!(
        said.contains("generous.toml: line ") && said.contains("63.61"),
        "{said}"
    );
    casino.write("a b.toml", CLASSIC);
    assert!(
        refusal()
            .await
            .contains("a b.toml: the file's name is the machine's id")
    );
}
