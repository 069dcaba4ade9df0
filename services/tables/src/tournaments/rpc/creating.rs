//! Making tournaments, and a host's calling one off.

use std::time::Duration;

use croupier_api::features::{PLAYER_TABLE_BOTS, PLAYER_TABLES};
use croupier_api::tournaments::v1::{CreateTournamentRequest, TournamentView};
use croupier_game::PlayerId;
use croupier_hosting::{Call, invite};
use croupier_rooms::RoomId;
use croupier_server::{Failure, Reason, error, text};
use croupier_tournament::{Command, Refusal, Stage};
use tonic::Status;

use crate::tournaments::error::refusal_status;
use crate::tournaments::hosted::at_most;
use crate::tournaments::{List, Lookup, Plan, Tournaments};
use crate::wire::player_bounds;

const MAX_HOSTED: usize = 10;
const FURTHEST_START: Duration = Duration::from_hours(366 * 24);
/// An operator's start may lie this far back, which means now. A player must have time to enter.
const START_SLACK: Duration = Duration::from_secs(60);

fn too_many() -> Status {
    let message = format_args!("you host {MAX_HOSTED} tournaments that have not ended");
    let failure = Failure::new(Reason::TooManyTournaments, message);
    failure.with("limit", MAX_HOSTED).into()
}

impl Tournaments {
    async fn count_hosted(&self, host: PlayerId) -> Result<usize, Status> {
        let hosted = self
            .storage
            .list(List::HostedBy(host), None, MAX_HOSTED + 1);
        Ok(hosted.await?.len())
    }

    pub(super) async fn create_hosted(
        &self,
        Call { caller, message }: Call<CreateTournamentRequest>,
    ) -> Result<TournamentView, Status> {
        let host = caller.player;
        self.host.rooms.controls().require_known().await?;
        let bounds = player_bounds(self.host.rooms.controls());
        let plan = Plan::hosted(host, message.settings.unwrap_or_default(), bounds)?;
        let origin = self.origin(host, &message.request_id)?;
        let admit = async {
            let features = [PLAYER_TABLES, PLAYER_TABLE_BOTS];
            let has_bots = plan.bot_wait.is_some();
            self.check_in_service(&features[..=usize::from(has_bots)])
                .await?;
            if self.count_hosted(host).await? >= MAX_HOSTED {
                return Err(too_many());
            }
            self.creations.check(&host)
        };
        let id = self.create(plan.clone(), origin, admit).await?;
        // Calls made side by side may all have found room.
        if self.count_hosted(host).await? > MAX_HOSTED && self.call_off(&id).await? {
            return Err(too_many());
        }
        self.read(&id, |live| live.view(Some(host))).await
    }

    /// What a retry of this request finds its tournament by.
    pub(super) fn origin(&self, by: PlayerId, request_id: &str) -> Result<Option<String>, Status> {
        let key = text::request_id(request_id)?.map(|id| self.request_key(by, id));
        Ok(key
            .transpose()?
            .map(|key| format!("request {by} {key:016x}")))
    }

    /// Stores a tournament once `admit` has let it, unless `origin` has made one already. It is given
    /// any invite code, and any series is named for it.
    pub(super) async fn create(
        &self,
        mut plan: Plan,
        origin: Option<String>,
        admit: impl Future<Output = Result<(), Status>>,
    ) -> Result<RoomId, Status> {
        if let Some(id) = self.made_by(origin.as_deref(), &plan).await? {
            return Ok(id);
        }
        self.check_affordable_and_timely(&plan)?;
        self.host.rooms.controls().require_upgrade().await?;
        admit.await?;
        let random = || self.host.rooms.runtime().random();
        plan.invite_code = plan.table.invite_only.then(|| invite::new_code(random()));
        if let Some(series) = &mut plan.series {
            series.id = RoomId::from_bits(random()).to_string();
        }
        let head = self.new_head(plan);
        if self.storage.create(&head, origin.as_deref()).await? {
            return Ok(head.id);
        }
        // A retry was first, or else a random id was taken.
        (self.made_by(origin.as_deref(), &head.plan).await?).ok_or_else(error::overloaded)
    }

    async fn made_by(&self, origin: Option<&str>, plan: &Plan) -> Result<Option<RoomId>, Status> {
        let Some(origin) = origin else {
            return Ok(None);
        };
        let Some(id) = self.storage.find(Lookup::Origin(origin)).await? else {
            return Ok(None);
        };
        let asked = |it: &Plan| (it.describe(true), it.series.as_ref().map(|it| it.interval));
        match self.read(&id, |live| asked(&live.head.plan)).await? == asked(plan) {
            true => Ok(Some(id)),
            false => Err(error::status(
                Reason::RequestIdReused,
                "that request_id was used for another tournament",
            )),
        }
    }

    fn check_affordable_and_timely(&self, plan: &Plan) -> Result<(), Status> {
        if let Some(most) = self.host.rooms.controls().max_stake() {
            let rules = &plan.structure;
            at_most("fee", rules.fee.0, (0, most.0))?;
            at_most("buy_in", rules.buy_in.0, (0, (most - rules.fee).0))?;
        }
        let (now, start) = (self.now(), plan.start_time());
        let earliest = plan.host.map_or(now - START_SLACK, |_| now);
        match start.is_none_or(|at| (earliest..=now + FURTHEST_START).contains(&at)) {
            true => Ok(()),
            false => {
                let problem = "must be in the future, and within a year";
                Err(Failure::of_field(Reason::SettingsInvalid, "start_time", problem).into())
            }
        }
    }

    pub(super) async fn cancel_hosted(&self, player: PlayerId, id: &str) -> Result<(), Status> {
        let head = self
            .read_as(player, (id, ""), |live| live.head.clone())
            .await?;
        if head.plan.host != Some(player) {
            let message = "only the host of a tournament may call it off";
            return Err(error::status(Reason::NotHost, message));
        }
        let cancelled = self.step(&head.id, |step| match step.live.head.stage() {
            Stage::Cancelled => Ok(()),
            Stage::Running => Err(Refusal::Started),
            _ => step.apply(Command::Cancel),
        });
        cancelled.await?.map_err(|refusal| match refusal {
            Refusal::Started => error::status(Reason::AlreadyStarted, "play has started"),
            other => refusal_status(other),
        })
    }
}
