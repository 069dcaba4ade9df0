//! `SlotsService`. Each handler converts a request, calls, and converts back.

use std::ops::Bound;
use std::sync::Arc;

use croupier_api::slots::v1::slots_service_server::SlotsService;
use croupier_api::slots::v1::*;
use croupier_fair::{Digest, MAX_PLAYER_SEED_BYTES};
use croupier_server::error::{invalid_field, out_of_bounds};
use croupier_server::{Caller, paging, text};
use tonic::{Request, Response, Status};

use crate::catalog::Edition;
use crate::error::Error;
use crate::queue::Queue;
use crate::record::Pull;
use crate::spin::{State, request_key};
use crate::{Slots, machine_files, wire};

type Reply<T> = Result<Response<T>, Status>;

pub struct Rpc {
    pub(crate) slots: Arc<Slots>,
    pub queue: Queue,
}

#[tonic::async_trait]
impl SlotsService for Rpc {
    async fn list_machines(
        &self,
        request: Request<ListMachinesRequest>,
    ) -> Reply<ListMachinesResponse> {
        let size = paging::size(request.get_ref().page_size, 50, 100)?;
        let after: Option<String> = paging::position("machines", &request.get_ref().page_token)?;
        let offers = self.slots.catalog.offers();
        let rest = offers.range((
            after.map_or(Bound::Unbounded, Bound::Excluded),
            Bound::Unbounded,
        ));
        let mut machines: Vec<_> = rest
            .take(size + 1)
            .map(|(_, edition)| describe(edition))
            .collect();
        let next_page_token = paging::finish("machines", &mut machines, size, |last| {
            last.machine_id.clone()
        });
        Ok(ListMachinesResponse {
            machines,
            next_page_token,
        }
        .into())
    }

    async fn get_machine(&self, request: Request<GetMachineRequest>) -> Reply<GetMachineResponse> {
        let id = machine_id(&request.get_ref().machine_id)?;
        let edition = match version("version", &request.get_ref().version)? {
            Some(version) => self.slots.catalog.edition(&id, &version).await?,
            None => self
                .slots
                .catalog
                .offers()
                .get(&id)
                .cloned()
                .ok_or(Error::MachineNotFound)?,
        };
        Ok(GetMachineResponse {
            machine: Some(describe(&edition)),
        }
        .into())
    }

    async fn spin(&self, request: Request<SpinRequest>) -> Reply<SpinResponse> {
        let player = Caller::of(&request)?.player;
        let request = request.into_inner();
        let pull = Pull {
            player,
            request_key: text::request_id(&request.request_id)?.map(|id| request_key(player, id)),
            machine_id: machine_id(&request.machine_id)?,
            version: version("machine_version", &request.machine_version)?,
            commitment: commitment(&request.commitment)?,
            player_seed: request.player_seed,
        };
        if pull.player_seed.len() > MAX_PLAYER_SEED_BYTES {
            return Err(out_of_bounds(
                "player_seed",
                (0, MAX_PLAYER_SEED_BYTES),
                format_args!("must be at most {MAX_PLAYER_SEED_BYTES} bytes"),
            ));
        } else if !pull.player_seed.is_empty() && pull.commitment.is_none() {
            return Err(invalid_field(
                "commitment",
                "is needed with a player_seed; GetSeed gives it",
            ));
        }
        self.slots.controls.require_known().await?;
        let spin = self.queue.spin(pull).await?;
        match spin.state {
            State::Settled { .. } => {}
            State::Refused(refusal) => {
                return Err(Error::Refused(refusal).into());
            }
            State::Pending => return Err(Error::SpinsPending.into()),
        }
        let edition = self
            .slots
            .catalog
            .edition(&spin.machine_id, &spin.version)
            .await?;
        Ok(SpinResponse {
            spin: Some(wire::spin(&spin, &edition.machine)?),
        }
        .into())
    }

    async fn list_spins(&self, request: Request<ListSpinsRequest>) -> Reply<ListSpinsResponse> {
        let player = Caller::of(&request)?.player;
        let scope = format!("spins {player}");
        let size = paging::size(request.get_ref().page_size, 50, 500)?;
        let before = paging::position(&scope, &request.get_ref().page_token)?.unwrap_or(i64::MAX);
        let (spins, last) = self.slots.history(player, before, size).await?;
        let next = last
            .filter(|&number| number > 0)
            .map(|number| paging::token(&scope, &number));
        Ok(ListSpinsResponse {
            spins,
            next_page_token: next.unwrap_or_default(),
        }
        .into())
    }

    async fn get_seed(&self, request: Request<GetSeedRequest>) -> Reply<GetSeedResponse> {
        let seed = self.slots.seed_in_use(Caller::of(&request)?.player).await?;
        Ok(GetSeedResponse {
            seed: Some(wire::seed(&seed)),
        }
        .into())
    }

    async fn rotate_seed(&self, request: Request<RotateSeedRequest>) -> Reply<RotateSeedResponse> {
        let player = Caller::of(&request)?.player;
        let key =
            text::request_id(&request.get_ref().request_id)?.map(|id| request_key(player, id));
        let (old, new) = self
            .slots
            .rotate(player, commitment(&request.get_ref().commitment)?, key)
            .await?;
        Ok(RotateSeedResponse {
            revealed: Some(wire::seed(&old)),
            seed: Some(wire::seed(&new)),
        }
        .into())
    }

    async fn export_spins(
        &self,
        request: Request<ExportSpinsRequest>,
    ) -> Reply<ExportSpinsResponse> {
        let player = Caller::of(&request)?.player;
        let request = request.into_inner();
        let commitment = commitment(&request.commitment)?
            .ok_or_else(|| invalid_field("commitment", "is required"))?;
        let scope = format!("proof {commitment}");
        let size = paging::size(request.page_size, 500, 500)?;
        let from = paging::position(&scope, &request.page_token)?.unwrap_or(0);
        let (page, next) = self.slots.export(player, commitment, from, size).await?;
        let next_page_token = next
            .map(|counter| paging::token(&scope, &counter))
            .unwrap_or_default();
        Ok(ExportSpinsResponse {
            proof: page.to_line(),
            next_page_token,
        }
        .into())
    }
}

fn describe(edition: &Edition) -> Machine {
    wire::machine(&edition.id, &edition.version, &edition.machine)
}

fn machine_id(text: &str) -> Result<String, Status> {
    machine_files::machine_id(text).ok_or_else(|| {
        invalid_field(
            "machine_id",
            "must be an id from ListMachines, such as \"classic\"",
        )
    })
}

fn version(field: &str, text: &str) -> Result<Option<String>, Status> {
    let version = (!text.trim().is_empty())
        .then(|| text.parse::<Digest>())
        .transpose();
    Ok(version
        .map_err(|problem| invalid_field(field, problem))?
        .map(|version| version.to_string()))
}

fn commitment(bytes: &[u8]) -> Result<Option<Digest>, Status> {
    let commitment = (!bytes.is_empty())
        .then(|| Digest::try_from(bytes))
        .transpose();
    commitment.map_err(|_| invalid_field("commitment", "must be the 32 bytes from GetSeed"))
}
