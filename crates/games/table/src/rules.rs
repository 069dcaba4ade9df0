//! What a staked game tells its table.

use std::time::Duration;

use croupier_fair::Bytes;
use croupier_game::{Chips, PlayerId, Timestamp};
use rand::CryptoRng;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Context, RefusalOf, Reply, SeatNumber};

/// Names a round. It must be random, as a counter would repeat after a rollback.
pub type RoundId = Bytes<16>;

/// What is part of a room's stored state.
pub trait Stored: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Stored for T {}

/// A game that is played for chips, one round at a time.
///
/// The table drives it in this order:
///
/// 1. Once enough seats are ready and the pause is over, it calls [`start`](Self::start).
/// 2. It passes on players' actions, and calls [`wake`](Self::wake) at the time that
///    [`next_wake`](Self::next_wake) gives. [`advance`](Self::advance) follows every call.
/// 3. The rules end the round with [`Context::finish`] or [`Context::call_off`], exactly once. Until
///    then the table pays nobody who was [dealt in](Context::deal_in), so a round that never ends
///    traps their chips.
/// 4. After a pause the table calls [`clear`](Self::clear), and starts over.
///
/// A failure can cut in at any point with [`void`](Self::void). A refused action must change
/// nothing and tell nothing, or a retry would see another table.
pub trait Rules: Stored {
    /// A table's settings, already checked.
    type Settings: Stored + PartialEq;
    /// What the game keeps about a seat and shows to everyone, such as the blinds that it owes.
    type Standing: Stored + PartialEq + Default;
    /// What a player has chosen, which only they see.
    type Choices: Stored + Copy + PartialEq + Default;
    /// What a seated player can do.
    type Action: Clone + Send + Sync;
    /// What can be asked with no seat: by the table's host, or by a sandbox.
    type Order: Clone + Send + Sync;
    /// Why either was turned down.
    type Refusal: std::error::Error + Send + Sync;
    /// Something that happened in a round.
    type Event: Send;
    /// The round, less what one viewer may not see.
    type View;
    /// What is archived of a round.
    type Record: RoundRecord;

    /// Whether an idle table starts a round with no pause, as a game that opens with betting can.
    const STARTS_AT_ONCE: bool = false;

    /// The settings that the table itself goes by.
    fn terms(settings: &Self::Settings) -> Terms;

    /// Takes out of the settings whatever a [restricted](crate::Table::restricted) table plays without.
    fn restrict(_settings: &mut Self::Settings) {}

    /// The game before its first round.
    fn new(rng: &mut dyn CryptoRng) -> Self;

    /// Begins a round among the [ready](crate::Seats::ready) seats, or gives `false` if it cannot.
    fn start(&mut self, table: &mut Context<'_, '_, Self>) -> bool;

    /// Carries out a seated player's action, during a round or between two.
    fn act(
        &mut self,
        seat: SeatNumber,
        action: Self::Action,
        table: &mut Context<'_, '_, Self>,
    ) -> Result<(), RefusalOf<Self>>;

    /// Carries out an order.
    fn obey(
        &mut self,
        order: Self::Order,
        table: &mut Context<'_, '_, Self>,
    ) -> Result<Reply, RefusalOf<Self>>;

    /// Moves the round along as far as it goes without a decision.
    fn advance(&mut self, table: &mut Context<'_, '_, Self>);

    /// When the round next has something to do unprompted, if ever.
    fn next_wake(&self, settings: &Self::Settings) -> Option<Timestamp>;

    /// Enforces a clock that a late action should still beat. Other timers belong in `advance`.
    fn wake(&mut self, _table: &mut Context<'_, '_, Self>) {}

    /// Takes away a round that has finished.
    fn clear(&mut self, table: &mut Context<'_, '_, Self>);

    /// Throws the round away, and names it if it had not finished. The table gives the bets back
    /// and tells everyone.
    fn void(&mut self, table: &mut Context<'_, '_, Self>) -> Option<RoundId>;

    /// Replaces any secret of a later round, as writes that were lost may have shown it.
    fn discard_secrets(&mut self, _table: &mut Context<'_, '_, Self>) {}

    /// What `viewer` may see; `None` is a stranger.
    fn view(&self, viewer: Option<PlayerId>) -> Self::View;

    /// How far the round still holds a player who was dealt in.
    fn hold(&self, _player: PlayerId) -> Hold {
        Hold::Playing
    }

    /// Whether a seat must pay something before it is dealt in, and so shows as waiting.
    fn owes(_standing: &Self::Standing) -> bool {
        false
    }

    /// Whether the next round waits for a spectator even though a person is ready.
    fn needs_spectator(&self) -> bool {
        false
    }

    /// Seats bots, if the game has any. It is called after every change.
    fn seat_bots(_table: &mut Context<'_, '_, Self>) {}

    /// Reacts to new settings, which are adopted between rounds.
    fn reconfigured(_before: &Self::Settings, _table: &mut Context<'_, '_, Self>) {}

    /// For a sandbox: moves the start of every clock into the past.
    fn rewind(&mut self, _by: Duration) {}

    /// For a sandbox: tells everyone where the clocks now stand.
    fn announce_clocks(&self, _table: &mut Context<'_, '_, Self>) {}
}

/// The settings that every table has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// How many can sit.
    pub seat_count: u8,
    /// How many must be ready for a round to start.
    pub min_players: u8,
    /// The smallest buy-in.
    pub min_buy_in: Chips,
    /// The largest buy-in, and the largest stack that a top-up can make.
    pub max_buy_in: Chips,
    /// What is bought when no amount is given, and what a bot plays with.
    pub usual_buy_in: Chips,
    /// A bot with less than this is refilled.
    pub min_bot_stack: Chips,
    /// Each sitting's extra time for decisions.
    pub time_bank: Duration,
    /// The pause before each round.
    pub round_pause: Duration,
    /// How long a player may be away before being cashed out.
    pub max_absence: Duration,
    /// Someone who comes back this soon must bring the stack that they left with.
    pub return_window: Duration,
}

/// How far a round holds a player. A person keeps their seat until it ends in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// They may still win or lose.
    Playing,
    /// Their result is known, so they may top up from what they have behind.
    Decided,
    /// The round no longer needs even their seat, so a bot may give it up.
    Released,
}

/// How a round ended. With `house`, the results sum to zero.
pub struct Outcome<Record> {
    /// One for each player who was dealt in.
    pub results: Vec<PlayerResult>,
    /// What the house won, apart from its bots.
    pub house: Chips,
    /// What to archive.
    pub record: Record,
}

/// One player's part in an [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayerResult {
    /// Who.
    pub player: PlayerId,
    /// What they won, or lost if negative. They cannot lose more than their stack.
    pub net: Chips,
    /// What they put up, for their report.
    pub staked: Chips,
}

/// What is archived of a round.
pub trait RoundRecord: Stored {
    /// The round.
    fn id(&self) -> RoundId;

    /// When it began.
    fn started_at(&self) -> Timestamp;

    /// Those in whose history it appears.
    fn players(&self) -> Vec<PlayerId>;

    /// Must grow whenever the record is [amended](Context::amend).
    fn revision(&self) -> usize {
        0
    }
}
