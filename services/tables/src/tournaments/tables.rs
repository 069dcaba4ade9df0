//! What passes between a tournament and its tables.

use std::sync::{Arc, Weak};

use croupier_game::Chips;
use croupier_holdem::table::{
    Appearance, Assignment, Bot, Door, HandRecord, Holdem, LeaveReason, Order, Outlook, Owed,
    Settings, Standing, TournamentTable,
};
use croupier_rooms::{RoomId, WorkError};
use croupier_table::{Leaver, Placed, Report};
use croupier_table_host::Director;
use croupier_tournament::{Command, Entry, EntryState, Permit, Refusal, TableId, Ticket};
use futures::{StreamExt, stream};
use tonic::Code;
use tracing::{error, warn};

use super::live::Live;
use super::step::Step;
use super::{Head, Shared, Tournaments, bots};
use crate::poker::Poker;

const CONCURRENT_TABLES: usize = 64;

type Orders = croupier_table::Orders<Holdem>;

/// Orders on their way to a table.
pub(super) struct Dispatch {
    room: RoomId,
    orders: Orders,
    /// Whether anyone is arriving there.
    pub is_joined: bool,
}

/// What the ids of a tournament's tables start with.
pub(super) fn prefix(tournament: &RoomId) -> String {
    format!("{tournament}-t")
}

pub(super) fn table_name(tournament: &RoomId, table: TableId) -> String {
    format!("{}{}", prefix(tournament), table.0 + 1)
}

/// The inverse of [`table_name`].
pub(super) fn locate(room: &RoomId) -> Option<(RoomId, TableId)> {
    let (tournament, number) = room.as_str().rsplit_once("-t")?;
    let table = TableId(number.parse::<u32>().ok()?.checked_sub(1)?);
    Some((tournament.parse().ok()?, table))
}

/// For a table that no tournament knows.
fn closing_orders() -> Orders {
    Orders {
        version: u64::MAX,
        is_open: false,
        settings: None,
        seats: Vec::new(),
        leavers: Vec::new(),
        permit: None,
        last_round: None,
    }
}

impl Live {
    pub fn dispatch(&self, table: TableId, is_joined: bool) -> Option<Dispatch> {
        Some(Dispatch {
            room: table_name(&self.head.id, table).parse().ok()?,
            orders: self.orders(table)?,
            is_joined,
        })
    }

    fn orders(&self, table: TableId) -> Option<Orders> {
        let (row, notes) = (self.director.table(table)?, self.notes.get(&table));
        let seated = self.director.seated_at(table);
        let seats: Vec<_> = seated.filter_map(|entry| self.placed(entry)).collect();
        let has_bots = seats.iter().any(|seat| seat.player.is_bot());
        let present = self.director.header().clock.map_or(1, |it| it.level());
        let level = row.deal.as_ref().map_or(present, |deal| deal.level);
        let leavers = notes.iter().flat_map(|notes| &notes.leavers);
        let leavers = leavers.filter_map(|player| self.director.entry_of(*player));
        Some(Orders {
            version: self.head.status.version,
            is_open: row.open,
            settings: Some(self.table_settings(table, level)),
            seats,
            leavers: leavers.map(|entry| self.leaver(entry)).collect(),
            permit: (self.director.permit(table)).map(|it| self.assignment(&it, has_bots)),
            last_round: notes.and_then(|notes| notes.last_hand),
        })
    }

    fn table_settings(&self, table: TableId, number: u32) -> Settings {
        let plan = &self.head.plan;
        let (mut settings, level) = (plan.table.clone(), plan.structure.level(number));
        (settings.small_blind, settings.big_blind) = (level.small_blind, level.big_blind);
        (settings.min_buy_in, settings.max_buy_in) = (Chips::ZERO, Chips::ZERO);
        settings.ante = level.ante;
        settings.big_blind_ante = plan.structure.big_blind_ante && level.ante.is_positive();
        settings.roster = Arc::clone(&self.cast.tempers);
        settings.tournament = Some(Box::new(TournamentTable {
            tournament: self.head.id.to_string(),
            number: table.0 + 1,
            level: number,
        }));
        settings
    }

    fn placed(&self, entry: &Entry) -> Option<Placed<Holdem>> {
        let EntryState::Seated { seat, stack } = entry.state else {
            return None;
        };
        let appearance = match self.payments.of_entry(entry.id) {
            Some(payment) => Appearance {
                name: payment.name.clone(),
                profile: payment.profile.clone(),
            },
            None => Appearance {
                name: self.cast.name_of(entry.player),
                profile: Vec::new(),
            },
        };
        let bot = entry.player.is_bot().then(|| Bot {
            level: self.head.plan.table.bot_level,
            style: bots::style_of(entry.player),
        });
        Some(Placed {
            number: seat.number,
            player: entry.player,
            appearance,
            stack,
            is_absent: entry.absent,
            standing: Standing {
                bot,
                owes: Owed::Nothing,
            },
        })
    }

