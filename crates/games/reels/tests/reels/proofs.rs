//! Proofs of spins, and the documented vectors.

use std::ops::Range;
use std::process::{Command, Stdio};

use croupier_fair::ServerSeed;
use croupier_reels::proof::{Page, Shown, Spin, verify, version};
use croupier_reels::{BUILT_IN, CLASSIC, Machine};

/// Spins of both machines in turn, of which every fifth was refused.
fn page(counters: Range<u64>) -> Page {
    let seed = ServerSeed::new([1; 32]);
    let machines = BUILT_IN.map(|(_, file)| Machine::parse(file).unwrap());
    let mut page = Page::new(&seed);
    for counter in counters {
        let (machine, player_seed) = (
            &machines[counter as usize % 2],
            vec![7; counter as usize % 65],
        );
        let result = Some(Shown::from(&machine.spin(&seed, &player_seed, counter)))
            .filter(|_| counter % 5 != 4);
        page.machines
            .insert(version(&machine.definition()), machine.definition());
        page.spins.push(Spin {
            scripted: false,
            counter,
            player_seed,
            machine: version(&machine.definition()),
            result,
        });
    }
    page
}

/// Proofs that must fail, and what is said of each.
fn forgeries() -> Vec<(String, &'static str)> {
    let altered = |change: &dyn Fn(&mut Page)| {
        let mut page = page(0..4);
        change(&mut page);
        page.to_line()
    };
    let good = page(0..4).to_line();
    vec![
        (
            altered(&|page| page.spins[1].result.as_mut().unwrap().net -= 1),
            "spin 1 is given as",
        ),
        (
            altered(&|page| page.spins[2].result.as_mut().unwrap().symbols[0] = "x".into()),
            "spin 2 is given as",
        ),
        (
            altered(&|page| page.spins[3].player_seed.push(0)),
            "spin 3 is given as",
        ),
        (
            altered(&|page| drop(page.spins.remove(1))),
            "spin 2 follows spin 0",
        ),
        (
            good.replace("pays=7777", "pays=7776"),
            "no machine in the proof has the version",
        ),
        (
            good.replace("\"0101", "\"0102"),
            "does not hash to the commitment",
        ),
        (
            altered(&|page| page.spins[1].scripted = true),
            "spin 1 was scripted",
        ),
        (good.replace("spins/1", "spins/2"), "its format is"),
        (good[..good.len() / 2].to_owned(), "not a proof of spins"),
        (
            good.clone() + &page(5..6).to_line(),
            "spin 5 follows spin 3",
        ),
        (good.repeat(2), "spin 0 follows spin 3"),
    ]
}

#[test]
fn pages_join_into_one_proof() {
    let pretty = serde_json::to_string_pretty(&page(3..9))
        .unwrap()
        .replace('\n', "\r\n");
    let seeds = verify(&format!("\u{feff}{}{pretty}", page(0..3).to_line())).unwrap();
    assert_eq!(seeds[0].0, ServerSeed::new([1; 32]).commitment());
    assert_eq!(
        (
            seeds.len(),
            seeds[0].1.spins.len(),
            seeds[0].1.machines.len()
        ),
        (1, 9, 2)
    );
}

#[test]
fn any_change_to_a_proof_is_caught() {
    for (proof, complaint) in forgeries() {
        let found = verify(&proof).unwrap_err().to_string();
        assert!(found.contains(complaint), "{found:?} is not {complaint:?}");
    }
}

#[test]
fn the_documented_vectors_hold() {
    let (machine, seed) = (Machine::parse(CLASSIC).unwrap(), ServerSeed::new([1; 32]));
    let doc = include_str!("../../../../../docs/games/slots.md");
    assert!(doc.contains(&format!("`{}`", seed.commitment())));
    for (player_seed, counter) in [
        ("", 0),
        ("", 1),
        ("lucky", 6),
        ("lucky", 7),
        ("lucky", 1 << 32),
    ] {
        let Shown { symbols, net } =
            Shown::from(&machine.spin(&seed, player_seed.as_bytes(), counter));
        let shown = if player_seed.is_empty() {
            "empty".into()
        } else {
            format!("`{player_seed}`")
        };
        let row = doc
            .lines()
            .find(|row| row.starts_with(&format!("| {shown} | {counter} |")))
            .unwrap();
        assert!(
            row.ends_with(&format!("| {} | {net} |", symbols.join(", "))),
            "{row}"
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn the_second_verifier_agrees() {
    let accepts = |proof: &str| {
        let mut python = Command::new(std::env::var_os("CROUPIER_TEST_PYTHON").unwrap());
        let mut child = python
            .args(["../../../docs/verify_spins.py", "/dev/stdin"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::io::Write::write_all(&mut child.stdin.take().unwrap(), proof.as_bytes()).unwrap();
        child.wait().unwrap().success()
    };
    assert!(accepts(
        &(page(0..500).to_line() + &page(500..2000).to_line())
    ));
    for (proof, complaint) in forgeries() {
        assert!(!accepts(&proof), "{complaint}");
    }
}
