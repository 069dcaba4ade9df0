//! Follows one player's entries, and says what is new.

use std::collections::{BTreeMap, BTreeSet};

use croupier_api::tables::v1::TournamentNotice;
use croupier_api::tables::v1::notice::Kind;
use croupier_game::PlayerId;
use croupier_rooms::RoomId;
use croupier_tournament::{EntryId, EntryState, Seat};
use tonic::Status;

use crate::tournaments::cashier::amount_due;
use crate::tournaments::live::Live;
use crate::tournaments::{Outcome, Tournaments, tables};

/// An entry's state, less what changes with every hand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Waiting,
    Seated(Seat),
    Out,
    Ended(Outcome),
}

/// What one stream has been told of its player's tournaments.
pub(crate) struct Whereabouts {
    player: PlayerId,
    known: BTreeMap<RoomId, (EntryId, Place)>,
}

impl Live {
    fn whereabouts(&self, player: PlayerId) -> Option<((EntryId, Place), TournamentNotice)> {
        let (entry, head) = (self.director.entry_of(player)?, &self.head);
        let mut notice = TournamentNotice {
            tournament_id: head.id.to_string(),
            name: head.plan.table.name.clone(),
            invite_code: head.plan.invite_code.clone().unwrap_or_default(),
            entries: head.status.entries.cast_signed(),
            ..Default::default()
        };
        let place = match entry.state {
            EntryState::Registered => Place::Waiting,
            EntryState::KnockedOut { .. } | EntryState::Out { .. } => Place::Out,
            EntryState::Refunded => Place::Ended(Outcome::Refund),
            EntryState::Seated { seat, .. } => {
                notice.seat = seat.number.0.into();
                Place::Seated(seat)
            }
            EntryState::Finished { place, prize } => {
                notice.place = place.cast_signed();
                Place::Ended(Outcome::Result { place, prize })
            }
        };
        if let Place::Ended(outcome) = place {
            notice.amount = amount_due(head, outcome).0;
        }
        Some(((entry.id, place), notice))
    }
}

impl Whereabouts {
    pub fn new(player: PlayerId) -> Self {
        Self {
            player,
            known: BTreeMap::new(),
        }
    }

    /// The tables where the player sat when last looked for.
    pub fn tables(&self) -> BTreeSet<RoomId> {
        let table = |(id, (_, place)): (&RoomId, &(EntryId, Place))| match place {
            Place::Seated(seat) => tables::table_name(id, seat.table).parse().ok(),
            _ => None,
        };
        self.known.iter().filter_map(table).collect()
    }

    /// Adds to `news` what has changed, each with the id of its table if it has one.
    pub async fn update(
        &mut self,
        tournaments: &Tournaments,
        news: &mut Vec<(String, Kind)>,
    ) -> Result<(), Status> {
        let player = self.player;
        let open = tournaments.storage.open_for(player).await?;
        let ids: BTreeSet<_> = open.iter().chain(self.known.keys()).cloned().collect();
        for id in ids {
            let found = tournaments
                .read(&id, |live| live.whereabouts(player))
                .await?;
            let Some((now, notice)) = found else { continue };
            let before = self.known.insert(id.clone(), now);
            let is_move = matches!(before, Some((entry, Place::Seated(_))) if entry == now.0);
            let table = |seat: Seat| tables::table_name(&id, seat.table);
            news.extend(match now.1 {
                _ if before == Some(now) => None,
                Place::Waiting => None,
                Place::Seated(seat) if is_move => {
                    Some((table(seat), Kind::TournamentMoved(notice)))
                }
                Place::Seated(seat) => Some((table(seat), Kind::TournamentSeated(notice))),
                // What was so before the stream opened is no news.
                _ if before.is_none() => None,
                Place::Out => Some((String::new(), Kind::TournamentOut(notice))),
                Place::Ended(Outcome::Refund) => {
                    Some((String::new(), Kind::TournamentRefunded(notice)))
                }
                Place::Ended(_) => Some((String::new(), Kind::TournamentFinished(notice))),
            });
            if matches!(now.1, Place::Ended(_)) && !open.contains(&id) {
                self.known.remove(&id);
            }
        }
        Ok(())
    }
}
