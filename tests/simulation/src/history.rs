//! Everything that was ever committed, lost or not, and the checks against it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bytes::Bytes;
use croupier_api::tables::v1::event::Kind;
use croupier_api::tables::v1::{self as pb, Events};
use croupier_bots::BotTable;
use croupier_game::{Audience, Game, PlayerId, Timestamp};
use croupier_rooms::store::Commit;
use croupier_rooms::{RoomId, Version};
use prost::Message;

use super::ledger::Ledger;
use crate::wire;

/// Each room's latest version.
pub type Heads = BTreeMap<String, Version>;

struct Node {
    parent: Option<Version>,
    state: Bytes,
    events: Vec<(Audience, pb::Event)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Summary {
    pub commits: usize,
    pub hands: usize,
    pub rollbacks: usize,
    heads: Heads,
}

#[derive(Default)]
pub struct History {
    nodes: HashMap<(String, Version), Node>,
    heads: Heads,
    /// Counts the store's rollbacks.
    era: usize,
    /// The era in which each hand was dealt.
    dealt: BTreeMap<String, usize>,
    hands_ended: BTreeMap<String, usize>,
    /// Tables that were rolled back within the ledger's epoch, and so must fence off their lost future.
    fencing: BTreeSet<String>,
    /// The era in which each of those last took up play again.
    fenced: BTreeMap<String, usize>,
    /// The table and the cursor of each acknowledged call.
    acknowledged: Vec<(String, Version)>,
    /// What each player was told that they had paid in.
    paid_in: BTreeMap<String, i64>,
    /// Found in other tasks, where a panic would go unseen.
    violations: Vec<String>,
}

impl Node {
    fn game(&self) -> BotTable {
        rmp_serde::from_read(&self.state[2..]).expect("a stored table")
    }

    fn seen_by(&self, viewer: PlayerId) -> impl Iterator<Item = &pb::Event> {
        let seen = self
            .events
            .iter()
            .filter(move |(audience, _)| audience.includes(Some(viewer)));
        seen.map(|(_, event)| event)
    }
}

impl History {
    fn node(&self, table: &str, version: Version) -> &Node {
        let node = self.nodes.get(&(table.to_owned(), version));
        node.unwrap_or_else(|| panic!("{table} never was at {version}"))
    }

    /// A commit and its ancestors.
    fn lineage(&self, table: &str, from: Version) -> impl Iterator<Item = (Version, &Node)> {
        let entry = move |version| (version, self.node(table, version));
        std::iter::successors(Some(entry(from)), move |(_, node)| node.parent.map(entry))
    }

    fn require(&mut self, holds: bool, violation: impl FnOnce() -> String) {
        if !holds {
            self.violations.push(violation());
        }
    }

    pub fn heads(&self) -> Heads {
        self.heads.clone()
    }

    pub fn hands_ended(&self) -> BTreeMap<String, usize> {
        self.hands_ended.clone()
    }

    pub fn summary(&self) -> Summary {
        Summary {
            commits: self.nodes.len(),
            hands: self.hands_ended.values().sum(),
            rollbacks: self.era,
            heads: self.heads(),
        }
    }

    pub fn commit(&mut self, id: &RoomId, commit: &Commit) {
        type Record = (Version, u64, Timestamp, Vec<(Audience, Bytes)>);
        let (.., encoded): Record = rmp_serde::from_slice(&commit.record).expect("a record");
        let decode = |(audience, bytes)| {
            (
                audience,
                Events::decode(bytes).expect("an event").events.remove(0),
            )
        };
        let node = Node {
            parent: commit.expected,
            state: commit.state.clone(),
            events: encoded.into_iter().map(decode).collect(),
        };
        let (table, era) = (id.to_string(), self.era);
        // A commit that was lost with the store's memory can arrive once more, late.
        let is_new = !self.nodes.contains_key(&(table.clone(), commit.version));
        for kind in node
            .events
            .iter()
            .filter_map(|(_, event)| event.kind.as_ref())
            .filter(|_| is_new)
        {
            match kind {
                Kind::HandStarted(hand) => {
                    let earlier = self.dealt.insert(hand.hand_id.clone(), era);
                    self.require(earlier.is_none(), || "a deck was dealt twice".into());
                }
                Kind::HandEnded(hand) => {
                    *self.hands_ended.entry(table.clone()).or_default() += 1;
                    let unbroken = self.dealt.get(&hand.hand_id) == Some(&era);
                    self.require(unbroken, || "a hand went on after a rollback".into());
                }
                Kind::HandsVoided(_) => self.require(era > 0, || {
                    "a hand was voided, though no write was lost".into()
                }),
                _ => {}
            }
        }
        if self.fencing.contains(&table) && !node.game().table.books().is_recovering() {
            self.fencing.remove(&table);
            self.fenced.insert(table.clone(), era);
        }
        self.heads.insert(table.clone(), commit.version);
        self.nodes.insert((table, commit.version), node);
    }

