//! What every table has, as protobuf. Nothing here decides who may see what.

use croupier_api::tables::v1::{self as pb, event::Kind};
use croupier_game::{Chips, PlayerId};
use croupier_rooms::RoomId;
use croupier_server::error::invalid_field;
use croupier_server::{clock, text};
use croupier_table::{
    AutoTopUp, Choices, Event, EventOf, LeaveReason, Maintenance, Rules, SeatNumber, SeatStatus,
    SeatView, Utterance, View, Waiter,
};
use prost::Message;
use tonic::Status;

use crate::game::{Hosted, SettingsOf, TableOf};

/// The longest name of a table.
pub const MAX_NAME_CHARS: usize = 40;
const MAX_CHAT_CHARS: usize = 200;
const MAX_NOTE_CHARS: usize = 200;

/// The id in a request's `table_id`.
pub fn table_id(text: &str) -> Result<RoomId, Status> {
    text.parse()
        .map_err(|problem| invalid_field("table_id", problem))
}

/// The id in a request's `player_id`.
pub fn player_id(text: &str) -> Result<PlayerId, Status> {
    text.parse()
        .map_err(|problem| invalid_field("player_id", problem))
}

/// A line of an operator's, which may be left empty.
pub fn note(field: &str, text: &str) -> Result<String, Status> {
    match text.trim() {
        "" => Ok(String::new()),
        text => text::field(field, text, MAX_NOTE_CHARS),
    }
}

/// What `SendChat` says.
pub fn chat(text: &str) -> Result<Utterance, Status> {
    text::chat("text", text, MAX_CHAT_CHARS).map(Utterance::Text)
}

/// What `SendEmote` shows.
pub fn emote(emote: pb::Emote, target_seat: i32) -> Result<Utterance, Status> {
    if emote == pb::Emote::Unspecified {
        return Err(invalid_field("emote", "must be one of the emotes"));
    }
    Ok(Utterance::Emote {
        emote: emote.into(),
        target: (target_seat != 0).then(|| seat_number(target_seat)),
    })
}

/// What `SetAutoTopUp` asks for. The table checks its range.
pub fn auto_top_up(wanted: pb::AutoTopUp) -> AutoTopUp {
    AutoTopUp {
        up_to: Chips(wanted.up_to),
        below: Chips(wanted.below),
    }
}

/// A number that no table has stands in for one that does not fit, so that the table can say so.
pub fn seat_number(number: i32) -> SeatNumber {
    SeatNumber(number.try_into().unwrap_or(u8::MAX))
}

/// An amount for which zero asks for the default. The table checks its range.
pub fn positive(amount: i64) -> Option<Chips> {
    (amount != 0).then_some(Chips(amount))
}

/// A snapshot of what every table has, and the rules' view to add to it.
pub fn table<G: Hosted>(
    id: &RoomId,
    view: View<G::Rules>,
) -> (pb::Table, <G::Rules as Rules>::View) {
    let common = pb::Table {
        table_id: id.to_string(),
        settings: Some(settings::<G>(&view.settings)),
        host_id: view.host.map(|host| host.to_string()).unwrap_or_default(),
        seats: view.seats.into_iter().map(seat::<G>).collect(),
        choices: view.choices.map(choices::<G>),
        restore_time: view.restored_at.map(clock::to_proto),
        maintenance: view.maintenance.as_ref().map(maintenance),
        waiting_list: view.waiting_list.into_iter().map(waiter).collect(),
        ..pb::Table::default()
    };
    (common, view.game)
}

/// A table's row in the lobby.
pub fn summary<G: Hosted>(id: &RoomId, table: &TableOf<G>) -> pb::TableSummary {
    let settings = settings::<G>(table.settings());
    pb::TableSummary {
        table_id: id.to_string(),
        colluding_bots: settings.bot_style() == pb::BotStyle::Team,
        settings: Some(settings),
        house: table.door().host().is_none(),
        people: table.seats().people() as i32,
        bots: table.seats().bots() as i32,
        free_seats: table.free_seats() as i32,
        maintenance: table.door().maintenance().map(maintenance),
        waiting: table.waiting_list().len() as i32,
    }
}

/// A table's settings.
pub fn settings<G: Hosted>(settings: &SettingsOf<G>) -> pb::Settings {
    let terms = G::Rules::terms(settings);
    let return_window = Some(terms.return_window).filter(|window| !window.is_zero());
    let mut described = pb::Settings {
        seat_count: terms.seat_count.into(),
        min_buy_in: terms.min_buy_in.0,
        max_buy_in: terms.max_buy_in.0,
        return_window: return_window.and_then(|window| window.try_into().ok()),
        pacing: Some(pb::Pacing {
            time_bank: terms.time_bank.try_into().ok(),
            hand_pause: terms.round_pause.try_into().ok(),
            max_absence: terms.max_absence.try_into().ok(),
            ..pb::Pacing::default()
        }),
        ..pb::Settings::default()
    };
    G::describe_settings(settings, &mut described);
    described
}

/// The notice of maintenance.
pub fn maintenance(maintenance: &Maintenance) -> pb::Maintenance {
    pb::Maintenance {
        message: maintenance.message.clone(),
        end_time: maintenance.ends_at.map(clock::to_proto),
    }
}

