//! An exported hand against its proof.

use croupier_fair::{Deal, Entropy, Proof, ProofError, SealedDeck, board_index, hole_indices};
use croupier_game::Chips;
use croupier_holdem::hand::{Blind, Entrant, Hand, History, Hole, Input, Next, Setup, Structure};
use croupier_phh::{Error, Export, export};

use crate::exports::plain;
use crate::{python, read};

fn deal() -> Deal {
    let mut entropy = Entropy::default();
    entropy.set(4, &[0xca, 0xfe]).expect("short entropy");
    SealedDeck::from_secret([1; 32]).shuffle(&entropy)
}

/// What the third player sees of a hand that is checked down, in which the second mucks.
pub fn proven_hand() -> (String, Proof) {
    let blinds = [
        Some(Blind::small(Chips(1))),
        Some(Blind::big(Chips(2))),
        None,
    ];
    let entrant = |blind| Entrant {
        stack: Chips(200),
        ante: Chips::ZERO,
        blind,
    };
    let mut history = History::new(Setup {
        structure: Structure::NoLimit { min_bet: Chips(2) },
        entrants: blinds.map(entrant).into(),
        trim_antes: true,
        rake: None,
    });
    let deal = deal();
    let mut hand = Hand::new(&history.setup, &mut |_| {}).expect("a valid setup");
    loop {
        let board = (hand.board().len()..).map(|nth| deal.card(board_index(3, nth)));
        let input = match hand.next() {
            Next::Hole { position } => Input::Hole {
                position,
                cards: deal.hole(position).into(),
            },
            Next::Board { count, .. } => Input::Board {
                cards: board.take(count).collect(),
            },
            Next::Action { position, legal } => Input::Act {
                position,
                action: legal.check_or_call(),
            },
            Next::Showdown { position: 1, .. } => Input::Muck { position: 1 },
            Next::Showdown { position, .. } => Input::Show {
                position,
                cards: Hole::UNKNOWN,
            },
            Next::Over => break,
        };
        (history.apply(&mut hand, input, &mut |_| {})).expect("a legal input");
    }
    let holes = [0, 2].into_iter().flat_map(hole_indices);
    let proof = deal.proof(holes.chain((0..5).map(|nth| board_index(3, nth))));
    let text = export(&Export {
        players: &["Small", "Big", "Button"].map(String::from),
        seats: &[1, 2, 5],
        proof: Some(&proof),
        ..plain(&history.seen_by(Some(2)))
    });
    (text, proof)
}

#[track_caller]
fn tampered(from: &str, to: &str) -> Error {
    let (text, _) = proven_hand();
    assert!(text.contains(from));
    let record = read(&text.replace(from, to)).expect("a readable hand");
    record.verify().expect_err("a failure")
}

#[test]
fn the_example_export_is_current_and_verifies() {
    let (text, proof) = proven_hand();
    assert_eq!(text, include_str!("../data/proven.phh"));
    assert_eq!(read(&text).unwrap().verify(), Ok(&proof));
}

#[test]
fn mucked_cards_and_their_salts_are_not_in_the_export() {
    let (text, _) = proven_hand();
    assert!(text.contains("\"d dh p2 ????\""));
    for opening in hole_indices(1).map(|index| deal().open(index)) {
        assert!(!text.contains(&opening.salt.to_string()));
        assert!(!text.contains(&format!("\"{}\"", opening.card)));
    }
}

#[test]
fn a_card_in_the_actions_must_be_the_proven_one() {
    let deal = deal();
    let (card, unused) = (|index| deal.card(index), deal.card(40));
    let [own, shown, mucked] =
        [2, 0, 1].map(|position| format!("{}{}", deal.hole(position)[0], deal.hole(position)[1]));
    for (from, to) in [
        (own, format!("{}{unused}", card(4))),
        (shown, format!("{unused}{}", card(1))),
        ("p2 ????".to_owned(), format!("p2 {mucked}")),
        (format!("db {}", card(10)), format!("db {unused}")),
        // A proven card, but on another street.
        (format!("db {}", card(9)), format!("db {}", card(10))),
    ] {
        let error = tampered(&from, &to);
        assert!(matches!(error, Error::UnprovenCard { .. }), "{to}: {error}");
    }
}

