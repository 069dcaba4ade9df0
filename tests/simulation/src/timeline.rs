//! What became of each hand of a tournament, in order, at its tables and in its database.

use std::collections::{BTreeMap, BTreeSet};

use croupier_api::tables::v1::Table;
use croupier_api::tables::v1::event::Kind;
use croupier_rooms::Version;

use crate::world::shard_of;

#[derive(Clone, Debug)]
pub enum Moment {
    Dealt {
        table: String,
        hand: String,
        players: Vec<String>,
    },
    /// The table paid the pots, in the commit `at`.
    Ended {
        hand: String,
        at: Version,
    },
    /// The table said that the hand was interrupted.
    Voided {
        hand: String,
    },
    /// The director took the result. These are the stacks of everyone in the tournament afterwards.
    Counted {
        hand: String,
        stacks: BTreeMap<String, i64>,
    },
    Archived {
        hand: String,
    },
    /// A shard was rolled back or wiped.
    Lost {
        shard: usize,
    },
}

#[derive(Clone, Default)]
pub struct Timeline(pub Vec<Moment>);

/// One hand. Each time is a position in the timeline.
#[derive(Debug, Default)]
struct Hand {
    id: String,
    table: String,
    players: Vec<String>,
    dealt: usize,
    /// When it ended or was first said to be void.
    over: Option<usize>,
    last_commit: Option<Version>,
    voided: Option<usize>,
    stacks: Option<BTreeMap<String, i64>>,
    is_archived: bool,
}

impl Hand {
    fn counts(&self) -> bool {
        self.stacks.is_some()
    }
}

impl Timeline {
    /// Takes in an event of the commit `at`.
    pub fn hear(&mut self, table: &str, at: Version, event: Option<Kind>) {
        match event {
            Some(Kind::HandStarted(hand)) => self.0.push(Moment::Dealt {
                table: table.to_owned(),
                hand: hand.hand_id,
                players: hand.players.into_iter().map(|it| it.player_id).collect(),
            }),
            Some(Kind::HandEnded(ended)) => {
                let hand = ended.hand_id;
                self.0.push(Moment::Ended { hand, at });
            }
            Some(Kind::HandsVoided(voided)) => {
                let hands = voided.hand_ids.into_iter();
                self.0.extend(hands.map(|hand| Moment::Voided { hand }));
            }
            _ => {}
        }
    }

    /// In the order of dealing.
    fn hands(&self) -> Vec<Hand> {
        fn find<'a>(hands: &'a mut [Hand], id: &str) -> &'a mut Hand {
            let found = hands.iter_mut().rfind(|hand| hand.id == id);
            found.unwrap_or_else(|| panic!("{id} was never dealt"))
        }
        let mut hands = Vec::new();
        for (time, moment) in self.0.iter().cloned().enumerate() {
            match moment {
                Moment::Dealt {
                    table,
                    hand,
                    players,
                } => hands.push(Hand {
                    id: hand,
                    table,
                    players,
                    dealt: time,
                    ..Hand::default()
                }),
                Moment::Ended { hand, at } => {
                    let hand = find(&mut hands, &hand);
                    (hand.over, hand.last_commit) = (Some(time), Some(at));
                }
                Moment::Voided { hand } => {
                    let hand = find(&mut hands, &hand);
                    hand.over.get_or_insert(time);
                    hand.voided.get_or_insert(time);
                }
                Moment::Counted { hand, stacks } => {
                    let earlier = find(&mut hands, &hand).stacks.replace(stacks);
                    assert_eq!(earlier, None, "{hand} counted twice");
                }
                Moment::Archived { hand } => find(&mut hands, &hand).is_archived = true,
                Moment::Lost { .. } => {}
            }
        }
        hands
    }

    /// When the shard that holds `table` lost writes.
    fn losses(&self, table: &str) -> BTreeSet<usize> {
        let is_loss =
            |it: &Moment| matches!(it, Moment::Lost { shard } if *shard == shard_of(table));
        (0..self.0.len())
            .filter(|at| is_loss(&self.0[*at]))
            .collect()
    }

    /// Checks every hand, given the table as of any commit. Gives how many counted and how many not.
    pub fn check(
        &self,
        was_cancelled: bool,
        table_at: impl Fn(&str, Version) -> Table,
    ) -> (usize, usize) {
        let hands = self.hands();
        for hand in &hands {
            assert_eq!(
                hand.is_archived,
                hand.counts(),
                "the archive is wrong: {hand:?}"
            );
            let Some(stacks) = &hand.stacks else { continue };
            let table = table_at(&hand.table, hand.last_commit.expect("a hand that ended"));
            for player in &hand.players {
                let seat = table.seats.iter().find(|it| it.player_id == *player);
                // Whoever is out has no stack, nor has anyone once the tournament has ended.
                let shown = seat.expect("a seat").stack;
                assert!(
                    stacks.is_empty() || shown == 0 || stacks.get(player) == Some(&shown),
                    "{player} was shown {shown} chips: {hand:?}"
                );
            }
            // A room that is rolled back into a hand cannot know how that went on.
            let losses = self.losses(&hand.table);
            let is_excused = |at| losses.range(hand.dealt..at).next().is_some();
            assert!(
                hand.voided.is_none_or(is_excused),
                "it counted, and is void: {hand:?}"
            );
        }
        self.check_one_table_at_a_time(&hands);
        for table in hands.iter().map(|it| &it.table).collect::<BTreeSet<_>>() {
            let own: Vec<_> = hands.iter().filter(|it| it.table == *table).collect();
            self.check_void_hands(&own, self.losses(table), was_cancelled);
        }
        let counted = hands.iter().filter(|hand| hand.counts()).count();
        (counted, hands.len() - counted)
    }

    /// A hand that lost writes may have made void is left out, as it need never end.
    fn check_one_table_at_a_time(&self, hands: &[Hand]) {
        let mut last: BTreeMap<&String, &Hand> = BTreeMap::new();
        for hand in hands {
            if hand.counts() || self.losses(&hand.table).is_empty() {
                for player in &hand.players {
                    let before = last.insert(player, hand);
                    let is_free = before.is_none_or(|it| it.over.is_some_and(|at| at < hand.dealt));
                    assert!(is_free, "{player} is dealt in twice: {before:?} {hand:?}");
                }
            }
        }
    }

    /// Each loss of writes may cost a table one hand: the one in progress, or else the next, if the
    /// report of the one in progress was already on its way. Cancelling may cost it the last.
    fn check_void_hands(&self, hands: &[&Hand], mut losses: BTreeSet<usize>, was_cancelled: bool) {
        for (index, hand) in hands.iter().enumerate().filter(|it| !it.1.counts()) {
            let before = hands[..index].last().map_or(0, |it| it.dealt);
            let next = hands.get(index + 1).map(|it| it.dealt);
            let cause = losses
                .range(before..next.unwrap_or(usize::MAX))
                .next()
                .copied();
            let has_cause = cause.is_some_and(|at| losses.remove(&at));
            assert!(
                has_cause || (was_cancelled && next.is_none()),
                "void for no reason: {hand:?}, in {:#?}",
                &self.0[before..next.unwrap_or(self.0.len())]
            );
        }
    }
}
