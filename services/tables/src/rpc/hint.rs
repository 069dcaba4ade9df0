//! Advice from the master: hints, with equity from the evaluator service, and reviews.

use std::sync::LazyLock;
use std::time::Duration;

use croupier_api::evaluator::v1::evaluator_service_client::EvaluatorServiceClient;
use croupier_api::evaluator::v1::player::Holds;
use croupier_api::evaluator::v1::{
    CalculateEquityRequest, CardList, EquityMethod, EquityQuery, Player,
};
use croupier_api::tables::v1::{
    GetHintRequest, GetHintResponse, ReviewHandRequest, ReviewHandResponse,
};
use croupier_bots::Hint;
use croupier_game::PlayerId;
use croupier_server::fair::{Claimant, FOR_PLAYER, FairPool, Priority};
use croupier_table_host::error::refusal_status;
use croupier_table_host::wire::table_id;
use tonic::{Code, Request, Status};

use super::Call;
use crate::poker::Poker;
use crate::service::Tables;
use crate::wire;

/// Enough for a standard error of a third of a point.
const SAMPLES: u64 = 25_000;
/// The player's clock is running, so past this they get the advice alone.
const EQUITY_TIMEOUT: Duration = Duration::from_secs(1);

/// Works out the hints and reviews of the whole process, so that a burst of them does not hold up play.
static ADVISER: LazyLock<FairPool> = LazyLock::new(|| FairPool::new(1));

impl Tables {
    pub(super) async fn hint(&self, call: Call<GetHintRequest>) -> Result<GetHintResponse, Status> {
        let (player, id) = (call.caller.player, table_id(&call.message.table_id)?);
        self.hints.check(&player)?;
        let room = self.host.rooms.read_as(&id, player, None).await?;
        let advise = move || {
            let (turn, hint) = room.game.hint(player).map_err(refusal_status::<Poker>)?;
            Ok::<_, Status>((turn, equity_query(&hint, turn.id.into()), hint))
        };
        let adviser = ADVISER.turn(Claimant::Player(player), Priority::Ordinary);
        let (turn, query, hint) = adviser.await.run(advise).await??;
        let (kind, amount) = wire::action(hint.advice.likeliest().action, turn.may_open);
        Ok(GetHintResponse {
            turn_id: turn.id.cast_signed(),
            kind: kind.into(),
            amount,
            pot_odds: hint.pot_odds,
            equity: self.equity(player, query).await,
            advice: wire::advice(&hint.advice, turn.may_open),
        })
    }

    pub(super) async fn review(
        &self,
        Call { caller, message }: Call<ReviewHandRequest>,
    ) -> Result<ReviewHandResponse, Status> {
        let player = caller.player;
        self.hints.check(&player)?;
        let hand = self
            .hand(player, &message.hand_id, &message.table_id)
            .await?;
        let review = move || wire::review(&hand.record, player);
        let adviser = ADVISER.turn(Claimant::Player(player), Priority::Ordinary);
        let turns = adviser.await.run(review).await??;
        Ok(ReviewHandResponse { turns })
    }

    async fn equity(&self, player: PlayerId, query: EquityQuery) -> Option<f64> {
        let mut evaluator = EvaluatorServiceClient::new(self.evaluator.clone()?);
        // Named, so that players' hints take turns at the evaluator.
        let mut request = Request::new(CalculateEquityRequest { query: Some(query) });
        let name = player.to_string().parse().ok()?;
        request.metadata_mut().insert(FOR_PLAYER, name);
        let asked = evaluator.calculate_equity(request);
        // Only the code is logged: a message may name the player's cards.
        let code = match tokio::time::timeout(EQUITY_TIMEOUT, asked).await {
            Ok(Ok(answer)) => return Some(answer.into_inner().equity?.players.first()?.equity),
            // The player has more hints in progress than their share, which is no fault of ours.
            Ok(Err(status)) if status.code() == Code::ResourceExhausted => return None,
            Ok(Err(status)) => status.code(),
            Err(_) => Code::DeadlineExceeded,
        };
        tracing::warn!(?code, "the evaluator gave no equity for a hint");
        None
    }
}

fn equity_query(hint: &Hint, seed: u64) -> EquityQuery {
    let cards = |text| CardList {
        text,
        cards: Vec::new(),
    };
    let ranges = hint
        .opponents
        .iter()
        .map(|range| Holds::Range(range.to_string()));
    let holds = [Holds::Hand(cards(hint.hole.to_string()))]
        .into_iter()
        .chain(ranges);
    EquityQuery {
        players: holds.map(|holds| Player { holds: Some(holds) }).collect(),
        board: Some(cards(hint.board.to_string())),
        method: EquityMethod::MonteCarlo.into(),
        max_samples: SAMPLES,
        seed: Some(seed),
        time_limit: (EQUITY_TIMEOUT / 2).try_into().ok(),
        ..EquityQuery::default()
    }
}