#[test]
fn a_changed_proof_or_payout_fails() {
    let (_, proof) = proven_hand();
    let opening_fails = |error| matches!(error, Error::Proof(ProofError::Opening { .. }));
    assert!(opening_fails(tampered(
        "bytes = \"cafe\"",
        "bytes = \"caff\""
    )));
    assert!(opening_fails(tampered("seat = 4", "seat = 5")));
    assert!(opening_fails(tampered(
        &proof.openings[0].salt.to_string(),
        &"0".repeat(32)
    )));
    assert_eq!(
        tampered(&proof.card_hashes[7].to_string(), &"0".repeat(64)),
        Error::Proof(ProofError::Commitment)
    );
    assert_eq!(tampered("198,", "199,"), Error::WrongPayout);
    assert_eq!(tampered("_proof_commitment", "_other"), Error::NoProof);
    assert_eq!(
        tampered("_proof_openings", "_other"),
        Error::MissingField("_proof_openings")
    );
}

#[test]
#[ignore = "needs Python"]
fn the_python_verifier_agrees() {
    let (text, proof) = proven_hand();
    let file = tempfile::NamedTempFile::new().unwrap();
    let verify = |text: &str, arguments: &[&str]| {
        std::fs::write(&file, text).unwrap();
        let output = python("../../../docs/verify_deal.py")
            .arg(file.path())
            .args(arguments)
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            output.status.success(),
            !said.starts_with("FAILED"),
            "{said}"
        );
        said
    };
    let commitment = proof.commitment.to_string();
    assert_eq!(
        verify(&text, &[&commitment, "cafe"]),
        "9 cards match the commitment\n"
    );
    assert!(verify(&text, &[&"0".repeat(64)]).contains("not the commitment that you saw"));
    assert!(verify(&text, &[&commitment, "beef"]).contains("your entropy"));

    // As ExportHands gives them.
    let forged = text.replace(&commitment, &"1".repeat(64));
    let said = verify(&format!("\u{feff}[t-1]\n{text}\n[t-2]\n{text}\n"), &[]);
    assert_eq!(
        said,
        "[t-1] 9 cards match the commitment\n[t-2] 9 cards match the commitment\n"
    );
    let several = format!("[t-1]\n{forged}\n[t-2]\n{text}\n");
    assert!(verify(&several, &[]).starts_with("FAILED: [t-1] the commitment does not match"));
    assert!(verify(&several, &[&commitment, "cafe"]).starts_with("[t-2] 9 cards"));
    for (text, failure) in [
        ("", "it holds no hands"),
        ("PokerStars Hand #1", "this is not PHH"),
        ("variant = 'NT'", "it has no _proof_commitment"),
    ] {
        assert!(verify(text, &[]).contains(failure), "{text}");
    }

    let (river, unused) = (deal().card(10), deal().card(40));
    for (from, to, failure) in [
        (
            "\"cafe\"".to_owned(),
            "\"caff\"".to_owned(),
            "is not sealed",
        ),
        (
            proof.openings[0].salt.to_string(),
            "0".repeat(32),
            "is not sealed",
        ),
        (
            format!("\"{river}\""),
            format!("\"{unused}\""),
            "is not sealed",
        ),
        (format!("db {river}"), format!("db {unused}"), "not proven"),
        (
            proof.card_hashes[7].to_string(),
            "0".repeat(64),
            "commitment does not match",
        ),
    ] {
        assert!(
            verify(&text.replace(&from, &to), &[]).contains(failure),
            "{to}"
        );
    }
}
