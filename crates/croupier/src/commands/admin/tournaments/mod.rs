//! `croupier admin tournaments`.

mod report;
mod schedule;

use clap::Subcommand;
use croupier_api::tournaments::v1::tournament_admin_service_client::TournamentAdminServiceClient;
use croupier_api::tournaments::v1::*;
use croupier_server::InternalChannel;
use tonic::Status;

pub use self::report::overview;
use super::pages::pages;
use super::report::Report;

type Client = TournamentAdminServiceClient<InternalChannel>;

#[derive(Clone, Subcommand)]
pub enum Action {
    /// List the tournaments that take entries or are in play, with the private ones
    List {
        /// List those that have ended, the latest first
        #[arg(long)]
        ended: bool,
        /// How many to list
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: usize,
    },
    /// Show a tournament's clock, prizes and standings
    Show {
        /// The tournament's id
        tournament: String,
        /// How many of the standings to list
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
    },
    /// Make a tournament of the house's, or a series of them
    Schedule(Box<schedule::Args>),
    /// Stop its clock and start no more hands, or put off its start
    Pause(Target),
    /// End that pause
    Resume(Target),
    /// End it for good: refund everyone before the start, or share out the prizes by chips
    Cancel(Target),
}

#[derive(Clone, clap::Args)]
pub struct Target {
    /// The tournament's id
    tournament: String,
    /// Why, for the log
    #[arg(long)]
    reason: Option<String>,
}

impl Action {
    pub async fn perform(
        self,
        channel: InternalChannel,
        operator: String,
        request_id: String,
    ) -> Result<Vec<Report>, Status> {
        let mut client = Client::new(channel);
        let changed = match self {
            Self::List { ended, limit } => {
                let all = list(client, ended, limit).await?;
                return Ok(all.iter().map(report::listed).collect());
            }
            Self::Show { tournament, limit } => {
                return Ok(vec![show(client, tournament, limit).await?]);
            }
            Self::Schedule(args) => {
                let made = client.schedule_tournament(args.request(operator, request_id));
                let view = made.await?.into_inner().view;
                return Ok(vec![report::scheduled(view)]);
            }
            Self::Pause(Target { tournament, reason }) => {
                let request = PauseTournamentRequest {
                    tournament_id: tournament.clone(),
                    reason: reason.unwrap_or_default(),
                    operator,
                };
                client.pause_tournament(request).await?;
                tournament
            }
            Self::Resume(Target { tournament, reason }) => {
                let request = ResumeTournamentRequest {
                    tournament_id: tournament.clone(),
                    reason: reason.unwrap_or_default(),
                    operator,
                };
                client.resume_tournament(request).await?;
                tournament
            }
            Self::Cancel(Target { tournament, reason }) => {
                let request = CancelTournamentRequest {
                    tournament_id: tournament.clone(),
                    reason: reason.unwrap_or_default(),
                    operator,
                };
                client.cancel_tournament(request).await?;
                tournament
            }
        };
        let now = inspect(&mut client, &changed, 1, String::new()).await?;
        Ok(vec![report::listed(&now.report.unwrap_or_default())])
    }
}

/// The tournaments that have not ended, or else those that have.
pub async fn list(
    mut client: Client,
    ended: bool,
    limit: usize,
) -> Result<Vec<TournamentReport>, Status> {
    pages(limit, async |page_size, page_token| {
        let request = ListAllTournamentsRequest {
            ended,
            page_size,
            page_token,
        };
        let page = client.list_all_tournaments(request).await?.into_inner();
        Ok((page.tournaments, page.next_page_token))
    })
    .await
}

async fn inspect(
    client: &mut Client,
    tournament_id: &str,
    page_size: i32,
    page_token: String,
) -> Result<InspectTournamentResponse, Status> {
    let request = InspectTournamentRequest {
        tournament_id: tournament_id.to_owned(),
        page_size,
        page_token,
    };
    Ok(client.inspect_tournament(request).await?.into_inner())
}

async fn show(mut client: Client, id: String, limit: usize) -> Result<Report, Status> {
    let (mut found, mut now) = (None, None);
    let standings = pages(limit.max(1), async |page_size, page_token| {
        let page = inspect(&mut client, &id, page_size, page_token).await?;
        (found, now) = (page.report, page.server_time);
        Ok((page.entries, page.next_page_token))
    });
    let mut standings = standings.await?;
    standings.truncate(limit);
    Ok(report::shown(&found.unwrap_or_default(), &standings, now))
}
