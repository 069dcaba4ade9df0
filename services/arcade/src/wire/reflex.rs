//! The reflex duel on the wire.

use croupier_api::arcade::v1::event::Kind;
use croupier_api::arcade::v1::{self as pb, r#match::State};
use croupier_reflex::{Countdown, Duel, Event, Miss, Square, View};
use croupier_server::clock;

use super::{ToWire, seat_number};
use crate::error::RuleViolation;

fn square_id(id: u64) -> String {
    format!("{id:016x}")
}

fn square(square: Square) -> pb::Square {
    let [red, green, blue] = square.color;
    pb::Square {
        square_id: square_id(square.id),
        cell: Some(pb::Cell {
            row: square.row.into(),
            column: square.column.into(),
        }),
        color: format!("#{red:02X}{green:02X}{blue:02X}"),
        expire_time: Some(clock::to_proto(square.expires_at)),
    }
}

fn countdown(countdown: Countdown) -> pb::Countdown {
    pb::Countdown {
        seconds_left: countdown.seconds_left as i32,
        end_time: Some(clock::to_proto(countdown.ends_at)),
    }
}

impl ToWire for Duel {
    fn state(view: View) -> State {
        State::Reflex(pb::ReflexState {
            scores: view.scores.iter().map(|score| *score as i32).collect(),
            countdown: view.countdown.map(countdown),
            square: view.square.map(square),
        })
    }

    fn event(event: Event) -> Kind {
        match event {
            Event::CountedDown(count) => Kind::CountedDown(countdown(count)),
            Event::Shown(shown) => Kind::SquareShown(square(shown)),
            Event::Hit {
                square,
                seat,
                score,
            } => Kind::SquareHit(pb::SquareHit {
                square_id: square_id(square),
                seat: seat_number(seat),
                score: score as i32,
            }),
            Event::Expired(id) => Kind::SquareExpired(pb::SquareExpired {
                square_id: square_id(id),
            }),
        }
    }

    fn violation(miss: Miss) -> RuleViolation {
        RuleViolation::Reflex(miss)
    }
}
