//! A whole tournament between bots, on virtual time and with no server.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_cards::Card;
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_holdem::hand::Action;
use croupier_tournament::{
    Changes, Command, Director, EntryState, Permit, Prospects, Structure, Ticket,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::arena::Failure;
use crate::dealer::Dealer;
use crate::{Player, Situation};

/// A hand takes this long on the tournament's clock, and [`TURN_TIME`] more for each turn.
pub const HAND_TIME: Duration = Duration::from_secs(10);
/// See [`HAND_TIME`].
pub const TURN_TIME: Duration = Duration::from_secs(3);

/// How an entrant plays. Everyone is a stranger to them in every hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrant {
    /// [For the prizes](Player::decide_in_tournament).
    Tournament(Player),
    /// As at a cash table.
    Cash(Player),
    /// Not at all: they pay the blinds and are folded.
    Absent,
}

/// How one entrant did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// Their index among the entrants.
    pub entrant: usize,
    /// Tied players share the better place.
    pub place: u32,
    /// What they won.
    pub prize: Chips,
}

/// A tournament in play. The same seed gives the same tournament.
pub struct Tournament {
    director: Director,
    entrants: Vec<Entrant>,
    /// The hands in progress, by when they end, with their finishing stacks.
    hands: BTreeMap<(Timestamp, Ticket), Vec<Chips>>,
    prospects: Option<Prospects>,
    rng: Xoshiro256PlusPlus,
}

impl Tournament {
    /// Enters everyone.
    pub fn new(structure: Structure, entrants: Vec<Entrant>, seed: u64) -> Result<Self, Failure> {
        let mut tournament = Self {
            director: Director::new(structure),
            entrants,
            hands: BTreeMap::new(),
            prospects: None,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        };
        for index in 0..tournament.entrants.len() {
            let enter = Command::Enter(PlayerId::bot(index as u64));
            tournament.send(enter, Timestamp::default())?;
        }
        Ok(tournament)
    }

    /// The level, the players left, the prizes and the hands played.
    pub fn director(&self) -> &Director {
        &self.director
    }

    /// Plays to the end, and gives the standings, best first. `progress` is told the number of
    /// players left after each step.
    pub fn play(&mut self, progress: &mut dyn FnMut(u32)) -> Result<Vec<Standing>, Failure> {
        while !self.director.is_over() {
            let wake = self.director.next_wake();
            let wake = wake.ok_or("the tournament lacks the entrants to start")?;
            match self.hands.first_entry().filter(|hand| hand.key().0 < wake) {
                Some(hand) => {
                    let ((end, ticket), stacks) = hand.remove_entry();
                    self.send(Command::Record { ticket, stacks }, end)?;
                }
                None => self.send(Command::Wake, wake)?,
            }
            progress(self.director.players_left());
        }
        let standings = self.director.standings().into_iter();
        let finished = standings.filter_map(|entry| match entry.state {
            EntryState::Finished { place, prize } => Some(Standing {
                entrant: entry.id.0 as usize,
                place,
                prize,
            }),
            _ => None,
        });
        Ok(finished.collect())
    }

    fn send(&mut self, command: Command, now: Timestamp) -> Result<(), Failure> {
        let Changes { permits, .. } = self.director.apply(command, now, &mut self.rng)?;
        let (director, left) = (&self.director, self.director.players_left());
        self.prospects.take_if(|prospects| !prospects.suit(left));
        for permit in permits {
            let fresh = || Prospects::new(director.prizes(), left, director.chips());
            let prospects = self.prospects.get_or_insert_with(fresh);
            let (stacks, turns) = play_hand(&permit, &self.entrants, prospects, &mut self.rng)?;
            let end = now + HAND_TIME + TURN_TIME * turns;
            self.hands.insert((end, permit.ticket), stacks);
        }
        Ok(())
    }
}

/// The finishing stacks, and the number of turns.
fn play_hand(
    permit: &Permit,
    entrants: &[Entrant],
    prospects: &Prospects,
    rng: &mut Xoshiro256PlusPlus,
) -> Result<(Vec<Chips>, u32), Failure> {
    let (players, mut deck) = (&permit.players, Card::ALL);
    let (dealt, _) = deck.partial_shuffle(rng, 5 + 2 * players.len());
    let decide =
        |situation: &Situation| match entrants[players[situation.position].entry.0 as usize] {
            Entrant::Tournament(bot) => bot.decide_in_tournament(situation, prospects, rng),
            Entrant::Cash(bot) => bot.decide(situation, rng),
            Entrant::Absent => Action::Fold,
        };
    let (history, story) = Dealer::new(dealt, players.len()).play(permit.setup(), &[], decide)?;
    Ok((history.finishing_stacks, story.moves.len() as u32))
}
