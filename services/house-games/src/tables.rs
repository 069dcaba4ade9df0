//! One game's tables on one replica.

use std::sync::Arc;

use croupier_api::house::v1 as pb;
use croupier_game::{Game, PlayerId};
use croupier_hosting::{Call, Mutation};
use croupier_rooms::RoomId;
use croupier_server::rate::{Rate, RateLimiter};
use croupier_server::{Failure, Reason, clock, error};
use croupier_table::{Command, Request, RoundRecord, Rules};
use croupier_table_host::{Archive, Archived, RecordOf, TableHost, wire};
use tonic::Status;

use crate::games::HouseGame;

/// One game's tables on one replica. It serves the shared calls for that game alone.
pub struct GameTables<G: HouseGame> {
    pub(crate) host: Arc<TableHost<G>>,
    pub(crate) hints: RateLimiter<PlayerId>,
    /// Only the simulation has none.
    archive: Option<Archive<RecordOf<G>>>,
}

impl<G: HouseGame> GameTables<G> {
    /// The calls over a host that is already made. With no archive, those that read it fail.
    pub fn new(
        host: Arc<TableHost<G>>,
        archive: Option<Archive<RecordOf<G>>>,
        hints: Rate,
    ) -> Self {
        Self {
            host,
            hints: RateLimiter::new("hints", hints),
            archive,
        }
    }

    pub(crate) fn archive(&self) -> Result<&Archive<RecordOf<G>>, Status> {
        (self.archive.as_ref()).ok_or_else(|| error::internal("this replica has no database"))
    }

    /// A rollback that went unnoticed would reopen the betting on a round whose seed is known.
    pub(crate) fn check_store(&self) -> Result<(), Status> {
        if self.host.rooms.runtime().store().detects_rollbacks() {
            return Ok(());
        }
        let message = format!(
            "{} needs a Redis whose lost writes can be detected",
            G::NAME
        );
        Err((Failure::new(Reason::FeatureDisabled, message).with("feature", G::NAME)).into())
    }

    /// The first release of accounts would drop what a round was expected to cost.
    ///
    /// Only a fresh answer may refuse for good: the call may be a retry of one that another replica,
    /// which had heard of the switch, has carried out.
    pub(crate) async fn check_upgrade(&self) -> Result<(), Status> {
        let controls = self.host.rooms.controls();
        if !controls.is_upgrade_finished() {
            controls.refresh().await?;
        }
        (controls.is_upgrade_finished().then_some(())).ok_or_else(error::upgrade_not_finished)
    }

    /// Carries out a seated player's request, and gives the cursor of the result.
    pub(crate) async fn request(
        &self,
        call: &Call<impl Mutation>,
        table_id: &str,
        request: Request<<G::Rules as Rules>::Action>,
    ) -> Result<String, Status> {
        let command = Command::Seated(call.caller.player, request);
        let applied = self.host.rooms.call(call, table_id, command).await?;
        Ok(applied.version.to_string())
    }

    /// The same for a bet, which a replica that has not heard the operator's switches cannot judge.
    pub(crate) async fn bet(
        &self,
        call: &Call<impl Mutation>,
        table_id: &str,
        bet: <G::Rules as Rules>::Action,
    ) -> Result<String, Status> {
        self.check_store()?;
        self.host.rooms.controls().require_known().await?;
        self.request(call, table_id, Request::Play(bet)).await
    }

    /// A page of a player's finished rounds, and the token for the next.
    pub(crate) async fn rounds(
        &self,
        player: PlayerId,
        size: i32,
        token: &str,
    ) -> Result<(Vec<pb::RoundRecord>, String), Status> {
        let (rounds, next) = self.archive()?.page(player, size, token).await?;
        let records = rounds.iter().filter_map(|round| record::<G>(round, player));
        Ok((records.collect(), next))
    }
}

/// A snapshot.
pub(crate) fn snapshot<G: HouseGame>(
    id: &RoomId,
    game: &G::Game,
    viewer: Option<PlayerId>,
) -> pb::Table {
    let (common, view) = wire::table::<G>(id, game.view(viewer));
    G::table(common, view)
}

/// A finished round from the side of `player`, if they had a bet.
pub(crate) fn record<G: HouseGame>(
    round: &Archived<RecordOf<G>>,
    player: PlayerId,
) -> Option<pb::RoundRecord> {
    Some(pb::RoundRecord {
        round_id: round.record.id().to_string(),
        table_id: round.table_id.clone(),
        start_time: Some(clock::to_proto(round.record.started_at())),
        ..G::record(&round.record, player)?
    })
}
