//! `croupier verify` on rounds of blackjack and roulette, and the client's own check of them.

#![allow(clippy::unwrap_used)]

use std::time::Duration;

use croupier_api::house::v1::round_record::Round as Played;
use croupier_api::house::v1::{ListRoundsRequest, RoundRecord};
use croupier_blackjack::table::{Bet, Choice, Decision, Record, Settings};
use croupier_blackjack::{Action, HouseRules, Next, Round, Shoe};
use croupier_cards::Rank;
use croupier_client::house::{UnverifiedRound, verify_record};
use croupier_fair::{Bytes, Entropy, RoundSeed};
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_house_games::{HostedBlackjack, HouseGame, replay};
use croupier_table::{BettingTerms, SeatNumber};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, SerializeOptions};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::command::{Run, run};
use crate::house_floor::Floor;

const ENTROPY: &[u8] = b"dice";

fn to_json(name: &str, message: &impl Message, options: &SerializeOptions) -> Value {
    let pool = DescriptorPool::decode(croupier_api::DESCRIPTORS).unwrap();
    let descriptor = pool.get_message_by_name(&format!("croupier.house.v1.{name}"));
    let mut dynamic = DynamicMessage::new(descriptor.unwrap());
    dynamic.transcode_from(message).unwrap();
    (dynamic.serialize_with_options(serde_json::value::Serializer, options)).unwrap()
}

fn file(record: &RoundRecord) -> Value {
    to_json("RoundRecord", record, &SerializeOptions::new())
}

fn verify(file: &impl ToString, flags: &[&str]) -> Run {
    run(&[&["verify", "-"], flags].concat(), &file.to_string())
}

#[track_caller]
fn assert_fails(done: Run, cause: &str) {
    assert!(!done.ok && done.stderr.contains(cause), "{}", done.stderr);
}

/// `file` with the value at a JSON pointer replaced, or added.
fn forged(file: &Value, pointer: &str, value: Value) -> Value {
    let (mut forged, (parent, key)) = (file.clone(), pointer.rsplit_once('/').unwrap());
    forged.pointer_mut(parent).unwrap()[key] = value;
    forged
}

#[tokio::test]
async fn rounds_from_a_server_are_verified() {
    let tables = [("blackjack-a", ""), ("roulette-a", "wheel = 'double-zero'")];
    let floor = Floor::open(&tables, &["--sandbox"]);
    let mut ada = floor.player("blackjack-a").await;
    let mut bob = floor.player("roulette-a").await;
    let seen = [&ada.blackjack().commitment, &bob.roulette().commitment].map(hex::encode);
    ada.bet(10).await.unwrap();
    ada.stand_to_the_end().await;
    bob.place(&[("0-00", 3), ("red", 8)], true).await.unwrap();
    for (player, commitment) in [&ada, &bob].into_iter().zip(&seen) {
        let (record, entropy) = (player.record().await, hex::encode(player.entropy()));
        let known = ["--commitment", commitment, "--entropy", &entropy];
        let said = verify(&file(&record), &known).stdout;
        assert!(said.contains("]: verified: "), "{said}");
        let said = verify(&json!({"round": file(&record)}), &known[..2]).stdout;
        assert!(said.contains("]: consistent: ") && said.contains("add --entropy"));
        let object = verify(&file(&record), &["--json"]).objects().remove(0);
        let found = ["verified", "commitment", "net", "entropy_checked"].map(|key| &object[key]);
        assert_eq!(json!(found), json!([true, commitment, record.net, false]));
    }

    let mut spin = bob.record().await;
    let (honest, zeros) = (file(&spin), "0".repeat(64));
    let other_seed = verify(&honest, &["--commitment", &zeros]);
    assert_fails(other_seed, "not the one that you saw");
    assert_fails(verify(&honest, &["--entropy", "00"]), "did not go into");
    let other = (bob.roulette().result.as_ref().unwrap().number + 1) % 38;
    for (pointer, value, cause) in [
        ("/roulette/result/number", json!(other), "result.number is"),
        (
            "/roulette/result/label",
            json!("37"),
            "label is given as 37",
        ),
        ("/roulette/bettors/0/bets/0/net", json!("7"), "bets[0].net"),
        ("/roulette/bettors/0/bets/0/spotId", json!("1-5"), "no spot"),
        ("/settings/roulette/wheel", json!(9), "no known wheel"),
    ] {
        assert_fails(verify(&forged(&honest, pointer, value), &[]), cause);
    }
    if let Some(Played::Roulette(round)) = &mut spin.round {
        round.result.as_mut().unwrap().number = other;
    }
    let checked = verify_record(&spin, &bob.roulette().commitment, &bob.entropy());
    assert_eq!(checked, Err(UnverifiedRound::Result));

    floor.next_round(&mut bob).await;
    floor.set_number(&bob, 1).await;
    bob.place(&[("red", 1)], true).await.unwrap();
    assert_fails(verify(&file(&bob.record().await), &[]), "was scripted");
    let request = ListRoundsRequest {
        game: bob.game(),
        ..Default::default()
    };
    let page = bob.house.list_rounds(request).await.unwrap();
    let as_in_the_proto = SerializeOptions::new().use_proto_field_name(true);
    let page = to_json("ListRoundsResponse", &page, &as_in_the_proto);
    assert_fails(verify(&page, &[]), "1 of 2 failed verification");
    let one = verify(&page, &["--commitment", &seen[1]]);
    assert!(one.ok && one.stdout.lines().count() == 1, "{}", one.stderr);
    assert_fails(verify(&page, &["--commitment", &zeros]), "no round has");
}

