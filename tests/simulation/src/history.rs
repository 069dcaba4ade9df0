//! Everything that was ever committed, lost or not, and the checks against it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bytes::Bytes;
use croupier_api::tables::v1 as pb;
use croupier_api::tables::v1::event::Kind;
use croupier_game::{Audience, PlayerId, Timestamp};
use croupier_hosting::stream::Streamed;
use croupier_rooms::store::Commit;
use croupier_rooms::{RoomId, Version};
use croupier_table::AtTable;
use croupier_table_host::wire::EncodedEvents;
use croupier_table_host::{Hosted, RoomHost};
use croupier_tables::tournaments::read_ledger_id;
use prost::Message;

use crate::ledger::Ledger;
use crate::rounds::{Rounds, Shown};
use crate::timeline::{Moment, Timeline};
use crate::world::shard_of;

/// How many commits before a round's end are searched for its seed.
const SEARCHED_COMMITS: usize = 40;

/// The start or the end of the round with this id.
pub enum Milestone {
    Started(String),
    Ended(String),
    /// Either, or anything between.
    Shown(Shown),
}

/// Reads one game's stored states and events.
struct Reader {
    /// The books' epoch, and whether they are recovering.
    books: fn(&[u8]) -> (i64, bool),
    snapshot: fn(&[u8], &RoomId, PlayerId) -> Vec<u8>,
    milestone: fn(&[u8]) -> Option<Milestone>,
    ledger_prefix: String,
}

fn decode<G: Hosted>(state: &[u8]) -> G::Game {
    rmp_serde::from_read(&mut &state[2..]).expect("a stored table")
}

/// Each room's latest version.
pub type Heads = BTreeMap<String, Version>;

struct Node {
    parent: Option<Version>,
    state: Bytes,
    events: Vec<(Audience, Vec<u8>)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Summary {
    pub commits: usize,
    pub hands: usize,
    pub rollbacks: usize,
    pub rake: usize,
    /// The calls that succeeded.
    pub calls: BTreeSet<&'static str>,
    heads: Heads,
}

pub struct History {
    reader: Reader,
    nodes: HashMap<(String, Version), Node>,
    heads: Heads,
    /// The last version of each room whose id has been taken again.
    deleted: Vec<(String, Version)>,
    calls: BTreeSet<&'static str>,
    /// Those who may have paid in more than any call told them.
    uncounted: BTreeSet<String>,
    /// Counts the store's rollbacks.
    era: usize,
    /// The era that each shard's last rollback began.
    whole_since: [usize; 2],
    /// The era in which each hand was dealt.
    dealt: BTreeMap<String, usize>,
    hands_ended: BTreeMap<String, usize>,
    rounds: Rounds,
    /// Tables that were rolled back within the ledger's epoch, and so must fence off their lost future.
    fencing: BTreeSet<String>,
    /// The era in which each of those last took up play again.
    fenced: BTreeMap<String, usize>,
    /// The table and the cursor of each acknowledged call.
    acknowledged: Vec<(String, Version)>,
    /// What each player was told that they had paid in.
    paid_in: BTreeMap<String, i64>,
    /// Found in other tasks, where a panic would go unseen.
    pub violations: Vec<String>,
    /// Kept of a tournament, whose checks of void hands and of chips are its own.
    pub timeline: Option<Timeline>,
}

impl Node {
    fn seen_by(&self, viewer: PlayerId) -> impl Iterator<Item = &Vec<u8>> {
        let seen = self
            .events
            .iter()
            .filter(move |(audience, _)| audience.includes(Some(viewer)));
        seen.map(|(_, event)| event)
    }
}

fn common_kind(event: &[u8]) -> Option<Kind> {
    pb::Event::decode(event).expect("an event").kind
}

impl History {
    pub fn of<G: Hosted>(milestone: fn(&[u8]) -> Option<Milestone>) -> Self {
        let reader = Reader {
            books: |state| {
                let game = decode::<G>(state);
                let books = game.table().books();
                (books.head().epoch, books.is_recovering())
            },
            snapshot: |state, id, viewer| RoomHost::<G>::snapshot(id, &decode::<G>(state), viewer),
            milestone,
            ledger_prefix: match G::IS_IN_FIRST_RELEASE {
                true => String::new(),
                false => format!("{}:", G::NAME),
            },
        };
        Self {
            reader,
            nodes: HashMap::new(),
            heads: Heads::new(),
            deleted: Vec::new(),
            calls: BTreeSet::new(),
            uncounted: BTreeSet::new(),
            era: 0,
            whole_since: [0; 2],
            dealt: BTreeMap::new(),
            hands_ended: BTreeMap::new(),
            rounds: Rounds::default(),
            fencing: BTreeSet::new(),
            fenced: BTreeMap::new(),
            acknowledged: Vec::new(),
            paid_in: BTreeMap::new(),
            violations: Vec::new(),
            timeline: None,
        }
    }

