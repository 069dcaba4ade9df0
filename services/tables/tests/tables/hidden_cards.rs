//! Nobody is sent a card that they may not see.

use std::collections::BTreeSet;

use croupier_api::cards;
use croupier_api::tables::v1::event::Kind;
use croupier_api::tables::v1::*;
use croupier_cards::Card;
use futures::future::join_all;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

use crate::casino::{Casino, Player, brisk, check_or_call, create, events, in_time, join_request};
use crate::wiretap::{Wiretap, cards_in_event};

const HANDS: usize = 60;

/// What one viewer is entitled to know of a hand, by the rules of poker.
#[derive(Default)]
struct Entitlement {
    own_seat: i32,
    contenders: BTreeSet<i32>,
    cards: BTreeSet<Card>,
    showdowns: usize,
    seats: Vec<i32>,
    /// The deal indices of those cards. A salt gives its card away, as there are only 52 to try.
    places: BTreeSet<i32>,
    salted: BTreeSet<i32>,
}

impl Entitlement {
    fn learn_salts(&mut self, kind: &Kind) {
        let hole = |seat| {
            let first = 2 * self
                .seats
                .iter()
                .position(|it| *it == seat)
                .expect("dealt in") as i32;
            [first, first + 1]
        };
        match kind {
            Kind::CardsDealt(dealt) => {
                self.places.extend(hole(self.own_seat));
                (self.salted).extend(dealt.salts.iter().map(|salt| salt.deal_index));
            }
            Kind::CardsShown(shown) => self.places.extend(hole(shown.seat)),
            Kind::HandEnded(ended) => {
                let board =
                    (2 * self.seats.len() as i32..).take(self.cards.len() - self.places.len());
                self.places.extend(board);
                (self.salted).extend(ended.salts.iter().map(|salt| salt.deal_index));
                assert_eq!(self.salted, self.places);
            }
            _ => {}
        }
    }

    fn learn(&mut self, kind: &Kind) {
        let (cards, count) = match kind {
            Kind::HandStarted(hand) => {
                self.contenders = hand.players.iter().map(|player| player.seat).collect();
                self.seats = hand.players.iter().map(|player| player.seat).collect();
                (self.places, self.salted) = Default::default();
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
        let cards = BTreeSet::from_iter(cards::decode(cards).expect("cards"));
        assert_eq!(cards.len(), count);
        self.cards.extend(cards);
    }
}

async fn watch(casino: &Casino, viewer: &Player, cursor: &str) -> Wiretap {
    let request = WatchTablesRequest {
        tables: vec![WatchedTable {
            table_id: viewer.table_id.clone(),
            cursor: cursor.into(),
            ..Default::default()
        }],
        ..Default::default()
    };
    Wiretap::call(casino, &viewer.client, "WatchTables", request).await
}

/// Each message of a stream, with the cards in its bytes, until [`HANDS`] have ended.
async fn record(mut stream: Wiretap) -> Vec<(WatchTablesResponse, BTreeSet<Card>)> {
    let (mut heard, mut ended) = (Vec::new(), 0);
    while ended < HANDS {
        let (message, cards) = stream.next().await;
        let is_end = |kind: &&Kind| matches!(kind, Kind::HandEnded(_));
        ended += events(&message).filter(is_end).count();
        heard.push((message, cards));
    }
    heard
}

/// Checks the live stream and the archive.
async fn inspect(
    casino: &Casino,
    viewer: &Player,
    heard: &[(WatchTablesResponse, BTreeSet<Card>)],
) {
    let mut known = Entitlement {
        own_seat: viewer.seat().map_or(0, |seat| seat.seat),
        ..Entitlement::default()
    };
    for (message, sent) in heard {
        let mut ended = None;
        for kind in events(message) {
            known.learn(kind);
            known.learn_salts(kind);
            assert!(cards_in_event(kind).is_subset(&known.cards), "{kind:#?}");
            if let Kind::HandEnded(hand) = kind {
                ended = Some(hand.hand_id.clone());
            }
        }
        assert!(sent.is_subset(&known.cards), "{message:#?}");
        if let Some(hand_id) = ended {
            let table_id = viewer.table_id.clone();
            let request = GetHandRequest { hand_id, table_id };
            let mut call = Wiretap::call(casino, &viewer.client, "GetHand", request).await;
            let (record, sent) = call.next::<GetHandResponse>().await;
            assert_eq!(sent, known.cards, "{record:#?}");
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
    let (mut viewers, mut streams) = (Vec::new(), Vec::new());
    for _ in 0..4 {
        let viewer = Player::watch(casino.guest().await, &id).await;
        streams.push(watch(&casino, &viewer, &viewer.heard[0].cursor).await);
        viewers.push(viewer);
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
    let (_, heard) = tokio::join!(join_all(games), join_all(streams.into_iter().map(record)));
    for (viewer, heard) in viewers.iter().zip(heard) {
        inspect(&casino, viewer, &heard).await;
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

    let mut seen = Vec::new();
    for viewer in [&first, &second, &spectator] {
        let request = GetTableRequest {
            table_id: viewer.table_id.clone(),
            ..Default::default()
        };
        let mut snapshot = Wiretap::call(&casino, &viewer.client, "GetTable", request).await;
        let (_, own) = snapshot.next::<GetTableResponse>().await;
        let mut fresh = watch(&casino, viewer, "").await;
        assert_eq!(fresh.next::<WatchTablesResponse>().await.1, own);

        let mut resumed = watch(&casino, viewer, &start.unwrap().cursor).await;
        let mut past = Vec::new();
        in_time(async {
            loop {
                let (message, cards) = resumed.next::<WatchTablesResponse>().await;
                match message.kind {
                    Some(watch_tables_response::Kind::Events(_)) => past.push(cards),
                    _ => break,
                }
            }
        })
        .await;
        assert!(!past.is_empty());
        assert_eq!(BTreeSet::from_iter(past.into_iter().flatten()), own);
        seen.push(own);
    }
    assert_eq!(
        seen.iter().map(BTreeSet::len).collect::<Vec<_>>(),
        [2, 2, 0]
    );
    assert!(seen[0].is_disjoint(&seen[1]));
}
