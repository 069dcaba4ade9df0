//! Tournaments in a test casino, and the people who play them through the bare API.

use croupier_api::tables::v1::{self as tables, ActionKind, event};
use croupier_api::tournaments::v1::tournament_admin_service_server::TournamentAdminService;
use croupier_api::tournaments::v1::tournament_service_client::TournamentServiceClient;
use croupier_api::tournaments::v1::*;
use croupier_client::Client;
use croupier_tables::tournaments::Tournaments;
use futures::future::join_all;
use tonic::metadata::MetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Status};

use crate::casino::{Casino, Player, brisk, events, eventually, in_time};

#[derive(Clone)]
pub struct Bearer(MetadataValue<tonic::metadata::Ascii>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request
            .metadata_mut()
            .insert("authorization", self.0.clone());
        Ok(request)
    }
}

#[derive(Clone)]
pub struct Entrant {
    pub client: Client,
    api: TournamentServiceClient<InterceptedService<Channel, Bearer>>,
}

pub fn seconds(seconds: i64) -> Option<prost_types::Duration> {
    Some(prost_types::Duration { seconds, nanos: 0 })
}

pub fn from_now(seconds: u64) -> Option<prost_types::Timestamp> {
    Some((std::time::SystemTime::now() + std::time::Duration::from_secs(seconds)).into())
}

/// A sit-and-go for 100 and a fee of 10, with ten big blinds each, that never pauses.
pub fn quick(max_entries: i32, seat_count: i32) -> Settings {
    Settings {
        buy_in: 100,
        fee: 10,
        max_entries,
        seat_count,
        starting_stack: 1_000,
        pacing: brisk(0, 0).pacing,
        ..Settings::default()
    }
}

/// Has everyone go all-in until they are out. Gives how each left their tables.
pub async fn play_out(id: &str, field: &[Entrant]) -> Vec<Vec<tables::SeatLeft>> {
    let seats = join_all(field.iter().map(|it| it.sit(id))).await;
    join_all(field.iter().zip(seats).map(|(it, at)| it.shove(id, at))).await
}

impl Casino {
    pub fn tournaments(&self) -> &Tournaments {
        self.tables.tournaments().expect("tournaments")
    }

    pub async fn try_schedule(&self, request: ScheduleTournamentRequest) -> Result<String, Status> {
        let made = self
            .tournaments()
            .schedule_tournament(Request::new(request));
        let view = made.await?.into_inner().view.unwrap_or_default();
        Ok(view.tournament.unwrap_or_default().tournament_id)
    }

    pub async fn schedule(&self, settings: Settings) -> String {
        let request = ScheduleTournamentRequest {
            settings: Some(settings),
            ..Default::default()
        };
        self.try_schedule(request).await.expect("a tournament")
    }

    pub async fn inspect(&self, id: &str) -> (Progress, InspectTournamentResponse) {
        let request = Request::new(InspectTournamentRequest {
            tournament_id: id.into(),
            page_size: 1_000,
            ..Default::default()
        });
        let found = self.tournaments().inspect_tournament(request).await;
        let found = found.expect("the tournament").into_inner();
        let view = found.report.clone().and_then(|report| report.view);
        (
            view.and_then(|it| it.progress).expect("its progress"),
            found,
        )
    }

    pub async fn progress_until(&self, id: &str, holds: impl Fn(&Progress) -> bool) -> Progress {
        eventually(async || Some(self.inspect(id).await.0).filter(&holds)).await
    }

    /// Waits for the end and the last payment, checks the prizes, and gives the standings.
    pub async fn result(&self, id: &str) -> Vec<Entry> {
        let (progress, found) = eventually(async || {
            let (progress, found) = self.inspect(id).await;
            let is_paid = found.report.as_ref()?.pending_payments == 0;
            (progress.end_time.is_some() && is_paid).then_some((progress, found))
        })
        .await;
        let prizes: i64 = found.entries.iter().map(|entry| entry.prize).sum();
        assert_eq!(prizes, progress.prize_pool);
        assert_eq!(found.entries.len() as i32, progress.entries);
        for (entry, above) in found.entries.iter().zip(0..) {
            let better = found.entries.iter().filter(|it| it.place < entry.place);
            assert_eq!(
                better.count() as i32 + 1,
                entry.place,
                "below {above} others"
            );
        }
        self.audit().await;
        found.entries
    }

    pub async fn cancel(&self, id: &str) -> Result<(), Status> {
        let request = Request::new(CancelTournamentRequest {
            tournament_id: id.into(),
            ..Default::default()
        });
        self.tournaments()
            .cancel_tournament(request)
            .await
            .map(drop)
    }