    fn node(&self, table: &str, version: Version) -> &Node {
        let node = self.nodes.get(&(table.to_owned(), version));
        node.unwrap_or_else(|| panic!("{table} never was at {version}"))
    }

    /// A commit and its ancestors.
    fn lineage(&self, table: &str, from: Version) -> impl Iterator<Item = (Version, &Node)> {
        let entry = move |version| (version, self.node(table, version));
        std::iter::successors(Some(entry(from)), move |(_, node)| node.parent.map(entry))
    }

    pub fn require(&mut self, holds: bool, violation: impl FnOnce() -> String) {
        if !holds {
            self.violations.push(violation());
        }
    }

    pub fn note(&mut self, moment: Moment) {
        if let Some(timeline) = &mut self.timeline {
            timeline.0.push(moment);
        }
    }

    pub fn heads(&self) -> Heads {
        self.heads.clone()
    }

    pub fn hands_ended(&self) -> BTreeMap<String, usize> {
        self.hands_ended.clone()
    }

    pub fn summary(&self, ledger: &Ledger) -> Summary {
        Summary {
            commits: self.nodes.len(),
            hands: self.hands_ended.values().sum(),
            rollbacks: self.era,
            rake: ledger.rake as usize,
            calls: self.calls.clone(),
            heads: self.heads(),
        }
    }

    pub fn commit(&mut self, id: &RoomId, commit: &Commit) {
        type Record = (Version, u64, Timestamp, Vec<(Audience, Bytes)>);
        let (.., encoded): Record = rmp_serde::from_slice(&commit.record).expect("a record");
        let decode = |(audience, bytes)| {
            let mut batch = EncodedEvents::decode(bytes).expect("an event");
            (audience, batch.events.remove(0))
        };
        let node = Node {
            parent: commit.expected,
            state: commit.state.clone(),
            events: encoded.into_iter().map(decode).collect(),
        };
        let (table, era) = (id.to_string(), self.era);
        // A commit that was lost with the store's memory can arrive once more, late.
        let is_new = !self.nodes.contains_key(&(table.clone(), commit.version));
        for (_, event) in node.events.iter().filter(|_| is_new) {
            if let Some(timeline) = &mut self.timeline {
                timeline.hear(&table, commit.version, common_kind(event));
            }
            match (self.reader.milestone)(event) {
                Some(Milestone::Started(round)) => {
                    let earlier = self.dealt.insert(round, era);
                    self.require(earlier.is_none(), || "a round was dealt twice".into());
                }
                Some(Milestone::Ended(round)) => {
                    *self.hands_ended.entry(table.clone()).or_default() += 1;
                    let unbroken =
                        self.dealt.get(&round) >= Some(&self.whole_since[shard_of(&table)]);
                    self.require(unbroken, || "a round went on after a rollback".into());
                }
                Some(Milestone::Shown(shown)) => self.show(&table, node.parent, &shown),
                None if matches!(common_kind(event), Some(Kind::HandsVoided(_))) => self
                    .require(era > 0 || self.timeline.is_some(), || {
                        "a round was voided, though no write was lost".into()
                    }),
                None => {}
            }
        }
        if self.fencing.contains(&table) && !(self.reader.books)(&node.state).1 {
            self.fencing.remove(&table);
            self.fenced.insert(table.clone(), era);
        }
        if let Some(last) = self.heads.get(&table).filter(|_| commit.expected.is_none()) {
            self.deleted.push((table.clone(), *last));
        }
        self.heads.insert(table.clone(), commit.version);
        self.nodes.insert((table, commit.version), node);
    }