    fn leaver(&self, entry: &Entry) -> Leaver {
        let (reason, next_table) = match entry.state {
            EntryState::Seated { seat, .. } => {
                let next = table_name(&self.head.id, seat.table);
                (LeaveReason::Moved, Some(next))
            }
            EntryState::Finished { place: 1, .. } => (LeaveReason::TournamentEnded, None),
            _ => (LeaveReason::KnockedOut, None),
        };
        Leaver {
            player: entry.player,
            reason,
            next_table,
        }
    }

    fn assignment(&self, permit: &Permit, has_bots: bool) -> (croupier_table::Ticket, Order) {
        let director = &self.director;
        let assignment = Assignment {
            rotation: permit.rotation,
            seats: permit.players.iter().map(|dealt| dealt.seat).collect(),
            setup: permit.setup(),
            outlook: has_bots.then(|| Outlook {
                prizes: director.prizes().to_list(),
                players_left: director.players_left(),
                chips: director.chips(),
            }),
        };
        let Ticket { epoch, number, .. } = permit.ticket;
        let ticket = croupier_table::Ticket { epoch, number };
        (ticket, Order::Assign(Box::new(assignment)))
    }
}

impl Step<'_> {
    /// Takes a table's report, and gives its orders.
    pub fn hear(&mut self, table: TableId, report: &Report) -> Orders {
        let permit = self.live.director.permit(table).filter(|permit| {
            let Ticket { epoch, number, .. } = permit.ticket;
            report.ticket == Some(croupier_table::Ticket { epoch, number })
        });
        if let Some(permit) = permit {
            self.note_absences(table, report);
            if report.round.is_none() || self.record(&permit, report).is_err() {
                let _it_holds_the_permit = self.apply(Command::Void(permit.ticket));
            }
        }
        // The answer is enough, unless someone who is told of a move must find their seat first.
        if self.news.tables.get(&table) == Some(&false) {
            self.news.tables.remove(&table);
        }
        self.live.orders(table).unwrap_or_else(closing_orders)
    }

    fn note_absences(&mut self, table: TableId, report: &Report) {
        for &(player, _, absent) in &report.players {
            let entry = self.live.director.entry_of(player);
            let is_here = |it: &Entry| matches!(it.state, EntryState::Seated { seat, .. } if seat.table == table);
            if entry.is_some_and(|entry| is_here(entry) && entry.absent != absent) {
                let _they_are_seated = self.apply(Command::SetAbsent { player, absent });
            }
        }
    }

    fn record(&mut self, permit: &Permit, report: &Report) -> Result<(), Refusal> {
        let stack_of = |player| {
            report
                .players
                .iter()
                .find(|it| it.0 == player)
                .map(|it| it.1)
        };
        let stacks = permit.players.iter().filter_map(|it| stack_of(it.player));
        let (ticket, stacks) = (permit.ticket, stacks.collect::<Vec<_>>());
        // The table took this permit, so it knows of all who left before.
        let notes = self.live.notes.entry(ticket.table).or_default();
        notes.leavers.clear();
        let command = Command::Record {
            ticket,
            stacks: stacks.clone(),
        };
        self.apply(command).inspect_err(|refusal| {
            let (tournament, table) = (&self.live.head.id, ticket.table);
            error!(%tournament, %table, %refusal, "a hand does not add up, and is void");
        })?;
        self.live.notes.entry(ticket.table).or_default().last_hand = report.round;
        let players = permit.players.iter().zip(stacks);
        for (dealt, _) in players.filter(|(_, stack)| !stack.is_positive()) {
            self.note_leaver(ticket.table, dealt.entry);
        }
        Ok(())
    }
}

impl Tournaments {
    /// A table that misses its orders asks for them, and one that is not opened is found missing.
    pub(super) async fn send_orders(&self, head: &Head, all: Vec<Dispatch>) {
        let door = &Door::house().with_invite_code(head.plan.invite_code.clone());
        let send = |Dispatch { room, orders, .. }| async move {
            let terms = (door.clone(), head.plan.host.is_some());
            if let Err(error) = self.host.rooms.direct(&room, terms, orders).await {
                warn!(table = %room, %error, "a tournament's table will get its orders later");
            }
        };
        (stream::iter(all).for_each_concurrent(CONCURRENT_TABLES, send)).await;
    }
}

/// Where tables hand in their reports.
pub(super) struct Desk(pub Weak<Shared>);

#[tonic::async_trait]
impl Director<Poker> for Desk {
    async fn hear(
        &self,
        room: &RoomId,
        report: Report,
        mut hands: Vec<HandRecord>,
    ) -> Result<Orders, WorkError> {
        let tournaments = Tournaments(self.0.upgrade().ok_or("the replica has stopped")?);
        let Some((id, table)) = locate(room) else {
            return Ok(closing_orders());
        };
        let room = room.clone();
        let heard = tournaments.step(&id, move |step| {
            let orders = step.hear(table, &report);
            let void = report
                .round
                .filter(|round| Some(*round) != orders.last_round);
            hands.retain(|hand| Some(hand.id()) != void);
            (step.news.hands).extend(hands.into_iter().map(|hand| (room.clone(), hand)));
            orders
        });
        match heard.await {
            Err(status) if status.code() == Code::NotFound => Ok(closing_orders()),
            heard => Ok(heard?),
        }
    }
}