    pub async fn entrant(&self) -> Entrant {
        Entrant::at(&self.url, self.guest().await)
    }

    /// So many people who have entered.
    pub async fn field(&self, id: &str, count: usize) -> Vec<Entrant> {
        let mut field = Vec::new();
        for _ in 0..count {
            let entrant = self.entrant().await;
            entrant.register(id).await.expect("an entry");
            field.push(entrant);
        }
        field
    }
}

impl Entrant {
    pub fn at(url: &str, client: Client) -> Self {
        let channel = Channel::from_shared(url.to_owned()).expect("a URL");
        let token = format!("Bearer {}", client.session().access_token);
        let bearer = Bearer(token.parse().expect("a header"));
        let api = TournamentServiceClient::with_interceptor(channel.connect_lazy(), bearer);
        Self { client, api }
    }

    pub fn api(&self) -> TournamentServiceClient<InterceptedService<Channel, Bearer>> {
        self.api.clone()
    }

    pub fn id(&self) -> &str {
        &self.client.player().player_id
    }

    /// The chips in the wallet, and those at stake.
    pub async fn chips(&self) -> (i64, i64) {
        let balance = self.client.balance().await.expect("a balance");
        (balance.wallet, balance.at_tables)
    }

    pub async fn register_as(&self, id: &str, request_id: &str) -> Result<Entry, Status> {
        let request = RegisterRequest {
            tournament_id: id.into(),
            request_id: request_id.into(),
            ..Default::default()
        };
        let view = self.api().register(request).await?.into_inner().view;
        Ok(view.and_then(|view| view.my_entry).expect("an entry"))
    }

    pub async fn register(&self, id: &str) -> Result<Entry, Status> {
        self.register_as(id, "").await
    }

    pub async fn unregister(&self, id: &str, request_id: &str) -> Result<i64, Status> {
        let request = UnregisterRequest {
            tournament_id: id.into(),
            request_id: request_id.into(),
        };
        Ok(self.api().unregister(request).await?.into_inner().refund)
    }

    pub async fn view(&self, id: &str, invite_code: &str) -> Result<TournamentView, Status> {
        let request = GetTournamentRequest {
            tournament_id: id.into(),
            invite_code: invite_code.into(),
        };
        let found = self.api().get_tournament(request).await?.into_inner();
        Ok(found.view.unwrap_or_default())
    }

    pub async fn entry(&self, id: &str) -> Entry {
        let view = self.view(id, "").await.expect("the tournament");
        view.my_entry.expect("an entry")
    }

    /// Waits for a seat, and watches its table.
    pub async fn sit(&self, id: &str) -> Player {
        let seated = async || Some(self.entry(id).await.table_id).filter(|it| !it.is_empty());
        let mut player = Player::watch(self.client.clone(), &eventually(seated).await).await;
        player.until(|table| !table.seats.is_empty()).await;
        player
    }

    /// Goes all-in whenever it can, following only the tables' own events, until it is unseated for
    /// good. Gives how it left each table.
    pub async fn shove(&self, id: &str, mut at: Player) -> Vec<tables::SeatLeft> {
        let (mut departures, mut answered) = (Vec::<tables::SeatLeft>::new(), 0);
        let playing = async {
            loop {
                if let Some(turn) = at.own_turn().filter(|turn| turn.turn_id != answered) {
                    answered = turn.turn_id;
                    let may_shove = turn.legal_actions().any(|it| it == ActionKind::AllIn);
                    let kind = if may_shove {
                        ActionKind::AllIn
                    } else {
                        ActionKind::Call
                    };
                    let _unless_void = self.client.act(at.action(kind, 0)).await;
                }
                let left = events(at.listen().await).find_map(|event| match event {
                    event::Kind::SeatLeft(left) if left.player_id == self.id() => {
                        Some(left.clone())
                    }
                    _ => None,
                });
                let Some(left) = left else { continue };
                departures.push(left.clone());
                if left.next_table_id.is_empty() {
                    break;
                }
                at = Player::watch(self.client.clone(), &left.next_table_id).await;
                // With no pause between hands, they may have been moved on or knocked out already.
                while !matches!(
                    at.heard[0].kind,
                    Some(tables::watch_tables_response::Kind::Snapshot(_))
                ) || at.seat().is_none()
                {
                    match self.entry(id).await.table_id {
                        table if table.is_empty() => return,
                        table => at = Player::watch(self.client.clone(), &table).await,
                    }
                }
            }
        };
        in_time(playing).await;
        departures
    }
}
