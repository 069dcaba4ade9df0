//! Making tournaments, and what a player's must keep to.

use std::time::Duration;

use croupier_api::features::{PLAYER_TABLE_BOTS, PLAYER_TABLES};
use croupier_api::tournaments::v1::{CreateTournamentRequest, Settings, TournamentView};
use croupier_game::PlayerId;
use croupier_hosting::{Call, invite};
use croupier_rooms::RoomId;
use croupier_server::{Failure, Reason, error, text};
use croupier_tournament::{Command, Refusal, Stage};
use tonic::Status;

use crate::tournaments::error::{out_of_range, refusal_status};
use crate::tournaments::{List, Lookup, Plan, Tournaments};
use crate::wire::player_bounds;

const MAX_HOSTED: usize = 10;
const MAX_HOSTED_ENTRIES: i32 = 1_000;
/// Six full tables. Bots play on after the last person is out, so they cost the casino whoever stays.
const MAX_HOSTED_BOT_FIELD: u32 = 54;
const MAX_HOSTED_LEVEL_SECONDS: u32 = 3_600;
/// A player's tournament may cost as much as a seat at the largest table that they could open.
const BUY_IN_BIG_BLINDS: i64 = 100;
const FURTHEST_START: Duration = Duration::from_hours(366 * 24);
/// A start may lie this far back, as the caller's clock is not the server's.
const START_SLACK: Duration = Duration::from_secs(60);

fn at_most<T: PartialOrd + std::fmt::Display>(
    field: &str,
    value: T,
    (min, max): (T, T),
) -> Result<(), Status> {
    match value <= max {
        true => Ok(()),
        false => Err(out_of_range(field, value, (min, max))),
    }
}

impl Tournaments {
    fn hosted_plan(&self, host: PlayerId, mut asked: Settings) -> Result<Plan, Status> {
        asked.invite_only = true;
        at_most("fee", asked.fee, (0, 0))?;
        at_most("guarantee", asked.guarantee, (0, 0))?;
        at_most("max_entries", asked.max_entries, (2, MAX_HOSTED_ENTRIES))?;
        at_most("min_entries", asked.min_entries, (2, MAX_HOSTED_ENTRIES))?;
        let bounds = player_bounds(self.host.rooms.controls());
        if let Some(most) = bounds.max_big_blind {
            at_most(
                "buy_in",
                asked.buy_in,
                (0, most.saturating_mul(BUY_IN_BIG_BLINDS)),
            )?;
        }
        let mut plan = Plan::check(&asked, bounds)?;
        let rules = &plan.structure;
        if asked.fill_with_bots {
            let field = asked.start_time.map_or("max_entries", |_| "min_entries");
            at_most(field, rules.min_entries, (2, MAX_HOSTED_BOT_FIELD))?;
        }
        let longest = rules
            .levels
            .iter()
            .map(|it| it.seconds.max(it.break_seconds))
            .max();
        let [longest, most] = [longest.unwrap_or(0), MAX_HOSTED_LEVEL_SECONDS];
        if longest > most {
            let field = if asked.levels.is_empty() {
                "level_duration"
            } else {
                "levels"
            };
            return Err(out_of_range(
                field,
                format!("{longest}s"),
                ("1s".into(), format!("{most}s")),
            ));
        }
        plan.host = Some(host);
        Ok(plan)
    }

    pub(super) async fn create_hosted(
        &self,
        Call { caller, message }: Call<CreateTournamentRequest>,
    ) -> Result<TournamentView, Status> {
        let host = caller.player;
        self.host.rooms.controls().require_known().await?;
        let plan = self.hosted_plan(host, message.settings.unwrap_or_default())?;
        let origin = self.origin(host, &message.request_id)?;
        let admit = async {
            let features = [PLAYER_TABLES, PLAYER_TABLE_BOTS];
            let has_bots = plan.bot_wait.is_some();
            self.check_in_service(&features[..=usize::from(has_bots)])
                .await?;
            let hosted = self
                .storage
                .list(List::HostedBy(host), None, MAX_HOSTED)
                .await?;
            if hosted.len() >= MAX_HOSTED {
                let message = format_args!("you host {MAX_HOSTED} tournaments that have not ended");
                let failure = Failure::new(Reason::TooManyTournaments, message);
                return Err(failure.with("limit", MAX_HOSTED).into());
            }
            self.creations.check(&host)
        };
        let id = self.create(plan.clone(), origin, admit).await?;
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
        match start.is_none_or(|at| (now - START_SLACK..=now + FURTHEST_START).contains(&at)) {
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