    fn show(&mut self, table: &str, parent: Option<Version>, shown: &Shown) {
        let unbroken = *self.dealt.entry(shown.round.clone()).or_insert(self.era) == self.era;
        self.require(unbroken, || "a round went on after a rollback".into());
        *self.hands_ended.entry(table.into()).or_default() += usize::from(shown.seed.is_some());

        let mut rounds = std::mem::take(&mut self.rounds);
        let lineage = parent.into_iter().flat_map(|at| self.lineage(table, at));
        let events = (lineage.take(SEARCHED_COMMITS)).flat_map(|(_, node)| &node.events);
        let problem = rounds.show(shown, events.map(|(_, event)| event)).err();
        self.violations.extend(problem.map(String::from));
        self.rounds = rounds;
    }

    /// The room of one of the ledger's tables, if that is this game's.
    pub fn own_table<'a>(&self, table: &'a str) -> Option<&'a str> {
        (table.strip_prefix(&self.reader.ledger_prefix)).filter(|room| !room.contains(':'))
    }

    /// This game's service asks the ledger to change a table's books.
    pub fn touch(&mut self, table: &str) {
        let is_own = match self.timeline {
            Some(_) => read_ledger_id(table).is_some(),
            None => self.own_table(table).is_some(),
        };
        self.require(is_own, || format!("another game's {table} was touched"));
    }

    pub fn roll_back(&mut self, shard: usize, mut heads: Heads, ledger: &Ledger) {
        heads.retain(|table, _| shard_of(table) == shard);
        let is_current = |(table, version): &(&String, &Version)| {
            let (epoch, _) = (self.reader.books)(&self.node(table, **version).state);
            epoch
                == ledger
                    .head(&format!("{}{table}", self.reader.ledger_prefix))
                    .epoch
        };
        self.fencing = heads
            .iter()
            .filter(is_current)
            .map(|(table, _)| table.clone())
            .collect();
        self.heads.retain(|table, _| shard_of(table) != shard);
        self.heads.extend(heads);
        self.deleted.clear();
        self.era += 1;
        self.whole_since[shard] = self.era;
        self.note(Moment::Lost { shard });
    }

    /// The ledger has just recorded these hands.
    pub fn recorded(&mut self, table: &str, hands: &[String]) {
        let table = self.own_table(table).unwrap_or(table);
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

    pub fn succeeded(&mut self, call: &'static str) {
        self.calls.insert(call);
    }

    pub fn stop_counting(&mut self, player: PlayerId) {
        self.uncounted.insert(player.to_string());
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
        events: &[Vec<u8>],
    ) {
        assert!(
            self.node(table, cursor).seen_by(viewer).eq(events),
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

    /// The encoded table that `viewer` could see at `cursor`.
    pub fn snapshot(&self, table: &str, viewer: PlayerId, cursor: Version) -> Vec<u8> {
        let state = &self.node(table, cursor).state;
        (self.reader.snapshot)(state, &table.parse().expect("an id"), viewer)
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
        for (table, head) in
            (self.heads.iter()).chain(self.deleted.iter().map(|(table, at)| (table, at)))
        {
            for (version, node) in self.lineage(table, *head) {
                kept.push((table, version));
                for kind in node
                    .events
                    .iter()
                    .filter_map(|(_, event)| common_kind(event))
                {
                    match kind {
                        Kind::ChatMessage(chat) => {
                            assert!(said.insert(chat.text), "a retry applied twice")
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
            let is_paid = |round| paid.contains(round);
            assert!(self.rounds.ended().all(is_paid), "a round was not paid");
            let mut wallets = BTreeMap::<_, i64>::new();
            for ((table, player), gain) in &ledger.gains {
                if self.own_table(table).is_some() {
                    *wallets.entry(player.clone()).or_default() += gain;
                }
            }
            for player in &self.uncounted {
                wallets.remove(player);
                expected.remove(player);
            }
            assert_eq!(
                wallets, expected,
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
