//! What can be asked of a table, and where each request goes.

use std::time::Duration;

use croupier_fair::Digest;
use croupier_game::{Chips, PlayerId};
use serde::{Deserialize, Serialize};

use super::{
    AdvanceAction, Appearance, BotLevel, BotStyle, Chain, Direction, Event, Funding, HandId,
    LeaveReason, LedgerStake, Line, Maintenance, Refusal, SeatNumber, SeatStatus, Settings,
    Shipment, Step, Table, fast_forward,
};
use crate::hand::{Action, Street};

/// What people, bots and the server ask of a table.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Command {
    /// Reserves a seat. The reply is the buy-in to fetch from the ledger.
    Join(PlayerId, Join),
    /// From someone seated.
    Seated(PlayerId, Request),
    /// From the host. What is not given follows the table's settings.
    AddBot(PlayerId, Option<BotLevel>, Option<BotStyle>),
    /// From the host.
    RemoveBot(PlayerId, SeatNumber),
    /// A stream is open. Repeat it every [`RENEW_PRESENCE_EVERY`](super::RENEW_PRESENCE_EVERY).
    Attend { viewer: PlayerId, stream: u32 },
    /// That stream has closed.
    Depart { viewer: PlayerId, stream: u32 },
    /// Cashes out a player whose account is closed, or whom an operator removes.
    Evict(PlayerId),
    /// Changes the rules, between hands, and reopens the table if it was closing.
    Reconfigure(Box<Settings>),
    /// Cashes everyone out once the hand is over.
    Close,
    /// From the sandbox.
    Direct(Direction),
    /// From the sandbox: do what this much time would bring.
    FastForward(Duration),
    /// Starts or ends maintenance.
    Maintain(Option<Box<Maintenance>>),
    /// The ledger answered a [`Funding`]: with all that the stake has been given, or with a refusal.
    Funded { transfer: u64, total: Option<Chips> },
    /// The ledger and the archive have taken these.
    Shipped(Shipment),
    /// The room, as it was in this epoch, disagrees with the ledger or may have lost writes.
    Diverged { epoch: i64 },
    /// The ledger's books, read after ending `epoch`.
    Restore {
        epoch: i64,
        head: Chain,
        stakes: Vec<LedgerStake>,
    },
}

/// How someone wants to sit down.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Join {
    pub appearance: Appearance,
    pub seat: Option<SeatNumber>,
    pub buy_in: Option<Chips>,
    pub wait_for_big_blind: bool,
    pub invite_code: Option<String>,
}

/// What a seated player may ask. `TableService` explains each.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Request {
    Act {
        turn: u32,
        action: Move,
    },
    ActInAdvance {
        hand: HandId,
        street: Street,
        action: Option<AdvanceAction>,
    },
    Show {
        hand: HandId,
    },
    Leave {
        after_hand: bool,
    },
    TopUp {
        amount: Option<Chips>,
    },
    SitOut,
    SitIn {
        wait_for_big_blind: bool,
    },
    Straddle(bool),
    AddEntropy {
        commitment: Digest,
        entropy: Vec<u8>,
    },
    Chat(Line),
}

/// What a player does with their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    /// Just this.
    Plain(Action),
    /// Whichever call or raise takes the whole stack.
    AllIn,
}

/// What an accepted command tells its sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// Nothing more.
    Done,
    /// These chips must now be fetched from the ledger.
    Fund(Funding),
    /// The player has left with these chips.
    CashedOut(Chips),
    /// The bot sits here.
    BotSeated(SeatNumber),
}

impl Table {
    pub(super) fn carry_out(
        &mut self,
        command: Command,
        step: &mut Step<'_>,
    ) -> Result<Reply, Refusal> {
        match command {
            Command::Join(player, join) => return self.join(player, join, step).map(Reply::Fund),
            Command::Seated(player, request) => {
                let seat = self.seat_of(player).ok_or(Refusal::NotSeated)?;
                let reply = self.serve(player, seat, request, step)?;
                self.heard_from(seat, step);
                // The reply names a cursor, which the caller's stream must then reach.
                if let Some(seat) = self.seats.get(&seat).filter(|_| step.events.is_empty()) {
                    step.whisper(player, Event::ChoicesChanged(seat.choices));
                }
                return Ok(reply);
            }
            Command::AddBot(host, level, style) => {
                return self.add_bot(host, level, style, step).map(Reply::BotSeated);
            }
            Command::RemoveBot(host, seat) => self.remove_bot(host, seat, step)?,
            Command::Attend { viewer, stream } => self.attend(viewer, stream, step),
            Command::Depart { viewer, stream } => self.depart(viewer, stream, step),
            Command::Evict(player) => {
                let seat = self.seat_of(player).ok_or(Refusal::NotSeated)?;
                self.dismiss(seat, LeaveReason::Removed, true, step);
            }
            Command::Reconfigure(settings) => {
                self.closed = false;
                self.new_settings = (*settings != self.settings).then_some(settings);
            }
            Command::Close => self.close(step),
            Command::Direct(direction) => self.direct(direction, step)?,
            Command::FastForward(time) => fast_forward(self, |table| table, time, step),
            Command::Maintain(maintenance) => self.set_maintenance(maintenance, step),
            Command::Funded { transfer, total } => self.funded(transfer, total, step),
            Command::Shipped(shipment) => self.books.shipped(shipment),
            Command::Diverged { epoch } => self.diverged(epoch, step),
            Command::Restore {
                epoch,
                head,
                stakes,
            } => self.restore(epoch, head, &stakes, step),
        }
        Ok(Reply::Done)
    }

    fn serve(
        &mut self,
        player: PlayerId,
        seat: SeatNumber,
        request: Request,
        step: &mut Step<'_>,
    ) -> Result<Reply, Refusal> {
        match request {
            Request::Act { turn, action } => self.act(seat, turn, action, step)?,
            Request::ActInAdvance {
                hand,
                street,
                action,
            } => {
                self.act_in_advance(player, hand, street, action, step)?;
            }
            Request::Show { hand } => self.show(player, hand, step)?,
            Request::Leave { after_hand } => {
                self.dismiss(seat, LeaveReason::Requested, !after_hand, step);
                return Ok(self
                    .release(seat, step)
                    .map_or(Reply::Done, Reply::CashedOut));
            }
            Request::TopUp { amount } => return self.top_up(seat, amount, step).map(Reply::Fund),
            Request::SitOut => {
                let since = step.now;
                self.edit_seat(seat, step, |seat| {
                    seat.rest.get_or_insert((SeatStatus::SittingOut, since));
                });
            }
            Request::SitIn { wait_for_big_blind } => self.sit_in(seat, wait_for_big_blind, step)?,
            Request::Straddle(true) if !self.settings.allow_straddle => {
                return Err(Refusal::StraddleNotAllowed);
            }
            Request::Straddle(on) => self.edit_seat(seat, step, |seat| seat.choices.straddle = on),
            Request::AddEntropy { commitment, .. } if commitment != self.next_deck.commitment => {
                return Err(Refusal::CommitmentPassed);
            }
            Request::AddEntropy { entropy, .. } => self.next_deck.entropy.set(seat.0, &entropy)?,
            Request::Chat(line) => self.chat(seat, line, step)?,
        }
        Ok(Reply::Done)
    }
}