/// Whether one of seven players is dealt two aces.
fn deals_aces(seed: &RoundSeed, rules: &HouseRules) -> bool {
    let is_ace: [bool; 15] = seed.draw(|below| {
        let mut shoe = Shoe::new(rules, below);
        std::array::from_fn(|_| shoe.draw().rank() == Rank::Ace)
    });
    (0..7).any(|player| is_ace[player] && is_ace[player + 8])
}

/// Seven players, most of them short of chips, who play at random but like to split.
fn random_round(rng: &mut ChaCha8Rng, wants_aces: bool) -> Record {
    let rules = HouseRules {
        decks: rng.random_range(1..=8),
        dealer_hits_soft_17: rng.random(),
        dealer_peeks: rng.random(),
        resplit_aces: rng.random_bool(0.9),
        hit_split_aces: rng.random_bool(0.2),
        ..HouseRules::default()
    };
    let mut entropy = Entropy::default();
    entropy.set(1, ENTROPY).unwrap();
    let seed = std::iter::repeat_with(|| RoundSeed::new(rng.random(), entropy.clone()))
        .find(|seed| !wants_aces || deals_aces(seed, &rules))
        .unwrap();
    let bets = Vec::from_iter((1..=7).map(|seat| Bet {
        seat: SeatNumber(seat),
        player: PlayerId::person(seat.into()),
        amount: Chips(11),
        behind: Chips(rng.random_range(0..48)),
    }));
    let mut decisions = Vec::new();
    seed.draw(|below| {
        let mut shoe = Shoe::new(&rules, below);
        let draw = &mut || shoe.draw();
        let stakes = Vec::from_iter(bets.iter().map(|bet| (bet.amount, bet.behind)));
        let mut round = Round::deal(rules, &stakes, draw);
        loop {
            let (player, hand, choice) = match round.next() {
                Next::Over => break,
                Next::Insurance { player, .. } => (player, 0, Choice::Insure(rng.random())),
                Next::Action {
                    player,
                    hand,
                    legal,
                } => {
                    let splits = legal.allows(Action::Split) && rng.random_bool(0.6);
                    let action = legal.iter().filter(|it| !splits || *it == Action::Split);
                    (
                        player,
                        hand as u8,
                        Choice::Play(action.choose(rng).unwrap()),
                    )
                }
            };
            match choice {
                Choice::Insure(is_taken) => round.insure(player, is_taken, draw).unwrap(),
                Choice::Play(action) => round.act(player, action, draw).unwrap(),
            }
            decisions.push(Decision {
                seat: bets[player].seat,
                hand,
                choice,
                is_automatic: false,
            });
        }
    });
    let terms = BettingTerms {
        name: "Blackjack".into(),
        seat_count: 7,
        min_bet: Chips(10),
        min_buy_in: Chips(10),
        max_buy_in: Chips(100),
        window: Duration::ZERO,
        round_pause: Duration::ZERO,
        max_absence: Duration::ZERO,
    };
    Record {
        id: Bytes(rng.random()),
        started_at: Timestamp::default(),
        settings: Settings {
            terms,
            rules,
            edge_millionths: 0,
            max_bet: Chips(100),
            turn_timeout: Duration::ZERO,
            allow_hints: true,
        },
        seed,
        script: Vec::new(),
        bets,
        decisions,
    }
}