/// A taken seat.
pub fn seat<G: Hosted>(seat: SeatView<<G::Rules as Rules>::Standing>) -> pb::Seat {
    let status = match seat.status {
        SeatStatus::Reserved => pb::SeatStatus::Reserved,
        SeatStatus::Waiting => pb::SeatStatus::Waiting,
        SeatStatus::Playing => pb::SeatStatus::Playing,
        SeatStatus::SittingOut => pb::SeatStatus::SittingOut,
        SeatStatus::TimedOut => pb::SeatStatus::TimedOut,
        SeatStatus::Busted => pb::SeatStatus::Busted,
    };
    let profile = Some(&seat.profile[..]).filter(|profile| !profile.is_empty());
    let mut described = pb::Seat {
        seat: seat.number.0.into(),
        player_id: seat.player.to_string(),
        profile: profile.and_then(|profile| Message::decode(profile).ok()),
        name: seat.name,
        bot: seat.player.is_bot(),
        stack: seat.stack.0,
        pending_chips: seat.pending_chips.0,
        status: status.into(),
        disconnected: seat.disconnected,
        leaving: seat.leaving,
        time_bank: seat.time_bank.try_into().ok(),
        ..pb::Seat::default()
    };
    G::describe_seat(&seat.standing, &mut described);
    described
}

fn choices<G: Hosted>(choices: Choices<<G::Rules as Rules>::Choices>) -> pb::Choices {
    let mut described = pb::Choices {
        auto_top_up: choices.auto_top_up.map(|auto| pb::AutoTopUp {
            up_to: auto.up_to.0,
            below: auto.below.0,
        }),
        ..pb::Choices::default()
    };
    G::describe_choices(choices.game, &mut described);
    described
}

fn waiter(waiter: Waiter) -> pb::Waiter {
    pb::Waiter {
        player_id: waiter.player.to_string(),
        name: waiter.name,
        hold_expire_time: waiter.held_until.map(clock::to_proto),
    }
}

fn leave_reason(reason: LeaveReason) -> pb::LeaveReason {
    match reason {
        LeaveReason::Requested => pb::LeaveReason::Requested,
        LeaveReason::Absent => pb::LeaveReason::Absent,
        LeaveReason::BuyInRefused => pb::LeaveReason::BuyInRefused,
        LeaveReason::Removed => pb::LeaveReason::Removed,
        LeaveReason::GaveWay => pb::LeaveReason::GaveWay,
        LeaveReason::TableClosed => pb::LeaveReason::TableClosed,
        LeaveReason::Recovery => pb::LeaveReason::Recovery,
        LeaveReason::BotWinningsLimit => pb::LeaveReason::BotWinningsLimit,
        LeaveReason::Moved => pb::LeaveReason::Moved,
        LeaveReason::KnockedOut => pb::LeaveReason::KnockedOut,
        LeaveReason::TournamentEnded => pb::LeaveReason::TournamentEnded,
    }
}

/// An event in wire form, unless it is the rules' own.
pub enum Converted<Own> {
    /// One that any table has.
    Common(Box<pb::Event>),
    /// One for the game to convert.
    Own(Own),
}

/// Converts an event, if it is one that any table has.
pub fn event<G: Hosted>(event: EventOf<G::Rules>) -> Converted<<G::Rules as Rules>::Event> {
    let kind = match event {
        Event::Game(own) => return Converted::Own(own),
        Event::SeatTaken(taken) => Kind::SeatTaken(seat::<G>(taken)),
        Event::SeatChanged(changed) => Kind::SeatChanged(seat::<G>(changed)),
        Event::SeatLeft {
            seat,
            player,
            cashed_out,
            reason,
            next_table,
        } => Kind::SeatLeft(pb::SeatLeft {
            next_table_id: next_table.unwrap_or_default(),
            seat: seat.0.into(),
            player_id: player.to_string(),
            cashed_out: cashed_out.0,
            reason: leave_reason(reason).into(),
        }),
        Event::ChoicesChanged(new) => Kind::ChoicesChanged(choices::<G>(new)),
        Event::SettingsChanged(new) => Kind::SettingsChanged(settings::<G>(&new)),
        Event::MaintenanceChanged(new) => Kind::MaintenanceChanged(pb::MaintenanceChanged {
            maintenance: new.as_deref().map(maintenance),
        }),
        Event::WaitingListChanged(list) => Kind::WaitingListChanged(pb::WaitingListChanged {
            waiting_list: list.into_iter().map(waiter).collect(),
        }),
        Event::RoundsVoided { rounds, at } => Kind::HandsVoided(pb::HandsVoided {
            hand_ids: rounds.iter().map(ToString::to_string).collect(),
            restore_time: Some(clock::to_proto(at)),
        }),
        Event::Chat {
            seat,
            player,
            name,
            said,
            ..
        } => match said {
            Utterance::Text(text) => Kind::ChatMessage(pb::ChatMessage {
                seat: seat.0.into(),
                player_id: player.to_string(),
                name,
                text,
            }),
            Utterance::Emote { emote, target } => Kind::EmoteSent(pb::EmoteSent {
                seat: seat.0.into(),
                player_id: player.to_string(),
                emote,
                target_seat: target.map_or(0, |target| target.0.into()),
            }),
        },
    };
    Converted::Common(Box::new(pb::Event { kind: Some(kind) }))
}

/// An `Events` message whose events stay encoded, as a game may have kinds of its own.
#[derive(Message)]
pub struct EncodedEvents {
    /// Each is an encoded `Event`.
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub events: Vec<Vec<u8>>,
}
