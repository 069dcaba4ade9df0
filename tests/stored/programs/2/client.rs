//! A program on the Rust client: two guests make friends, play the house's games and a tournament.

use std::error::Error;

use croupier_api::accounts::v1::{AcceptFriendRequest, BonusKind, ClaimBonusRequest, RequestFriendRequest};
use croupier_api::blackjack::v1 as blackjack;
use croupier_api::evaluator::v1::CalculateIcmRequest;
use croupier_api::house::v1::{Game, JoinTableRequest, ListRoundsRequest};
use croupier_api::roulette::v1::{Bet, PlaceBetsRequest};
use croupier_api::tables::v1::{ActRequest, ActionKind, Pacing};
use croupier_api::tournaments::v1::{CreateTournamentRequest, RegisterRequest, Settings};
use croupier_client::house::{HouseWatcher, verify_record, verify_round};
use croupier_client::tournaments::Update;
use croupier_client::{Client, Options};

type Outcome<T> = Result<T, Box<dyn Error>>;

const ENTROPY: &[u8] = b"a player's own randomness";

/// Plays at the casino at `url`, which pays a daily bonus, and gives a line for each thing that it did.
pub async fn play(url: &str) -> Outcome<Vec<String>> {
    let ann = Client::guest(Options::new(url)?, "").await?;
    let bo = ann.another_guest("").await?;
    let claim = ClaimBonusRequest { kind: BonusKind::Daily.into(), ..Default::default() };
    let balance = ann.claim_bonus(claim).await?.balance.ok_or("no balance")?;
    let mut story = vec![format!("{} chips with the bonus", balance.wallet)];

    ann.request_friend(RequestFriendRequest { player_id: bo.player().player_id.clone(), ..Default::default() }).await?;
    bo.accept_friend(AcceptFriendRequest { player_id: ann.player().player_id.clone(), ..Default::default() }).await?;
    story.push(format!("{} friend", ann.watch_friends().next().await?.friends.len()));

    play_roulette(&ann).await?;
    story.push("the spin is verified".to_owned());
    play_blackjack(&ann).await?;
    story.push("the blackjack round is verified".to_owned());

    let code = host_tournament(&ann).await?;
    let (anns, bos) = tokio::try_join!(play_tournament(&ann, &code), play_tournament(&bo, &code))?;
    story.push(format!("prizes of {:?}", [anns.min(bos), anns.max(bos)]));
    let icm = CalculateIcmRequest { stacks: vec![3.0, 1.0], prizes: vec![100.0], ..Default::default() };
    story.push(format!("stacks worth {:?}", ann.evaluator().calculate_icm(icm).await?.equities));
    Ok(story)
}

async fn sit_down(client: &Client, table_id: &str) -> Outcome<HouseWatcher> {
    let house = client.house();
    house.join_table(JoinTableRequest { table_id: table_id.to_owned(), ..Default::default() }).await?;
    let mut watcher = house.watch_table(table_id);
    while watcher.roulette().is_none() && watcher.blackjack().is_none() {
        watcher.next().await?;
    }
    Ok(watcher)
}

async fn play_roulette(client: &Client) -> Outcome<()> {
    let table_id = "roulette-european".to_owned();
    let mut watcher = sit_down(client, &table_id).await?;
    let round = watcher.roulette().ok_or("no round")?.clone();
    let bets = vec![Bet { spot_id: "red".into(), amount: 10, ..Default::default() }];
    let (round_id, entropy) = (round.round_id, ENTROPY.into());
    client.house().place_bets(PlaceBetsRequest { table_id, round_id, bets, entropy, finish: true, ..Default::default() }).await?;
    while watcher.roulette().is_some_and(|round| round.result.is_none()) {
        watcher.next().await?;
    }
    Ok(verify_round(watcher.table().ok_or("no table")?, &round.commitment, ENTROPY)?)
}

/// Stands, and checks the round as the history has it.
async fn play_blackjack(client: &Client) -> Outcome<()> {
    let (house, table_id) = (client.house(), "blackjack-classic");
    let mut watcher = sit_down(client, table_id).await?;
    let round = watcher.blackjack().ok_or("no round")?.clone();
    let bet = blackjack::PlaceBetRequest {
        table_id: table_id.to_owned(),
        round_id: round.round_id.clone(),
        amount: 10,
        entropy: ENTROPY.into(),
        ..Default::default()
    };
    house.place_bet(bet).await?;

    let mut answered = None;
    while let Some(now) = watcher.blackjack().filter(|now| now.proof.is_none()) {
        if let Some(turn) = now.turn.as_ref().filter(|turn| Some(turn.turn_id) != answered) {
            answered = Some(turn.turn_id);
            let may_stand = turn.legal_actions().any(|action| action == blackjack::Action::Stand);
            let action = if may_stand { blackjack::Action::Stand } else { blackjack::Action::DeclineInsurance };
            let request = blackjack::ActRequest {
                table_id: table_id.to_owned(),
                round_id: round.round_id.clone(),
                turn_id: turn.turn_id,
                action: action.into(),
                ..Default::default()
            };
            house.act(request).await?;
        }
        watcher.next().await?;
    }
    // The round reaches the history a moment after it ends.
    loop {
        let listed = house.list_rounds(ListRoundsRequest { game: Game::Blackjack.into(), ..Default::default() }).await?;
        if let Some(record) = listed.rounds.first() {
            return Ok(verify_record(record, &round.commitment, ENTROPY)?);
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
}

/// Gives the invite code of a sit-and-go for two.
async fn host_tournament(client: &Client) -> Outcome<String> {
    let no_time = Some(Default::default());
    let pacing = Some(Pacing { run_out_pause: no_time, hand_pause: no_time, ..Default::default() });
    let settings = Some(Settings { name: "Friday".into(), buy_in: 100, max_entries: 2, pacing, ..Default::default() });
    let made = client.tournaments().create_tournament(CreateTournamentRequest { settings, ..Default::default() }).await?;
    Ok(made.view.and_then(|view| view.tournament).ok_or("no tournament")?.invite_code)
}

/// Goes all-in at every turn, and gives the prize.
async fn play_tournament(client: &Client, code: &str) -> Outcome<i64> {
    let tournaments = client.tournaments();
    tournaments.register(RegisterRequest { invite_code: code.to_owned(), ..Default::default() }).await?;
    let mut follower = tournaments.follow("", code);
    loop {
        if let Some(entry) = follower.view().my_entry.as_ref().filter(|entry| entry.settled) {
            return Ok(entry.prize);
        }
        if let Update::Table(_) = follower.next().await?
            && let Some((table, seat)) = follower.table().zip(follower.seat())
            && let Some(turn) = table.hand.as_ref().and_then(|hand| hand.turn.as_ref())
            && turn.seat == seat.seat
        {
            let may_shove = turn.legal_actions().any(|kind| kind == ActionKind::AllIn);
            let kind = if may_shove { ActionKind::AllIn } else { ActionKind::Call };
            let (table_id, turn_id) = (table.table_id.clone(), turn.turn_id);
            // It is refused if the turn has passed.
            let _ = client.act(ActRequest { table_id, turn_id, kind: kind.into(), ..Default::default() }).await;
        }
    }
}
