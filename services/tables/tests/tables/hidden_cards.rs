//! Nobody is sent a card that they may not see.

use std::collections::BTreeSet;
use std::fmt::Debug;

use croupier_api::tables::v1::event::Kind;
use croupier_api::tables::v1::*;
use futures::future::join_all;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

use crate::casino::{Casino, Player, brisk, check_or_call, create, events, join_request, next};

const HANDS: usize = 60;

/// Every card anywhere in a message, whichever field holds it.
fn cards_in(message: &impl Debug) -> BTreeSet<String> {
    let text = format!("{message:?}");
    let cards = text.split("Card {").skip(1);
    cards
        .filter_map(|rest| Some(rest.split_once('}')?.0.to_owned()))
        .collect()
}

/// What one viewer is entitled to know of a hand, by the rules of poker.
#[derive(Default)]
struct Entitlement {
    own_seat: i32,
    contenders: BTreeSet<i32>,
    cards: BTreeSet<String>,
    showdowns: usize,
}

impl Entitlement {
    fn learn(&mut self, kind: &Kind) {
        let (cards, count) = match kind {
            Kind::HandStarted(hand) => {
                self.contenders = hand.players.iter().map(|player| player.seat).collect();
                return self.cards.clear();
            }
            Kind::Acted(acted) if acted.kind() == ActionKind::Fold => {
                return self.contenders.retain(|seat| *seat != acted.seat);
            }
            Kind::CardsDealt(dealt) if dealt.seat == self.own_seat => (&dealt.cards, 2),
            Kind::BoardDealt(dealt) if dealt.street() == Street::Flop => (&dealt.cards, 3),
            Kind::BoardDealt(dealt) => (&dealt.cards, 1),
            Kind::CardsShown(shown) => {
                assert!(self.contenders.len() > 1 && self.contenders.contains(&shown.seat));
                self.showdowns += 1;
                (&shown.cards, 2)
            }
            _ => return,
        };
        assert_eq!(cards_in(cards).len(), count);
        self.cards.extend(cards_in(cards));
    }

    fn check(&self, message: &impl Debug) {
        assert!(cards_in(message).is_subset(&self.cards), "{message:#?}");
    }
}

/// Checks the live stream and the archive.
async fn inspect(viewer: &Player) {
    let mut known = Entitlement {
        own_seat: viewer.seat().map_or(0, |seat| seat.seat),
        ..Entitlement::default()
    };
    for message in &viewer.heard {
        let mut ended = None;
        for kind in events(message) {
            known.learn(kind);
            known.check(kind);
            if let Kind::HandEnded(hand) = kind {
                ended = Some(hand.hand_id.clone());
            }
        }
        known.check(message);
        if let Some(hand_id) = ended {
            let table_id = viewer.table_id.clone();
            let record = viewer.client.get_hand(GetHandRequest { hand_id, table_id });
            assert_eq!(cards_in(&record.await.expect("the hand")), known.cards);
        }
    }
    assert!(known.showdowns > 0);
}

#[tokio::test]
async fn no_message_holds_a_card_that_its_viewer_may_not_see() {
    let casino = Casino::open().await;
    // Fixed-limit and deep stacks, so that nobody goes broke.
    let settings = Settings {
        structure: Structure::FixedLimit.into(),
        min_buy_in: 10_000,
        ..brisk(6, 2)
    };
    let id = create(&casino.guest().await, settings).await;
    let mut viewers = Vec::new();
    for _ in 0..4 {
        viewers.push(Player::watch(casino.guest().await, &id).await);
    }
    let games = viewers.iter_mut().zip(0..).map(async |(viewer, index)| {
        if index > 0 {
            let join = join_request(&id);
            viewer.client.join_table(join).await.unwrap();
        }
        let mut rng = ChaCha20Rng::seed_from_u64(index);
        let choose = |turn: &Turn| match rng.random_bool(0.3) {
            true => *turn
                .legal_actions()
                .collect::<Vec<_>>()
                .choose(&mut rng)
                .unwrap(),
            false => check_or_call(turn),
        };
        viewer.play(HANDS, choose).await;
    });
    join_all(games).await;
    for viewer in &viewers {
        inspect(viewer).await;
    }
    casino.audit().await;
}

#[tokio::test]
async fn snapshots_and_resumed_streams_hold_only_the_viewers_own_cards() {
    let casino = Casino::open().await;
    let [first, second] = casino.game(brisk(2, 0)).await;
    let spectator = Player::watch(casino.guest().await, &first.table_id).await;
    let start = first
        .heard
        .iter()
        .find(|message| !message.cursor.is_empty());
    let watched = WatchedTable {
        table_id: first.table_id.clone(),
        cursor: start.unwrap().cursor.clone(),
        ..Default::default()
    };

    let mut seen = Vec::new();
    for viewer in [&first, &second, &spectator] {
        let own = cards_in(&viewer.snapshot().await);
        let mut resumed = viewer.client.watch(WatchTablesRequest {
            tables: vec![watched.clone()],
            ..Default::default()
        });
        let mut past = Vec::new();
        while let Some(watch_tables_response::Kind::Events(batch)) = next(&mut resumed).await.kind {
            past.push(batch);
        }
        assert!(!past.is_empty());
        assert_eq!(cards_in(&past), own);
        seen.push(own);
    }
    assert_eq!(
        seen.iter().map(BTreeSet::len).collect::<Vec<_>>(),
        [2, 2, 0]
    );
    assert!(seen[0].is_disjoint(&seen[1]));
}
