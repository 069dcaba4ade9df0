//! Bots at a table, on virtual time.

use std::sync::Arc;
use std::time::Duration;

use croupier_bots::BotTable;
use croupier_cards::{Card, Rank};
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_holdem::hand::Deed;
use croupier_holdem::table::{
    BotLevel, BotStyle, Chain, Command, Door, Draft, Event, HandEvent, Roster, Table, Wager,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A table of four bots, which play while someone watches.
struct Room {
    game: BotTable,
    now: Timestamp,
    rng: ChaCha8Rng,
}

fn draft(bot_style: Option<BotStyle>) -> Draft {
    let mut roster = Roster::default();
    roster
        .0
        .iter_mut()
        .for_each(|persona| persona.thinking = [50, 200]);
    Draft {
        bot_count: 4,
        bot_level: BotLevel::Expert,
        bot_style,
        roster: Arc::new(roster),
        ..Draft::default()
    }
}

impl Room {
    fn new(draft: Draft) -> Self {
        Self::behind(Door::house(), draft)
    }

    fn behind(door: Door, draft: Draft) -> Self {
        let (now, mut rng) = (Timestamp::default(), ChaCha8Rng::seed_from_u64(1));
        let game = Table::open(draft.check().expect("settings"), door, now, &mut rng).into();
        let mut room = Self { game, now, rng };
        let epoch = room.game.table.books().head().epoch;
        room.apply(Command::Restore {
            epoch,
            head: Chain::default(),
            stakes: Vec::new(),
        });
        room
    }

    fn apply(&mut self, command: Command) {
        let mut step = Step::new(self.now, &mut self.rng);
        self.game
            .apply(command, &mut step)
            .expect("an accepted command");
    }

    /// Does the next thing that is due, on a table that has been stored and read back.
    fn wake(&mut self) -> Vec<Event> {
        let stored = rmp_serde::to_vec_named(&self.game).expect("a stored form");
        self.game = rmp_serde::from_slice(&stored).expect("a table");
        let books = self.game.table.books();
        self.apply(Command::Shipped(books.shipment(books.head().clone())));
        self.apply(Command::Attend {
            viewer: PlayerId::person(1),
            stream: 1,
        });
        self.now = self.game.next_wake().expect("something to do");
        let mut step = Step::new(self.now, &mut self.rng);
        self.game.wake(&mut step);
        step.events.into_iter().map(|(_, event)| event).collect()
    }

    fn styles(&self) -> Vec<BotStyle> {
        let seats = self.game.view(None).seats;
        seats
            .iter()
            .filter_map(|seat| Some(seat.standing.bot?.style))
            .collect()
    }
}

#[test]
fn bots_act_within_their_thinking_time_and_never_on_the_clock() {
    let mut room = Room::new(draft(None));
    let mut pauses = Vec::new();
    while pauses.len() < 200 {
        let turn = room.game.table.rules().turn();
        let events = room.wake();
        assert!(!events.iter().any(|event| matches!(
            event,
            Event::Game(HandEvent::Acted {
                timed_out: true,
                ..
            })
        )));
        if let Some((_, turn)) = turn {
            assert!(
                matches!(events[0], Event::Game(HandEvent::Acted { seat, .. }) if seat == turn.seat)
            );
            pauses.push(room.now.since(turn.clock.started_at));
        }
    }
    pauses.sort();
    let within = |pause: Duration, least, most| (least..=most).contains(&pause.as_millis());
    assert!(
        within(pauses[0], 400, 500) && within(pauses[199], 1500, 1600),
        "{pauses:?}"
    );
}

#[test]
fn a_table_mixes_the_honest_styles_unless_it_is_given_one() {
    let mixed = Room::new(draft(None)).styles();
    assert!(BotStyle::HONEST.iter().all(|style| mixed.contains(style)));
    assert_eq!(
        Room::new(draft(Some(BotStyle::Tight))).styles(),
        [BotStyle::Tight; 4]
    );
}

#[test]
fn a_team_leaves_once_its_table_no_longer_says_so() {
    let mut room = Room::new(draft(Some(BotStyle::Team)));
    room.apply(Command::Reconfigure(draft(None).check().unwrap().into()));
    assert_eq!(room.styles().len(), 4);
    assert!(!room.styles().contains(&BotStyle::Team));
}

/// In 150 hands: the most bots to put chips into one pot, and how often a lone holder of a pair of
/// jacks or better folded.
fn entrants(style: BotStyle) -> (usize, usize) {
    let mut room = Room::new(draft(Some(style)));
    let (mut hands, mut most, mut wasted, mut entered) = (0, 0, 0, Vec::new());
    let is_big_pair = |[a, b]: [Card; 2]| a.rank() == b.rank() && a.rank() >= Rank::Jack;
    while hands < 150 {
        let own_view = room
            .game
            .table
            .rules()
            .turn()
            .and_then(|(bot, _)| room.game.view(Some(bot)).game.hand);
        let holds_big_pair = own_view.is_some_and(|hand| {
            hand.players
                .iter()
                .any(|p| p.cards.is_some_and(is_big_pair))
        });
        for event in room.wake() {
            match event {
                Event::Game(HandEvent::Acted {
                    wager: Wager::Chosen(Deed::Fold),
                    ..
                }) => wasted += usize::from(holds_big_pair),
                Event::Game(HandEvent::Acted {
                    seat,
                    wager: Wager::Chosen(_),
                    amount,
                    ..
                }) if amount.is_positive() && !entered.contains(&seat) => {
                    entered.push(seat);
                }
                Event::Game(HandEvent::HandEnded(..)) => {
                    (hands, most) = (hands + 1, most.max(entered.len()));
                    entered.clear();
                }
                _ => {}
            }
        }
    }
    (most, wasted)
}

#[test]
fn only_a_team_keeps_out_of_its_own_way() {
    let (most, wasted) = entrants(BotStyle::Team);
    assert!(
        most == 1 && wasted <= 2,
        "{most} entered, and {wasted} big pairs were folded"
    );
    assert!(entrants(BotStyle::Balanced).0 > 1);
}

#[test]
fn bots_alone_at_a_players_table_keep_a_slow_pace_and_stop_when_nobody_watches() {
    let mut hasty = draft(None);
    (hasty.pacing.bot_delay, hasty.pacing.hand_pause) =
        (Some(Duration::ZERO), Some(Duration::ZERO));
    let mut room = Room::behind(Door::hosted(PlayerId::person(1)), hasty);
    for _ in 0..30 {
        let before = room.now;
        room.wake();
        assert!(room.now.since(before) >= Duration::from_millis(500));
    }

    let (viewer, left_at) = (PlayerId::person(1), room.now);
    room.apply(Command::Depart { viewer, stream: 1 });
    while let Some(at) = room
        .game
        .next_wake()
        .filter(|_| !room.game.table.door().is_closed())
    {
        room.now = at;
        let mut step = Step::new(at, &mut room.rng);
        room.game.wake(&mut step);
        let deals =
            |(_, event): &(_, Event)| matches!(event, Event::Game(HandEvent::HandStarted(_)));
        assert!(at.since(left_at) <= Duration::from_secs(3) || !step.events.iter().any(deals));
    }
}
