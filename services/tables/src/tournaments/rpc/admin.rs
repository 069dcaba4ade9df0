//! `TournamentAdminService`.

use croupier_api::accounts::v1::AdminActionKind as Kind;
use croupier_api::tournaments::v1::tournament_admin_service_server::TournamentAdminService;
use croupier_api::tournaments::v1::*;
use croupier_game::PlayerId;
use croupier_holdem::table::Bounds;
use croupier_hosting::AdminEntry;
use croupier_rooms::RoomId;
use croupier_server::{Operator, text};
use croupier_table_host::Hosted;
use croupier_table_host::wire::note;
use croupier_tournament::{Command, Pause, Refusal, Stage};
use tonic::{Request, Response, Status};
use tracing::info;

use super::{Answer, tournament_id};
use crate::poker::Poker;
use crate::tournaments::error::{clash, refusal_status};
use crate::tournaments::file::repeat_interval;
use crate::tournaments::plan::Series;
use crate::tournaments::step::Step;
use crate::tournaments::{GAME, List, Plan, Tournaments};

/// Whose request ids an operator's are taken to be.
const OPERATORS: PlayerId = PlayerId::bot(0);

fn house_plan(request: &ScheduleTournamentRequest) -> Result<Plan, Status> {
    let asked = request.settings.clone().unwrap_or_default();
    let mut plan = Plan::check(&asked, Bounds::default())?;
    let interval = repeat_interval(request.repeat_interval)?;
    if request.repeat && asked.invite_only {
        return Err(clash(
            "repeat",
            "invite_only",
            "cannot be set with invite_only",
        ));
    } else if interval.is_some() != (request.repeat && asked.start_time.is_some()) {
        let problem = "must be given with repeat and a start_time, and only then";
        return Err(clash("repeat_interval", "repeat", problem));
    }
    plan.series = request.repeat.then(|| Series {
        id: String::new(),
        interval,
        is_from_file: false,
    });
    Ok(plan)
}

impl Tournaments {
    async fn log(&self, entry: AdminEntry<'_>, request_id: Option<&str>) {
        let (action, key) = (entry.kind.as_str_name(), entry.caller.key_name());
        let AdminEntry {
            subject: tournament,
            operator,
            reason,
            ..
        } = entry;
        info!(
            tournament,
            action, key, operator, reason, "an operator acted on a tournament"
        );
        self.host.admin.log.record(entry, None, request_id).await;
    }

    /// Carries out an operator's order, whose fields are as they were sent, and logs it.
    async fn carry_out(
        &self,
        (kind, caller): (Kind, Operator),
        [id, operator, reason]: [&str; 3],
        change: fn(&mut Step<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Status> {
        let id: RoomId = tournament_id(id)?;
        let (operator, reason) = (note("operator", operator)?, note("reason", reason)?);
        self.step(&id, change).await?.map_err(refusal_status)?;
        // A retry is logged again: the first try may have been cut short here.
        let entry = AdminEntry {
            kind,
            caller: &caller,
            operator: &operator,
            subject: id.as_str(),
            reason: &reason,
        };
        self.log(entry, None).await;
        Ok(())
    }
}

#[tonic::async_trait]
impl TournamentAdminService for Tournaments {
    async fn list_all_tournaments(
        &self,
        request: Request<ListAllTournamentsRequest>,
    ) -> Answer<ListAllTournamentsResponse> {
        let request = request.into_inner();
        let list = List::All {
            ended: request.ended,
        };
        let (heads, next_page_token) = self
            .page(list, request.page_size, &request.page_token)
            .await?;
        let now = self.now();
        Ok(Response::new(ListAllTournamentsResponse {
            tournaments: heads
                .iter()
                .map(|it| it.report(it.summary(), now))
                .collect(),
            next_page_token,
            server_time: self.server_time(),
        }))
    }

    async fn inspect_tournament(
        &self,
        request: Request<InspectTournamentRequest>,
    ) -> Answer<InspectTournamentResponse> {
        let request = request.into_inner();
        let id = tournament_id(&request.tournament_id)?;
        let found = self.read(&id, |live| {
            let view = live.view(None);
            (live.head.report(view, self.now()), live.recent_board())
        });
        let (report, board) = found.await?;
        let (entries, next_page_token) = board.page(request.page_size, &request.page_token)?;
        Ok(Response::new(InspectTournamentResponse {
            report: Some(report),
            entries,
            next_page_token,
            server_time: self.server_time(),
        }))
    }

    async fn schedule_tournament(
        &self,
        request: Request<ScheduleTournamentRequest>,
    ) -> Answer<ScheduleTournamentResponse> {
        let (caller, request) = (Operator::of(&request), request.into_inner());
        let (plan, operator) = (house_plan(&request)?, note("operator", &request.operator)?);
        let controls = self.host.rooms.controls();
        controls.require_known().await?;
        let admit = async {
            [Poker::NAME, GAME]
                .into_iter()
                .try_for_each(|it| controls.check_enabled(it))
        };
        let origin = self.origin(OPERATORS, &request.request_id)?;
        let id = self.create(plan, origin, admit).await?;
        let entry = AdminEntry {
            kind: Kind::ScheduleTournament,
            caller: &caller,
            operator: &operator,
            subject: id.as_str(),
            reason: "",
        };
        self.log(entry, text::request_id(&request.request_id)?)
            .await;
        let view = Some(self.read(&id, |live| live.view(None)).await?);
        Ok(Response::new(ScheduleTournamentResponse { view }))
    }

    async fn pause_tournament(
        &self,
        request: Request<PauseTournamentRequest>,
    ) -> Answer<PauseTournamentResponse> {
        let (by, it) = (
            (Kind::PauseTournament, Operator::of(&request)),
            request.get_ref(),
        );
        let pause = |step: &mut Step<'_>| step.set_pause(Pause::Operator, true);
        (self.carry_out(by, [&it.tournament_id, &it.operator, &it.reason], pause)).await?;
        Ok(Response::new(PauseTournamentResponse {}))
    }

    async fn resume_tournament(
        &self,
        request: Request<ResumeTournamentRequest>,
    ) -> Answer<ResumeTournamentResponse> {
        let (by, it) = (
            (Kind::ResumeTournament, Operator::of(&request)),
            request.get_ref(),
        );
        let resume = |step: &mut Step<'_>| step.set_pause(Pause::Operator, false);
        (self.carry_out(by, [&it.tournament_id, &it.operator, &it.reason], resume)).await?;
        Ok(Response::new(ResumeTournamentResponse {}))
    }

    async fn cancel_tournament(
        &self,
        request: Request<CancelTournamentRequest>,
    ) -> Answer<CancelTournamentResponse> {
        let (by, it) = (
            (Kind::CancelTournament, Operator::of(&request)),
            request.get_ref(),
        );
        let cancel = |step: &mut Step<'_>| {
            step.news.ends_series |= step.live.head.stage() == Stage::Registering;
            match step.live.head.stage() {
                Stage::Cancelled => Ok(()),
                _ => step.apply(Command::Cancel),
            }
        };
        (self.carry_out(by, [&it.tournament_id, &it.operator, &it.reason], cancel)).await?;
        Ok(Response::new(CancelTournamentResponse {}))
    }
}