fn on_the_wire(round: &Record) -> RoundRecord {
    RoundRecord {
        round_id: round.id.to_string(),
        ..HostedBlackjack::record(round, round.bets[0].player).unwrap()
    }
}

#[test]
fn every_honest_round_replays_though_its_stacks_are_not_given() {
    let (rng, mut asked_to_resplit_aces) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    for nth in 0..600 {
        let round = random_round(rng, nth >= 100);
        let given = on_the_wire(&round);
        let replayed = replay(&given, round.seed.clone()).unwrap();
        assert_eq!((&replayed.round, replayed.net), (&given.round, given.net));
        let commitment = round.seed.commitment().0;
        assert_eq!(verify_record(&given, &commitment, ENTROPY), Ok(()));
        let count = |round: &Round, _, decision: Decision| {
            let cannot_hit =
                matches!(round.next(), Next::Action { legal, .. } if !legal.allows(Action::Hit));
            asked_to_resplit_aces +=
                i32::from(cannot_hit && decision.choice == Choice::Play(Action::Stand));
        };
        round.replay(count).unwrap();
    }
    assert!(asked_to_resplit_aces > 0);
}

#[test]
fn a_forged_round_of_blackjack_fails_and_is_told_where() {
    let round = random_round(&mut ChaCha8Rng::seed_from_u64(1), false);
    let mut record = on_the_wire(&round);
    let honest = file(&record);
    let pretty = serde_json::to_string_pretty(&forged(&honest, "/laterField", json!(1))).unwrap();
    let typed = format!("\u{feff}\r\n{}", pretty.replace('\n', "\r\n"));
    let clean = verify(&honest, &[]);
    assert!(clean.ok, "{}", clean.stderr);
    assert_eq!(verify(&typed, &[]).stdout, clean.stdout);

    let (hand, card) = ("/blackjack/players/6/hands/0", "/blackjack/dealer/cards/1");
    let is_clubs = honest.pointer(card).unwrap()["suit"] == "SUIT_CLUBS";
    let suit = json!(if is_clubs {
        "SUIT_SPADES"
    } else {
        "SUIT_CLUBS"
    });
    let other_bytes = json!("A".repeat(43) + "=");
    for (pointer, value, cause) in [
        (&*format!("{card}/suit"), suit, "cards[1] is given as the "),
        (&format!("{hand}/net"), json!("99"), "hands[0].net is given"),
        (&format!("{hand}/total"), json!(1), "total is given as 1,"),
        ("/net", json!(99), "net is given as 99"),
        ("/staked", json!(1), "staked is given as 1"),
        ("/seat", json!(9), "seat 9 has no bet"),
        ("/blackjack/commitment", other_bytes, "does not hash"),
        ("/blackjack/proof/seed", json!("AA=="), "seed of 32 bytes"),
        ("/blackjack/proof", Value::Null, "has no proof"),
        ("/blackjack/decisions", json!([]), "needs more decisions"),
        ("/blackjack/decisions/0/seat", json!(9), "decision 1 is not"),
        (
            "/blackjack/players/0/bet",
            json!(i64::MAX),
            "no table takes",
        ),
        (
            "/settings/blackjack/decks",
            json!(0),
            "decks must be from 1",
        ),
        ("/settings", json!({}), "lacks settings.blackjack"),
        ("/seat", json!("first"), "round 1 is not a RoundRecord"),
        ("/roundId", json!("\x1b[2J"), "two ids"),
    ] {
        let done = verify(&forged(&honest, pointer, value), &[]);
        assert!(!done.stdout.contains('\x1b'));
        assert_fails(done, cause);
    }
    assert_fails(verify(&"{}", &[]), "it holds no rounds");
    assert_fails(verify(&&pretty[..pretty.len() - 9], &[]), "not valid JSON");

    if let Some(Played::Blackjack(played)) = &mut record.round {
        let hole = &mut played.dealer.as_mut().unwrap().cards[1];
        hole.suit = hole.suit % 4 + 1;
    }
    let checked = verify_record(&record, &round.seed.commitment().0, ENTROPY);
    assert_eq!(checked, Err(UnverifiedRound::Result));
}