    pub fn roll_back(&mut self, heads: Heads, ledger: &Ledger) {
        let is_current = |(table, version): &(&String, &Version)| {
            self.node(table, **version)
                .game()
                .table
                .books()
                .head()
                .epoch
                == ledger.head(table).epoch
        };
        self.fencing = heads
            .iter()
            .filter(is_current)
            .map(|(table, _)| table.clone())
            .collect();
        self.heads = heads;
        self.era += 1;
    }

    /// The ledger has just recorded these hands.
    pub fn recorded(&mut self, table: &str, hands: &[String]) {
        for hand in hands {
            let is_stale = self.dealt.get(hand) < self.fenced.get(table);
            self.require(!is_stale, || {
                "a lost hand was paid after the stacks had been restored".into()
            });
        }
    }

    pub fn acknowledge(&mut self, table: &str, cursor: &str) {
        let version = cursor.parse().expect("a cursor");
        self.acknowledged.push((table.to_owned(), version));
    }

    pub fn pay_in(&mut self, player: PlayerId, amount: i64) {
        *self.paid_in.entry(player.to_string()).or_default() += amount;
    }

    /// A batch at `cursor` is that commit's events, and the viewer has missed none since `previous`.
    pub fn check_events(
        &self,
        table: &str,
        viewer: PlayerId,
        previous: Version,
        cursor: Version,
        batch: &Events,
    ) {
        assert!(
            self.node(table, cursor).seen_by(viewer).eq(&batch.events),
            "the wrong events"
        );
        let mut earlier = self.lineage(table, cursor).skip(1);
        let last = earlier
            .find(|(version, node)| *version == previous || node.seen_by(viewer).next().is_some());
        assert_eq!(
            last.map(|(version, _)| version),
            Some(previous),
            "a gap or a repeat"
        );
    }

    /// What a client has built up is what the table showed them at `cursor`.
    pub fn check_view(&self, viewer: PlayerId, cursor: Version, mirror: &pb::Table) {
        let view = self
            .node(&mirror.table_id, cursor)
            .game()
            .view(Some(viewer));
        assert_eq!(
            *mirror,
            wire::table(&mirror.table_id.parse().expect("an id"), view)
        );
    }

    /// The checks for when everyone has left.
    pub fn check(&self, ledger: &Ledger) {
        assert_eq!(self.violations, [""; 0]);
        assert_eq!(ledger.wallets.values().sum::<i64>() + ledger.house, 0);
        let paid: BTreeSet<_> = ledger.hands.iter().collect();
        assert_eq!(paid.len(), ledger.hands.len(), "a hand was paid twice");

        let mut expected: BTreeMap<_, _> = self
            .paid_in
            .iter()
            .map(|(player, chips)| (player.clone(), -chips))
            .collect();
        let (mut said, mut kept) = (BTreeSet::new(), Vec::new());
        for (table, head) in &self.heads {
            for (version, node) in self.lineage(table, *head) {
                kept.push((table, version));
                for kind in node
                    .events
                    .iter()
                    .filter_map(|(_, event)| event.kind.as_ref())
                {
                    match kind {
                        Kind::ChatMessage(chat) => {
                            assert!(said.insert(&chat.text), "a retry applied twice")
                        }
                        Kind::SeatLeft(left) => drop(
                            expected
                                .entry(left.player_id.clone())
                                .and_modify(|chips| *chips += left.cashed_out),
                        ),
                        _ => {}
                    }
                }
            }
        }
        if self.era == 0 {
            assert_eq!(
                ledger.wallets, expected,
                "wallets differ from what players were told"
            );
            for (table, version) in &self.acknowledged {
                assert!(
                    kept.contains(&(table, *version)),
                    "an acknowledged call was lost"
                );
            }
        }
    }
}
