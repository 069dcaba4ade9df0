//! A director on virtual time, with hands whose results the test chooses.

use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_tournament::{
    Changes, Command, Director, Draft, EntryId, EntryState, Permit, Refusal, Start, TableId,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub const START: Timestamp = Timestamp::from_millis(1_000_000);

pub struct Room {
    pub director: Director,
    pub now: Timestamp,
    rng: Xoshiro256PlusPlus,
}

pub fn player(number: u32) -> PlayerId {
    PlayerId::person(number.into())
}

/// Starts at [`START`], with late entry and one re-entry for two levels.
pub fn scheduled() -> Draft {
    Draft {
        start: Start::At(START),
        min_entries: 2,
        late_entry_levels: 2,
        reentries: 1,
        fee: Chips(100),
        ..Draft::sit_and_go(100)
    }
}

impl Room {
    /// Players 0 and up have entered.
    pub fn entered(draft: Draft, players: u32, seed: u64) -> Self {
        let mut room = Self {
            director: Director::new(draft.check().unwrap()),
            now: START - Duration::from_secs(1),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        };
        for number in 0..players {
            room.send(Command::Enter(player(number)));
        }
        room
    }

    pub fn sit_and_go(players: u32) -> Self {
        Self::entered(Draft::sit_and_go(players), players, 1)
    }

    pub fn started(draft: Draft, players: u32) -> Self {
        let mut room = Self::entered(draft, players, 1);
        room.wait(1);
        room
    }

    pub fn ask(&mut self, command: Command) -> Result<Changes, Refusal> {
        self.director.apply(command, self.now, &mut self.rng)
    }

    pub fn send(&mut self, command: Command) -> Changes {
        self.ask(command).unwrap()
    }

    /// Also checks that nothing changed.
    pub fn refused(&mut self, command: Command) -> Refusal {
        let before = self.director.rows();
        let refusal = self.ask(command).unwrap_err();
        assert_eq!(self.director.rows(), before);
        refusal
    }

    /// Lets time pass, and wakes the director whenever it asks.
    pub fn wait(&mut self, seconds: u64) -> Vec<Changes> {
        let (until, mut steps) = (self.now + Duration::from_secs(seconds), Vec::new());
        while let Some(due) = self.director.next_wake().filter(|&due| due <= until) {
            self.now = self.now.max(due);
            steps.push(self.send(Command::Wake));
        }
        self.now = until;
        steps
    }

    pub fn permit(&self, table: u32) -> Permit {
        self.director.permit(TableId(table)).expect("a permit")
    }

    /// Ends a table's hand. Each loser, by position, gives so many chips to the last player.
    pub fn lose(&mut self, table: u32, losses: &[(usize, i64)]) -> Changes {
        let permit = self.permit(table);
        let mut stacks: Vec<_> = permit.players.iter().map(|it| it.stack).collect();
        for &(position, chips) in losses {
            let lost = stacks[position].min(Chips(chips));
            stacks[position] -= lost;
            *stacks.last_mut().unwrap() += lost;
        }
        let ticket = permit.ticket;
        self.send(Command::Record { ticket, stacks })
    }

    /// Ends a table's hand with its first few players out.
    pub fn bust(&mut self, table: u32, count: usize) -> Changes {
        let losses: Vec<_> = (0..count).map(|position| (position, i64::MAX)).collect();
        self.lose(table, &losses)
    }

    /// The number of players at each open table.
    pub fn sizes(&self) -> Vec<usize> {
        let open = self.director.rows().tables.into_iter().filter(|it| it.open);
        open.map(|it| self.director.seated_at(it.id).count())
            .collect()
    }

    pub fn result(&self, entry: EntryId) -> (u32, i64) {
        match self.director.entry(entry).unwrap().state {
            EntryState::Finished { place, prize } => (place, prize.0),
            other => panic!("{other:?}"),
        }
    }
}

pub fn dealing(changes: &Changes) -> Vec<u32> {
    let mut tables: Vec<_> = changes.permits.iter().map(|it| it.ticket.table.0).collect();
    tables.sort_unstable();
    tables
}

/// Each finish's place and prize.
pub fn results(changes: &Changes) -> Vec<(u32, i64)> {
    let finishes = changes.finishes.iter();
    finishes.map(|it| (it.place, it.prize.0)).collect()
}
